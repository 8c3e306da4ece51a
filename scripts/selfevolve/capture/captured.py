"""Turning what recurs into entries. A ledger may be published, so they hold only shapes and our own words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..entries.ledgers import Ledgers
from ..entries.record import record_in
from ..entries.report import Report
from ..entries.stores import keys_held_elsewhere
from ..shell import harmless
from ..shell.catalogue import Row, is_known, row_named
from ..shell.shapes import shape_of_line
from ..store.entry import CAPTURED, Entry
from ..store.workspace import Workspace
from .advice import INSTALL, harmless_kind, worked_shape
from .habits import MACHINE, Habit
from .mistakes import Mistake, MistakeSighting
from .publishing import is_own_scope, is_under_git
from .state import CaptureState
from .wording import advice_on, can_be_named

_SESSIONS = 2  # in which something must have happened to be worth an entry
_SESSIONS_FOR_LINT = 5  # any code breaks a rule now and then
_WHERE_OF_TOOL = {"Skill": "skill_load", "Agent": "agent_dispatch", "Task": "agent_dispatch", "browser": "browser_op"}


@dataclass
class Captured:
    """What one `absorb` did."""

    added: list[Entry] = field(default_factory=list)
    updated: list[Entry] = field(default_factory=list)


@dataclass
class _Recurring:
    key: str
    scope: str
    days: dict[str, str]  # by task, oldest first
    summary: str
    where: str
    why: str
    action: str = ""


def absorb(ledgers: Ledgers, state: CaptureState | None = None) -> Captured:
    """Record each habit and harmless fix that has recurred. A second call adds nothing, and only `ledgers` changes."""
    workspace = ledgers.workspace
    state = state or CaptureState(workspace, dry_run=True)
    found = [each for each in (*_habits(state), *_fixes(state)) if is_own_scope(workspace, each.scope)]
    # What a project learned before it had its own store already has an entry.
    elsewhere = keys_held_elsewhere(workspace, [each.key for each in found])
    titled = _by_title(ledgers) if found else {}
    captured = Captured()
    for recurring in found:
        if recurring.key not in elsewhere:
            _record(ledgers, recurring, titled.get(recurring.key, []), captured)
    return captured


def _habits(state: CaptureState) -> Iterator[_Recurring]:
    workspace = state.workspace
    for habits in state.every_habits():
        if habits.project == MACHINE and is_under_git(workspace):
            continue
        for habit in habits.by_key.values():
            if _is_worth_an_entry(habit):
                row = row_named(habit.kind)
                ordered = sorted(habit.sightings.items(), key=lambda pair: pair[1].at)
                days = {task: seen.day for task, seen in ordered}
                summary = advice_on([habit], workspace, tracked=True)
                yield _Recurring(habit.key, habits.scope, days, summary, _where(row, habit), row.why)


def _is_worth_an_entry(habit: Habit) -> bool:
    if not is_known(habit.kind) or not can_be_named(habit):
        return False
    row = row_named(habit.kind)
    needed = _SESSIONS_FOR_LINT if row.many else _SESSIONS
    return len(habit.live) >= max(row.after, needed)


def _where(row: Row, habit: Habit) -> str:
    if row.where != "tool":
        return row.where
    if row.subject == "input":
        return "skill_load" if row.name == "unknown-skill" else "agent_dispatch"
    tool = habit.owner or habit.subject
    if tool.startswith("mcp__"):
        return "mcp_call"
    if row.subject == "file":
        return "file_write"
    if not tool or " " in tool:
        return "shell"
    return _WHERE_OF_TOOL.get(tool, "api_call")


def _fixes(state: CaptureState) -> Iterator[_Recurring]:
    """Of errors that fit no row of the catalogue. The others have their habit's entry."""
    for mistakes in state.every_mistakes():
        for mistake in mistakes:
            if not is_known(mistake.cause) and has_harmless_fix(mistake):
                yield _fix_entry(state.workspace, mistake, mistakes.scope)


def has_harmless_fix(mistake: Mistake) -> bool:
    return len(_harmless(mistake)) >= _SESSIONS


def _harmless(mistake: Mistake) -> list[MistakeSighting]:
    return [seen for seen in mistake.newest_first() if seen.fixed and harmless_kind(seen)]


def _fix_entry(workspace: Workspace, mistake: Mistake, scope: str) -> _Recurring:
    latest = _harmless(mistake)[0]
    shape = shape_of_line(latest.command)
    ordered = sorted(mistake.uncured.items(), key=lambda pair: pair[1].at)
    days = {task: seen.day for task, seen in ordered}
    summary = workspace.say("`{shape}` has failed with the same error in several sessions.", shape=shape)
    action, why = _action(workspace, latest, shape)
    return _Recurring(mistake.key, scope, days, summary, "shell", why, action)


def _action(workspace: Workspace, seen: MistakeSighting, shape: str) -> tuple[str, str]:
    """With its WHY."""
    kind = harmless_kind(seen)
    if kind == INSTALL:
        return workspace.say("Run `{fix}` before `{shape}`.", fix=worked_shape(seen), shape=shape), "config_drift"
    if kind == harmless.QUOTING:
        return workspace.say("Quote the arguments of `{shape}`.", shape=shape), "format_mismatch"
    if kind == harmless.FOLDER:
        return workspace.say("Run `{shape}` from its package's own folder.", shape=shape), "knowledge_gap"
    fix = worked_shape(seen) or shape_of_line(seen.fix)
    return workspace.say("Use `{fix}` instead of `{shape}`.", fix=fix, shape=shape), "knowledge_gap"


def _by_title(ledgers: Ledgers) -> dict[str, list[Entry]]:
    """A captured entry keeps its first key as its title, whatever key it is given later."""
    titled: dict[str, list[Entry]] = {}
    for entry in ledgers.entries():
        if entry.source == CAPTURED:
            titled.setdefault(entry.title, []).append(entry)
    return titled


def _record(ledgers: Ledgers, recurring: _Recurring, titled: list[Entry], captured: Captured) -> None:
    entries = ledgers.with_key(recurring.key) or [entry for entry in titled if entry.key and not entry.retired]
    if titled and not entries:
        return  # it was superseded or deprecated, and must not come back
    fields = {"kind": "error", "key": recurring.key, "summary": recurring.summary, "source": CAPTURED}
    fields.update(where=recurring.where, why=recurring.why, area="commands")
    scope = recurring.scope
    if entries:
        fields["key"] = entries[0].key
        scope = entries[0].scope
    else:
        fields["action"] = recurring.action
    days = recurring.days
    new_tasks = [task for task in days if not any(entry.has_counted(task, days[task]) for entry in entries)]
    for task in new_tasks:
        report = Report(ledgers.workspace, fields)
        report.day = days[task]
        report.task = task
        report.scope = scope
        result = record_in(ledgers, report)
        if result.entry is None or result.entry in captured.added + captured.updated:
            continue
        if result.outcome == "added":
            captured.added.append(result.entry)
        else:
            captured.updated.append(result.entry)
