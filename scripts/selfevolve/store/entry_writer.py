"""Writing a new entry, and editing an existing one in its own style and language."""

from __future__ import annotations

from ..base.markdown import is_rule
from .escape import escape_block, escape_line, fold_lines, unescape_line
from .labels import ADVICE_FIELDS, FIELDS, HEADER_FIELDS, KIND_SECTIONS, SECTIONS
from .layout import Field, Layout

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

_SECTION_ORDER = ("summary", "details", "error", "context", "action")
# Upkeep overwrites these, and a remark that someone wrote beside the value must not go with it.
_KEPT_BY_US = ("status", "recurrence", "last_seen")
_REMARK_MARKS = ("(", "（", " - ", "—", ", ", "，")


def new_entry(identifier: str, title: str, kind: str, values: dict[str, str], chinese: bool = False) -> str:
    """`values` maps names of fields and sections to plain text; empty ones are left out."""
    values = {name: value for name, value in values.items() if value}
    header = [f"**{_label(name, chinese)}**: {escape_line(values[name])}" for name in HEADER_FIELDS if name in values]
    parts = [f"## [{identifier}] {escape_line(title)}", "\n".join(header)]
    for name in _SECTION_ORDER:
        if name in values:
            parts.append(f"### {_title(name, kind, chinese)}\n{escape_block(values[name])}")
    metadata = [f"### {_title('metadata', kind, chinese)}"]
    for name, value in values.items():
        if name not in HEADER_FIELDS and name not in _SECTION_ORDER:
            metadata.append(f"- {_label(name, chinese)}: {escape_line(value)}")
    return "\n\n".join([*parts, "\n".join(metadata), "---", ""])


def set_value(text: str, name: str, kind: str, value: str) -> str:
    """Set a section or a field, whichever the name is."""
    if name in _SECTION_ORDER:
        return set_section(text, name, kind, value)
    return set_field(text, name, value)


def set_field(text: str, name: str, value: str, index: int = 0) -> str:
    """Change only the value of a field, or add the field."""
    layout = Layout(text)
    if name not in layout.fields:
        return _add_field(layout, name, value)
    field = layout.fields[name][index]
    text = _with_value(layout, field, _escaped(name, value))
    if name in _KEPT_BY_US and value != field.value and any(mark in field.value for mark in _REMARK_MARKS):
        return add_field(text, "earlier_value", f"{field.label} was {unescape_line(field.value)}")
    return text


def add_field(text: str, name: str, value: str) -> str:
    return _add_field(Layout(text), name, value)


def add_once(text: str, name: str, value: str) -> str:
    """Add a line to a field that may repeat, unless it has that line."""
    layout = Layout(text)
    if _escaped(name, value) in layout.values(name):
        return text
    return _add_field(layout, name, value)


def set_values(text: str, name: str, values: Iterable[str]) -> str:
    """Make these the lines of a field that may repeat, such as Check."""
    text = remove_field(text, name)
    for value in values:
        text = add_field(text, name, value)
    return text


def remove_field(text: str, name: str, only: Collection[int] = ()) -> str:
    """Take out every line of a field, or `only` those at these positions among them."""
    layout = Layout(text)
    fields = layout.fields.get(name, [])
    gone = {field.line for position, field in enumerate(fields) if not only or position in only}
    shared = {field.line for other, fields in layout.fields.items() if other != name for field in fields}
    if gone & shared:
        return set_field(text, name, "")
    return "\n".join(line for number, line in enumerate(layout.lines) if number not in gone)


def set_section(text: str, name: str, kind: str, value: str) -> str:
    """Replace the prose of a section, or add the section."""
    layout = Layout(text)
    body = escape_block(value).split("\n")
    if name in layout.headings:
        return _replace_prose(layout, name, body)
    if name in layout.fields or (name in FIELDS and not layout.level):
        return set_field(text, name, value)
    if not layout.level:
        line = escape_line(f"{_title(name, kind, False)}: {value}")
        return _insert(layout.lines, _content_end(layout), [f"  - {line}"])
    title = _section_heading(layout, name, kind)
    if "metadata" in layout.headings:
        return _insert(layout.lines, layout.headings["metadata"], [title, *body, ""])
    return _insert(layout.lines, _content_end(layout), ["", title, *body])


def see_also(text: str, item: str) -> str:
    listed = unescape_line(Layout(text).value("see_also"))
    return set_field(text, "see_also", joined_lists(listed, item))


def joined_lists(*lists: str) -> str:
    items = [item.strip() for text in lists for item in text.split(",")]
    return ", ".join(dict.fromkeys(filter(None, items)))


def _with_value(layout: Layout, field: Field, value: str) -> str:
    lines = list(layout.lines)
    line = lines[field.line]
    if not field.value and line[field.start - 1] != " ":
        value = f" {value}"
    lines[field.line] = line[: field.start] + value + line[field.end :]
    return "\n".join(line for number, line in enumerate(lines) if number not in field.more)


def _add_field(layout: Layout, name: str, value: str) -> str:
    label = _label(name, layout.chinese)
    value = _escaped(name, value)
    item = f"- {label}: {value}"
    if not layout.level:
        return _insert(layout.lines, _content_end(layout), [f"  {item}"])
    if name in layout.fields:
        return _insert(layout.lines, layout.fields[name][-1].line + 1, [item])
    if name in HEADER_FIELDS:
        return _add_to_header(layout, f"**{label}**: {value}")
    if "metadata" in layout.headings:
        return _insert(layout.lines, _list_end(layout, layout.headings["metadata"]), [item])
    title = _section_heading(layout, "metadata", "learning")
    return _insert(layout.lines, _content_end(layout), ["", title, item])


def _add_to_header(layout: Layout, line: str) -> str:
    first_section = min(layout.headings.values(), default=len(layout.lines))
    present = [layout.fields[name][0].line for name in HEADER_FIELDS if name in layout.fields]
    header = [number for number in present if number < first_section]
    if header:
        return _insert(layout.lines, max(header) + 1, [line])
    return _insert(layout.lines, 1, ["", line])


def _replace_prose(layout: Layout, name: str, body: list[str]) -> str:
    filled = [number for number in layout.bodies[name] if layout.lines[number].strip()]
    if not filled:
        return _insert(layout.lines, layout.headings[name] + 1, body)
    old = {number for number in layout.bodies[name] if filled[0] <= number <= filled[-1]}
    kept = [line for number, line in enumerate(layout.lines) if number not in old]
    return _insert(kept, filled[0], body)


def _escaped(name: str, value: str) -> str:
    if name == "checks":
        return value  # `check_format` has made it safe, and a pattern must not change
    if name in ADVICE_FIELDS:
        value = fold_lines(value)
    return escape_line(value)


def _label(name: str, chinese: bool) -> str:
    english, *others = FIELDS[name]
    if chinese and others and not others[0].isascii():
        return others[0]
    return english


def _title(name: str, kind: str, chinese: bool) -> str:
    in_english, in_chinese = KIND_SECTIONS.get((kind, name), SECTIONS[name])[:2]
    if chinese:
        return in_chinese
    return in_english


def _section_heading(layout: Layout, name: str, kind: str) -> str:
    level = min(6, max(3, layout.level + 1))
    return f"{'#' * level} {_title(name, kind, layout.chinese)}"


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


def _insert(lines: list[str], number: int, new: list[str]) -> str:
    carriage = ""
    if lines[0].endswith("\r"):
        carriage = "\r"
    if number == len(lines):  # the entry ends the file without a line end
        lines = [*lines[:-1], lines[-1] + carriage, ""]
    return "\n".join([*lines[:number], *(line + carriage for line in new), *lines[number:]])
