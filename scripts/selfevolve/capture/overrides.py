"""What people have said about habits through their entries: other advice, or that one is to be left alone."""

from __future__ import annotations

import json

from ..search.extracts import extracts_in_view
from ..search.sources import INDEXING_SECONDS
from ..store.workspace import Workspace
from .habits import KEY_PREFIX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..search.index import Index

SILENCED = ""


def overrides(workspace: Workspace) -> dict[str, str]:
    """By key, the advice that an entry has been given, or SILENCED. Other habits keep the catalogue's."""
    found: dict[str, str] = {}
    for _, text in reversed(extracts_in_view(workspace, "habits", _from_entries, INDEXING_SECONDS)):
        found.update(json.loads(text))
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
