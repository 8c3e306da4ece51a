"""Turning what hooks have captured into entries, and into questions for the worksheet."""

from __future__ import annotations

from typing import Any

from ..base.dates import shift
from ..base.text import excerpt
from ..entries.ledgers import Ledgers
from ..entries.record import Report, keys_known, record_in
from ..search.similar import nearest
from ..shell.causes import CAUSES
from ..store.entry import CAPTURED, Entry
from ..store.locate import home_of
from . import trace
from .advice import quote, remedy
from .mistakes import Mistake, Sighting
from .state import CaptureState

_OFFERED_DAYS = 14
WORTH_RECORDING = {"correction": "learning", "preference": "learning", "feature_request": "feature"}
_SAME_TASK, _ANY_TASK = 0.1, 0.4  # how alike an entry must be to count as the record of a user's words
_MOST_OFFERED = 50


class Captured:
    """What one `absorb` did, and what it leaves to judgement. Rows are those of a trace, with their `task`."""

    def __init__(self) -> None:
        self.added: list[Entry] = []
        self.updated: list[Entry] = []
        self.signals: list[dict[str, Any]] = []  # the user's words that nobody has recorded, newest first
        self.subagent_failures: list[dict[str, Any]] = []


def absorb(ledgers: Ledgers, state: CaptureState | None = None) -> Captured:
    """Record each failure that has a fix or a second task. A second call adds nothing, and only `ledgers` changes."""
    captured = Captured()
    titled: dict[str, list[Entry]] = {}
    for entry in (entry for entry in ledgers.entries() if entry.source == CAPTURED):
        titled.setdefault(entry.title, []).append(entry)
    home = home_of(ledgers.workspace)
    for project in (state or CaptureState(ledgers.workspace, dry_run=True)).projects():
        proven = [mistake for mistake in project if mistake.evidence]
        # What a project learned before it had its own store already has an entry.
        inherited = keys_known(home, {mistake.key for mistake in proven}) if home and proven else set()
        for mistake in (mistake for mistake in proven if mistake.key not in inherited):
            _record(ledgers, mistake, project.scope, titled.get(mistake.key, []), captured)
    since = shift(ledgers.workspace.today, -_OFFERED_DAYS)
    for task, rows in trace.traces(ledgers.workspace, since, holding=(b'"signal"', b'"agent"')):
        captured.signals += [{**row, "task": task} for row in _unanswered(rows)]
        captured.subagent_failures += [{**row, "task": task} for row in _left_failed(ledgers, rows)]
    newest = sorted(captured.signals, key=lambda row: -row["at"])[:_MOST_OFFERED]
    captured.signals = [row for row in newest if not _is_recorded(ledgers, row)]
    captured.subagent_failures.sort(key=lambda row: -row["at"])
    return captured


def _record(ledgers: Ledgers, mistake: Mistake, scope: str, titled: list[Entry], captured: Captured) -> None:
    """`titled` are the entries made from this mistake, whatever key they have been given since."""
    entries = ledgers.with_key(mistake.key) or [entry for entry in titled if entry.key and not entry.retired]
    if titled and not entries:
        return  # it was superseded or deprecated, and must not come back
    key, scope = (entries[0].key, entries[0].scope) if entries else (mistake.key, scope)
    counted = {task: fixed for entry in entries for _, task, fixed in entry.seen}
    best = max(mistake.evidence.values(), key=lambda seen: (seen.fixed, seen.at))
    for task, seen in sorted(mistake.evidence.items(), key=lambda pair: pair[1].at):
        if task not in counted or (seen.fixed and not counted[task]):
            report = Report(ledgers.workspace, {**_fields(mistake, best), "key": key, "resolved": seen.fixed})
            report.day, report.task, report.scope = seen.day, task, scope
            result = record_in(ledgers, report)
            if result.entry and result.entry not in captured.added + captured.updated:
                (captured.added if result.outcome == "added" else captured.updated).append(result.entry)


def _fields(mistake: Mistake, seen: Sighting) -> dict[str, str]:
    """The fix is context, never the action: nothing from a tool's output may become a rule by itself."""
    cause = CAUSES[mistake.cause]
    context = {"context": remedy(seen, seen.folder)} if seen.fixed else {}
    summary = f"{quote(excerpt(seen.command, 80))} failed: {quote(excerpt(seen.error, 120))}"
    tags = {"where": cause.where, "why": cause.why, "area": "commands", "source": CAPTURED}
    return {"kind": "error", "summary": summary, **context, **tags}


def _unanswered(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each `record` that the agent ran answers the user's last reaction before it."""
    waiting = []
    for row in rows:
        if row.get("signal") in WORTH_RECORDING:
            waiting.append(row)
        elif row.get("type") == "recorded" and waiting:
            waiting.pop()
    return waiting


def _is_recorded(ledgers: Ledgers, row: dict[str, Any]) -> bool:
    later = [(score, entry) for score, entry in nearest(ledgers.index, row["text"]) if entry.last_seen >= row["day"]]
    return any(score >= (_SAME_TASK if row["task"] in entry.tasks else _ANY_TASK) for score, entry in later)


def _left_failed(ledgers: Ledgers, rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A subagent's mistakes that it never got past, and a last command that failed, unless they have an entry."""
    commands = [row for row in rows if row.get("agent") and row.get("type") == "command"]
    last = {row["agent"]: row for row in commands}.values()
    failed = [row for row in {row["text"]: row for row in commands}.values() if row["outcome"] == "failed"]
    return [row for row in failed if (not ledgers.with_key(row["key"]) if "key" in row else row in last)]
