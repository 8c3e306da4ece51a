"""What an agent keeps getting wrong, from its past sessions. Nothing is written, and no store is needed."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ..base.text import counted
from ..hosts.events import AFTER, Event
from ..hosts.history import past_sessions
from ..hosts.interface import Host
from ..shell.catalogue import is_known, row_named
from ..store.switch import is_off
from ..store.workspace import Workspace
from .briefing import briefing
from .habits import MACHINE, Habit, Habits
from .observe import observe
from .state import CaptureState
from .wording import advice_on

_MOST_SHOWN = 8
_MOST_SUBJECTS = 4


@dataclass
class Kind:
    """The habits of one kind, in every project."""

    name: str
    habits: list[Habit] = field(default_factory=list)

    @property
    def sessions(self) -> int:
        tasks = {task for habit in self.habits for task in habit.sightings}
        return max(len(tasks), *(habit.sessions for habit in self.habits))

    @property
    def calls(self) -> int:
        if row_named(self.name).many:
            listed = {call for habit in self.habits for seen in habit.sightings.values() for call in seen.calls}
            return max(len(listed), *(habit.calls for habit in self.habits))
        return sum(habit.calls for habit in self.habits)


@dataclass
class Survey:
    workspace: Workspace
    sessions: int
    kinds: list[Kind]  # those that have recurred, commonest first
    briefing: list[str]
    project: str  # the one that the briefing is for

    def lines(self) -> list[str]:
        if not self.sessions:
            return ["There are no past sessions to learn from yet. Work with your agent for a few days, and ask again."]
        if not self.kinds:
            return [f"In {counted(self.sessions, 'session')} your agent has not repeated any slip that we know of."]
        lines = [f"What your agent keeps getting wrong, in {counted(self.sessions, 'session')}:", "", "Sessions  Calls"]
        for kind in self.kinds[:_MOST_SHOWN]:
            lines.append(f"{kind.sessions:8}  {kind.calls:5}  {self._advice(kind)}")
        if self.briefing:
            lines += ["", f"With self-evolve's hooks, a session in {self.project} opens with:", "", *self.briefing]
        return lines

    def as_json(self) -> dict[str, Any]:
        habits = [
            {"kind": kind.name, "sessions": kind.sessions, "calls": kind.calls, "advice": self._advice(kind)}
            for kind in self.kinds
        ]
        return {"sessions": self.sessions, "habits": habits, "project": self.project, "briefing": self.briefing}

    def _advice(self, kind: Kind) -> str:
        commonest = sorted(kind.habits, key=lambda habit: -habit.sessions)
        return advice_on(commonest[:_MOST_SUBJECTS], self.workspace)


class _BlankState(CaptureState):
    """It starts from nothing, so that sessions which hooks have seen too are not counted twice."""

    def read(self, path: str) -> str:
        return ""


def survey_disk(workspace: Workspace, paths: list[str] | None = None) -> Survey:
    """From these transcripts, or else from all that the hosts have kept."""
    results = []
    for session in past_sessions(paths or [], lambda folder: not is_off(folder)):
        results += [(session.host, event) for event in session.events if event.kind == AFTER]
    return survey(sorted(results, key=lambda pair: pair[1].at), workspace)


def survey(events: Iterable[tuple[Host, Event]], workspace: Workspace) -> Survey:
    state = _BlankState(workspace, dry_run=True)
    for host, event in events:
        if os.path.isabs(event.cwd) and not event.public:
            observe(state, event, host)
            state.rows.clear()
    return _summary(state)


def _summary(state: CaptureState) -> Survey:
    kinds: dict[str, Kind] = {}
    for habits in state.every_habits():
        for habit in habits.by_key.values():
            if is_known(habit.kind) and len(habit.live) >= row_named(habit.kind).after:
                kinds.setdefault(habit.kind, Kind(habit.kind)).habits.append(habit)
    recurring = [kind for kind in kinds.values() if kind.sessions > 1]
    recurring.sort(key=lambda kind: (-kind.sessions, kind.name))
    machine = state.machine_habits()
    project = _project_to_brief(state)
    lines = briefing(state.workspace, [project, machine], {}, lambda command: False)
    return Survey(state.workspace, _sessions(machine), recurring, lines, project.project)


def _project_to_brief(state: CaptureState) -> Habits:
    """The one that the user is in, if it has a past; else the one with the most."""
    here = state.habits(state.place(state.workspace.cwd))
    if here.days:
        return here
    return max((habits for habits in state.every_habits() if habits.project != MACHINE), key=_sessions)


def _sessions(habits: Habits) -> int:
    return sum(habits.days.values())
