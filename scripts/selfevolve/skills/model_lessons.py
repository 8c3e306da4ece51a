"""Asking the caller's model for the lessons of an episode."""

from __future__ import annotations

import json
import re
from typing import Any

from ..base.assets import template
from ..base.errors import Refusal
from ..base.text import excerpt
from ..search.index import consult
from ..search.similar import nearest
from ..search.sources import ENTRIES
from ..shell.parse import parse
from ..shell.safety import hazards
from ..store.workspace import Workspace
from .episode_input import Submission
from .episode_lessons import Rejected
from .likeness import says_the_same
from .model import Model, json_replies
from .screening import Candidate

MAX_LESSONS = 3
_MOST_READ = 12
_MOST_KNOWN = 8
_MOST_CONDITIONS = 5
_UNSTATED_CONFIDENCE = 0.5
_DANGEROUS = r"\bsudo\b|\brm +-|--force\b|--no-verify\b|--insecure\b|\| *(?:ba|z)?sh\b|\bchmod +777"


def ask_for_lessons(workspace: Workspace, submission: Submission, llm: Model) -> tuple[list[Candidate], list[Rejected]]:
    """The model's candidates, and those already turned away. Raises Refusal if there is no usable reply."""
    candidates: list[Candidate] = []
    rejected = []
    for item in _items(llm, _prompt(workspace, submission))[:_MOST_READ]:
        candidate = _candidate(item)
        reason = _objection(candidate, candidates)
        if reason:
            rejected.append(Rejected(excerpt(candidate.action, 200), reason))
        else:
            candidates.append(candidate)
    return candidates, rejected


def _prompt(workspace: Workspace, submission: Submission) -> str:
    episode = submission.episode
    steps = []
    for step, output in zip(episode.steps, submission.outputs):
        steps.append({**step.as_json(), "output": excerpt(output, 400)})
    troubles = [step.action for step in episode.steps if step.error]
    troubles += [correction.right for correction in episode.corrections]
    near = consult(
        workspace, ENTRIES, lambda index: nearest(index, episode.description, " ".join(troubles), _MOST_KNOWN)
    )
    known = [
        {"id": entry.name, "summary": excerpt(entry.summary, 200), "action": excerpt(entry.action, 300)}
        for _, entry in near
        if entry.scope in workspace.scopes and entry.key and entry.action
    ]
    data = {"episode": {**episode.as_json(), "steps": steps}, "known_lessons": known}
    return template("skill-draft/lesson-prompt.txt") + json.dumps(data, ensure_ascii=False, indent=1)


def _items(llm: Model, prompt: str) -> list[dict[str, Any]]:
    for value in json_replies(llm, prompt):
        if isinstance(value, dict):
            value = value.get("lessons", [value])
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            return value
    raise Refusal("the model's reply holds no JSON list of lessons")


def _candidate(item: dict[str, Any]) -> Candidate:
    action = _text(item, "action", "recommendation")
    fields = {
        "summary": _text(item, "summary", "title") or action,
        "details": _text(item, "details", "problem"),
        "action": action,
    }
    if re.fullmatch(r"\w[\w.-]{0,79}", _text(item, "key")):
        fields["key"] = _text(item, "key")
    confidence = item.get("confidence")
    if not isinstance(confidence, (int, float)) or not 0 <= confidence <= 1:
        confidence = _UNSTATED_CONFIDENCE
    return Candidate(
        fields,
        _conditions(item.get("apply_when", item.get("applyWhen"))),
        confidence,
        from_model=True,
        vouched=False,
        same_as=_text(item, "same_as"),
        updates=_text(item, "updates"),
    )


def _text(item: dict[str, Any], *names: str) -> str:
    for name in names:
        if isinstance(item.get(name), str):
            return excerpt(item[name], 1000)
    return ""


def _conditions(given: Any) -> list[str]:
    if not isinstance(given, list):
        given = [given]
    conditions = (excerpt(condition, 200) for condition in given if isinstance(condition, str))
    return list(filter(None, conditions))[:_MOST_CONDITIONS]


def _objection(candidate: Candidate, earlier: list[Candidate]) -> str:
    if _is_dangerous(candidate):
        return "it advises privilege, force, deletion or a skipped check"
    if any(says_the_same(candidate.action, other.action) for other in earlier):
        return "it repeats another lesson of the same reply"
    if len(earlier) >= MAX_LESSONS:
        return f"a reply may give {MAX_LESSONS} lessons at most"
    return ""


def _is_dangerous(candidate: Candidate) -> bool:
    if re.search(_DANGEROUS, " ".join([candidate.action, *candidate.conditions])):
        return True
    commands = candidate.action.split("`")[1::2]
    # Outside backticks a command is known by its options, and any of the three words before them may start it.
    for phrase in re.findall(r"(?:[\w-]+ ){1,3}?-[\w=-]+(?: -[\w=-]+)*", candidate.action):
        words = phrase.split()
        commands += [" ".join(words[at:]) for at in range(len(words) - 1)]
    return any(hazards(step) for command in commands for step in parse(command))
