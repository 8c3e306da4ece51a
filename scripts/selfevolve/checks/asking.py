"""Putting a question to the checks from outside a hook."""

from __future__ import annotations

from ..hosts.events import AFTER, BEFORE, COMMAND, EDIT, POSIX, STOP, TOOL, Edit, Event
from ..hosts.interface import within
from ..store.check_format import REMIND
from ..store.workspace import Workspace
from .hold import hold
from .lesson_check import WORDING
from .listing import load_listing
from .ruling import Ruling
from .triggers import event_triggers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def banned(workspace: Workspace, line: str, shell: str = POSIX) -> str:
    """The key of a lesson that forbids a step of this line, even if only at times; else ''. Nothing is noted."""
    event = call_event(workspace, command=line, shell=shell)
    checks = load_listing(workspace).triggered_by(event_triggers(event))
    if not checks:
        return ""
    from .actions import actions_of, checkout_of
    from .judge import forbids

    actions = actions_of(event, checkout_of(workspace))
    for held in checks:
        check = held.check
        only_orders_work = check.unless_ran or check.unless_edited or check.text
        is_ban = held.origin == WORDING or (held.judged and not only_orders_work)
        if is_ban and any(action.step and forbids(held, action.step) for action in actions):
            return held.key
    return ""


def call_event(
    workspace: Workspace,
    command: str = "",
    path: str = "",
    content: str = "",
    tool: str = "",
    arguments: dict[str, Any] | None = None,
    shell: str = POSIX,
) -> Event:
    """A tool call that is about to run a command, write `content` to `path`, or do something else."""
    event = Event(BEFORE, cwd=workspace.cwd, text=command)
    event.tool = tool
    event.input = arguments or {}
    event.shell = shell
    event.action = TOOL
    if command:
        event.action = COMMAND
    elif path:
        event.action = EDIT
        event.edits = [Edit(within(workspace.cwd, path), None, content, whole=True)]
    return event


def before_action(workspace: Workspace, task: str, event: Event) -> Ruling:
    """For a program that runs its own tools. An action that may go ahead counts as done."""
    event.session = task
    ruling = hold(workspace, event)
    if ruling.effect not in ("", REMIND):
        return ruling
    event.kind = AFTER
    with_result = hold(workspace, event)
    if with_result.effect:
        return with_result
    return ruling


def before_finish(workspace: Workspace, task: str, reply: str = "") -> Ruling:
    """Whether a check at stop sends the task's agent back."""
    return hold(workspace, Event(STOP, task, workspace.cwd, reply))
