"""The little Markdown that every parser shares: which lines are fenced or commented out."""

from __future__ import annotations

import re

FENCE = rb"[ \t]*(?P<fence>`{3,}(?![^\n]*`)|~{3,})(?P<info>[^\n]*)"
COMMENT = rb" {0,3}(?P<comment><!--)"
_MAX_INNER_FENCES = 50


def fence_end(data: bytes, opener: re.Match[bytes]) -> int | None:
    """Where the closing line of a fence ends, or None if it is never closed.

    A Markdown example may nest fences of the same length. In any other fence a second opener shows that the
    first was left open.
    """
    fences = re.compile(b"\n" + FENCE)
    position = opener.end()
    depth = 1
    for _ in range(_MAX_INNER_FENCES):
        line = fences.search(data, position)
        if line is None:
            return None
        position = line.end()
        if not line["fence"].startswith(opener["fence"]):
            continue
        if not line["info"].strip():
            depth -= 1
        elif is_example(opener):
            depth += 1
        else:
            return None
        if not depth:
            return position
    return None


def is_example(opener: re.Match[bytes]) -> bool:
    return opener["info"].strip().lower() in (b"markdown", b"md")


def comment_end(data: bytes, start: int) -> int | None:
    """Where a comment that opened just before `start` ends, or None if another opens first."""
    limit = data.find(b"<!--", start)
    if limit < 0:
        limit = len(data)
    end = data.find(b"-->", start, limit)
    if end < 0:
        return None
    return end + len(b"-->")


def hidden_lines(text: str) -> dict[int, str]:
    """For each line of `text.split("\\n")` inside a fence or a comment, "fence" or "comment"."""
    if "```" not in text and "~~~" not in text and "<!--" not in text:
        return {}
    data = b"\n" + text.lstrip("\ufeff").encode("utf-8", "replace")
    openers = re.compile(b"\n(?:" + FENCE + b"|" + COMMENT + b")")
    hidden: dict[int, str] = {}
    position = 0
    line = 0
    while opener := openers.search(data, position):
        if opener["fence"]:
            kind = "fence"
            end = fence_end(data, opener) or opener.end()
        else:
            kind = "comment"
            end = comment_end(data, opener.end()) or opener.end()
        first = line + data.count(b"\n", position, opener.start())
        line = first + data.count(b"\n", opener.start(), end)
        hidden.update(dict.fromkeys(range(first, line), kind))
        position = end
    return hidden


def heading(line: str) -> tuple[int, str]:
    """A heading's level and title; level 0 for any other line."""
    title = line.lstrip("\ufeff")
    level = len(title) - len(title.lstrip("#"))
    if 0 < level <= 6 and title[level : level + 1].isspace():
        return level, title[level:].strip()
    return 0, ""


def is_rule(line: str) -> bool:
    """Whether it is a horizontal rule."""
    marks = line.strip()
    return len(marks) >= 3 and marks[0] in "-*_" and not marks.strip(marks[0])
