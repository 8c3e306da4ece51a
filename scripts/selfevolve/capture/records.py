"""Each habit's record: what it has cost, and its rate per session before and since it was briefed."""

from __future__ import annotations

from typing import Any, NamedTuple

from ..shell.catalogue import is_known
from ..store.workspace import Workspace
from .habits import MACHINE, Habit, Habits
from .publishing import is_own_scope
from .state import CaptureState
from .wording import advice_on

_CHARACTERS_A_TOKEN = 4


class Rate(NamedTuple):
    """Sessions."""

    slipped: int
    worked: int


class HabitRecord(NamedTuple):
    key: str
    kind: str
    scope: str
    machine: bool  # it holds in every project of this machine, and must not be shared through git
    advice: str  # in the store's language, and fit for a tracked file
    sessions: int
    calls: int
    tokens: int  # an estimate, for those calls and their output
    stopped: int
    first_seen: str
    last_seen: str
    days: list[str]  # one for each of its latest sessions
    briefed_on: str
    before: Rate
    since: Rate
    live: bool  # no evidence has contradicted it

    def as_json(self) -> dict[str, Any]:
        facts = {**self._asdict(), "before": self.before._asdict(), "since": self.since._asdict()}
        del facts["days"]
        return facts


def habit_records(workspace: Workspace) -> list[HabitRecord]:
    """Of the machine and of every project that the store serves, with the most sessions first."""
    records = []
    for habits in CaptureState(workspace, dry_run=True).every_habits():
        if habits.project != MACHINE and not is_own_scope(workspace, habits.scope):
            continue
        known = [habit for habit in habits.by_key.values() if is_known(habit.kind)]
        records += [_record(workspace, habits, habit) for habit in known]
    return sorted(records, key=lambda record: (-record.sessions, record.key))


def days_worked(workspace: Workspace, scope: str = "") -> list[str]:
    """One day for each session that was worked in this scope, or else in any that the store holds."""
    state = CaptureState(workspace, dry_run=True)
    if not scope and state.machine_store is workspace:
        counted = [state.machine_habits()]
    else:
        counted = [habits for habits in state.every_habits() if habits.project != MACHINE and habits.scope == scope]
    days: list[str] = []
    for habits in counted:
        for day, sessions in habits.days.items():
            days += [day for _ in range(sessions)]
    return sorted(days)


def _record(workspace: Workspace, habits: Habits, habit: Habit) -> HabitRecord:
    worked = sum(habits.days.values())
    before = _rate(habit.sessions, worked)
    since = Rate(0, 0)
    if habit.briefed_on:
        before = _rate(habit.slipped_before, habit.worked_before)
        since = _rate(habit.sessions - habit.slipped_before, worked - habit.worked_before)
    return HabitRecord(
        key=habit.key,
        kind=habit.kind,
        scope=habits.scope,
        machine=habits.project == MACHINE,
        advice=advice_on([habit], workspace, tracked=True),
        sessions=habit.sessions,
        calls=habit.calls,
        tokens=habit.characters // _CHARACTERS_A_TOKEN,
        stopped=habit.stopped,
        first_seen=habit.first_seen,
        last_seen=habit.last_seen,
        days=sorted(seen.day for seen in habit.sightings.values()),
        briefed_on=habit.briefed_on,
        before=before,
        since=since,
        live=bool(habit.live),
    )


def _rate(slipped: int, worked: int) -> Rate:
    """A session whose only work was a subagent's, or a denied command, has slipped without being counted."""
    return Rate(slipped, max(slipped, worked))


def released_keys(workspace: Workspace) -> set[str]:
    """The keys of habits that the evidence has contradicted, and of commands that work again without their fix."""
    state = CaptureState(workspace, dry_run=True)
    keys: set[str] = set()
    for habits in state.every_habits():
        keys.update(key for key, habit in habits.by_key.items() if not habit.live)
    for mistakes in state.every_mistakes():
        for mistake in mistakes:
            variants = [seen for seen in mistake.newest_first() if seen.fix]
            if variants and variants[0].released:
                keys.add(mistake.key)
    return keys
