"""The worksheet's questions about what hooks have captured. Captured text may be shown, but goes into no command."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..base.dates import shift
from ..capture import questions
from ..capture.questions import OpenFailure, OwnerReply
from ..entries.ledgers import Ledgers
from ..store.workspace import GLOBAL, Workspace
from .item import ACTION, Item, quote, scope_option

_REPLY_DAYS = 3  # for a reply that does not read like a correction; it covers a weekend
_LONGEST_REPLY = 200
_LEAST_BYTES = 25  # of 500 real prompts, 76 were shorter, and none of those was worth keeping
_CHORE = re.compile(
    r"(?i)(?:(?:ok(?:ay)?|yes|great|nice|now|and|then|please)\W+)*(?:commit|push|rebase|merge)\b.{0,60}$"
)


def replies(ledgers: Ledgers) -> Iterator[Item]:
    """One scope's replies stand together, and share a command. Those that read like a correction come first."""
    workspace = ledgers.workspace
    since = shift(workspace.today, -_REPLY_DAYS)
    oldest_first = reversed(questions.unrecorded_replies(ledgers))
    found = list({reply.text: reply for reply in oldest_first if reply.signal or _may_teach(reply, since)}.values())
    found.sort(key=lambda reply: not reply.signal)
    for scope in dict.fromkeys(reply.scope for reply in found):
        yield from _batch(workspace, [reply for reply in found if reply.scope == scope])


def _batch(workspace: Workspace, batch: list[OwnerReply]) -> Iterator[Item]:
    """A repeat is evidence only if it comes from another task, so the command must name the reply's own."""
    is_one_task = len({reply.task for reply in batch}) == 1
    for reply in sorted(batch, key=lambda reply: reply.signal == "feature_request"):
        text = quote(reply.text, _LONGEST_REPLY)
        task = reply.task
        if not is_one_task:
            text = f"{reply.task} {text}"
            task = "<the word before the quote>"
        yield Item("signal", reply.task + reply.id, text, _record_reply(workspace, reply, task), reply.scope or GLOBAL)


def _may_teach(reply: OwnerReply, since: str) -> bool:
    is_long_enough = len(reply.text.encode(errors="replace")) >= _LEAST_BYTES
    return reply.day >= since and is_long_enough and not _CHORE.match(reply.text)


def _record_reply(workspace: Workspace, reply: OwnerReply, task: str) -> tuple[str, ...]:
    origin = ("--task", task, *scope_option(workspace, reply.scope))
    if reply.signal == "feature_request":
        return ("record", "feature", "--summary", "<what they want>", *origin)
    lesson = ("--category", "correction", "--summary", "<what they said>", "--action", ACTION)
    return ("record", "learning", *lesson, *origin)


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
