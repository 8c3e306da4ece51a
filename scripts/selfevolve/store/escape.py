"""Keeping users' text text: once escaped it cannot form a heading, field, fence, marker or HTML."""

from __future__ import annotations

import re

from ..base.text import one_line
from .labels import field_named


def escape_line(text: str) -> str:
    """For a field's value or a bullet. Bold text after a bar would read as a second field."""
    line = _outside_code(one_line(text), "<", "&lt;")
    return re.sub(r"(\| ?)(?=\\*\*\*)", r"\1\\", line) if "**" in line else line


def unescape_line(line: str) -> str:
    return _outside_code(re.sub(r"(\| ?)\\(?=\\*\*\*)", r"\1", line) if "\\**" in line else line, "&lt;", "<")


def fold_lines(text: str) -> str:
    """Several lines as one field's value, keeping their breaks and indents."""
    lines = text.expandtabs(4).split("\n")
    return "↵".join("␣" * (len(line) - len(line.lstrip())) + line.lstrip() for line in lines)


def unfold_lines(value: str) -> str:
    return value.replace("↵", "\n").replace("␣", " ")


def escape_block(text: str) -> str:
    """For the body of a section."""
    lines = (_outside_code(line, "<", "&lt;") for line in text.split("\n"))
    return "\n".join("\\" + line if _is_structure(line) else line for line in lines)


def unescape_block(text: str) -> str:
    lines = (line[1:] if line[:1] == "\\" and _is_structure(line) else line for line in text.split("\n"))
    return "\n".join(_outside_code(line, "&lt;", "<") for line in lines)


def _is_structure(line: str) -> bool:
    bare = " ".join(line.split()).lstrip("\\ ")
    if bare.startswith(("#", "```", "~~~")) or (bare and not bare.strip("-=*_ ")):
        return True
    rest = bare.lstrip("-+*_[ \t")
    label, colon, _ = rest.replace("：", ":").partition(":")
    dated = rest[:4].isdigit() and rest[4:5] == "-"
    return dated or bool(colon and (field_named(label.strip("*_ ")) or ("|" in rest and "**" in bare)))


def _outside_code(line: str, old: str, new: str) -> str:
    """Swap the start of an HTML tag for its entity, or back. Code spans show their text as it is, so they stay."""
    if "<" not in line and "&" not in line:
        return line
    doubtful = "``" in line or "\\`" in line or line.count("`") % 2
    parts = [line] if doubtful else line.split("`")
    for index in range(0, len(parts), 2):
        part = re.sub(r"&(?=lt;|amp;)", "&amp;", parts[index]) if old == "<" else parts[index]
        part = re.sub(old + "(?=[A-Za-z/!?])", new, part)
        parts[index] = part if old == "<" else re.sub(r"&amp;(?=lt;|amp;)", "&", part)
    return "`".join(parts)
