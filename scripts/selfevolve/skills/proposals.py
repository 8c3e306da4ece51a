"""The lessons that an episode gives without a model. Advice is made of the caller's own words; errors are quoted."""

from __future__ import annotations

from ..search.tokens import is_cjk
from ..shell.diagnosis import diagnose
from ..shell.harmless import fix_kind
from ..shell.parse import parse
from .episode_input import Submission
from .episodes import Correction, Episode
from .screening import Candidate, is_prohibition


def propose(submission: Submission) -> list[Candidate]:
    episode = submission.episode
    candidates = [_from_correction(episode, correction) for correction in episode.corrections]
    for at, step in enumerate(episode.steps):
        if not step.error:
            continue
        output = submission.outputs[at]
        advice = step.fix or _harmless_fix(episode, at, output)
        if advice:
            fields = {"kind": "error", "summary": f"{step.action} failed.", "error": step.error, "action": advice}
            # A tool's output may have suggested the other command, so that alone must not make a standing rule.
            candidates.append(Candidate({**fields, **_pathology(output)}, [_occasion(episode)], vouched=bool(step.fix)))
    return candidates


def _occasion(episode: Episode) -> str:
    """It reads on from the "When" of a rule, which only English rules have."""
    if episode.description.isascii():
        return f'working on "{episode.description}"'
    return episode.description


def _from_correction(episode: Episode, correction: Correction) -> Candidate:
    corrected = correction.wrong or episode.description
    if any(map(is_cjk, correction.right + correction.wrong)):
        summary = f"纠正：{corrected}"
        action = f"用“{correction.right}”，而不是“{correction.wrong}”。"
    else:
        summary = f"Corrected: {corrected}"
        action = f'Go with "{correction.right}" instead of "{correction.wrong}".'
    if not correction.wrong or is_prohibition(correction.right):
        action = correction.right
    if correction.by == "user":
        filing = {"category": "correction", "why": "user_correction"}
    else:
        filing = {"category": "best_practice", "why": "knowledge_gap"}
    fields = {"summary": correction.reason or summary, "action": action, **filing}
    return Candidate(fields, [correction.when or _occasion(episode)])


def _harmless_fix(episode: Episode, at: int, output: str) -> str:
    """Advice to run a later command, if it did what the failed one tried and differs in a way known to be harmless."""
    command = episode.steps[at].command
    failed = parse(command)
    found = diagnose(output)
    if len(failed) != 1 or not found or found.is_work:
        return ""
    for later in episode.steps[at + 1 :]:
        if later.error:
            continue
        for worked in parse(later.command):
            if worked.key == failed[0].key:
                return ""
            if fix_kind(failed[0], worked, output):
                return f"Run `{worked.text}` instead of `{command}`."
    return ""


def _pathology(output: str) -> dict[str, str]:
    found = diagnose(output)
    if not found:
        return {}
    return {"where": found.where, "why": found.why}
