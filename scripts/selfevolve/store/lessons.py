"""Lessons kept as JSON lines. Other tools use other keys, so every value is kept and searched."""

from __future__ import annotations

import json

from ..base.files import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def split(data: bytes) -> list[tuple[int, int]]:
    spans, start = [], 0
    for line in data.split(b"\n"):
        if line.strip():
            spans.append((start, min(len(data), start + len(line) + 1)))
        start += len(line) + 1
    return spans


def read_lesson(line: bytes) -> dict[str, Any]:
    """A line that is not a JSON object is still somebody's note, so it is read as plain text."""
    text = decode(line).strip("\ufeff \t\r\n")
    try:
        lesson = json.loads(text)
    except (ValueError, RecursionError):
        lesson = None
    return lesson if isinstance(lesson, dict) else {"title": text}


def lesson_text(value: object) -> str:
    """What it teaches comes first, in whatever order the keys were written, since a budget cuts off the end."""
    if isinstance(value, dict):
        names = dict.fromkeys(["title", "problem", "solution", *value])
        return " · ".join(filter(None, (lesson_text(value.get(name)) for name in names if name != "date")))
    if isinstance(value, list):
        return ", ".join(map(lesson_text, value))
    return "" if value is None else str(value)
