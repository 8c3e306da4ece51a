"""The rest of the store in the commits that git is merging.

Git does not tell a driver which they are, so each is known by holding the version of the file that was handed over.
"""

from __future__ import annotations

import os
import posixpath
from functools import cached_property
from typing import NamedTuple

from ..base.git import git
from ..store.entry import Entry
from ..store.sharing import FORGOTTEN, is_forgotten
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS
from .version import Version, versions

BASE, OURS, THEIRS = "base", "ours", "theirs"
_MOST_COMMITS = "200"


class LedgerName(NamedTuple):
    root: str  # the store's folder in the repository, with its slash
    name: str  # the file's name in the store; '' if it is no ledger or archive


class Saved(NamedTuple):
    """A file's text apart from how it was saved, so that saving on Windows does not change every line."""

    bom: str
    line_end: str
    text: str


def as_saved(text: str) -> Saved:
    body = text.lstrip("\ufeff")
    line_end = "\n"
    if 2 * text.count("\r\n") > text.count("\n"):
        line_end = "\r\n"
    return Saved(text[: len(text) - len(body)], line_end, body.replace(line_end, "\n"))


def ledger_name(path: str) -> LedgerName:
    root, found, rest = f"/{path}".rpartition("/.learnings/")
    name = f".learnings/{rest}"
    is_archive = posixpath.dirname(name) == ENTRY_ARCHIVE and name.lower().endswith(".md")
    is_ledger = rest.lower() in map(str.lower, LEDGERS.values())
    if not found or not (is_archive or is_ledger):
        return LedgerName("", "")
    return LedgerName(f"{root}/"[1:], name)


class Commits:
    def __init__(self, files: dict[str, str], path: str) -> None:
        self.files = files  # by side
        self.path = path

    @cached_property
    def by_side(self) -> dict[str, str]:
        """'' for one that cannot be told."""
        merging = [name[len("GITHEAD_") :] for name in os.environ if name.startswith("GITHEAD_")]
        ours = self._holder(OURS, ["HEAD"])
        theirs = self._holder(THEIRS, [*merging, "MERGE_HEAD", "REBASE_HEAD"])
        if not theirs:
            return {BASE: "", OURS: ours, THEIRS: ""}
        fork = git(".", "merge-base", ours, theirs) or ""
        parents = [fork, f"{theirs}^"]
        if not merging:
            parents.reverse()  # a rebase or a cherry-pick applies one commit, so the base is its parent
        return {BASE: self._first(self._blob(BASE), parents) or fork, OURS: ours, THEIRS: theirs}

    def _holder(self, side: str, likely: list[str]) -> str:
        blob = self._blob(side)
        return self._first(blob, likely) or self._first(blob, self._commits_touching(blob))

    def _commits_touching(self, blob: str) -> list[str]:
        search = ["log", "--all", "--reflog", "-m", "-s", "--format=%H", "-n", _MOST_COMMITS, f"--find-object={blob}"]
        return (git(".", *search, "--", self.path) or "").split()

    def _blob(self, side: str) -> str:
        return git(".", "hash-object", "--no-filters", "--", self.files[side]) or ""

    def _first(self, blob: str, commits: list[str]) -> str:
        for commit in filter(None, commits):
            if git(".", "rev-parse", "--verify", f"{commit}:{self.path}") == blob:
                return commit
        return ""


class Tree:
    """The folder `root` in one of those commits. Git is asked only when an entry has moved."""

    def __init__(self, commits: Commits, side: str, root: str) -> None:
        self.commits = commits
        self.side = side
        self.root = root

    def others(self) -> list[Version]:
        return self._others

    def forgot(self, entry: Entry) -> bool:
        return is_forgotten(entry, self._tombstones)

    def text(self, name: str) -> str:
        commit = self.commits.by_side[self.side]
        if not commit:
            return ""
        return as_saved(git(".", "cat-file", "blob", f"{commit}:{self.root}{name}") or "").text

    @cached_property
    def _others(self) -> list[Version]:
        commit = self.commits.by_side[self.side]
        if not commit:
            return []
        listed = git(".", "ls-tree", "-rz", "--name-only", commit, "--", f"{self.root}.learnings") or ""
        found = []
        for path in listed.split("\0"):
            root, name = ledger_name(path)
            if name and root == self.root and path != self.commits.path:
                found += versions(self.text(name), name)
        return found

    @cached_property
    def _tombstones(self) -> set[str]:
        return set(self.text(FORGOTTEN).split())
