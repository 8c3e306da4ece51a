"""An entry as one side of a merge has it."""

from __future__ import annotations

from functools import cached_property

from ..base.files import decode, encode
from ..base.line_merge import lines_of
from ..base.markdown import is_rule
from ..store import ledger
from ..store.entry import Entry
from ..store.entry_reader import read_entry
from ..store.escape import unescape_line, unfold_lines
from ..store.labels import ADVICE_FIELDS
from ..store.layout import Layout


class Version:
    """`body` is its text without the blank lines and separator that follow, which are its `trailer`."""

    def __init__(self, text: str, path: str) -> None:
        lines = lines_of(text)
        end = len(lines)
        while end > 1 and (not lines[end - 1].strip() or is_rule(lines[end - 1])):
            end -= 1
        self.body = "".join(lines[:end])
        self.trailer = "".join(lines[end:])
        self.entry: Entry = read_entry(self.body, path)

    @property
    def text(self) -> str:
        return self.body + self.trailer

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.body)

    def values(self, name: str) -> list[str]:
        return values_in(self.layout, name)

    def value(self, name: str) -> str:
        return next(iter(self.values(name)), "")


def versions(text: str, path: str) -> list[Version]:
    data = encode(text)
    return [Version(decode(data[start:end]), path) for start, end in ledger.split(data)]


def values_in(layout: Layout, name: str) -> list[str]:
    """A field's values, as the entry writer takes them."""
    if name == "checks":
        return layout.values(name)
    values = [unescape_line(value) for value in layout.values(name)]
    if name in ADVICE_FIELDS:
        return [unfold_lines(value) for value in values]
    return values
