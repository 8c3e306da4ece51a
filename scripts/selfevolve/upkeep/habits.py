"""Habits, as upkeep sees them."""

from __future__ import annotations

from collections import Counter

from ..capture.records import HabitRecord
from ..store.entry import CAPTURED, Entry


def is_habit(entry: Entry) -> bool:
    """A habit is briefed to every session as it is, so upkeep neither asks about it nor makes it a rule."""
    return entry.source == CAPTURED and entry.key.startswith("habit.")


def worth_telling(habits: list[HabitRecord]) -> list[HabitRecord]:
    """One slip is no habit. The worst of each kind come first, or a project's lint rules would fill the list."""
    told: Counter[str] = Counter()
    rounds = []
    for habit in habits:
        if habit.sessions > 1:
            rounds.append((told[habit.kind], habit))
            told[habit.kind] += 1
    return [habit for _, habit in sorted(rounds, key=lambda pair: pair[0])]
