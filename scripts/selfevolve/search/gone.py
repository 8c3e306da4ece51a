"""Lessons about files that are no longer there."""

from __future__ import annotations

import os

from ..base.files import encode, read_bytes
from ..store.entry import Entry
from ..store.workspace import GLOBAL, Workspace

_NOT_IN_A_PATH = frozenset("*?[]{}<>$%() \t")


def gone_files(store: Workspace, entry: Entry) -> list[str]:
    """The files that an entry names and that do not exist.

    A relative path can be judged only from the entry's own project, and a pattern or a remark not at all.
    """
    folders = _folders_of(store, entry)
    if not folders:
        return []
    paths = filter(None, map(_path_in, entry.files))
    return [path for path in paths if not any(_may_exist(folder, path) for folder in folders)]


def _path_in(name: str) -> str:
    """Without a line number; '' unless it is one relative path. An absolute one may be another machine's."""
    path = name.strip("`")
    if path.startswith(("/", "~")) or ":/" in path.replace("\\", "/") or _NOT_IN_A_PATH.intersection(path):
        return ""
    if "." not in path and "/" not in path:
        return ""
    return path.partition(":")[0].partition("#")[0]


def _may_exist(folder: str, path: str) -> bool:
    """People also give only the end of a path, which git's list of the tracked files can confirm."""
    if os.path.lexists(os.path.join(folder, path)):
        return True
    return encode(f"/{path}\0") in (read_bytes(os.path.join(folder, ".git", "index")) or b"")


def note_gone_files(store: Workspace, entry: Entry) -> None:
    """Say so in the summary of an entry that is about to be shown."""
    gone = gone_files(store, entry)
    if gone:
        warning = store.say("(May be out of date: {files} no longer exists.)", files=", ".join(gone))
        entry.summary = f"{warning} {entry.summary}"


def _folders_of(store: Workspace, entry: Entry) -> list[str]:
    """Where its relative paths may start; none if its project is not in view."""
    if entry.scope not in store.scopes:
        return []
    if entry.scope == GLOBAL and store.kind != "project" and store.project_root != store.root:
        return [root for root in store.host.workspaces() if root == store.root]
    folders = [store.cwd, store.root, store.project_root]
    project = store.project
    while project:
        folders.append(project.checkout)
        project = project.parent
    return [folder for folder in folders if folder]
