"""Checking an episode as a caller gives it, and reducing it to the redacted excerpts that are kept."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping

from ..base.dates import find_day
from ..base.errors import Refusal
from ..base.text import clean, excerpt
from ..entries.record import scope_named
from ..entries.values import check_values
from ..shell.diagnosis import diagnose, visible
from ..shell.parse import parse
from ..store.workspace import GLOBAL, Workspace
from .episodes import STATUSES, Episode
from .feedback import check_outcome
from .task_input import TASK_FIELDS, Task, items_of, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_STEPS = 10_000
MAX_FEEDBACK = 100
KEPT_STEPS = 60
KEPT_CORRECTIONS = 10
EXCERPT = 200
_TRACE = ("steps", "toolCalls", "errors", "corrections")
_FIELDS = (*TASK_FIELDS, *_TRACE, *"task trace status result used feedback scope startedAt endedAt".split())
# Any kind of task may do these, so they say nothing about which kind it is.
_CHORES = frozenset(
    "mkdir,cp,mv,rm,touch,chmod,ln,kill,python,node,sh,git add,git branch,git checkout,git switch,git stash,"
    "git fetch,git pull,git restore,git remote".split(",")
)


class Submission:
    """`episode` is what gets stored. The rest serves only while it is being recorded."""

    def __init__(self, workspace: Workspace, given: object) -> None:
        if not isinstance(given, Mapping):
            raise Refusal('an episode is a JSON object, such as {"task": "deploy the site", "status": "success"}')
        for name in given:
            if name not in _FIELDS:
                raise Refusal(f"{str(name)[:40]!r} is not a field of an episode; use {', '.join(_FIELDS)}")
        task, trace = Task.of_episode(given), {**_object(given, "trace"), **given}
        raw = _raw_steps(trace)
        self.outputs = list(map(_output, raw))  # of each kept step
        self.feedback = {str(name): check_outcome(value) for name, value in _object(given, "feedback").items()}
        if len(self.feedback) > MAX_FEEDBACK:
            raise Refusal(f"feedback names {len(self.feedback):,} lessons and skills; the limit is {MAX_FEEDBACK}")
        steps = list(map(_step, raw))
        self.episode = Episode(
            {
                "id": _identifier(given),
                "day": min(find_day(text_of(given, "endedAt")) or workspace.today, workspace.today),
                "scope": _scope(workspace, given),
                "description": excerpt(task.description, EXCERPT),
                "domain": task.domain,
                "type": task.type,
                "tags": task.tags if task.labels else tags_from([step.get("command", "") for step in steps]),
                "status": _status(given),
                "steps": steps,
                "corrections": list(map(_correction, items_of(trace, "corrections")))[-KEPT_CORRECTIONS:],
                "result": excerpt(_as_text(given.get("result")), EXCERPT),
                "used": [excerpt(_as_text(name), 80) for name in items_of(given, "used")[:20]],
            }
        )


def tags_from(commands: list[str]) -> list[str]:
    """Tags for a task that has no labels: the jobs that its commands did. One job alone is no workflow."""
    steps = [step for command in commands for step in parse(command)]
    jobs = [
        "-".join([step.family, *(step.targets[:1] if step.verb == "run" or step.family == "make" else [step.verb])])
        for step in steps
        if not (step.is_probe or step.is_edit or step.is_own or step.inline or step.family in _CHORES)
        and step.head not in _CHORES
    ]
    tags = sorted({excerpt(job.rstrip("-").lower(), 40) for job in jobs})
    return tags[:8] if len(tags) > 1 else []


def _identifier(given: Mapping[str, Any]) -> str:
    name = str(given["id"]) if type(given.get("id")) is int else text_of(given, "id")
    if len(name) > 80 or not all(char.isalnum() or char in "._-:" for char in name) or clean(name) != name:
        raise Refusal("an episode's id must be up to 80 letters, digits and ._-: and hold no secret")
    return name or f"ep-{os.urandom(6).hex()}"


def _scope(workspace: Workspace, given: Mapping[str, Any]) -> str:
    return scope_named(workspace, check_values({"scope": given.get("scope")}).get("scope", "")) or GLOBAL


def _status(given: Mapping[str, Any]) -> str:
    status = text_of(given, "status").lower()
    if status not in STATUSES:
        raise Refusal(f"an episode needs a status, one of {', '.join(STATUSES)}")
    return status


def _object(given: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    value = given.get(name) or {}
    if not isinstance(value, Mapping):
        raise Refusal(f"{name} must be an object, not {type(value).__name__}")
    return value


def _raw_steps(trace: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Tool calls stand in for steps. Of a long task the start and the end are kept."""
    items = items_of(trace, "steps") or items_of(trace, "toolCalls")
    if len(items) > MAX_STEPS:
        raise Refusal(f"the episode has {len(items):,} steps; the limit is {MAX_STEPS:,}, so send those that matter")
    steps = [_as_object(item, "step", "action") for item in items]
    for item in items_of(trace, "errors")[:KEPT_STEPS]:
        error = _as_object(item, "error", "message")
        failed = next((step for at, step in enumerate(steps) if step.get("index", at) == error.get("step")), None)
        if failed is None:
            steps.append({"action": "the task", "error": error.get("message") or error.get("code")})
        else:
            failed["error"] = failed.get("error") or error.get("message") or error.get("code")
    return [*steps[: KEPT_STEPS // 3], *steps[KEPT_STEPS // 3 :][-(2 * KEPT_STEPS // 3) :]]


def _as_object(item: object, what: str, main: str) -> dict[str, Any]:
    if not isinstance(item, (str, Mapping)):
        raise Refusal(f"each {what} must be text or an object with {main!r}, not {type(item).__name__}")
    return {main: item} if isinstance(item, str) else dict(item)


def _step(raw: Mapping[str, Any]) -> dict[str, str]:
    command = text_of(raw, "command")
    action = excerpt(text_of(raw, "action") or text_of(raw, "name") or command, EXCERPT)
    if not action:
        raise Refusal("a step has no action; give each an action or a command")
    error = _as_text(raw.get("error") or "")
    found = diagnose(clean(visible(error))) if "\n" in error else None
    step = {
        "action": action,
        # A command that was cut or joined into one line would be another command.
        "command": clean(command) if len(command) <= EXCERPT and "\n" not in command else "",
        "error": excerpt(found.line if found else error, EXCERPT),
        "fix": excerpt(text_of(raw, "fix"), 2 * EXCERPT),
    }
    return {name: text for name, text in step.items() if text}


def _correction(item: object) -> dict[str, str]:
    raw = _as_object(item, "correction", "to")
    texts = {name: excerpt(text_of(raw, name), EXCERPT) for name in ("from", "to", "reason", "when", "by")}
    if not texts["to"]:
        raise Refusal('a correction needs "to", the right way; "from" and "reason" are optional')
    return {name: text for name, text in texts.items() if text}


def _output(step: Mapping[str, Any]) -> str:
    """Its two ends. A line too long to be among them is represented by its start."""
    texts = filter(None, (_as_text(step.get(name)) for name in ("error", "output", "result")))
    return "\n".join(clean(visible(text)) or excerpt(text, 50 * EXCERPT) for text in texts)


def _as_text(value: object) -> str:
    """Frameworks put any value in results and errors."""
    if isinstance(value, (dict, list)):
        try:
            return json.dumps(value, ensure_ascii=False, default=str)
        except (ValueError, TypeError, RecursionError) as error:
            raise Refusal(f"a result, output or error cannot be written as JSON ({error}); give it as text") from None
    return "" if value is None else str(value)
