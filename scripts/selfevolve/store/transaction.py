"""The one way to change a store: lock, read, plan, journal, replace."""

from __future__ import annotations

import os

from ..base import patch
from ..base.errors import Changed, Refusal
from ..base.files import MAX_BYTES, backdate, decode, encode, read_bytes, read_document, require_writable, write_synced
from ..base.lock import PATIENCE, Lock
from . import journal
from .workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

_ATTEMPTS = 5


class Transaction:
    """Planned changes. Reads see earlier writes; nothing reaches the disk before the plan has returned."""

    def __init__(self, workspace: Workspace, reason: str) -> None:
        self.workspace = workspace
        self.reason = reason
        self.undoes = 0
        self.restart()

    def restart(self) -> None:
        self.notes: list[str] = []  # what `history` shows under the reason
        self._old: dict[str, bytes | None] = {}
        self._new: dict[str, bytes | None] = {}
        self._edits: dict[str, list[patch.Edit]] = {}
        self._like: dict[str, str] = {}
        self._names: dict[str, str] = {}

    def _name(self, name: str) -> str:
        """One name for a file that has two, as when CLAUDE.md is a link to AGENTS.md."""
        if name in self._old:
            return name
        return self._names.setdefault(os.path.realpath(self.workspace.path(name)), name)

    def read(self, name: str) -> bytes | None:
        name = self._name(name)
        if name not in self._old:
            self._old[name] = read_document(self.workspace.path(name))
        return self._new.get(name, self._old[name])

    def text(self, name: str) -> str:
        return decode(self.read(name) or b"")

    def write(self, name: str, content: str | bytes | None, like: str = "") -> None:
        """None removes the file. A new file takes the mode of the file `like`, so private text stays private."""
        name = self._name(name)
        self.read(name)
        self._new[name] = encode(content) if isinstance(content, str) else content
        self._edits.pop(name, None)
        if like:
            self._like.setdefault(name, like)

    def edit(self, name: str, edits: list[patch.Edit], like: str = "") -> None:
        """Like write, for a caller that knows which spans change, so that a large file need not be compared."""
        name = self._name(name)
        first = name not in self._new
        self.write(name, patch.apply(self.read(name) or b"", edits), like)
        if first:
            self._edits[name] = edits

    def append(self, name: str, text: str, like: str = "") -> None:
        """Add whole lines, with the file's own line ends."""
        data = self.read(name) or b""
        ending = line_end(data)
        gap = ending if data and not data.endswith(b"\n") else b""
        self.write(name, data + gap + encode(text).replace(b"\n", ending), like)

    def changed(self) -> list[str]:
        """Files that grow come first, so that text on the move is never absent from both places."""
        names = [name for name, data in self._new.items() if data != self._old[name]]
        return sorted(names, key=lambda name: len(self._old[name] or b"") - len(self._new[name] or b""))

    def commit(self) -> None:
        names = self.changed()
        if not names:
            return
        workspace, changes = self.workspace, [self._describe(name) for name in names]
        header = {"day": workspace.today, "reason": self.reason, "notes": self.notes, "undoes": self.undoes}
        try:
            journal.begin(workspace, header, changes)
            for name in names:
                self._stage(name)
            if any(read_bytes(workspace.path(name)) != self._old[name] for name in names):
                raise Changed
        except BaseException:
            journal.recover(workspace)
            raise
        journal.commit(workspace, changes)

    def _describe(self, name: str) -> journal.FileChange:
        old, new = self._old[name], self._new[name]
        require_writable(self.workspace.path(name))
        if len(new or b"") > MAX_BYTES:
            raise Refusal(f"{name} would pass the limit of {MAX_BYTES >> 20} MB; split it")
        edits = self._edits.get(name) or patch.difference(old or b"", new or b"")
        return journal.FileChange(name, journal.checksum(old), journal.checksum(new), patch.hunks(old or b"", edits))

    def _stage(self, name: str) -> None:
        target = os.path.realpath(self.workspace.path(name))
        os.makedirs(os.path.dirname(target), exist_ok=True)
        like = self.workspace.path(self._like[name]) if name in self._like and self._old[name] is None else target
        write_synced(journal.staged_path(target), self._new[name] or b"", like)
        backdate(journal.staged_path(target))


def line_end(data: bytes) -> bytes:
    return b"\r\n" if data[: data.find(b"\n") + 1].endswith(b"\r\n") else b"\n"


def transact(
    workspace: Workspace,
    reason: str,
    plan: Callable[[Transaction], T],
    dry_run: bool = False,
    patience: float = PATIENCE,
) -> T:
    """Run `plan` and commit what it wrote. It runs again if a file changes meanwhile, so it must only plan."""
    if dry_run:
        journal.settle(workspace, patience)
        return _attempt(workspace, reason, plan, commit=False)
    workspace.make_state()
    with Lock(workspace.state("lock"), patience):
        journal.recover(workspace)
        return _attempt(workspace, reason, plan, commit=True)


def _attempt(workspace: Workspace, reason: str, plan: Callable[[Transaction], T], commit: bool) -> T:
    for _ in range(_ATTEMPTS):
        transaction = Transaction(workspace, reason)
        try:
            result = plan(transaction)
            if commit:
                transaction.commit()
            return result
        except Changed:
            continue
    raise Refusal(f"another program keeps changing the files in {workspace.root}; try again when it has finished")
