"""Days are kept as the ISO strings that the files hold, so that they compare and store as text."""

from __future__ import annotations

import re
from datetime import date, timedelta
from functools import lru_cache

from .errors import Refusal

MONTHS = "january february march april may june july august september october november december".split()


def parse_day(text: str, option: str = "--today") -> str:
    """A day typed on the command line."""
    try:
        day = date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        day = ""
    if not day.startswith(("19", "20")):
        raise Refusal(f"{option} {text!r} is not a date from 1900 to 2099; write it as YYYY-MM-DD")
    return day


def find_day(text: str) -> str:
    """The first day in the text whose order of month and day is beyond doubt, or ''."""
    match = re.search(r"(?<!\d)((?:19|20)\d\d)(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)|(\d\d)(\d\d))(?!\d)", text)
    if match:
        return _day(int(match[1]), int(match[2] or match[4]), int(match[3] or match[5]))
    if "20" not in text:
        return ""
    return _day_with_month_name(text.lower())


def _day_with_month_name(text: str) -> str:
    match = re.search(r"\b(?:(\d\d?)\w{0,2}[ -]([a-z]{3,9})|([a-z]{3,9})\.? (\d\d?)\w{0,2}),?[ -](20\d\d)", text)
    if match is None:
        return ""
    for month, name in enumerate(MONTHS, 1):
        if name.startswith(match[2] or match[3]):
            return _day(int(match[5]), month, int(match[1] or match[4]))
    return ""


def _day(year: int, month: int, day: int) -> str:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return ""


@lru_cache(maxsize=4096)
def days_between(earlier: str, later: str) -> int:
    return (date.fromisoformat(later) - date.fromisoformat(earlier)).days


def shift(day: str, days: int) -> str:
    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def weekday(day: str) -> int:
    """Monday is 0."""
    return date.fromisoformat(day).weekday()
