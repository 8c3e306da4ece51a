"""Editing JSON in place, so that taking a value out again gives back the bytes from before it was put in."""

from __future__ import annotations

import json
import re
from typing import Any, NamedTuple, Sequence, Union

Path = Sequence[Union[str, int]]
_GAP = re.compile(r"[\s,:\ufeff]*")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    start: int
    value: int
    end: int


class JsonText:
    """`empties` remembers the containers that were empty before a `put`; `drop` keeps those and prunes the rest.

    Text that is not a JSON object, or has the wrong type along a path, raises ValueError.
    """

    def __init__(self, text: str, empties: dict[str, str]) -> None:
        self.text = text
        self.empties = empties
        self.newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r'\n([ \t]+)"', text)
        self.indent = indent[1] if indent else "  "

    def get(self, path: Path, kind: type) -> Any:
        """The value at a path, or an empty one of its kind."""
        value = json.loads(self.text.lstrip("\ufeff").strip() or "{}")
        for depth, key in enumerate(path):
            _require(value, dict if isinstance(key, str) else list, path[:depth])
            if key not in (value if isinstance(key, str) else range(len(value))):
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
        if start is None and parent:
            self.put(parent, {key: value} if isinstance(key, str) else [value])
        elif start is None:
            self.text += self._dump({key: value}, "") + self.newline
        elif item := self._items(start).get(key):
            self._splice(item.value, item.end, self._dump(value, self._margin(item.start)))
        else:
            self._append(parent, start, json.dumps(key) + ": " if isinstance(key, str) else "", value)

    def drop(self, path: Path) -> None:
        *parent, key = path
        start = self._start(parent)
        items = {} if start is None else self._items(start)
        if start is None or key not in items:
            return
        item, ends = items[key], [other.end for other in items.values() if other.end < items[key].start]
        if ends:
            self._splice(max(ends), item.end, "")
        elif len(items) > 1:
            self._splice(item.start, self._skip(item.end), "")
        elif json.dumps(parent) in self.empties:
            self._splice(start, self._end(start), self.empties.pop(json.dumps(parent)))
        elif parent:
            self.drop(parent)
        else:
            self.text = self.text[:start]

    def _append(self, parent: Path, start: int, label: str, value: Any) -> None:
        last = max(self._items(start).values(), key=lambda item: item.end, default=None)
        if last:
            margin = self._margin(last.start)
            self._splice(last.end, last.end, f",{self.newline}{margin}{label}{self._dump(value, margin)}")
            return
        end, outer = self._end(start), self._margin(start)
        self.empties[json.dumps(parent)] = self.text[start:end]
        margin = outer + self.indent
        self._splice(start + 1, end - 1, self.newline.join(["", margin + label + self._dump(value, margin), outer]))

    def _start(self, path: Path) -> int | None:
        at = self._skip(0)
        for key in path:
            items = self._items(at) if at < len(self.text) else {}
            if key not in items:
                return None
            at = items[key].value
        return at if at < len(self.text) else None

    def _items(self, start: int) -> dict[str | int, _Item]:
        items: dict[str | int, _Item] = {}
        at = self._skip(start + 1)
        while self.text[at] not in "]}":
            key, after = _DECODER.raw_decode(self.text, at) if self.text[start] == "{" else (len(items), at)
            if key in items:
                raise ValueError(f"{key!r} stands twice in one object")
            items[key] = _Item(at, self._skip(after), self._end(self._skip(after)))
            at = self._skip(items[key].end)
        return items

    def _skip(self, at: int) -> int:
        gap = _GAP.match(self.text, at)
        return gap.end() if gap else at

    def _end(self, start: int) -> int:
        return _DECODER.raw_decode(self.text, start)[1]

    def _margin(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip())]

    def _dump(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self.indent, ensure_ascii=False).replace("\n", self.newline + margin)

    def _splice(self, start: int, end: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[end:]


def _require(value: Any, kind: type, path: Path) -> None:
    if not isinstance(value, kind):
        wanted = "an object" if kind is dict else "a list" if kind is list else "text"
        raise ValueError(f"{'.'.join(map(str, path)) or 'the whole file'} should be {wanted}")
