"""Which store holds an entry, and which takes a new one. Nothing else decides either."""

from __future__ import annotations

from ..store.locate import home_of, stores_in_view
from ..store.workspace import Workspace
from .ledgers import Ledgers, edit_ledgers, read_ledgers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import TypeVar

    from ..store.entry import Entry

    T = TypeVar("T")


def holder_of(workspace: Workspace, name: str) -> Workspace:
    """The nearest store in view that has an entry of this ID, key, @tag or FILE:LINE; else `workspace` itself."""
    stores = stores_in_view(workspace)
    if len(stores) == 1:
        return workspace
    for store in stores:
        named = read_ledgers(store, lambda ledgers: ledgers.named(name))
        if any(store is workspace or entry.scope in store.scopes for entry in named):
            return store
    return workspace


def edit_entry(
    workspace: Workspace, name: str, reason: str, change: Callable[[Ledgers, Entry], T], dry_run: bool = False
) -> T:
    """Run `change` on the named entry, in a transaction of the store that holds it."""
    store = holder_of(workspace, name)
    return edit_ledgers(store, reason, lambda ledgers: change(ledgers, ledgers.find(name)), dry_run)


def widest_store(workspace: Workspace) -> Workspace:
    """The store for what holds in every project."""
    return home_of(workspace) or workspace


def keys_held_elsewhere(workspace: Workspace, keys: Collection[str]) -> dict[str, Workspace]:
    """Of these keys, those that this store lacks and another in view has. Their repeats are counted there."""
    holders: dict[str, Workspace] = {}
    for store in stores_in_view(workspace)[1:]:
        for key in _keys_known(store, keys):
            holders.setdefault(key, store)
    own = _keys_known(workspace, holders)
    return {key: store for key, store in holders.items() if key not in own}


def _keys_known(store: Workspace, keys: Collection[str]) -> set[str]:
    if not keys:
        return set()
    return read_ledgers(store, lambda ledgers: {key for key in keys if ledgers.in_view(key, store.scope)})
