"""Lessons from an episode: proposed from its corrections and fixes, guarded, and recorded as ordinary entries."""

from __future__ import annotations

from ..base.errors import Refusal
from ..base.text import one_line
from ..entries.gate import lead_of
from ..entries.ledgers import Ledgers
from ..entries.record import Recorded, Report, entries_in_view, record_in
from ..entries.values import check_values, derive_key
from ..entries.wording import same_advice
from ..search.similar import nearest
from ..search.tokens import is_cjk, terms
from ..shell.diagnosis import diagnose
from ..shell.parse import parse
from ..shell.safety import hazards
from ..shell.variants import is_variant
from ..store.entry import OWNER_CATEGORIES, OWNER_SOURCES, Entry
from ..store.entry_writer import set_field
from ..store.layout import Layout
from ..store.tasks import task_label
from ..store.workspace import GLOBAL
from .episode_input import Submission
from .episodes import Episode
from .lesson_guard import Candidate, Limits, is_prohibition, objection, sides, squeeze, stages

NAMED_EPISODES = 20
_ENOUGH_SIGHTINGS = 50  # past this an entry gains one a day, so that it does not grow with every episode


def propose(submission: Submission) -> list[Candidate]:
    """What needs no model. Advice is made of the caller's own words and commands; an error is only quoted."""
    episode = submission.episode
    candidates = [_from_correction(episode, correction) for correction in episode.corrections]
    for at, step in enumerate(episode.steps):
        advice = "error" in step and (step.get("fix") or _variant_advice(episode, at, submission.outputs[at]))
        if advice:
            fields = {"kind": "error", "summary": f"{step['action']} failed.", "error": step["error"], "action": advice}
            candidates.append(Candidate({**fields, **_pathology(submission.outputs[at])}, [_occasion(episode)]))
            # A tool's output may have suggested the variant, so that alone must not make a standing rule.
            candidates[-1].vouched = "fix" in step
    return candidates


def learn(
    ledgers: Ledgers, submission: Submission, candidates: list[Candidate], limits: Limits
) -> tuple[list[Recorded], list[dict[str, str]]]:
    """The entries that were added or repeated, and the candidates that were turned away, each with its reason."""
    output = squeeze(" ".join(submission.outputs)) if candidates else ""
    recorded: dict[str, Recorded] = {}
    rejected = []
    for candidate in candidates:
        try:
            reason = objection(candidate, limits, output)
            if reason:
                raise Refusal(reason)
            result = _record(ledgers, submission.episode, candidate)
            recorded.setdefault(result.id, result)
        except Refusal as refusal:
            rejected.append({"action": one_line(candidate.action, 200), "reason": str(refusal)})
    return list(recorded.values()), rejected


def opposed(one: str, other: str) -> bool:
    """Whether either piece of advice is against something that the other is only for, or turns its order round."""
    (for_one, against_one), (for_other, against_other) = ([set(terms(side)) for side in sides(t)] for t in (one, other))
    clashes = (against_one - for_one) & (for_other - against_other) | (against_other - for_other) & (
        for_one - against_one
    )
    (early, late), (its_early, its_late) = ([set(terms(side)) for side in stages(t)] for t in (one, other))
    return bool(clashes) or len(early & its_late | late & its_early) > len(early & its_early | late & its_late)


def _occasion(episode: Episode) -> str:
    """It reads on from the "When" of a rule, which only English rules have."""
    return f'working on "{episode.description}"' if episode.description.isascii() else episode.description


def _from_correction(episode: Episode, correction: dict[str, str]) -> Candidate:
    right, wrong = correction["to"], correction.get("from", "")
    action, chinese = right, any(map(is_cjk, right + wrong))
    if wrong and not is_prohibition(right):
        action = f"用“{right}”，而不是“{wrong}”。" if chinese else f'Go with "{right}" instead of "{wrong}".'
    fields = {
        "category": "correction" if correction.get("by") == "user" else "best_practice",
        "summary": correction.get("reason")
        or f"{'纠正：' if chinese else 'Corrected: '}{wrong or episode.description}",
        "action": action,
        "why": "user_correction" if correction.get("by") == "user" else "knowledge_gap",
    }
    return Candidate(fields, [correction.get("when") or _occasion(episode)])


def _variant_advice(episode: Episode, at: int, output: str) -> str:
    """If a later command did what the failed one tried, with nothing dangerous added."""
    command, found = episode.steps[at].get("command", ""), diagnose(output)
    failed = parse(command)
    if len(failed) != 1 or not found or found.is_work:
        return ""
    for later in episode.steps[at + 1 :]:
        for worked in parse(later.get("command", "")) if "error" not in later else ():
            if worked.key == failed[0].key:
                return ""
            if is_variant(failed[0], worked, found.cause.name, output.lower()):
                return f"Run `{worked.text}` instead of `{command}`." if hazards(worked) <= hazards(failed[0]) else ""
    return ""


def _pathology(output: str) -> dict[str, str]:
    found = diagnose(output)
    return {"where": found.cause.where, "why": found.cause.why} if found else {}


def _record(ledgers: Ledgers, episode: Episode, candidate: Candidate) -> Recorded:
    fields = {
        "area": "".join(char for char in episode.domain if char != "#"),
        "tags": episode.labels,
        **candidate.fields,
        "apply_when": "; ".join(candidate.conditions),
        "source": "model" if candidate.from_model else "episode",
        "resolved": episode.status == "success" and candidate.vouched,
    }
    report = Report(ledgers.workspace, fields)
    report.task, report.day = task_label(episode.id), episode.day
    report.scope = "" if episode.scope == GLOBAL and not ledgers.workspace.scope else episode.scope
    known = _route(ledgers, candidate, report)
    if known and len(known.seen) >= _ENOUGH_SIGHTINGS and known.last_seen >= episode.day:
        return Recorded(known.name, known.key, "merged", known)
    result = record_in(ledgers, report)
    if result.entry:
        _name_episode(ledgers, result.entry, episode)
    return result


def _route(ledgers: Ledgers, candidate: Candidate, report: Report) -> Entry | None:
    """Set the report's key, and return the entry that it is a sighting of. Only equal advice or a hint merges."""
    values = report.values
    action, proposed = values["action"], values.get("key", "")
    _refuse_retired(ledgers, action, candidate.same_as or proposed)
    hinted = _hinted(ledgers, candidate.updates or candidate.same_as or proposed, report.scope)
    if hinted and candidate.updates and not _outranks_a_model(hinted):
        values["key"] = hinted.key
        return None
    agrees = hinted and not candidate.updates and not opposed(hinted.action, action)
    known = hinted if agrees else _with_advice(ledgers, action, report.scope)
    if known:
        # It is only counted. The entry's words stand, and gain none that could find their way into its rule.
        report.values = {name: values[name] for name in ("summary", "category") if name in values}
        report.values["key"] = known.key
    elif not proposed or ledgers.with_key(proposed):
        values["key"] = derive_key(action)
    return known


def _refuse_retired(ledgers: Ledgers, action: str, hint: str) -> None:
    """A superseded entry hands its key on, so a hint counts only if it names a deprecated one."""
    same = ledgers.index.entries("retired AND key = ?", derive_key(action))
    hinted = ledgers.index.entries("retired AND key = ?", hint.lower()) + ledgers.named(hint) if hint else []
    for entry in same + [entry for entry in hinted if entry.status == "deprecated"]:
        if entry.scope in ledgers.workspace.scopes:
            raise Refusal(f"it repeats {entry.name}, which is {entry.status}")


def _with_advice(ledgers: Ledgers, action: str, scope: str) -> Entry | None:
    """The entry that was made from this very advice, or that gives it under another key."""
    keys = [entry.key for _, entry in nearest(ledgers.index, action) if entry.key and same_advice(entry.action, action)]
    groups = (entries_in_view(ledgers, key, scope) for key in (derive_key(action), *keys))
    return next((lead_of(group) for group in groups if group), None)


def _hinted(ledgers: Ledgers, name: str, scope: str) -> Entry | None:
    named = [entry for entry in ledgers.named(name) if entry.key and entry.action] if name else []
    in_view = [entry for entry in named if entry in entries_in_view(ledgers, entry.key, scope)]
    return lead_of(in_view) if in_view else None


def _outranks_a_model(entry: Entry) -> bool:
    return bool(entry.promoted_on) or entry.title.lower() in OWNER_CATEGORIES or entry.source in OWNER_SOURCES


def _name_episode(ledgers: Ledgers, entry: Entry, episode: Episode) -> None:
    text = ledgers.text(entry)
    named = dict.fromkeys(filter(None, [*Layout(text).value("episodes").split(", "), episode.id]))
    listed = check_values({"episodes": list(named)[-NAMED_EPISODES:]})["episodes"]
    ledgers.rewrite(entry, set_field(text, "episodes", listed))
