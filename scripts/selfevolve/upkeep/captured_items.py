"""The worksheet's questions about what hooks have captured. Captured text may be shown, but goes into no command."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.dates import shift
from ..capture import questions
from ..capture.questions import OpenFailure, OwnerReply
from ..entries.ledgers import Ledgers
from ..store.workspace import GLOBAL, Workspace
from .item import ACTION, Item, quote, scope_option

_REPLY_DAYS = 3  # for a reply that does not read like a correction; it covers a weekend
_LONGEST_REPLY = 200


def replies(ledgers: Ledgers) -> Iterator[Item]:
    """Those that read like a correction come first. One task's replies stand together, and so share a command."""
    workspace = ledgers.workspace
    since = shift(workspace.today, -_REPLY_DAYS)
    found = [reply for reply in questions.unrecorded_replies(ledgers) if reply.signal or reply.day >= since]
    tasks = list(dict.fromkeys(reply.task for reply in sorted(found, key=lambda reply: not reply.signal)))
    for reply in sorted(found, key=lambda reply: (tasks.index(reply.task), reply.signal == "feature_request")):
        text = quote(reply.text, _LONGEST_REPLY)
        yield Item("signal", reply.task + reply.id, text, _record_reply(workspace, reply), reply.scope or GLOBAL)


def _record_reply(workspace: Workspace, reply: OwnerReply) -> tuple[str, ...]:
    origin = ("--task", reply.task, *scope_option(workspace, reply.scope))
    if reply.signal == "feature_request":
        return ("record", "feature", "--summary", "<what they want>", *origin)
    return (
        "record",
        "learning",
        "--category",
        "correction",
        "--summary",
        "<what they said>",
        "--action",
        ACTION,
        *origin,
    )


def failures(ledgers: Ledgers) -> Iterator[Item]:
    say = ledgers.workspace.say
    for failure in questions.open_failures(ledgers):
        text = say(
            "{command} failed in {tasks} tasks with {error}. What should be done?",
            command=quote(failure.shape),
            tasks=failure.tasks,
            error=quote(failure.error),
        )
        if failure.tried:
            text += " " + say("This worked, but judge whether it is safe: {fix}", fix=quote(failure.tried))
        yield _failure_item(ledgers.workspace, "failure", failure, text)


def subagents(ledgers: Ledgers) -> Iterator[Item]:
    for failure in questions.subagent_failures(ledgers):
        text = ledgers.workspace.say(
            "A subagent stopped at {command} with {error}. Should its task have said more?",
            command=quote(failure.shape),
            error=quote(failure.error),
        )
        yield _failure_item(ledgers.workspace, "subagent", failure, text)


def _failure_item(workspace: Workspace, kind: str, failure: OpenFailure, text: str) -> Item:
    command = ("record", "error", "--key", failure.key, "--summary", "<what went wrong>", "--action", ACTION)
    return Item(kind, failure.key, text, (*command, *scope_option(workspace, failure.scope)), failure.scope or GLOBAL)
