"""Adding marked lines to a TOML file and taking them out again, with every other byte kept.

Python 3.8 has no TOML reader, so this finds only where statements stand. What it cannot follow raises ValueError.
"""

from __future__ import annotations

import json
import re
import sys
from typing import Iterator, NamedTuple

from .json_text import newline_of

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


def value_text(text: str, name: tuple[str, ...]) -> str:
    """A key's value as it is written, with any comment after it; '' if the key is absent."""
    found = _find(text, name)
    if found is None:
        return ""
    return text[found.value : found.end].strip()


def put_table(text: str, name: tuple[str, ...], values: dict[str, str]) -> str:
    """Give a table these keys, whose values are TOML already. Its other keys stay."""
    for key, value in reversed(list(values.items())):
        present = _find(text, (*name, key))
        line = f"{key} = {value}{MARK}".replace("\n", newline_of(text))
        if present:
            text = text[: present.start] + line + text[_before_line_end(text, present) :]
        else:
            text = _with_header(text, name)
            at = _before_line_end(text, next(found for found in statements(text) if found.name == name))
            text = text[:at] + newline_of(text) + line + text[at:]
    return text


def drop_table(text: str, name: tuple[str, ...]) -> str:
    """Take out a table with all that is below it."""
    for statement in reversed(_below(text, name)):
        text = _without(text, statement)
    return text


def put_element(text: str, name: tuple[str, ...], value: str) -> str:
    """Make `value` our one element of a list of strings."""
    element = f"\n    {quoted(value)},{MARK}\n".replace("\n", newline_of(text))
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
        if [statement.name for statement in found] == [place]:
            text = _without_ours(text, found[0])
    return text


def _without_ours(text: str, statement: Statement) -> str:
    rest = re.sub(rf"\r?\n    (?:{_STRING}),{MARK}\r?\n", "", text[statement.value : statement.end])
    if rest.rstrip() in (MARK, "[]" + MARK):
        return _without(text, statement)
    return text[: statement.value] + rest + text[statement.end :]


def _scan(text: str) -> Iterator[Statement]:
    table: tuple[str, ...] = ()
    at = 0
    while (opening := _OPENING.match(text, at)) and opening.lastgroup:
        is_table = opening.lastgroup == "table"
        parts = tuple(map(_unquoted, re.findall(_PART, opening[opening.lastgroup])))
        if is_table:
            table = parts
            name = parts
        else:
            name = table + parts
        at = _statement_end(text, opening.end())
        yield Statement(name, is_table, opening.start(opening.lastgroup), opening.end(), at)
    if opening and opening.end() < len(text):
        line = text.count("\n", 0, opening.end()) + 1
        raise ValueError(f"line {line} is not TOML")


def _statement_end(text: str, at: int) -> int:
    depth = 0
    for token in _TOKEN.finditer(text, at):
        if token[0] in ("[", "{"):
            depth += 1
        elif token[0] in ("]", "}"):
            depth -= 1
        elif token[0] in ('"', "'"):
            raise ValueError("a string is not closed")
        elif token[0] == "\n" and not depth:
            return token.end()
    if depth:
        raise ValueError("a bracket is not closed")
    return len(text)


def _unquoted(part: str) -> str:
    if part.startswith('"'):
        return str(json.loads(part))
    return part.strip("'")


def _below(text: str, name: tuple[str, ...]) -> list[Statement]:
    return [statement for statement in statements(text) if statement.name[: len(name)] == name]


def _find(text: str, name: tuple[str, ...]) -> Statement | None:
    return next((statement for statement in statements(text) if statement.name == name), None)


def _with_header(text: str, name: tuple[str, ...]) -> str:
    table: tuple[str, ...] = ()
    for statement in statements(text):
        if statement.is_table:
            table = statement.name
        if table == name:
            return text
        shared = statement.name[: len(name)]
        is_dotted_or_inline = len(table) < len(name) and shared != table and shared == name[: len(shared)]
        if is_dotted_or_inline:
            raise ValueError(f"{'.'.join(name)} should be a [table] of its own")
    newline = newline_of(text)
    header = f"[{'.'.join(name)}]{MARK}"
    if not text:
        return header + newline
    if text.endswith("\n"):
        return text + newline + header + newline
    return text + newline + header


def _without(text: str, statement: Statement) -> str:
    before = text[: statement.start].rstrip(" \t")
    is_last_unended = not text[: statement.end].endswith("\n")
    if is_last_unended or (statement.is_table and re.search(r"(?:\A|\n)\r?\n\Z", before)):
        before = re.sub(r"\r?\n\Z", "", before)
    return before + text[statement.end :]


def _before_line_end(text: str, statement: Statement) -> int:
    return len(text[: statement.end].rstrip("\r\n"))
