"""The one way to change a store: lock, read, plan, journal, write."""

from __future__ import annotations

import os
import time

from ..base import patch
from ..base.errors import Changed, Refusal
from ..base.files import MAX_BYTES, decode, encode, read_bytes, read_document, read_span, require_writable, size_of
from ..base.lock import PATIENCE, Lock
from . import displaced, file_change, journal
from .file_change import APPEND, FileChange, checksum_of
from .locate import require_git_at_rest
from .workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    T = TypeVar("T")

_ATTEMPTS = 5
# The reasons for which a store may change while git is at work: settling the merge itself, and removing a secret.
_DESPITE_GIT = ("init", "reconcile", "update --keep", "undo", "forget")


class _File:
    """One file, as it was found and as it is planned. It is read only if the plan needs more than its ends."""

    def __init__(self, name: str, path: str) -> None:
        self.name = name
        self.path = path
        self.look = _look(path)
        self.size = size_of(path)
        self.is_read = False
        self.old: bytes | None = None
        self.new: bytes | None = None
        self.added = b""  # to the end of a file that has not been read
        self.edits: list[patch.Edit] = []  # from old to new, if the caller knew them
        self.like = ""

    def read(self) -> bytes | None:
        if not self.is_read:
            self.old = read_document(self.path)
            self.size = None if self.old is None else len(self.old)
            self.new = self.old
            if self.added:
                self.new = (self.old or b"") + self.added
            self.is_read = True
            self.added = b""
        return self.new

    @property
    def is_changed(self) -> bool:
        return bool(self.added) or self.new != self.old

    @property
    def growth(self) -> int:
        return len(self.added) + len(self.new or b"") - len(self.old or b"")

    def describe(self) -> FileChange:
        require_writable(self.path)
        size = self.size or 0
        if size + self.growth > MAX_BYTES:
            raise Refusal(f"{self.name} would pass the limit of {MAX_BYTES >> 20} MB; split it")
        old = self.old or b""
        if not self.is_read:
            return self._appending(self.added, read_span(self.path, max(0, size - patch.CONTEXT), size))
        if self.new is not None and self.new.startswith(old):
            return self._appending(self.new[size:], old[-patch.CONTEXT :])
        hunks = patch.hunks(old, self.edits or patch.difference(old, self.new or b""))
        label = displaced.new_label(removed=self.new is None)
        return FileChange(self.name, checksum_of(old), checksum_of(self.new), hunks, label)

    def _appending(self, text: bytes, context: bytes) -> FileChange:
        hunk = patch.Hunk(self.size or 0, b"", text, context, b"")
        if self.size is None:
            return FileChange(self.name, None, checksum_of(text), [hunk], APPEND)
        return FileChange(self.name, 0, 0, [hunk], APPEND)

    def still_fits(self) -> bool:
        """Whether the plan holds. What another program has only appended is kept, and needs no new plan."""
        if _look(self.path) == self.look:
            return True
        if self.old is None:
            return False
        now = read_bytes(self.path)
        if now is None or self.new is None:
            return now == self.old
        return now.startswith(self.old)


def _look(path: str) -> tuple[int, ...]:
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return ()
    return info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns


class Transaction:
    """Planned changes. Reads see earlier writes; nothing reaches the disk before the plan has returned."""

    def __init__(self, workspace: Workspace, reason: str) -> None:
        self.workspace = workspace
        self.reason = reason
        self.undoes = 0
        self.restart()

    def restart(self) -> None:
        self.notes: list[str] = []  # what `history` shows under the reason
        self._by_name: dict[str, _File] = {}
        self._by_path: dict[str, _File] = {}

    def _file(self, name: str) -> _File:
        """A file may have two names, as when CLAUDE.md is a link to AGENTS.md."""
        if name not in self._by_name:
            path = self.workspace.path(name)
            self._by_name[name] = self._by_path.setdefault(os.path.realpath(path), _File(name, path))
        return self._by_name[name]

    def read(self, name: str) -> bytes | None:
        return self._file(name).read()

    def text(self, name: str) -> str:
        return decode(self.read(name) or b"")

    def size(self, name: str) -> int:
        file = self._file(name)
        return (file.size or 0) + file.growth

    def span(self, name: str, start: int, end: int) -> bytes:
        """Like `read(name)[start:end]`, without reading the rest."""
        file = self._file(name)
        if file.is_read:
            return (file.new or b"")[start:end]
        size = file.size or 0
        on_disk = read_span(file.path, min(start, size), min(end, size))
        return on_disk + file.added[max(0, start - size) : max(0, end - size)]

    def write(self, name: str, content: str | bytes | None, like: str = "") -> None:
        """None removes the file. A new file takes the mode of the file `like`, so private text stays private."""
        file = self._file(name)
        file.read()
        file.new = encode(content) if isinstance(content, str) else content
        file.edits = []
        file.like = file.like or like

    def edit(self, name: str, edits: list[patch.Edit], like: str = "") -> None:
        """Like write, for a caller that knows which spans change, so that a large file need not be compared."""
        file = self._file(name)
        data = file.read()
        self.write(name, patch.apply(data or b"", edits), like)
        if data is file.old:
            file.edits = edits

    def extend(self, name: str, data: bytes, like: str = "") -> None:
        """Add these very bytes at the end. The file is not read, so the caller must know that it is sound."""
        file = self._file(name)
        if file.is_read:
            self.write(name, (file.new or b"") + data, like)
        else:
            file.added += data
            file.like = file.like or like

    def append(self, name: str, text: str, like: str = "") -> None:
        """Add whole lines, with the file's own line ends."""
        data = self.read(name) or b""
        ending = line_end(data)
        if data and not data.endswith(b"\n"):
            text = "\n" + text
        self.extend(name, encode(text).replace(b"\n", ending), like)

    def changed(self) -> list[str]:
        """Files that grow come first, so that text on the move is never absent from both places."""
        files = [file for file in self._by_path.values() if file.is_changed]
        return [file.name for file in sorted(files, key=lambda file: -file.growth)]

    def commit(self) -> None:
        files = [self._file(name) for name in self.changed()]
        if not files:
            return
        workspace = self.workspace
        for file in files:
            workspace.target(file.name)  # refused before the journal has anything to recover
        changes = [file.describe() for file in files]
        header = {"day": workspace.today, "reason": self.reason, "notes": self.notes, "undoes": self.undoes}
        header["scope"] = workspace.scope
        header["at"] = time.time()
        try:
            journal.begin(workspace, header, changes)
            for file, change in zip(files, changes):
                like = file.like and workspace.path(file.like)
                file_change.stage(workspace, change, file.old or b"", file.new or b"", like)
            if not all(file.still_fits() for file in files):
                raise Changed
        except BaseException:
            journal.recover(workspace)
            raise
        journal.commit(workspace, changes)


def line_end(data: bytes) -> bytes:
    """That of the first line."""
    first_line = data[: data.find(b"\n") + 1]
    return b"\r\n" if first_line.endswith(b"\r\n") else b"\n"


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
            if commit and transaction.changed():
                if reason not in _DESPITE_GIT:
                    require_git_at_rest(workspace)
                transaction.commit()
            return result
        except Changed:
            continue
    raise Refusal(f"another program keeps changing the files in {workspace.root}; try again when it has finished")
