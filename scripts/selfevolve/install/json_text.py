"""Editing JSON in place, so that taking a value out again gives back the bytes from before it was put in."""

from __future__ import annotations

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple, Sequence, Union

Key = Union[str, int]
Path = Sequence[Key]
_GAP = re.compile(r"[\s,:\ufeff]*")
_STRING_OR_COMMENT = re.compile(r""""[^"\\]*(?:\\.[^"\\]*)*"?|//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)""")
_DECODER = json.JSONDecoder()
_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text"}


class _Item(NamedTuple):
    start: int
    value: int
    end: int


class JsonText:
    """Text that is not a JSON object, or has the wrong type along a path, raises ValueError.

    `empties` remembers the containers that were empty before a `put`; `drop` keeps those and prunes the rest.
    `added` remembers which elements `keep_elements` put into each list.
    """

    def __init__(
        self, text: str, empties: dict[str, str] | None = None, added: dict[str, list[str]] | None = None
    ) -> None:
        self.text = text
        self.empties = empties or {}
        self.added = added or {}
        self.newline = newline_of(text)
        self.indent = _indent_of(text)

    @property
    def has_comments(self) -> bool:
        return self._code != self.text

    @property
    def _code(self) -> str:
        return _with_comments_blanked(self.text)

    def get(self, path: Path, kind: type) -> Any:
        """The value at a path, or an empty one of its kind."""
        value = json.loads(self._code.lstrip("\ufeff").strip() or "{}")
        for depth, key in enumerate(path):
            if isinstance(key, str):
                _require(value, dict, path[:depth])
                is_there = key in value
            else:
                _require(value, list, path[:depth])
                is_there = key < len(value)
            if not is_there:
                return kind()
            value = value[key]
        _require(value, kind, path)
        return value

    def put(self, path: Path, value: Any) -> None:
        """Set a member or an element; the index after a list's last element appends."""
        if self.get(path, type(value)) == value:
            return
        *parent, key = path
        start = self._start(parent)
        if start is None:
            self._put_container(parent, key, value)
        elif item := self._items(start).get(key):
            self._splice(item.value, item.end, self._dump(value, self._margin(item.start)))
        else:
            self._append(parent, start, key, value)

    def drop(self, path: Path) -> None:
        *parent, key = path
        start = self._start(parent)
        if start is None:
            return
        items = self._items(start)
        if key not in items:
            return
        item = items[key]
        earlier_ends = [other.end for other in items.values() if other.end < item.start]
        if earlier_ends:
            self._splice(max(earlier_ends), item.end, "")
        elif len(items) > 1:
            self._splice(item.start, self._skip(item.end), "")
        else:
            self._empty(parent, start)

    def keep_elements(self, path: Path, wanted: Sequence[str], presumed: Sequence[str] = ()) -> None:
        """Make a list hold `wanted`, and nothing else that we put there. What the user put there stays.

        `presumed` are taken for ours when there is no record of the list.
        """
        name = json.dumps(path)
        present = self.get(path, list)
        ours = [element for element in self.added.pop(name, presumed) if element in present]
        missing = [element for element in dict.fromkeys(wanted) if element not in present]
        for place, element in enumerate(missing, start=len(present)):
            self.put([*path, place], element)
        unwanted = [element for element in ours if element not in wanted]
        for place in sorted(set(map(present.index, unwanted)), reverse=True):
            self.drop([*path, place])
        if wanted:
            self.added[name] = [element for element in ours if element in wanted] + missing

    def _put_container(self, path: Path, key: Key, value: Any) -> None:
        if not path:
            if self.has_comments:
                raise ValueError("it holds nothing but comments")
            self.text += self._dump({key: value}, "") + self.newline
        elif isinstance(key, str):
            self.put(path, {key: value})
        else:
            self.put(path, [value])

    def _empty(self, path: Path, start: int) -> None:
        name = json.dumps(path)
        if name in self.empties:
            self._splice(start, self._end(start), self.empties.pop(name))
        elif path:
            self.drop(path)
        else:
            self.text = self.text[:start]

    def _append(self, parent: Path, start: int, key: Key, value: Any) -> None:
        label = ""
        if isinstance(key, str):
            label = json.dumps(key) + ": "
        last = max(self._items(start).values(), key=lambda item: item.end, default=None)
        if last:
            margin = self._margin(last.start)
            self._splice(last.end, last.end, f",{self.newline}{margin}{label}{self._dump(value, margin)}")
            return
        end = self._end(start)
        self.empties[json.dumps(parent)] = self.text[start:end]
        outer = self._margin(start)
        margin = outer + self.indent
        line = margin + label + self._dump(value, margin)
        comments = self.text[start + 1 : end - 1].rstrip()
        self._splice(start + 1, end - 1, comments + self.newline + line + self.newline + outer)

    def _start(self, path: Path) -> int | None:
        at = self._skip(0)
        if at == len(self.text):
            return None
        for key in path:
            items = self._items(at)
            if key not in items:
                return None
            at = items[key].value
        return at

    def _items(self, start: int) -> dict[Key, _Item]:
        items: dict[Key, _Item] = {}
        at = self._skip(start + 1)
        while self._code[at] not in "]}":
            key: Key = len(items)
            value = at
            if self.text[start] == "{":
                key, after_key = _DECODER.raw_decode(self._code, at)
                value = self._skip(after_key)
            if key in items:
                raise ValueError(f"{key!r} stands twice in one object")
            items[key] = _Item(at, value, self._end(value))
            at = self._skip(items[key].end)
        return items

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self._code, at)
        assert gap  # it may be empty, so it always matches
        return gap.end()

    def _end(self, start: int) -> int:
        _, end = _DECODER.raw_decode(self._code, start)
        return end

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip())]

    def _dump(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self.indent, ensure_ascii=False).replace("\n", self.newline + margin)

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]


@lru_cache(maxsize=1)
def _with_comments_blanked(text: str) -> str:
    """Some hosts allow comments in their settings. Everything else keeps its position."""

    def blank(token: re.Match[str]) -> str:
        if token[0].startswith('"'):
            return token[0]
        return " " * len(token[0])

    return _STRING_OR_COMMENT.sub(blank, text)


def newline_of(text: str) -> str:
    if "\r\n" in text:
        return "\r\n"
    return "\n"


def _indent_of(text: str) -> str:
    first_member = re.search(r'\n([ \t]+)"', text)
    if first_member:
        return first_member[1]
    return "  "


def _require(value: Any, kind: type, path: Path) -> None:
    if not isinstance(value, kind):
        place = ".".join(map(str, path)) or "the whole file"
        raise ValueError(f"{place} should be {_KINDS.get(kind, kind.__name__)}")
