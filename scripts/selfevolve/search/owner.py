"""The owner's corrections and preferences, read cheaply enough for the start of every session."""

from __future__ import annotations

import json

from ..store.entry import Entry
from ..store.workspace import Workspace
from .extracts import extracts_in_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .index import Index

_NEWEST = 100  # of each scope; a session opens with far fewer


def owner_lessons(workspace: Workspace, patience: float = 0) -> list[Entry]:
    """The newest that are in force and in view, archived or not, one for each key."""
    found: list[Entry] = []
    for store, text in extracts_in_view(workspace, "owner", _listing, patience):
        for line in text.splitlines():
            scope, _, facts = line.partition("\t")
            if json.loads(scope) in store.scopes:
                found += map(Entry.from_facts, json.loads(facts))
    # The sort is stable, so within a day the later entry stays first.
    found.sort(key=lambda entry: entry.last_seen, reverse=True)
    by_key: dict[str, Entry] = {}
    for entry in found:
        by_key.setdefault(entry.key.lower() or entry.advice, entry)
    return list(by_key.values())


def _listing(index: Index) -> str:
    """A line for each scope, so that a session parses only its own."""
    lines = []
    for scope, entries in index.newest_of_owner(_NEWEST).items():
        lines.append(f"{json.dumps(scope)}\t{json.dumps([entry.facts() for entry in entries])}")
    return "\n".join(lines)
