"""The stretch of time that a query names, such as "in March 2026", "3月5日" or "last week"."""

from __future__ import annotations

import re

from ..base.dates import MONTHS, days_between, find_day, shift

# How many days ago each began and ended.
_RELATIVE = {
    "today": (0, 0),
    "yesterday": (1, 1),
    "this week": (7, 0),
    "last week": (14, 1),
    "last month": (62, 1),
    "今天": (0, 0),
    "昨天": (1, 1),
    "本周": (7, 0),
    "上周": (14, 1),
    "上个月": (62, 1),
}
WRITTEN_UP_WITHIN = 10  # days; a diary often tells of something a little after it happened


class Period:
    """Either `first` to `last`, or a `month` of any year, or nothing."""

    def __init__(self, first: str = "", last: str = "", month: int = 0) -> None:
        self.first = first
        self.last = last
        self.month = month

    def closeness(self, day: str) -> float:
        """1 inside the period, falling to 0 soon after it and at once before it."""
        if not day:
            return 0
        if not self.first:
            return float(int(day[5:7]) == self.month)
        if day >= self.first:
            return min(1.0, max(0.0, 1 - days_between(self.last, day) / WRITTEN_UP_WITHIN))
        if days_between(day, self.first) <= 1:
            return 0.5
        return 0


def period_in(query: str, today: str) -> Period:
    query = query.lower()
    day = "20" in query and find_day(query)
    if day:
        return Period(day, day)
    for words, (began, ended) in _RELATIVE.items():
        if words in query:
            return Period(shift(today, -began), shift(today, -ended))
    # Most queries name no time, and are spared compiling a pattern.
    if not any(hint in query for hint in (*MONTHS, "月", "20")):
        return Period()
    return _month_or_year(re.findall(r"[a-z]+|[0-9]+月?", query))


def _month_or_year(words: list[str]) -> Period:
    year = next((word for word in words if len(word) == 4 and word.startswith("20") and word.isdigit()), "")
    month = 0
    for before, word in zip(["", *words], words):
        if word in MONTHS and (word != "may" or year or before in ("in", "of")):
            month = MONTHS.index(word) + 1
        elif word.endswith("月") and len(word) <= 3 and 1 <= int(word[:-1]) <= 12:
            month = int(word[:-1])
    if not year:
        return Period(month=month)
    if not month:
        return Period(f"{year}-01-01", f"{year}-12-31")
    first = f"{year}-{month:02}-01"
    in_next_month = shift(first, 31)
    return Period(first, shift(f"{in_next_month[:8]}01", -1))
