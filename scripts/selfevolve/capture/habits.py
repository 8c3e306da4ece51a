"""The habits of one project, or of this machine, as they are stored."""

from __future__ import annotations

import json

from ..base.digest import digest
from ..base.logs import read_facts
from .stored import Stored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MACHINE = "machine"  # stands in for a project
KEY_PREFIX = "habit."
WRONG_FOLDER = "wrong-folder"  # the one kind whose shape depends on where a command runs
MAX_HABITS = 200
MAX_SIGHTINGS = 100


class HabitSighting(Stored):
    """How one task made a slip."""

    def __init__(self) -> None:
        self.day = ""
        self.at = 0.0
        self.calls: list[str] = []  # digests of the first few, since a forked session repeats them
        self.cleared = False  # the evidence has contradicted the habit since


class Habit(Stored):
    """One kind of slip with one subject. A task counts once."""

    def __init__(self) -> None:
        self.key = ""
        self.kind = ""  # the name of its row in the catalogue
        self.owner = ""
        self.subject = ""
        self.is_name = False  # its subject has been seen to be no argument of a command
        self.folder = ""  # where it was last made, relative to the project
        self.worked = ""  # the shape of the harmless fix that last worked
        self.commands: list[str] = []  # digests of the last that failed
        self.cues: list[str] = []  # a command that has none of these has no bearing on it
        self.passes = 0  # tasks in a row in which one of those has simply worked
        self.false_denials = 0
        self.sightings: dict[str, HabitSighting] = {}  # by task; only the latest

        # Its record.
        self.sessions = 0
        self.calls = 0
        self.characters = 0  # of those calls and their output
        self.stopped = 0
        self.first_seen = ""
        self.briefed_on = ""
        self.worked_before = 0  # sessions until it was first briefed
        self.slipped_before = 0

    @classmethod
    def from_facts(cls, facts: dict[str, Any]) -> Habit:
        habit = super().from_facts(facts)
        habit.sightings = {task: HabitSighting.from_facts(seen) for task, seen in facts.get("sightings", {}).items()}
        return habit

    def facts(self) -> dict[str, Any]:
        return {**super().facts(), "sightings": {task: seen.facts() for task, seen in self.sightings.items()}}

    @property
    def live(self) -> list[HabitSighting]:
        return [seen for seen in self.sightings.values() if not seen.cleared]

    @property
    def last_seen(self) -> str:
        return max((seen.day for seen in self.sightings.values()), default="")

    def concerns(self, line: str) -> bool:
        return any(cue in line for cue in self.cues)

    def sight(self, task: str, day: str, at: float) -> HabitSighting:
        if task not in self.sightings:
            self._count(day)
            self.sightings[task] = HabitSighting()
        sighting = self.sightings[task]
        sighting.day = sighting.day or day
        sighting.at = at
        sighting.cleared = False
        self.passes = 0
        return sighting

    def clear(self, at: float, today: str) -> None:
        """What happened at this time shows that it does not hold. A sighting after today is a wrong clock's."""
        for sighting in self.sightings.values():
            sighting.cleared |= sighting.at <= at or sighting.day > today

    def _count(self, day: str) -> None:
        self.sessions += 1
        self.first_seen = min(self.first_seen or day, day)
        if day < self.briefed_on:
            self.slipped_before += 1  # `harvest` has come after the first briefing
        if len(self.sightings) >= MAX_SIGHTINGS:
            del self.sightings[min(self.sightings, key=lambda task: self.sightings[task].at)]


class Habits:
    """Two lines of JSON. The first has all that a command's hook needs, so the second is seldom parsed."""

    def __init__(self, text: str, project: str = "", scope: str = "") -> None:
        first, _, self._second = text.partition("\n")
        header = read_facts(first)
        self.project: str = project or header.get("project", "")
        self.scope: str = scope if project else header.get("scope", "")
        self._text = text
        self._watched: list[dict[str, Any]] = header.get("watched", [])
        self._habits: dict[str, Habit] | None = None
        self._days: dict[str, int] = {}

    @property
    def watched(self) -> list[Habit]:
        """The live habits, perhaps with only the fields that tell whether a command concerns them."""
        if self._habits is None:
            return [Habit.from_facts(facts) for facts in self._watched]
        return [habit for habit in self._habits.values() if habit.live]

    @property
    def by_key(self) -> dict[str, Habit]:
        return self._parsed()

    @property
    def days(self) -> dict[str, int]:
        """How many sessions were worked on each day."""
        self._parsed()
        return self._days

    def get(self, kind: str, owner: str, subject: str) -> Habit:
        key = f"{KEY_PREFIX}{kind}-{digest(f'{self.project} {owner} {subject}')}"
        if key not in self.by_key:
            self.by_key[key] = Habit.from_facts({"key": key, "kind": kind, "owner": owner, "subject": subject})
        return self.by_key[key]

    def count_session(self, day: str) -> None:
        self.days[day] = self.days.get(day, 0) + 1
        for habit in self.by_key.values():
            if day < habit.briefed_on:
                habit.worked_before += 1

    def note_briefed(self, habit: Habit, day: str) -> None:
        if not habit.briefed_on:
            habit.briefed_on = day
            habit.worked_before = sum(self.days.values())
            habit.slipped_before = habit.sessions

    def text(self) -> str:
        if self._habits is None:
            return self._text
        ranked = sorted(self._habits.values(), key=lambda habit: (habit.sessions > 1, habit.last_seen), reverse=True)
        kept = ranked[:MAX_HABITS]
        if not kept and not self._days:
            return ""
        header = {"project": self.project, "scope": self.scope, "watched": [_watch(h) for h in kept if h.live]}
        body = {"days": self._days, "habits": [habit.facts() for habit in kept]}
        return f"{json.dumps(header)}\n{json.dumps(body)}\n"

    def _parsed(self) -> dict[str, Habit]:
        if self._habits is None:
            body = read_facts(self._second)
            self._days = body.get("days", {})
            self._habits = {habit.key: habit for habit in map(Habit.from_facts, body.get("habits", []))}
        return self._habits


def _watch(habit: Habit) -> dict[str, Any]:
    facts = Stored.facts(habit)
    return {name: facts[name] for name in ("key", "kind", "owner", "subject", "commands", "cues") if name in facts}
