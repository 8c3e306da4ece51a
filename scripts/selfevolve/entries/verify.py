"""Weighing the evidence for keys. Nothing here writes."""

from __future__ import annotations

from ..base.errors import Refusal
from ..search.index import Index, consult
from ..search.sources import ENTRIES
from ..store.sharing import remembered
from ..store.workspace import GLOBAL, Workspace
from .gate import Evidence, weigh

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class UnknownKey(Refusal):
    def __init__(self, key: str, near: list[str]) -> None:
        hint = f"did you mean {', '.join(near)}?" if near else "`list --archived` shows the keys"
        super().__init__(f"no entry has the key {key!r}; {hint}")
        self.near = near


def verify(workspace: Workspace, key: str) -> Evidence:
    """The evidence for a key as seen from here. Raises UnknownKey."""

    def question(index: Index) -> Evidence:
        entries = index.with_key(key.strip())
        found = weigh(remembered(workspace, entries), workspace.today, workspace.settings)
        if not found:
            raise UnknownKey(key, near_keys(index, key))
        return in_view(workspace, found)

    return consult(workspace, ENTRIES, question)


def verify_all(workspace: Workspace) -> list[Evidence]:
    entries = consult(workspace, ENTRIES, lambda index: index.keyed())
    return weigh(remembered(workspace, entries), workspace.today, workspace.settings)


def in_view(workspace: Workspace, found: list[Evidence]) -> Evidence:
    """Of one key's scopes: this project's, else the global one, else the strongest."""
    return min(found, key=lambda evidence: (evidence.scope not in workspace.scopes, evidence.scope == GLOBAL))


def near_keys(index: Index, key: str) -> list[str]:
    from difflib import get_close_matches

    key = key.lower()[:120]
    keys = index.live_keys()
    return list(dict.fromkeys([other for other in keys if key in other][:3] + get_close_matches(key, keys[:20_000])))[
        :3
    ]


def evidence_json(evidence: Evidence) -> dict[str, Any]:
    names = "key scope confidence factors recurrence tasks vfm last_seen passed promoted missing".split()
    return {**{name: getattr(evidence, name) for name in names}, "ids": [entry.name for entry in evidence.entries]}
