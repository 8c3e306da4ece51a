"""Checking an episode as a caller gives it, and reducing it to the redacted excerpts that are kept."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..base.dates import find_day
from ..base.errors import Refusal
from ..base.private import without_private
from ..base.text import clean, excerpt
from ..entries.report import scope_named
from ..entries.values import check_values
from ..shell.diagnosis import diagnose
from ..shell.output import visible
from ..shell.parse import parse
from ..shell.steps import Step as ShellStep
from ..store.workspace import GLOBAL, Workspace
from .episodes import STATUSES, Correction, Episode, Step
from .feedback import check_outcome
from .task_input import TASK_FIELDS, items_of, read_task, task_fields, text_of

MAX_STEPS = 10_000
MAX_FEEDBACK = 100
FIRST_STEPS = 20
LAST_STEPS = 40
KEPT_CORRECTIONS = 10
KEPT_USED = 20
EXCERPT = 200
_MAX_ID = 80
_MOST_JOBS = 8
_TRACE = ("steps", "toolCalls", "errors", "corrections")
_FIELDS = (*TASK_FIELDS, *_TRACE, *"task trace status result used feedback scope startedAt endedAt".split())
# Any kind of task may do these, so they say nothing about which kind it is.
_CHORES = frozenset(
    "mkdir,cp,mv,rm,touch,chmod,ln,kill,python,node,sh,git add,git branch,git checkout,git switch,git stash,"
    "git fetch,git pull,git restore,git remote".split(",")
)


class Submission(NamedTuple):
    """`episode` is what gets stored. The rest serves only while it is being recorded."""

    episode: Episode
    outputs: list[str]  # of each kept step
    feedback: dict[str, str]


def read_submission(workspace: Workspace, given: object) -> Submission:
    if not isinstance(given, Mapping):
        raise Refusal('an episode is a JSON object, such as {"task": "deploy the site", "status": "success"}')
    for name in given:
        if name not in _FIELDS:
            raise Refusal(f"{str(name)[:40]!r} is not a field of an episode; use {', '.join(_FIELDS)}")
    trace = {**_object(given, "trace"), **given}
    raw_steps = _raw_steps(trace)
    episode = _episode(workspace, given, list(map(_step, raw_steps)))
    episode.corrections = list(map(_correction, items_of(trace, "corrections")))[-KEPT_CORRECTIONS:]
    return Submission(episode, list(map(_output, raw_steps)), _feedback(given))


def _episode(workspace: Workspace, given: Mapping[str, Any], steps: list[Step]) -> Episode:
    # A task's fields may stand in the episode itself or under `task`.
    task = read_task({**given, **task_fields(given.get("task") or {})})
    tags = task.tags
    if not (task.domain or task.type or task.tags):
        tags = _jobs(steps)
    ended = find_day(text_of(given, "endedAt")) or workspace.today
    return Episode(
        id=_identifier(given),
        status=_status(given),
        day=min(ended, workspace.today),
        scope=_scope(workspace, given),
        description=excerpt(task.description, EXCERPT),
        domain=task.domain,
        type=task.type,
        tags=tags,
        steps=steps,
        result=excerpt(_as_text(given.get("result")), EXCERPT),
        used=[excerpt(_as_text(name), _MAX_ID) for name in items_of(given, "used")[:KEPT_USED]],
    )


def _jobs(steps: list[Step]) -> list[str]:
    """Tags for a task that has no labels: the jobs that its commands did. One job alone is no workflow."""
    commands = [command for step in steps for command in parse(step.command)]
    jobs = sorted({_job(command) for command in commands if not _is_chore(command)})
    if len(jobs) < 2:
        return []
    return jobs[:_MOST_JOBS]


def _is_chore(command: ShellStep) -> bool:
    if command.is_probe or command.is_edit or command.is_own or command.inline:
        return True
    return command.family in _CHORES or command.head in _CHORES


def _job(command: ShellStep) -> str:
    what = command.verb
    if command.verb == "run" or command.family == "make":
        what = "".join(command.targets[:1])
    return excerpt(f"{command.family}-{what}".rstrip("-").lower(), 40)


def _identifier(given: Mapping[str, Any]) -> str:
    if type(given.get("id")) is int:
        name = str(given["id"])
    else:
        name = text_of(given, "id")
    is_plain = all(char.isalnum() or char in "._-:" for char in name)
    if len(name) > _MAX_ID or not is_plain or clean(name) != name:
        raise Refusal(f"an episode's id must be up to {_MAX_ID} letters, digits and ._-: and hold no secret")
    return name or f"ep-{os.urandom(6).hex()}"


def _scope(workspace: Workspace, given: Mapping[str, Any]) -> str:
    named = check_values({"scope": given.get("scope")}).get("scope", "")
    return scope_named(workspace, named) or GLOBAL


def _status(given: Mapping[str, Any]) -> str:
    status = text_of(given, "status").lower()
    if status not in STATUSES:
        raise Refusal(f"an episode needs a status, one of {', '.join(STATUSES)}")
    return status


def _feedback(given: Mapping[str, Any]) -> dict[str, str]:
    votes = _object(given, "feedback")
    if len(votes) > MAX_FEEDBACK:
        raise Refusal(f"feedback names {len(votes):,} lessons and skills; the limit is {MAX_FEEDBACK}")
    return {str(name): check_outcome(outcome) for name, outcome in votes.items()}


def _object(given: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    value = given.get(name) or {}
    if not isinstance(value, Mapping):
        raise Refusal(f"{name} must be an object, not {type(value).__name__}")
    return value


def _raw_steps(trace: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Tool calls stand in for steps. Of a long task the start and the end are kept."""
    items = items_of(trace, "steps") or items_of(trace, "toolCalls")
    if len(items) > MAX_STEPS:
        raise Refusal(f"the episode has {len(items):,} steps; the limit is {MAX_STEPS:,}, so send those that matter")
    steps = [_as_object(item, "step", "action") for item in items]
    for item in items_of(trace, "errors")[: FIRST_STEPS + LAST_STEPS]:
        _add_error(steps, _as_object(item, "error", "message"))
    later = steps[FIRST_STEPS:]
    return steps[:FIRST_STEPS] + later[-LAST_STEPS:]


def _add_error(steps: list[dict[str, Any]], error: dict[str, Any]) -> None:
    message = error.get("message") or error.get("code")
    for at, step in enumerate(steps):
        if step.get("index", at) == error.get("step"):
            step["error"] = step.get("error") or message
            return
    steps.append({"action": "the task", "error": message})


def _as_object(item: object, what: str, main: str) -> dict[str, Any]:
    if isinstance(item, str):
        return {main: item}
    if not isinstance(item, Mapping):
        raise Refusal(f"each {what} must be text or an object with {main!r}, not {type(item).__name__}")
    return dict(item)


def _step(raw: Mapping[str, Any]) -> Step:
    command = text_of(raw, "command")
    action = excerpt(text_of(raw, "action") or text_of(raw, "name") or command, EXCERPT)
    if not action:
        raise Refusal("a step has no action; give each an action or a command")
    if len(command) > EXCERPT or "\n" in command:
        command = ""  # cut short or joined into one line, it would be another command
    error = _error_line(_as_text(raw.get("error") or ""))
    return Step(action, clean(command), error, excerpt(text_of(raw, "fix"), 2 * EXCERPT))


def _error_line(error: str) -> str:
    if "\n" in error:
        found = diagnose(clean(visible(without_private(error))))
        if found:
            error = found.line
    return excerpt(error, EXCERPT)


def _correction(item: object) -> Correction:
    raw = _as_object(item, "correction", "to")
    texts = {name: excerpt(text_of(raw, name), EXCERPT) for name in ("from", "to", "reason", "when", "by")}
    if not texts["to"]:
        raise Refusal('a correction needs "to", the right way; "from" and "reason" are optional')
    return Correction.from_json(texts)


def _output(step: Mapping[str, Any]) -> str:
    """Its two ends. A line too long to be among them is represented by its start."""
    texts = filter(None, (_as_text(step.get(name)) for name in ("error", "output", "result")))
    return "\n".join(clean(visible(without_private(text))) or excerpt(text, 50 * EXCERPT) for text in texts)


def _as_text(value: object) -> str:
    """Frameworks put any value in results and errors."""
    if value is None:
        return ""
    if not isinstance(value, (dict, list)):
        return str(value)
    try:
        return json.dumps(value, ensure_ascii=False, default=str)
    except (ValueError, TypeError, RecursionError) as error:
        raise Refusal(f"a result, output or error cannot be written as JSON ({error}); give it as text") from None
