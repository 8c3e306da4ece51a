"""Text from outside, made fit to store or to quote."""

from __future__ import annotations

import re

from .redact import redact

_CONTROLS = dict.fromkeys([*range(9), *range(14, 28), 31, 127, 0xFEFF])
_LONGEST_SECRET = 2000


def clean(text: str) -> str:
    """Valid UTF-8 with plain line ends, and without control codes, secrets or what is marked private."""
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)
    text = text.encode("utf-8", "replace").decode()
    lines = [line.rstrip() for line in text.translate(_CONTROLS).splitlines()]
    return redact("\n".join(lines)).strip()


def one_line(text: str, limit: int = 0) -> str:
    line = " ".join(text.split())
    if limit and len(line) > limit:
        return line[: limit - 1] + "…"
    return line


def excerpt(text: str, limit: int = 100) -> str:
    """A short, safe quotation for a summary or a report."""
    return one_line(clean(text[: limit + _LONGEST_SECRET]), limit)


def words(text: str, keep: str = "") -> list[str]:
    """The runs of letters and digits, in lower case. The marks in `keep` count as letters."""
    spaced = (char if char.isalnum() or char in keep else " " for char in text.lower())
    return "".join(spaced).split()


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"
