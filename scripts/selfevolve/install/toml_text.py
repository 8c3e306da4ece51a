"""Adding marked lines to a TOML file and taking them out again, with every other byte kept.

Python 3.8 has no TOML reader, so this finds only where statements stand. What it cannot follow raises ValueError.
"""

from __future__ import annotations

import json
import re
import sys
from typing import Iterator, NamedTuple

MARK = "  # self-evolve"
_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*\'"""
_LONG_STRING = r'"""(?:[^"\\]|\\[\s\S]|"(?!""))*"{3,5}' + r"|'''[\s\S]*?'{3,5}"
_PART = rf"[\w-]+|{_STRING}"
_KEY = rf"[ \t]*(?:{_PART})(?:[ \t]*\.[ \t]*(?:{_PART}))*[ \t]*"
_OPENING = re.compile(rf"(?:[\s\ufeff]|#.*)*(?:(?P<table>\[\[?{_KEY}\]\]?)|(?P<key>{_KEY})=[ \t]*(?=[^\s#])|\Z)?")
_TOKEN = re.compile(rf"""{_LONG_STRING}|{_STRING}|#.*|[^"'#\[\]{{}}\n]+|[\s\S]""")


class Statement(NamedTuple):
    name: tuple[str, ...]  # a key's name includes its table's
    is_table: bool
    start: int
    value: int
    end: int  # after the line end


def quoted(value: str | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)


def statements(text: str) -> list[Statement]:
    if sys.version_info >= (3, 11):
        import tomllib

        tomllib.loads(text.lstrip("\ufeff"))
    return list(_scan(text))


def table_text(text: str, name: tuple[str, ...]) -> str:
    """The statements of a table and of all that is below it."""
    return "".join(text[found.start : found.end] for found in _below(text, name))


def put_table(text: str, name: tuple[str, ...], values: dict[str, str]) -> str:
    """Give a table these keys, whose values are TOML already. Its other keys stay."""
    for key, value in reversed(list(values.items())):
        present = _find(text, (*name, key))
        line = f"{key} = {value}{MARK}".replace("\n", _newline(text))
        if present:
            text = text[: present.start] + line + text[_before_line_end(text, present) :]
        else:
            text = _with_header(text, name)
            at = _before_line_end(text, next(found for found in statements(text) if found.name == name))
            text = text[:at] + _newline(text) + line + text[at:]
    return text


def drop_table(text: str, name: tuple[str, ...]) -> str:
    """Take out a table with all that is below it."""
    for statement in reversed(_below(text, name)):
        text = _without(text, statement)
    return text


def put_element(text: str, name: tuple[str, ...], value: str) -> str:
    """Make `value` our one element of a list of strings."""
    element = f"\n    {quoted(value)},{MARK}\n".replace("\n", _newline(text))
    if element in text:
        return text
    text = drop_element(text, name)
    if not _find(text, name):
        text = put_table(text, name[:-1], {name[-1]: "[]"})
    at = next(found.value for found in statements(text) if found.name == name)
    if text[at] != "[":
        raise ValueError(f"{'.'.join(name)} should be a list")
    return text[: at + 1] + element + text[at + 1 :]


def drop_element(text: str, name: tuple[str, ...]) -> str:
    """Take out our element, then the list and its table if we made them and nobody has added to them."""
    for place in (name, name[:-1]):
        found = _below(text, place)
        if len(found) == 1 and found[0].name == place:
            _, is_table, _, value, end = found[0]
            rest = re.sub(rf"\r?\n    (?:{_STRING}),{MARK}\r?\n", "", text[value:end])
            ours = rest.rstrip() == (MARK if is_table else "[]" + MARK)
            text = _without(text, found[0]) if ours else text[:value] + rest + text[end:]
    return text


def _scan(text: str) -> Iterator[Statement]:
    table: tuple[str, ...] = ()
    at = 0
    while (opening := _OPENING.match(text, at)) and opening.lastgroup:
        start, is_table = opening.start(opening.lastgroup), opening.lastgroup == "table"
        parts = tuple(map(_unquoted, re.findall(_PART, opening[opening.lastgroup])))
        table = parts if is_table else table
        at = _statement_end(text, opening.end())
        yield Statement(table if is_table else table + parts, is_table, start, opening.end(), at)
    if opening and opening.end() < len(text):
        raise ValueError(f"line {text.count(chr(10), 0, opening.end()) + 1} is not TOML")


def _statement_end(text: str, at: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, at):
        depth += (token[0] in "[{") - (token[0] in "]}")
        if token[0] in "\"'":
            raise ValueError("a string is not closed")
        if token[0] == "\n" and not depth:
            return token.end()
    if depth:
        raise ValueError("a bracket is not closed")
    return len(text)


def _unquoted(part: str) -> str:
    return str(json.loads(part)) if part[0] == '"' else part.strip("'")


def _below(text: str, name: tuple[str, ...]) -> list[Statement]:
    return [statement for statement in statements(text) if statement.name[: len(name)] == name]


def _find(text: str, name: tuple[str, ...]) -> Statement | None:
    return next((statement for statement in statements(text) if statement.name == name), None)


def _with_header(text: str, name: tuple[str, ...]) -> str:
    table: tuple[str, ...] = ()
    for statement in statements(text):
        table = statement.name if statement.is_table else table
        if table == name:
            return text
        if len(table) < len(name) and statement.name[: len(name)] == name[: len(statement.name)] != table:
            raise ValueError(f"{'.'.join(name)} should be a [table] of its own")
    newline = _newline(text)
    header = f"[{'.'.join(name)}]{MARK}"
    return text + newline + header + newline * text.endswith("\n") if text else header + newline


def _without(text: str, statement: Statement) -> str:
    before, after = text[: statement.start].rstrip(" \t"), text[statement.end :]
    is_last_unended = not text[: statement.end].endswith("\n")
    if is_last_unended or (statement.is_table and re.search(r"(?:\A|\n)\r?\n\Z", before)):
        before = re.sub(r"\r?\n\Z", "", before)
    return before + after


def _before_line_end(text: str, statement: Statement) -> int:
    return len(text[: statement.end].rstrip("\r\n"))


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
