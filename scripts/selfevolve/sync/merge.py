"""Merging one file for git. Git hands over three versions of it; the rest of the store is read from their commits."""

from __future__ import annotations

import os
import posixpath
from functools import cached_property

from ..base.errors import Refusal
from ..base.files import decode, encode, read_document, write_atomic
from ..base.git import git
from ..base.line_merge import lines_of, merge_lines, pick
from ..skills.skill_files import FOLDER as SKILLS
from ..store.entry import Entry
from ..store.sharing import FORGOTTEN, is_forgotten
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS
from .entry_merge import Version
from .ledger_merge import merge_ledger, versions
from .note_merge import merge_notes
from .skill_merge import Side, merge_skill_file

_MOST_COMMITS = "200"


class Merged:
    def __init__(self, text: str, conflicts: int = 0, disputes: list[Entry] | None = None) -> None:
        self.text = text
        self.conflicts = conflicts  # lines left between conflict markers
        self.disputes = disputes or []


def merge_file(files: list[str], path: str, dry_run: bool = False) -> Merged:
    """`files` hold the base, ours and theirs of the repository's file `path`. The result replaces ours."""
    boms, endings, texts = map(list, zip(*map(_read, files)))
    base, ours, theirs = texts
    root, name = _ledger_name(path)
    if name:
        commits = _Commits(files, path)
        text, disputes = merge_ledger(texts, name, [_Tree(commits, side, root, name) for side in range(3)])
        merged = Merged(text, disputes=disputes)
    elif f"/{SKILLS}/" in f"/{path}":
        merged = _merge_skill(_Commits(files, path), path, texts)
    elif path.lower().endswith(".md"):
        merged = Merged(*merge_notes(base, ours, theirs, path))
    else:
        merged = Merged("".join(merge_lines(lines_of(base), lines_of(ours), lines_of(theirs))))
    bom, ending = (pick(old, one, other, max) for old, one, other in (boms, endings))
    if not dry_run:
        write_atomic(files[1], encode(bom + merged.text.replace(ending, "\n").replace("\n", ending)))
    return merged


def _merge_skill(commits: _Commits, path: str, texts: list[str]) -> Merged:
    name = f"/{path}".rpartition(f"/{SKILLS}/")[2].partition("/")[2]
    folder = path[: len(path) - len(name)]
    ours, theirs = (Side(name, texts[side], _Tree(commits, side, folder, name).text) for side in (1, 2))
    return Merged(*merge_skill_file(name, texts[0], ours, theirs))


def _read(file: str) -> tuple[str, str, str]:
    data = read_document(file)
    if data is None:
        raise Refusal(f"{file} does not exist; git gives the base, ours, theirs and the path")
    return _plain(decode(data))


def _plain(text: str) -> tuple[str, str, str]:
    """The BOM, the line end and the text without either, so that saving on Windows does not change every line."""
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    ending = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
    return bom, ending, text[len(bom) :].replace(ending, "\n")


def _ledger_name(path: str) -> tuple[str, str]:
    """The store's folder with its slash, and the file's name in the store; no name if it is no ledger or archive."""
    root, found, rest = f"/{path}".rpartition("/.learnings/")
    name = found[1:] + rest
    is_archive = posixpath.dirname(name) == ENTRY_ARCHIVE and name.lower().endswith(".md")
    is_ledger = found and rest.lower() in map(str.lower, LEDGERS.values())
    return f"{root}/"[1:], name if is_archive or is_ledger else ""


class _Commits:
    """Git does not tell a driver what it is merging, so each commit is known by holding the version handed over."""

    def __init__(self, files: list[str], path: str) -> None:
        self.files = files
        self.path = path

    @cached_property
    def found(self) -> list[str]:
        """The base, ours and theirs; '' for one that cannot be told."""
        merging = [name[len("GITHEAD_") :] for name in os.environ if name.startswith("GITHEAD_")]
        ours, theirs = self._holder(1, ["HEAD"]), self._holder(2, [*merging, "MERGE_HEAD", "REBASE_HEAD"])
        fork = git(".", "merge-base", ours, theirs) or ""
        # A rebase or a cherry-pick applies one commit, so there the base is its parent.
        parents = [fork, f"{theirs}^"] if merging else [f"{theirs}^", fork]
        return [self._first(self._blob(0), parents) or fork if theirs else "", ours, theirs]

    def _holder(self, side: int, likely: list[str]) -> str:
        blob = self._blob(side)
        search = ["log", "--all", "--reflog", "-m", "-s", "--format=%H", "-n", _MOST_COMMITS, f"--find-object={blob}"]
        return self._first(blob, likely) or self._first(blob, (git(".", *search, "--", self.path) or "").split())

    def _blob(self, side: int) -> str:
        return git(".", "hash-object", "--no-filters", "--", self.files[side]) or ""

    def _first(self, blob: str, commits: list[str]) -> str:
        holders = (
            name for name in commits if name and git(".", "rev-parse", "--verify", f"{name}:{self.path}") == blob
        )
        return next(holders, "")


class _Tree:
    """The rest of the store in one of those commits. Git is asked only when an entry has moved."""

    def __init__(self, commits: _Commits, side: int, root: str, name: str) -> None:
        self.commits = commits
        self.side = side
        self.root = root
        self.name = name

    def others(self) -> list[Version]:
        return self._others

    def forgot(self, entry: Entry) -> bool:
        return is_forgotten(entry, self._tombstones)

    @cached_property
    def _others(self) -> list[Version]:
        commit = self.commits.found[self.side]
        listed = commit and git(".", "ls-tree", "-rz", "--name-only", commit, "--", f"{self.root}.learnings")
        names = [name for root, name in map(_ledger_name, (listed or "").split("\0")) if name and root == self.root]
        return [version for name in names if name != self.name for version in versions(self.text(name), name)]

    @cached_property
    def _tombstones(self) -> set[str]:
        return set(self.text(FORGOTTEN).split())

    def text(self, name: str) -> str:
        commit = self.commits.found[self.side]
        return _plain((commit and git(".", "cat-file", "blob", f"{commit}:{self.root}{name}")) or "")[2]
