"""Repeated mistakes by week, and how much can fairly be read into them."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ...base.dates import days_between, shift
from ...store.workspace import Workspace

WEEKS = 12
SPAN = 4  # weeks in each of the two periods that are compared
COMPARED_DAYS = 2 * 7 * SPAN
MIN_REPEATS = 10
MIN_SESSIONS = 10  # in each period, for rates per session to mean something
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
REASONS = {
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


@dataclass
class Counts:
    """Of the days up to and including `end`."""

    end: str
    new: int = 0
    repeats: int = 0
    sessions: int = 0  # that hooks or `harvest` saw, with or without a mistake


class Mistake(NamedTuple):
    days: list[str]  # of each task that made it
    undated: int = 0  # further repeats, known only from a count


@dataclass
class Trend:
    weeks: list[Counts]  # oldest first. The last ends today, so none is partial.
    days: int = 0  # since the first sighting, both ends included
    undated: int = 0  # repeats that may fall in the compared weeks, but have no day

    @property
    def before(self) -> Counts:
        return _total(self.weeks[-2 * SPAN : -SPAN])

    @property
    def after(self) -> Counts:
        return _total(self.weeks[-SPAN:])

    @property
    def per_session(self) -> bool:
        return min(self.before.sessions, self.after.sessions) >= MIN_SESSIONS

    @property
    def finding(self) -> str:
        """One of ANSWERS."""
        repeats = self.before.repeats + self.after.repeats
        if not self.days:
            return "empty"
        if self.days < COMPARED_DAYS:
            return "early"
        if not (self.after.repeats or self.after.new or self.per_session):
            return "quiet"
        if 2 * self.undated > repeats:
            return "undated"
        if repeats < MIN_REPEATS:
            return "sparse"
        return self._direction()

    def _direction(self) -> str:
        before = self.before
        after = self.after
        share = 0.5  # of the work that was done in the later period
        if self.per_session:
            share = after.sessions / (before.sessions + after.sessions)
        change = _excess(before.repeats, after.repeats, share)
        if not _is_beyond_chance(before.repeats, after.repeats, share):
            return "level"
        # Where sessions are not counted, new mistakes stand in for how much the agent was used.
        if not self.per_session and _lean(before.new, after.new) / _lean(before.repeats, after.repeats) >= 0.5:
            return "workload"
        # As a store fills, the same mistakes stop counting as new and start counting as repeats.
        if _is_beyond_chance(before.new, after.new, share) and -_excess(before.new, after.new, share) / change >= 0.5:
            return "offset"
        if change < 0:
            return "fewer"
        return "more"


def measure(mistakes: Iterable[Mistake], days_worked: Iterable[str], today: str) -> Trend:
    """`days_worked` has the day of each session."""
    trend = Trend([Counts(shift(today, -7 * back)) for back in reversed(range(WEEKS))])
    for mistake in mistakes:
        ages = _ages(mistake.days, today)
        if ages:
            _count(trend, ages, mistake.undated)
    for age in _ages(days_worked, today):
        if age < 7 * WEEKS:
            trend.weeks[-1 - age // 7].sessions += 1
    return trend


def _ages(days: Iterable[str], today: str) -> list[int]:
    """Oldest first."""
    return sorted((days_between(day, today) for day in days if day <= today), reverse=True)


def _count(trend: Trend, ages: list[int], undated: int) -> None:
    first, *later = ages
    trend.days = max(trend.days, first + 1)
    if first < 7 * WEEKS:
        trend.weeks[-1 - first // 7].new += 1
    for age in later:
        if age < 7 * WEEKS:
            trend.weeks[-1 - age // 7].repeats += 1
    if ages[-1] < COMPARED_DAYS:
        trend.undated += undated


def answer(workspace: Workspace, trend: Trend) -> str:
    return workspace.say(ANSWERS[trend.finding])


def reason(workspace: Workspace, trend: Trend) -> str:
    return workspace.say(
        REASONS[trend.finding],
        counts=_comparison(workspace, trend),
        days=trend.days,
        new=trend.after.new,
        new_before=trend.before.new,
        needed=COMPARED_DAYS,
        span=SPAN,
        least=MIN_REPEATS,
    )


def _comparison(workspace: Workspace, trend: Trend) -> str:
    if trend.per_session:
        return workspace.say(
            "Repeats per session: {after} in the last {span} weeks, against {before} in the {span} before.",
            after=f"{trend.after.repeats / trend.after.sessions:.2f}",
            before=f"{trend.before.repeats / trend.before.sessions:.2f}",
            span=SPAN,
        )
    return workspace.say(
        "Repeats: {after} in the last {span} weeks, against {before} in the {span} before.",
        after=trend.after.repeats,
        before=trend.before.repeats,
        span=SPAN,
    )


def _total(weeks: list[Counts]) -> Counts:
    return Counts(
        end=weeks[-1].end,
        new=sum(week.new for week in weeks),
        repeats=sum(week.repeats for week in weeks),
        sessions=sum(week.sessions for week in weeks),
    )


def _excess(before: int, after: int, share: float) -> float:
    """How many more fell in the later period than its share of the work would give."""
    return after - share * (before + after)


def _is_beyond_chance(before: int, after: int, share: float) -> bool:
    """The binomial test, with a continuity correction."""
    deviation = math.sqrt((before + after) * share * (1 - share))
    return abs(_excess(before, after, share)) - 0.5 >= _BEYOND_CHANCE * deviation


def _lean(before: int, after: int) -> float:
    """From -1, all in the earlier period, to 1, all in the later. One more on each side damps tiny counts."""
    return (after - before) / (after + before + 2)
