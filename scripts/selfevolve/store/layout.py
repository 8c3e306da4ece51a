"""Where the fields and sections of one entry stand, for reading it and for editing it in place."""

from __future__ import annotations

import re

from ..base.markdown import heading, hidden_lines, is_rule
from .labels import field_named, section_named

_FIELD = r"\s{0,8}(?:[-*+]\s+)?(\*\*|__)?([^\s\\*:：|][^*:：|]{0,24}?)(?:\*\*|__)?\s?[:：](?:\*\*|__)?[^\S\r]*"
_BOOKKEEPING = ("", "metadata", "pathology")


class Field:
    """A field whose value is `lines[line][start:end]`."""

    __slots__ = ("end", "label", "line", "more", "name", "start", "value")

    def __init__(self, name: str, label: str, line: int, start: int, value: str) -> None:
        self.name = name
        self.label = label
        self.line = line
        self.start = start
        self.end = start + len(value)
        self.value = value
        self.more: list[int] = []  # the lines below it over which its value runs on


class Layout:
    """`lines` is the text split at line feeds, so each line keeps its carriage return."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.level, _ = heading(self.lines[0])  # 0 for an entry that is a line, and not a section
        self.fields: dict[str, list[Field]] = {}
        self.headings: dict[str, int] = {}  # the line that opens each known section
        self.bodies: dict[str, list[int]] = {"": []}  # its lines of prose; "" is what precedes the sections
        self.hidden = hidden_lines(text)
        self._scan(self.hidden)

    def _scan(self, hidden: dict[int, str]) -> None:
        match_field, section, body = re.compile(_FIELD).match, "", self.bodies[""]
        strays: list[Field] = []
        for number, line in enumerate(self.lines[1:], 1):
            if number in hidden:
                body += [number] if hidden[number] == "fence" else []
            elif line[:1] == "#" and heading(line)[0]:
                section, body = section_named(heading(line)[1]) or "other", []
                if section not in self.headings:
                    self.headings[section], self.bodies[section] = number, body
            elif (":" in line or "：" in line) and (match := match_field(line)) and (found := _fields(match, number)):
                if section in _BOOKKEEPING:
                    self._add(found)
                else:
                    strays += found
                    body += [number] if _is_prose(found[0]) else []
            elif not is_rule(line):
                body.append(number)
        # A "Status:" inside an entry's prose counts only if the entry has none in the usual places.
        self._add([field for field in strays if field.name not in self.fields])

    def _add(self, fields: list[Field]) -> None:
        for field in fields:
            self.fields.setdefault(field.name, []).append(field)

    def value(self, name: str) -> str:
        return self.fields[name][0].value if name in self.fields else ""

    def values(self, name: str) -> list[str]:
        return [field.value for field in self.fields.get(name, ())]

    def section(self, name: str) -> str:
        return "\n".join(self.lines[number].rstrip() for number in self.bodies.get(name, ())).strip()

    @property
    def chinese(self) -> bool:
        """The language of the labels, whatever that of the prose."""
        labels = [fields[0].label for fields in self.fields.values()]
        return not all(label.isascii() for label in labels + [self.lines[at] for at in self.headings.values()])


def _is_prose(field: Field) -> bool:
    return field.name in ("summary", "action", "why", "where")


def _fields(match: re.Match[str], number: int) -> list[Field]:
    """The known fields of a line. Bold ones may share it, joined by bars."""
    line, fields = match.string, []
    following: re.Match[str] | None = match
    while following:
        label, start = following[2], following.end()
        bar = re.compile(r"\|(?= ?\*\*)").search(line, start) if match[1] and "|" in line else None
        if field_named(label):
            fields.append(Field(field_named(label), label, number, start, line[start : bar and bar.start()].rstrip()))
        following = match.re.match(line, bar.end()) if bar else None
    return fields
