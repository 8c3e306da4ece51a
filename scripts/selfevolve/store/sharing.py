"""What a store that is shared through git keeps for the purpose: its attributes, and traces of what was forgotten."""

from __future__ import annotations

import zlib

from ..base.files import encode, read_bytes, read_text
from .entry import Entry
from .workspace import Workspace

DRIVER = "self-evolve"
ATTRIBUTES = ".gitattributes"
FORGOTTEN = ".learnings/forgotten.txt"
LINKED = "(linked)"  # in See Also: it was given its key or scope later, so it is meant to stand beside others
REPLACES = "self-evolve:replaces"  # in a comment: the entry has taken in a copy that still stands in another file
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "SOUL.md")  # besides MEMORY.md, where rules are merged


def is_shared(workspace: Workspace) -> bool:
    return encode(f"merge={DRIVER}") in (read_bytes(workspace.path(ATTRIBUTES)) or b"")


def birth_of(entry: Entry) -> str:
    """What stays the same through every edit: the ID and the first task. '' for an entry that lacks either."""
    return f"{entry.id} {entry.seen[0][1]}" if entry.id and entry.seen else ""


def was_recorded(entry: Entry) -> bool:
    """Whether `record` made it, which on one machine never gives a key a second entry."""
    return bool(entry.key and birth_of(entry)) and len(entry.id.rpartition("-")[2]) == 4


def tombstone(entry: Entry) -> str:
    """A line of checksums by which other clones know the entry and its rule. It holds none of the text."""
    return " ".join([*_digests(entry), key_digest(entry.key)]) + "\n"


def tombstones(workspace: Workspace) -> set[str]:
    return set(read_text(workspace.path(FORGOTTEN)).split())


def is_forgotten(entry: Entry, digests: set[str]) -> bool:
    return bool(digests) and not digests.isdisjoint(_digests(entry))


def remembered(workspace: Workspace, entries: list[Entry]) -> list[Entry]:
    """Without those that one clone forgot while another moved them."""
    digests = tombstones(workspace)
    return [entry for entry in entries if not is_forgotten(entry, digests)]


def key_digest(key: str) -> str:
    return _digest(f"key {key.lower()}")


def _digests(entry: Entry) -> list[str]:
    return [_digest(text) for text in (f"{entry.tag} {entry.id} {entry.title}", birth_of(entry)) if text]


def _digest(text: str) -> str:
    # Two checksums, since with one a large store would sooner or later lose an entry to chance.
    data = encode(text)
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"
