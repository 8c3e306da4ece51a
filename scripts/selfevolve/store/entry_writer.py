"""Writing a new entry, and editing an existing one in its own style and language."""

from __future__ import annotations

from ..base.markdown import heading, is_rule
from .escape import escape_block, escape_line, fold_lines, unescape_line
from .labels import ADVICE_FIELDS, FIELDS, HEADER_FIELDS, KIND_SECTIONS, SECTIONS
from .layout import Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_SECTION_ORDER = ("summary", "details", "error", "context", "action")
# Upkeep overwrites these, and a remark that someone wrote beside the value must not go with it.
_KEPT_BY_US = ("status", "recurrence", "last_seen")
_REMARK_MARKS = ("(", "（", " - ", "—", ", ", "，")


def new_entry(identifier: str, title: str, kind: str, values: dict[str, str], chinese: bool = False) -> str:
    """`values` maps names of fields and sections to plain text; empty ones are left out."""
    values = {name: value for name, value in values.items() if value}
    header = [f"**{_label(name, chinese)}**: {escape_line(values[name])}" for name in HEADER_FIELDS if name in values]
    sections = [
        f"### {_title(name, kind, chinese)}\n{escape_block(values[name])}" for name in _SECTION_ORDER if name in values
    ]
    rest = [name for name in values if name not in HEADER_FIELDS and name not in _SECTION_ORDER]
    metadata = [f"### {_title('metadata', kind, chinese)}"]
    metadata += [f"- {_label(name, chinese)}: {escape_line(values[name])}" for name in rest]
    parts = [f"## [{identifier}] {escape_line(title)}", "\n".join(header), *sections, "\n".join(metadata), "---"]
    return "\n\n".join(parts) + "\n\n"


def set_value(text: str, name: str, kind: str, value: str) -> str:
    """Set a section or a field, whichever the name is."""
    return set_section(text, name, kind, value) if name in _SECTION_ORDER else set_field(text, name, value)


def set_field(text: str, name: str, value: str, index: int = 0) -> str:
    """Change only the value of a field, or add the field."""
    layout = Layout(text)
    if name not in layout.fields:
        return add_field(text, name, value)
    field = layout.fields[name][index]
    line = layout.lines[field.line]
    space = "" if field.value or line[field.start - 1] == " " else " "
    layout.lines[field.line] = line[: field.start] + space + _escaped(name, value) + line[field.end :]
    text = "\n".join(layout.lines)
    if name in _KEPT_BY_US and value != field.value and any(mark in field.value for mark in _REMARK_MARKS):
        return add_field(text, "earlier_value", f"{field.label} was {unescape_line(field.value)}")
    return text


def add_field(text: str, name: str, value: str) -> str:
    layout = Layout(text)
    label, value = _label(name, layout.chinese), _escaped(name, value)
    header = [layout.fields[other][0].line for other in HEADER_FIELDS if other in layout.fields]
    if not heading(layout.lines[0])[0]:
        return _insert(layout, _content_end(layout), [f"  - {label}: {value}"])
    if name in layout.fields:
        return _insert(layout, layout.fields[name][-1].line + 1, [f"- {label}: {value}"])
    if name in HEADER_FIELDS:
        top = [line for line in header if line < min(layout.headings.values(), default=len(layout.lines))]
        return _insert(layout, max(top, default=0) + 1, ([] if top else [""]) + [f"**{label}**: {value}"])
    if "metadata" in layout.headings:
        return _insert(layout, _list_end(layout, layout.headings["metadata"]), [f"- {label}: {value}"])
    title = _section_heading(layout, "metadata", "learning")
    return _insert(layout, _content_end(layout), ["", title, f"- {label}: {value}"])


def set_values(text: str, name: str, values: Iterable[str]) -> str:
    """Make these the lines of a field that may repeat, such as Check."""
    text = remove_field(text, name)
    for value in values:
        text = add_field(text, name, value)
    return text


def remove_field(text: str, name: str) -> str:
    layout = Layout(text)
    gone = {field.line for field in layout.fields.get(name, ())}
    shared = {field.line for other, fields in layout.fields.items() if other != name for field in fields}
    if gone & shared:
        return set_field(text, name, "")
    return "\n".join(line for number, line in enumerate(layout.lines) if number not in gone)


def set_section(text: str, name: str, kind: str, value: str) -> str:
    """Replace the prose of a section, or add the section."""
    layout, body = Layout(text), escape_block(value).split("\n")
    if name in layout.headings:
        filled = [number for number in layout.bodies[name] if layout.lines[number].strip()]
        old = {number for number in layout.bodies[name] if filled and filled[0] <= number <= filled[-1]}
        layout.lines = [line for number, line in enumerate(layout.lines) if number not in old]
        return _insert(layout, filled[0] if filled else layout.headings[name] + 1, body)
    if name in layout.fields or (name in FIELDS and not heading(layout.lines[0])[0]):
        return set_field(text, name, value)
    if not heading(layout.lines[0])[0]:
        return _insert(layout, _content_end(layout), [f"  - {escape_line(_title(name, kind, False) + ': ' + value)}"])
    title = _section_heading(layout, name, kind)
    if "metadata" in layout.headings:
        return _insert(layout, layout.headings["metadata"], [title, *body, ""])
    return _insert(layout, _content_end(layout), ["", title, *body])


def _escaped(name: str, value: str) -> str:
    if name == "checks":
        return value  # `check_format` has made it safe, and a pattern must not change
    return escape_line(fold_lines(value) if name in ADVICE_FIELDS else value)


def _label(name: str, chinese: bool) -> str:
    labels = FIELDS[name]
    return labels[1] if chinese and labels[1:] and not labels[1].isascii() else labels[0]


def _title(name: str, kind: str, chinese: bool) -> str:
    return KIND_SECTIONS.get((kind, name), SECTIONS[name])[chinese]


def _section_heading(layout: Layout, name: str, kind: str) -> str:
    return "#" * min(6, max(3, heading(layout.lines[0])[0] + 1)) + " " + _title(name, kind, layout.chinese)


def _content_end(layout: Layout) -> int:
    """The line after the entry's last one, not counting its separator."""
    end = len(layout.lines)
    while end > 1 and (not layout.lines[end - 1].strip() or is_rule(layout.lines[end - 1])):
        end -= 1
    return end


def _list_end(layout: Layout, section: int) -> int:
    """The line after the run of list items that opens a section."""
    end = section + 1
    for number, line in enumerate(layout.lines[end:], end):
        if line.lstrip().startswith(("- ", "* ", "**")) and not is_rule(line):
            end = number + 1
        elif line.strip():
            break
    return end


def _insert(layout: Layout, number: int, new: list[str]) -> str:
    lines = layout.lines
    carriage = "\r" if lines[0].endswith("\r") else ""
    if number == len(lines):  # the entry ends the file without a line end
        lines[-1:] = [lines[-1] + carriage, ""]
    return "\n".join([*lines[:number], *(line + carriage for line in new), *lines[number:]])


def see_also(text: str, item: str) -> str:
    return set_field(text, "see_also", joined_lists(unescape_line(Layout(text).value("see_also")), item))


def joined_lists(*lists: str) -> str:
    return ", ".join(dict.fromkeys(filter(None, (item.strip() for text in lists for item in text.split(",")))))
