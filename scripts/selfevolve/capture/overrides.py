"""What people have said about habits through their entries: other advice, or that one is to be left alone."""

from __future__ import annotations

import json

from ..search.extracts import extract
from ..search.sources import INDEXING_SECONDS
from ..store.locate import stores_in_view
from ..store.workspace import Workspace
from .habits import KEY_PREFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..search.index import Index

SILENCED = ""


def overrides(workspace: Workspace) -> dict[str, str]:
    """By key, the advice that an entry has been given, or SILENCED. Other habits keep the catalogue's."""
    found: dict[str, str] = {}
    for store in reversed(stores_in_view(workspace)):
        if store.exists:
            found.update(json.loads(extract(store, "habits", _from_entries, INDEXING_SECONDS)))
    return found


def _from_entries(index: Index) -> str:
    found = {}
    for entry in index.with_key_prefix(KEY_PREFIX):
        key = entry.title if entry.title.startswith(KEY_PREFIX) else entry.key
        if not entry.in_force or entry.status == "resolved":
            found[key] = SILENCED
        elif entry.action:
            found[key] = entry.action
    return json.dumps(found)
