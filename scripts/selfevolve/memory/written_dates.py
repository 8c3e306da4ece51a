"""Dates as people write them in notes, often without a year."""

from __future__ import annotations

import re
from datetime import date

from ..base.dates import MONTHS, find_day, shift

_MONTH_NAME = "|".join(f"{name[:3]}(?:{name[3:]})?" for name in MONTHS) + "|sept"
_WITHOUT_YEAR = (
    r"(?<!\d)(?P<month>\d\d?) ?月 ?(?P<day>\d\d?)(?!\d)",
    rf"\b(?P<month>{_MONTH_NAME})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b",
    rf"\b(?P<day>\d\d?)(?:st|nd|rd|th)? (?P<month>{_MONTH_NAME})\b",
    r"(?<![\w/.:-])(?P<month>[01]\d)[-/](?P<day>[0-3]\d)(?![\w/.:-])",
)
# "3/8" is as likely a score or a fraction, unless it opens the text or stands in brackets.
_SHORT_FORM = r"(?:^\W*|[(（])(?P<month>\d\d?)/(?P<day>\d\d?)(?![\d/])"
_MONTH_ONLY = r"(?<!\d)(20\d\d)(?:-|年 ?)(\d\d?)(?![\d-])"
_PLANNED_DAYS = 45  # how far ahead a note may look; a later date is last year's


def day_written(text: str, today: str) -> str:
    """The first day that the text names, or ''. Without a year it is the latest such day that is plausible."""
    day = find_day(text)
    if day or not any(map(str.isdigit, text)):
        return day
    whole_month = re.search(_MONTH_ONLY, text)
    if whole_month:
        return find_day(f"{whole_month[1]}-{whole_month[2]}-28")
    for pattern in (*_WITHOUT_YEAR, _SHORT_FORM):
        match = re.search(pattern, text.lower())
        if match:
            return _latest(_month_number(match["month"]), int(match["day"]), shift(today, _PLANNED_DAYS))
    return ""


def _month_number(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return [name[:3] for name in MONTHS].index(text[:3]) + 1


def _latest(month: int, day: int, limit: str) -> str:
    year = date.fromisoformat(limit).year
    for candidate in (find_day(f"{year}-{month}-{day}"), find_day(f"{year - 1}-{month}-{day}")):
        if candidate and candidate <= limit:
            return candidate
    return ""
