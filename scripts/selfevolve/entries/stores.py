"""Which store holds an entry, and which takes a new one. Nothing else decides either."""

from __future__ import annotations

import os

from ..base.files import is_within
from ..base.project import find_project
from ..store.locate import git_obstacle, home_for, stores_in_view
from ..store.workspace import GLOBAL, Workspace
from .ledgers import Ledgers, edit_ledgers, read_ledgers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection
    from typing import TypeVar

    from ..store.entry import Entry
    from .report import Report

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


def takers_of(workspace: Workspace, reports: list[Report]) -> list[Workspace]:
    """The store that takes each report."""
    if workspace.kind != "project":
        return [workspace] * len(reports)
    home = home_for(workspace)
    git_is_busy = bool(git_obstacle(workspace))
    holders = keys_held_elsewhere(workspace, {report.key for report in reports})
    foreign = _foreign(workspace, reports)
    takers = []
    for report in reports:
        if report.named_scope == GLOBAL or is_from_a_private_file(workspace, report.values.get("imported_from", "")):
            takers.append(home)
        elif "supersedes" in report.values:
            takers.append(holder_of(workspace, report.values["supersedes"]))
        elif git_is_busy:
            takers.append(home)
        elif report in foreign:
            takers.append(holders.get(report.key, home))
        else:
            takers.append(holders.get(report.key, workspace))
    return takers


def taker_of_episodes(workspace: Workspace) -> Workspace:
    """As with lessons, the home store stands in while git is at work, and for a repository inside the store's own."""
    if workspace.kind != "project":
        return workspace
    is_nested = workspace.scope not in ("", GLOBAL) and find_project(workspace.root) is not None
    if is_nested or git_obstacle(workspace):
        return home_for(workspace)
    return workspace


def is_from_a_private_file(workspace: Workspace, imported_from: str) -> bool:
    """Whether a rule was imported from a file that the project's repository does not publish."""
    if not imported_from or not workspace.project:
        return False
    from ..base.git import git
    from ..search.origin import Origin

    checkout = workspace.project.checkout
    name = Origin.parse(imported_from).name
    path = os.path.realpath(os.path.join(checkout, name))
    if not is_within(path, checkout) or not os.path.isfile(path) or name.endswith(".local.md"):
        return True
    return git(checkout, "check-ignore", "--", path) is not None


def _foreign(workspace: Workspace, reports: list[Report]) -> set[Report]:
    """New lessons of another project, such as a nested one. A repository's store would publish its path or remote."""
    scoped = [report for report in reports if report.scope not in ("", GLOBAL)]
    if not scoped or not find_project(workspace.root):
        return set()
    known = _keys_known(workspace, {report.key for report in scoped})
    return {report for report in scoped if report.key not in known}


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
