"""Recording the lessons of an episode as ordinary entries."""

from __future__ import annotations

from typing import NamedTuple

from ..base.errors import Refusal
from ..base.text import one_line
from ..entries.gate import lead_of
from ..entries.ledgers import Ledgers
from ..entries.record import Recorded, record_in
from ..entries.report import Report
from ..entries.values import check_values, derive_key
from ..entries.wording import same_advice
from ..search.opposition import opposed
from ..search.similar import nearest
from ..store.entry import Entry
from ..store.entry_writer import set_field
from ..store.layout import Layout
from ..store.tasks import task_label
from ..store.workspace import GLOBAL
from .episode_input import Submission
from .episodes import Episode
from .screening import Candidate, Limits, objection, squeeze

NAMED_EPISODES = 20


class Rejected(NamedTuple):
    action: str
    reason: str


def learn(
    ledgers: Ledgers, submission: Submission, candidates: list[Candidate], limits: Limits
) -> tuple[list[Recorded], list[Rejected]]:
    """The entries that were added or repeated, and the candidates that were turned away."""
    if not candidates:
        return [], []
    output = squeeze(" ".join(submission.outputs))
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
            rejected.append(Rejected(one_line(candidate.action, 200), str(refusal)))
    return list(recorded.values()), rejected


def _record(ledgers: Ledgers, episode: Episode, candidate: Candidate) -> Recorded:
    source = "episode"
    if candidate.from_model:
        source = "model"
    fields = {
        "area": episode.domain.replace("#", ""),
        "tags": episode.labels,
        **candidate.fields,
        "apply_when": "; ".join(candidate.conditions),
        "source": source,
        "resolved": episode.status == "success" and candidate.vouched,
    }
    report = Report(ledgers.workspace, fields)
    report.task = task_label(episode.id)
    report.day = episode.day
    if episode.scope != GLOBAL or ledgers.workspace.scope:
        report.scope = episode.scope
    _choose_key(ledgers, candidate, report)
    result = record_in(ledgers, report)
    if result.entry:
        _name_episode(ledgers, result.entry, episode)
    return result


def _choose_key(ledgers: Ledgers, candidate: Candidate, report: Report) -> None:
    """Likeness never merges: a lesson is a repeat only if its advice is the same, or a model says so."""
    action = report.values["action"]
    proposed = report.values.get("key", "")
    _refuse_retired(ledgers, action, candidate.same_as or proposed)
    hinted = _hinted(ledgers, candidate.updates or candidate.same_as or proposed, report.scope)
    if hinted and candidate.updates and not (hinted.promoted_on or hinted.by_owner):
        report.values["key"] = hinted.key
    elif hinted and not candidate.updates and not opposed(hinted.action, action):
        _count_only(report, hinted)
    elif known := _with_advice(ledgers, action, report.scope):
        _count_only(report, known)
    elif not proposed or ledgers.with_key(proposed):
        report.values["key"] = derive_key(action)


def _count_only(report: Report, entry: Entry) -> None:
    """The entry's words stand, and gain none that could find their way into its rule."""
    report.values = {name: text for name, text in report.values.items() if name in ("summary", "category")}
    report.values["key"] = entry.key


def _refuse_retired(ledgers: Ledgers, action: str, hint: str) -> None:
    """A superseded entry hands its key on, so a hint counts only if it names a deprecated one."""
    retired = [entry for entry in ledgers.index.with_key(derive_key(action)) if entry.retired]
    if hint:
        hinted = ledgers.index.with_key(hint) + ledgers.named(hint)
        retired += [entry for entry in hinted if entry.status == "deprecated"]
    for entry in retired:
        if entry.scope in ledgers.workspace.scopes:
            raise Refusal(f"it repeats {entry.name}, which is {entry.status}")


def _with_advice(ledgers: Ledgers, action: str, scope: str) -> Entry | None:
    """The entry that was made from this very advice, or that gives it under another key."""
    alike = [entry for _, entry in nearest(ledgers.index, action) if entry.key]
    keys = [entry.key for entry in alike if same_advice(entry.action, action)]
    for key in (derive_key(action), *keys):
        entries = ledgers.in_view(key, scope)
        if entries:
            return lead_of(entries)
    return None


def _hinted(ledgers: Ledgers, name: str, scope: str) -> Entry | None:
    if not name:
        return None
    named = [entry for entry in ledgers.named(name) if entry.key and entry.action]
    in_view = [entry for entry in named if entry in ledgers.in_view(entry.key, scope)]
    if not in_view:
        return None
    return lead_of(in_view)


def _name_episode(ledgers: Ledgers, entry: Entry, episode: Episode) -> None:
    text = ledgers.text(entry)
    earlier = Layout(text).value("episodes").split(", ")
    names = list(dict.fromkeys(filter(None, [*earlier, episode.id])))
    listed = check_values({"episodes": names[-NAMED_EPISODES:]})["episodes"]
    ledgers.rewrite(entry, set_field(text, "episodes", listed))
