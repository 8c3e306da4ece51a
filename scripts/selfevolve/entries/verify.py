"""Weighing the evidence for keys. Nothing here writes."""

from __future__ import annotations

from ..base.errors import Refusal
from ..search.index import Index, consult
from ..search.sources import ENTRIES
from ..store.entry import Entry
from ..store.locate import sees_every_scope, stores_in_view
from ..store.sharing import remembered
from ..store.workspace import GLOBAL, Workspace
from .gate import Evidence, weigh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NEAR_KEYS = 3
_KEYS_COMPARED = 20_000


class UnknownKey(Refusal):
    def __init__(self, key: str, near: list[str]) -> None:
        hint = "`list --archived` shows the keys"
        if near:
            hint = f"did you mean {', '.join(near)}?"
        super().__init__(f"no entry has the key {key!r}; {hint}")
        self.near = near


def verify(workspace: Workspace, key: str) -> Evidence:
    """The evidence for a key, from the nearest store in view that has it. Raises UnknownKey."""
    stores = stores_in_view(workspace)
    for store in stores:
        entries = consult(store, ENTRIES, lambda index: index.with_key(key.strip()))
        found = _weigh_visible(store, entries)
        if found:
            return nearest_scope(store, found)
    near = [other for store in stores for other in consult(store, ENTRIES, lambda index: near_keys(index, key))]
    raise UnknownKey(key, near[:_NEAR_KEYS])


def verify_all(workspace: Workspace) -> list[Evidence]:
    return _weigh_visible(workspace, consult(workspace, ENTRIES, lambda index: index.keyed()))


def nearest_scope(workspace: Workspace, found: list[Evidence]) -> Evidence:
    """Of one key's scopes: this project's, else the global one, else the strongest."""
    return min(found, key=lambda evidence: (evidence.scope not in workspace.scopes, evidence.scope == GLOBAL))


def near_keys(index: Index, key: str) -> list[str]:
    from difflib import get_close_matches

    key = key.lower()[:120]
    keys = index.live_keys()
    longer = [other for other in keys if key in other][:_NEAR_KEYS]
    near = dict.fromkeys(longer + get_close_matches(key, keys[:_KEYS_COMPARED]))
    return [other for other in near if visible(index.workspace, index.with_key(other))][:_NEAR_KEYS]


def evidence_json(evidence: Evidence) -> dict[str, Any]:
    return {
        "key": evidence.key,
        "scope": evidence.scope,
        "confidence": evidence.confidence,
        "factors": evidence.factors,
        "recurrence": evidence.recurrence,
        "tasks": evidence.tasks,
        "vfm": evidence.vfm,
        "last_seen": evidence.last_seen,
        "passed": evidence.passed,
        "promoted": evidence.promoted,
        "missing": evidence.missing,
        "ids": [entry.name for entry in evidence.entries],
    }


def visible(store: Workspace, entries: list[Entry]) -> list[Entry]:
    if sees_every_scope(store):
        return entries
    return [entry for entry in entries if entry.scope in store.scopes]


def _weigh_visible(store: Workspace, entries: list[Entry]) -> list[Evidence]:
    return weigh(remembered(store, visible(store, entries)), store.today, store.settings)
