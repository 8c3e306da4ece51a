"""Listing recorded episodes, and deleting them."""

from __future__ import annotations

from typing import Callable

from ..base.errors import Refusal
from ..base.files import encode, read_bytes
from ..base.phrases import Phrases
from ..store.erasure import erase
from ..store.locate import home_of, stores_in_view
from ..store.transaction import Transaction, transact
from ..store.workspace import GLOBAL, Workspace
from . import episodes
from .episodes import Episode
from .finding import list_skills
from .installation import installed_in
from .patterns import Pattern, find_patterns


def list_episodes(
    workspace: Workspace, since: str = "", domain: str = "", kind: str = "", status: str = ""
) -> tuple[list[Episode], list[str]]:
    """Those in view, newest first, and the places that could not be read."""

    def is_wanted(episode: Episode) -> bool:
        if episode.day < since:
            return False
        return domain in ("", episode.domain) and kind in ("", episode.type) and status in ("", episode.status)

    found, damaged = _in_view(workspace, archived=True)
    return list(filter(is_wanted, reversed(found))), damaged


def list_patterns(workspace: Workspace) -> tuple[list[Pattern], list[str]]:
    """Those in view, and the places that could not be read."""
    found, damaged = _in_view(workspace, archived=False)
    return find_patterns(found), damaged


def _in_view(workspace: Workspace, archived: bool) -> tuple[list[Episode], list[str]]:
    """Oldest first, with those of this project that the home store took."""
    found, damaged = episodes.read_all(workspace, archived=archived)
    found = [episode for episode in found if episode.scope in workspace.scopes]
    home = home_of(workspace)
    if home:
        at_home, _ = episodes.read_all(home, archived=archived)
        found += [episode for episode in at_home if episode.scope in home.scopes and episode.scope != GLOBAL]
    return sorted(found, key=lambda episode: episode.day), damaged


def forget_episode(workspace: Workspace, identifier: str, dry_run: bool = False) -> None:
    """Delete an episode from its file and from the journal. The lessons and drafts that it led to stay."""

    def is_meant(episode: Episode) -> bool:
        return episode.id == identifier and episode.scope in workspace.scopes

    if not any(_forget(store, is_meant, dry_run) for store in stores_in_view(workspace)):
        raise Refusal(f"no episode here has the id {identifier[:80]!r}; `episode --list` shows them")


def forget_session_episodes(workspace: Workspace, dry_run: bool = False) -> int:
    """Delete the episodes that were made from hooked sessions, in every scope. Returns their number."""
    return _forget(workspace, lambda episode: bool(episode.trace), dry_run)


def files_naming(workspace: Workspace, entry_name: str) -> list[str]:
    """The episode files and skills that an entry came from or went into, and which may therefore quote it."""
    found = []
    for name in episodes.files(workspace):
        if encode(entry_name) in (read_bytes(workspace.path(name)) or b""):
            found.append(name)
    for skill in list_skills(workspace, every_scope=True):
        if entry_name in skill.entries:
            found += [skill.path, *installed_in(workspace, skill)]
    return found


def _forget(workspace: Workspace, is_unwanted: Callable[[Episode], bool], dry_run: bool) -> int:
    def plan(transaction: Transaction) -> tuple[set[str], list[str]]:
        gone: set[str] = set()
        lines = []
        for name in episodes.files(workspace):
            unwanted = {episode.id for episode in episodes.read_file(transaction, name) if is_unwanted(episode)}
            if unwanted:
                lines += episodes.remove(transaction, name, unwanted)
                gone |= unwanted
        return gone, lines

    identifiers, lines = transact(workspace, "forget", plan, dry_run)
    if identifiers and not dry_run:
        erase(workspace, Phrases(lines))
    return len(identifiers)
