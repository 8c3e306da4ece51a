"""What a store that is shared through git keeps for the purpose: its attributes, and traces of what was forgotten."""

from __future__ import annotations

from ..base.digest import long_digest
from ..base.files import encode, read_bytes, read_text
from .entry import ID_LETTERS, ID_SUFFIX_LENGTH, Entry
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
    """What stays the same through every edit: the ID and the first task. '' unless `record` drew that ID by lot.

    People number their entries, and reuse the numbers, so such an ID says nothing of which entry it is.
    """
    suffix = entry.id.rpartition("-")[2]
    if len(suffix) != ID_SUFFIX_LENGTH or suffix.strip(ID_LETTERS) or not entry.sightings:
        return ""
    first = entry.sightings[0]
    # Four digits may also be a time of day. An entry written by hand gets its own day as its first task.
    if suffix.isdigit() and first.task == first.day:
        return ""
    return f"{entry.id} {first.task}"


def was_recorded(entry: Entry) -> bool:
    """Whether `record` made it, which on one machine never gives a key a second entry."""
    return bool(entry.key and birth_of(entry))


def tombstone(entry: Entry) -> str:
    """A line of checksums by which other clones know the entry and its rule. It holds none of the text."""
    return " ".join([*_digests(entry), key_digest(entry.key)]) + "\n"


def tombstones(workspace: Workspace) -> set[str]:
    return set(read_text(workspace.path(FORGOTTEN)).split())


def is_forgotten(entry: Entry, digests: set[str]) -> bool:
    """Only the very entry. One that has its ID, its heading or its summary is somebody's other note."""
    if not digests:
        return False
    if not digests.isdisjoint(_digests(entry)):
        return True
    # The first release knew an entry by its heading, summary and key.
    earlier_digests = {long_digest(f"{entry.tag} {entry.id} {entry.title}"), key_digest(entry.key)}
    return bool(entry.id or entry.first_seen) and earlier_digests <= digests


def remembered(workspace: Workspace, entries: list[Entry]) -> list[Entry]:
    """Without those that one clone forgot while another moved them."""
    digests = tombstones(workspace)
    return [entry for entry in entries if not is_forgotten(entry, digests)]


def key_digest(key: str) -> str:
    return long_digest(f"key {key.lower()}")


def _digests(entry: Entry) -> list[str]:
    words = "\n".join([entry.tag, entry.id, entry.summary, entry.action, entry.note, entry.first_seen])
    return [long_digest(text) for text in (words, birth_of(entry)) if text]
