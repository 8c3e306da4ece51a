"""Days are kept as the ISO strings that the files hold, so that they compare and store as text.

`datetime` is imported only for arithmetic, since most hooks need none and it costs a seventh of their time.
"""

from __future__ import annotations

import re
from functools import lru_cache

from .errors import Refusal

MONTHS = "january february march april may june july august september october november december".split()
_MONTH_LENGTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
_IN_NUMBERS = r"(?<!\d)((?:19|20)\d\d)(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)|(\d\d)(\d\d))(?!\d)"
_WITH_MONTH_NAME = r"\b(?:(\d\d?)\w{0,2}[ -]([a-z]{3,9})|([a-z]{3,9})\.? (\d\d?)\w{0,2}),?[ -](20\d\d)"


def parse_day(text: str, option: str = "--today") -> str:
    """A day typed on the command line."""
    typed = text.strip()
    digits = typed.replace("-", "")
    if len(digits) == 8 and digits.isdecimal() and digits.startswith(("19", "20")):
        day = _day(int(digits[:4]), int(digits[4:6]), int(digits[6:]))
        if day and typed in (day, digits):
            return day
    raise Refusal(f"{option} {text!r} is not a date from 1900 to 2099; write it as YYYY-MM-DD")


def find_day(text: str) -> str:
    """The first day in the text whose order of month and day is beyond doubt, or ''."""
    match = re.search(_IN_NUMBERS, text)
    if match:
        return _day(int(match[1]), int(match[2] or match[4]), int(match[3] or match[5]))
    if "20" not in text:
        return ""
    return _day_with_month_name(text.lower())


def _day_with_month_name(text: str) -> str:
    match = re.search(_WITH_MONTH_NAME, text)
    if match is None:
        return ""
    for month, name in enumerate(MONTHS, 1):
        if name.startswith(match[2] or match[3]):
            return _day(int(match[5]), month, int(match[1] or match[4]))
    return ""


def _day(year: int, month: int, day: int) -> str:
    """'' if the calendar has no such day. The year is from 1900 to 2099."""
    is_leap_day = (month, day) == (2, 29) and year % 4 == 0 and year != 1900
    if is_leap_day or (1 <= month <= 12 and 1 <= day <= _MONTH_LENGTHS[month - 1]):
        return f"{year}-{month:02}-{day:02}"
    return ""


@lru_cache(maxsize=4096)
def days_between(earlier: str, later: str) -> int:
    from datetime import date

    return (date.fromisoformat(later) - date.fromisoformat(earlier)).days


def shift(day: str, days: int) -> str:
    from datetime import date, timedelta

    return (date.fromisoformat(day) + timedelta(days)).isoformat()


def weekday(day: str) -> int:
    """Monday is 0."""
    from datetime import date

    return date.fromisoformat(day).weekday()
