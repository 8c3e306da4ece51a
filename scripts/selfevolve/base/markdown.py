"""The little Markdown that every parser shares: which lines are fenced or commented out."""

from __future__ import annotations

import re

from .files import encode

FENCE = rb"[ \t]*(?P<fence>`{3,}(?![^\n]*`)|~{3,})(?P<info>[^\n]*)"
COMMENT = rb" {0,3}(?P<comment><!--)"
_MAX_INNER_FENCES = 50


def fence_end(data: bytes, opener: re.Match[bytes]) -> int | None:
    """Where the closing line of a fence ends, or None if it is never closed.

    A Markdown example may nest fences of the same length. In any other fence a second opener shows that the
    first was left open.
    """
    fences, position, depth = re.compile(b"\n" + FENCE), opener.end(), 1
    for _ in range(_MAX_INNER_FENCES):
        line = fences.search(data, position)
        if line is None:
            return None
        position = line.end()
        if not line["fence"].startswith(opener["fence"]):
            continue
        if line["info"].strip() and not is_example(opener):
            return None
        depth += 1 if line["info"].strip() else -1
        if not depth:
            return position
    return None


def is_example(opener: re.Match[bytes]) -> bool:
    return opener["info"].strip().lower() in (b"markdown", b"md")


def comment_end(data: bytes, start: int) -> int | None:
    """Where a comment that opened just before `start` ends, or None if another opens first."""
    limit = data.find(b"<!--", start)
    end = data.find(b"-->", start, len(data) if limit < 0 else limit)
    return None if end < 0 else end + 3


def hidden_lines(text: str) -> dict[int, str]:
    """For each line of `text.split("\\n")` inside a fence or a comment, "fence" or "comment"."""
    if "```" not in text and "~~~" not in text and "<!--" not in text:
        return {}
    data, openers = b"\n" + encode(text.lstrip("\ufeff")), re.compile(b"\n(?:" + FENCE + b"|" + COMMENT + b")")
    hidden: dict[int, str] = {}
    position = line = 0
    while opener := openers.search(data, position):
        end = (fence_end(data, opener) if opener["fence"] else comment_end(data, opener.end())) or opener.end()
        first = line + data.count(b"\n", position, opener.start())
        line = first + data.count(b"\n", opener.start(), end)
        hidden.update(dict.fromkeys(range(first, line), "fence" if opener["fence"] else "comment"))
        position = end
    return hidden


def heading(line: str) -> tuple[int, str]:
    """A heading's level and title; level 0 for any other line."""
    title = line.lstrip("\ufeff")
    level = len(title) - len(title.lstrip("#"))
    return (level, title[level:].strip()) if 0 < level <= 6 and title[level : level + 1].isspace() else (0, "")


def is_rule(line: str) -> bool:
    """Whether it is a horizontal rule."""
    marks = line.strip()
    return len(marks) >= 3 and marks[0] in "-*_" and not marks.strip(marks[0])
