"""What masking a string would do to a store's entries."""

from __future__ import annotations

import os
import re

from ..base.errors import Refusal
from ..base.files import decode, encode
from ..base.phrases import Phrases
from ..base.text import words
from ..store import ledger
from ..store.entry import Entry
from ..store.entry_reader import read_entry
from ..store.workspace import Workspace
from .forget_copies import ledger_texts

SHORTEST_TEXT = 6  # bytes
_IN_A_KEY = 12  # a derived key has at most this much of each word
_DERIVED_KEY = r"-[0-9a-f]{6}$"


def lines_to_mask(text: str) -> list[str]:
    lines = [line.strip() for line in text.splitlines() if len(encode(line.strip())) >= SHORTEST_TEXT]
    if not lines:
        raise Refusal(f"--text needs at least {SHORTEST_TEXT} characters on a line, or it would match other words too")
    return lines


def refuse_to_spoil(store: Workspace, phrases: Phrases) -> None:
    """Masking a date, an ID or a label would wreck entries, and `forget` cannot be undone."""
    for name, text in ledger_texts(store).items():
        masked = phrases.mask(text)
        if masked != text and _bookkeeping(text, name) != _bookkeeping(masked, name):
            raise Refusal(f"the text is part of IDs, dates or labels in {name}; give a longer string")


def new_keys(store: Workspace, lines: list[str]) -> dict[str, str]:
    """A key that was made from a summary may spell the string in lower case. It gets a plain one instead."""
    phrases = Phrases(lines)
    parts = {word[:_IN_A_KEY] for line in lines for word in words(line)}
    keys = set()
    for name, text in ledger_texts(store).items():
        for entry in _entries_in(text, name, phrases):
            if phrases.found_in(entry.key) or _spells(entry, parts):
                keys.add(entry.key)
    return {key: f"note-{os.urandom(3).hex()}" for key in keys}


def _spells(entry: Entry, parts: set[str]) -> bool:
    """A key that somebody chose shares a short word with the string only by chance."""
    shared = parts.intersection(words(entry.key))
    if re.search(_DERIVED_KEY, entry.key):
        return bool(shared)
    return any(len(word) >= SHORTEST_TEXT for word in shared)


def _bookkeeping(text: str, name: str) -> list[tuple[object, ...]]:
    entries = _entries_in(text, name)
    return [(entry.id, entry.status, entry.priority, entry.first_seen, entry.recurrence) for entry in entries]


def _entries_in(text: str, name: str, quoting: Phrases | None = None) -> list[Entry]:
    if not name.lower().endswith(".md") or (quoting and not quoting.found_in(text)):
        return []
    data = encode(text)
    texts = [decode(data[start:end]) for start, end in ledger.split(data)]
    return [read_entry(text, name) for text in texts if quoting is None or quoting.found_in(text)]
