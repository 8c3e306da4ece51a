"""Text from outside, made fit to store or to quote."""

from __future__ import annotations

import re

from .redact import redact

_CONTROLS = dict.fromkeys([*range(9), *range(14, 28), 31, 127, 0xFEFF])


def clean(text: str) -> str:
    """Text from outside, made fit to store: valid UTF-8, plain line ends, no control codes, no secrets."""
    text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text) if "\x1b" in text else text
    lines = text.encode("utf-8", "replace").decode().translate(_CONTROLS).splitlines()
    return redact("\n".join(line.rstrip() for line in lines).strip())


def one_line(text: str, limit: int = 0) -> str:
    line = " ".join(text.split())
    return line[: limit - 1] + "…" if limit and len(line) > limit else line


def excerpt(text: str, limit: int = 100) -> str:
    """A short, safe quotation for a summary or a report."""
    return one_line(clean(text[: limit + 2000]), limit)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
