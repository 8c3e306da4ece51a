"""One question on the worksheet, with the commands that answer it."""

from __future__ import annotations

import zlib
from typing import NamedTuple

from ..base.files import encode
from ..base.text import excerpt
from ..entries.ledgers import Ledgers
from ..store.entry import Entry
from ..store.workspace import GLOBAL

ACTION = "<what to do next time>"  # `record` and `update` refuse it until the agent has filled it in


class Item(NamedTuple):
    kind: str  # one English word; the worksheet shows a few items of each kind
    subject: str  # what it is about, in words that stay the same from day to day
    text: str  # the question, in the store's language
    command: tuple[str, ...]  # the words after `evolve.py` that answer yes
    scope: str = GLOBAL
    otherwise: tuple[str, ...] = ()  # the words that answer no, if passing over the item is not enough

    @property
    def id(self) -> str:
        """What a dismissal remembers."""
        checksum = zlib.crc32(encode(f"{self.kind} {self.subject}"))
        return f"{checksum:08x}"


def reference(ledgers: Ledgers, entry: Entry) -> str:
    """A name for use in a command. It means this entry alone, and survives other edits."""
    if entry.id and len(ledgers.named(entry.id)) == 1:
        return entry.id
    return f"{entry.id}@{entry.tag}"


def quote(text: str, limit: int = 120) -> str:
    """The store's words inside a question, shortened and redacted."""
    return f'"{excerpt(text, limit)}"'
