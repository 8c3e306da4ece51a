"""What capture leaves to the agent's judgement, for the worksheet."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..base.dates import shift
from ..entries.ledgers import Ledgers
from ..search.similar import nearest
from ..shell.catalogue import is_known
from ..shell.shapes import shape_of_line
from . import trace
from .advice import harmless_kind
from .captured import has_harmless_fix
from .mistakes import Mistake, MistakeSighting
from .publishing import is_own_scope
from .state import CaptureState

_OFFERED_DAYS = 14
_MOST_OFFERED = 50
_LEAST_BYTES = 12  # "ok" and "go on" teach nothing
# How alike an entry must be to count as the record of a user's words.
_IN_SAME_TASK = 0.1
_IN_ANY_TASK = 0.4


class OwnerReply(NamedTuple):
    id: str
    task: str
    day: str
    scope: str
    text: str
    signal: str  # '' if none


class OpenFailure(NamedTuple):
    """`error` and `tried` are captured text, and must not be put into a tracked file."""

    key: str
    scope: str
    tasks: int
    day: str
    shape: str
    error: str
    tried: str = ""  # what worked, though it is of no harmless kind


def unrecorded_replies(ledgers: Ledgers) -> list[OwnerReply]:
    """What the owner has lately said in answer to the agent's work, and nobody has recorded. Newest first."""
    rows = []
    for task, own_rows in _recent_traces(ledgers, b'"prompt"'):
        rows += [{**row, "task": task} for row in _unanswered(own_rows)]
    rows = [row for row in rows if is_own_scope(ledgers.workspace, row["scope"])]
    rows.sort(key=lambda row: -row["at"])
    signalled = [row for row in rows if "signal" in row][:_MOST_OFFERED]
    replies = [
        OwnerReply(row["id"], row["task"], row["day"], row["scope"], row["text"], row.get("signal", ""))
        for at, row in enumerate(rows)
        if at < _MOST_OFFERED or row in signalled
    ]
    return [reply for reply in replies if not _is_recorded(ledgers, reply)]


def open_failures(ledgers: Ledgers) -> list[OpenFailure]:
    """Errors that recur and fit no row of the catalogue, and recurring fixes that may not be advised unjudged."""
    workspace = ledgers.workspace
    since = shift(workspace.today, -_OFFERED_DAYS)
    found = []
    for mistakes in CaptureState(workspace, dry_run=True).every_mistakes():
        if not is_own_scope(workspace, mistakes.scope):
            continue
        for mistake in mistakes:
            is_recent = any(seen.day >= since for seen in mistake.uncured.values())
            if is_recent and _needs_judgement(mistake) and not ledgers.with_key(mistake.key):
                found.append(_open_failure(mistake, mistakes.scope))
    return sorted(found, key=lambda failure: -failure.tasks)


def subagent_failures(ledgers: Ledgers) -> list[OpenFailure]:
    """The unknown errors on which subagents ended their work."""
    found = {}
    for _, rows in _recent_traces(ledgers, b'"agent"'):
        last = {row["agent"]: row for row in rows if "agent" in row and "outcome" in row}
        for row in last.values():
            key = row.get("key", "")
            if key.startswith("cmd.") and is_own_scope(ledgers.workspace, row["scope"]) and not ledgers.with_key(key):
                found[key] = OpenFailure(key, row["scope"], 1, row["day"], shape_of_line(row["text"]), row["error"])
    return sorted(found.values(), key=lambda failure: failure.day, reverse=True)


def _recent_traces(ledgers: Ledgers, holding: bytes) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    since = shift(ledgers.workspace.today, -_OFFERED_DAYS)
    return trace.traces(ledgers.workspace, since, holding)


def _unanswered(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each `record` that the agent ran answers the user's last reply before it."""
    waiting = []
    for row in rows:
        if row.get("type") == "prompt" and _is_reply(row):
            waiting.append(row)
        elif row.get("type") == "recorded" and waiting:
            waiting.pop()
    return waiting


def _is_reply(row: dict[str, Any]) -> bool:
    if row.get("signal") in ("correction", "preference", "feature_request"):
        return True
    return "reply" in row and len(row["text"].encode()) >= _LEAST_BYTES


def _is_recorded(ledgers: Ledgers, reply: OwnerReply) -> bool:
    for score, entry in nearest(ledgers.index, reply.text):
        enough = _IN_SAME_TASK if reply.task in entry.tasks else _IN_ANY_TASK
        if entry.last_seen >= reply.day and score >= enough:
            return True
    return False


def _needs_judgement(mistake: Mistake) -> bool:
    if not is_known(mistake.cause):
        return len(mistake.uncured) > 1 and not has_harmless_fix(mistake)
    # Its habit has advice already, so only a cure that several tasks agree on adds anything.
    cures = [_cure(seen) for seen in mistake.sightings.values() if seen.fixed and not harmless_kind(seen)]
    return len(set(cures)) < len(cures)


def _open_failure(mistake: Mistake, scope: str) -> OpenFailure:
    seen = max(mistake.uncured.values(), key=lambda seen: (seen.fixed, seen.at))
    shape = seen.command if seen.tool else shape_of_line(seen.command)
    return OpenFailure(mistake.key, scope, len(mistake.uncured), seen.day, shape, seen.error, _cure(seen))


def _cure(seen: MistakeSighting) -> str:
    return " && ".join(filter(None, [*seen.setup, seen.fix]))
