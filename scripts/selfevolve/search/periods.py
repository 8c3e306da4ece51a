"""The stretch of time that a query names, such as "in March 2026", "3月5日" or "last week"."""

from __future__ import annotations

import re

from ..base.dates import MONTHS, days_between, find_day, shift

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

    def __init__(self, query: str, today: str) -> None:
        query = query.lower()
        self.first = self.last = find_day(query) if "20" in query else ""
        self.month = 0
        for words, (most, least) in _RELATIVE.items():
            if words in query and not self.first:
                self.first, self.last = shift(today, -most), shift(today, -least)
        if not self.first and any(hint in query for hint in (*MONTHS, "月", "20")):
            self._month_and_year(query)

    def _month_and_year(self, query: str) -> None:
        words = re.findall(r"[a-z]+|[0-9]+月?", query)
        year = next((word for word in words if len(word) == 4 and word.startswith("20") and word.isdigit()), "")
        for before, word in zip(["", *words], words):
            if word in MONTHS and (word != "may" or year or before in ("in", "of")):
                self.month = MONTHS.index(word) + 1
            elif word[-1] == "月" and len(word) <= 3 and 1 <= int(word[:-1]) <= 12:
                self.month = int(word[:-1])
        if year:
            self.first, self.last = f"{year}-{self.month or 1:02}-01", f"{year}-{self.month or 12:02}-28"
            self.last = shift(shift(self.last, 4)[:8] + "01", -1)

    def closeness(self, day: str) -> float:
        """1 inside the period, falling to 0 soon after it and at once before it."""
        if not day or not self.first:
            return float(bool(day) and int(day[5:7]) == self.month)
        if day < self.first:
            return 0.5 * (days_between(day, self.first) <= 1)
        return min(1.0, max(0.0, 1 - days_between(self.last, day) / WRITTEN_UP_WITHIN))
