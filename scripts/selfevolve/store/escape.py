"""Keeping users' text text: once escaped it cannot form a heading, field, fence, marker or HTML."""

from __future__ import annotations

import re

from ..base.text import one_line
from .labels import advice_rank, field_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def escape_line(text: str) -> str:
    """For a field's value or a bullet. Bold text after a bar would read as a second field."""
    line = _outside_code(one_line(text), _escape_tags)
    if "**" not in line:
        return line
    return re.sub(r"(\| ?)(?=\\*\*\*)", r"\1\\", line)


def unescape_line(line: str) -> str:
    if "\\**" in line:
        line = re.sub(r"(\| ?)\\(?=\\*\*\*)", r"\1", line)
    return _outside_code(line, _unescape_tags)


def fold_lines(text: str) -> str:
    """Several lines as one field's value, keeping their breaks and indents."""
    lines = text.expandtabs(4).split("\n")
    return "↵".join("␣" * (len(line) - len(line.lstrip())) + line.lstrip() for line in lines)


def unfold_lines(value: str) -> str:
    return value.replace("↵", "\n").replace("␣", " ")


def escape_block(text: str) -> str:
    """For the body of a section."""
    return "\n".join(map(_escape_body_line, text.split("\n")))


def unescape_block(text: str) -> str:
    return "\n".join(map(_unescape_body_line, text.split("\n")))


def _escape_body_line(line: str) -> str:
    line = _outside_code(line, _escape_tags)
    if _is_structure(line):
        return "\\" + line
    return line


def _unescape_body_line(line: str) -> str:
    if line.startswith("\\") and _is_structure(line):
        line = line[1:]
    return _outside_code(line, _unescape_tags)


def _is_structure(line: str) -> bool:
    bare = " ".join(line.split()).lstrip("\\ ")
    if bare.startswith(("#", "```", "~~~")) or (bare and not bare.strip("-=*_ ")):
        return True
    rest = bare.lstrip("-+*_[ \t")
    if rest[:4].isdigit() and rest[4:5] == "-":
        return True
    label, colon, _ = rest.replace("：", ":").partition(":")
    if (colon or bare.startswith("**")) and advice_rank(label):
        return True
    return bool(colon) and (bool(field_named(label.strip("*_ "))) or ("|" in rest and "**" in bare))


def _outside_code(line: str, change: Callable[[str], str]) -> str:
    """Code spans show their text as it is, so they stay."""
    if "<" not in line and "&" not in line:
        return line
    spans_are_doubtful = "``" in line or "\\`" in line or line.count("`") % 2
    if spans_are_doubtful:
        return change(line)
    parts = line.split("`")
    parts[::2] = map(change, parts[::2])
    return "`".join(parts)


def _escape_tags(text: str) -> str:
    text = re.sub(r"&(?=lt;|amp;)", "&amp;", text)
    return re.sub(r"<(?=[A-Za-z/!?])", "&lt;", text)


def _unescape_tags(text: str) -> str:
    text = re.sub(r"&lt;(?=[A-Za-z/!?])", "<", text)
    return re.sub(r"&amp;(?=lt;|amp;)", "&", text)
