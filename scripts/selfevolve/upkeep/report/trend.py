"""Repeated mistakes by week, and how much can fairly be read into them."""

from __future__ import annotations

import math

from ...base.dates import days_between, shift
from ...base.text import counted
from ...store.entry import Entry

WEEKS = 12
SPAN = 4  # weeks in each of the two periods that are compared
MIN_REPEATS = 10
_BEYOND_CHANCE = 1.96  # standard deviations: chance goes further about one time in twenty

ANSWERS = {
    "empty": "Nothing to judge yet",
    "early": "Too early to tell",
    "quiet": "Nothing recorded lately",
    "undated": "Too few dates to tell",
    "sparse": "Too few repeats to tell",
    "level": "No clear change",
    "workload": "Hard to say",
    "offset": "Hard to say",
    "fewer": "It is repeating fewer mistakes",
    "more": "It is repeating more mistakes",
}
_REASONS = {
    "empty": "No mistake with a date has been recorded.",
    "early": "A comparison needs {needed} days of records, and this store has {days}.",
    "quiet": "No mistake was recorded in the last {span} weeks. The agent may have made none, or not have been used.",
    "undated": "Many repeats are only a count in an entry, with no day, so they cannot be placed in a week.",
    "sparse": "{counts} A comparison needs {least} in all.",
    "level": "{counts} Chance alone could make that difference.",
    "workload": "{counts} But new mistakes also went from {new_before} to {new}, so its workload may be what changed.",
    "offset": "{counts} But new mistakes went from {new_before} to {new}, which offsets much of that.",
    "fewer": "{counts} That is a bigger fall than chance would usually give.",
    "more": "{counts} That is a bigger rise than chance would usually give.",
}


class Trend:
    """A week is seven days, and the last ends today, so none is partial. Lists run from the oldest week."""

    def __init__(self, mistakes: list[Entry], today: str) -> None:
        self.today = today
        self.week_ends = [shift(today, -7 * back) for back in reversed(range(WEEKS))]
        self.new, self.repeats = [0] * WEEKS, [0] * WEEKS
        self.days = 0  # since the first sighting, both ends included
        self.undated = 0  # repeats that may fall in the compared weeks, but have no day
        self.recent: list[tuple[int, list[Entry]]] = []  # each mistake repeated in the later period, and how often
        for group in _same_mistakes(mistakes):
            self._count(group)
        self.recent.sort(key=lambda pair: -pair[0])

    def _count(self, group: list[Entry]) -> None:
        ages = sorted((days_between(day, self.today) for day in _days(group) if day <= self.today), reverse=True)
        if not ages:
            return
        self.days = max(self.days, ages[0] + 1)
        for number, age in enumerate(ages):
            if age < 7 * WEEKS:
                (self.repeats if number else self.new)[-1 - age // 7] += 1
        if ages[-1] < 14 * SPAN:
            self.undated += sum(max(0, entry.recurrence - len(entry.tasks)) for entry in group if not entry.seen)
        if lately := sum(age < 7 * SPAN for age in ages[1:]):
            self.recent.append((lately, group))

    @property
    def finding(self) -> str:
        """One of ANSWERS."""
        (before, after), new = periods(self.repeats), periods(self.new)
        lean = _lean(before, after)
        cases = (
            (not self.days, "empty"),
            (self.days < 14 * SPAN, "early"),
            (not after and not new[1], "quiet"),
            (2 * self.undated > before + after, "undated"),
            (before + after < MIN_REPEATS, "sparse"),
            (not _differ(before, after), "level"),
            (lean and _lean(*new) / lean >= 0.5, "workload"),
            # As a store fills, the same mistakes stop counting as new and start counting as repeats.
            (lean and _differ(*new) and (new[0] - new[1]) / (after - before) >= 0.5, "offset"),
        )
        return next((name for holds, name in cases if holds), "fewer" if after < before else "more")

    @property
    def reason(self) -> str:
        (before, after), (new_before, new) = periods(self.repeats), periods(self.new)
        counts = f"{counted(after, 'repeat')} in the last {SPAN} weeks, against {before:,} in the {SPAN} before."
        limits = {"needed": 14 * SPAN, "span": SPAN, "least": MIN_REPEATS}
        return _REASONS[self.finding].format(counts=counts, days=self.days, new=new, new_before=new_before, **limits)


def periods(weekly: list[int]) -> tuple[int, int]:
    """The totals of the earlier and the later period."""
    return sum(weekly[-2 * SPAN : -SPAN]), sum(weekly[-SPAN:])


def is_mistake(entry: Entry) -> bool:
    return entry.kind != "feature" and entry.title.lower() != "positive_signal" and not entry.retired


def _same_mistakes(entries: list[Entry]) -> list[list[Entry]]:
    groups: dict[object, list[Entry]] = {}
    for entry in entries:
        groups.setdefault((entry.key.lower(), entry.scope) if entry.key else entry, []).append(entry)
    return list(groups.values())


def _days(group: list[Entry]) -> list[str]:
    """The first day of each task. Without Seen lines, an entry's tasks are its first and last days."""
    sightings = [seen[:2] for entry in group for seen in entry.seen or [(day, day) for day in entry.tasks]]
    return list({task: day for day, task in sorted(map(tuple, sightings), reverse=True)}.values())


def _differ(before: int, after: int) -> bool:
    """The sign test, with a continuity correction."""
    return abs(after - before) - 1 >= _BEYOND_CHANCE * math.sqrt(before + after)


def _lean(before: int, after: int) -> float:
    """From -1, all in the earlier period, to 1, all in the later. One more on each side damps tiny counts."""
    return (after - before) / (after + before + 2)
