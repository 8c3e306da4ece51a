"""Where the fields and sections of one entry stand, for reading it and for editing it in place."""

from __future__ import annotations

import re

from ..base.markdown import heading, hidden_lines, is_rule
from .labels import advice_rank, field_named, section_named

_FIELD = r"\s{0,8}(?:[-*+]\s+)?(\*\*|__)?([^\s\\*:：|][^*:：|]{0,24}?)(?:\*\*|__)?\s?[:：](?:\*\*|__)?[^\S\r]*"
_NEXT_FIELD = r"\|(?= ?\*\*)"
_BULLET = r"\s*(?:[-*+]|\d{1,3}[.)、])\s"
_BOOKKEEPING = ("", "metadata", "pathology")
_PROSE_FIELDS = ("summary", "action", "why", "where")
_QUOTED_SECTIONS = ("error", "context")  # what they say may have come from a tool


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
        self.more: list[int] = []  # for advice, the lines below over which it runs on


class Layout:
    """`lines` is the text split at line feeds, so each line keeps its carriage return."""

    def __init__(self, text: str) -> None:
        self.lines = text.split("\n")
        self.level, _ = heading(self.lines[0])  # 0 for an entry that is a line, and not a section
        self.hidden = hidden_lines(text)
        self.fields: dict[str, list[Field]] = {}
        self.headings: dict[str, int] = {}  # the line that opens each known section
        self.bodies: dict[str, list[int]] = {"": []}  # its lines of prose; "" is what precedes the sections
        self._scan()

    def value(self, name: str) -> str:
        if name not in self.fields:
            return ""
        return self.fields[name][0].value

    def values(self, name: str) -> list[str]:
        return [field.value for field in self.fields.get(name, ())]

    def whole_value(self, field: Field) -> str:
        """With the lines over which it runs on."""
        return "\n".join([field.value, *(self.lines[number].rstrip() for number in field.more)]).strip()

    def section(self, name: str) -> str:
        return "\n".join(self.lines[number].rstrip() for number in self.bodies.get(name, ())).strip()

    @property
    def chinese(self) -> bool:
        """The language of the labels, whatever that of the prose."""
        labels = [fields[0].label for fields in self.fields.values()]
        titles = [self.lines[number] for number in self.headings.values()]
        return not all(text.isascii() for text in labels + titles)

    def advice_under_other_labels(self) -> list[str]:
        """What stands under a label or heading such as "Prevention", the most telling label first."""
        found: list[tuple[int, int, str]] = []
        section = ""
        for number, line in enumerate(self.lines[1:], 1):
            if number in self.hidden:
                continue
            level, title = heading(line)
            if level:
                section = section_named(title)
                rank = advice_rank(title)
                if rank:
                    found.append((rank, number, self._prose_below(number)))
            elif section not in _QUOTED_SECTIONS:
                found += self._advice_on(number)
        return [text for _, _, text in sorted(found) if text]

    def _scan(self) -> None:
        match_field = re.compile(_FIELD).match
        section = ""
        body = self.bodies[""]
        strays: list[Field] = []
        for number, line in enumerate(self.lines[1:], 1):
            if number in self.hidden:
                if self.hidden[number] == "fence":
                    body.append(number)
            elif line[:1] == "#" and heading(line)[0]:
                section, body = self._open_section(number)
            elif (":" in line or "：" in line) and (fields := _fields_of(match_field(line), number)):
                if section in _BOOKKEEPING:
                    self._add(fields)
                    continue
                strays += fields
                if fields[0].name in _PROSE_FIELDS:
                    body.append(number)
            elif not is_rule(line):
                body.append(number)
        # A "Status:" inside an entry's prose counts only if the entry has none in the usual places.
        self._add([field for field in strays if field.name not in self.fields])
        for field in self.fields.get("action", ()):
            field.more = self._run_on(field)

    def _open_section(self, number: int) -> tuple[str, list[int]]:
        """Its name, and the list for its lines. Only the first section of a name is kept."""
        _, title = heading(self.lines[number])
        name = section_named(title) or "other"
        body: list[int] = []
        if name not in self.headings:
            self.headings[name] = number
            self.bodies[name] = body
        return name, body

    def _add(self, fields: list[Field]) -> None:
        for field in fields:
            self.fields.setdefault(field.name, []).append(field)

    def _advice_on(self, number: int) -> list[tuple[int, int, str]]:
        line = self.lines[number]
        match = re.match(_FIELD, line) or re.match(r"(\*\*)([^*]{1,30})\*\*\s*$", line)
        if not match or not advice_rank(match[2]):
            return []
        field = Field("action", match[2], number, match.end(), line[match.end() :].rstrip())
        field.more = self._run_on(field)
        return [(advice_rank(field.label), number, self.whole_value(field))]

    def _run_on(self, field: Field) -> list[int]:
        """The rest of a label's paragraph, or the list that it opens."""
        start = field.line + 1
        if not field.value and start < len(self.lines) and not self.lines[start].strip():
            start += 1
        numbers = []
        for number in range(start, len(self.lines)):
            if self._ends_value(field, number):
                break
            numbers.append(number)
        return numbers

    def _ends_value(self, field: Field, number: int) -> bool:
        line = self.lines[number]
        if not line.strip() or number in self.hidden or heading(line)[0] or is_rule(line):
            return True
        labelled = re.match(_FIELD, line)
        if labelled and field_named(labelled[2]):
            return True
        own_line = self.lines[field.line]
        if _indent(line) > _indent(own_line):
            return False
        if not re.match(_BULLET, line):
            return bool(labelled) or line.startswith(("**", "|"))
        opens_list = not field.value or field.value.endswith((":", "："))
        return not opens_list or bool(re.match(_BULLET, own_line))

    def _prose_below(self, title: int) -> str:
        lines = []
        for number, line in enumerate(self.lines[title + 1 :], title + 1):
            if self.hidden.get(number) == "comment":
                continue
            if number not in self.hidden and (heading(line)[0] or is_rule(line)):
                break
            if not any(field.line == number for fields in self.fields.values() for field in fields):
                lines.append(line.rstrip())
        return "\n".join(lines).strip()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _fields_of(first: re.Match[str] | None, number: int) -> list[Field]:
    """The known fields of a line. Bold ones may share it, joined by bars."""
    if first is None:
        return []
    line = first.string
    may_be_shared = first[1] and "|" in line
    fields = []
    match: re.Match[str] | None = first
    while match:
        label = match[2]
        start = match.end()
        end = len(line)
        match = None
        bar = may_be_shared and re.compile(_NEXT_FIELD).search(line, start)
        if bar:
            end = bar.start()
            match = first.re.match(line, bar.end())
        name = field_named(label)
        if name:
            fields.append(Field(name, label, number, start, line[start:end].rstrip()))
    return fields
