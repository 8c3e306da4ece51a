"""Files that a change has replaced, and the rescue of what other programs write to them.

Hosts and editors know nothing of our lock. One may write just as a file is replaced, or much later through a handle
that it opened earlier. So the old file is kept in `.state/displaced/` beside its base, a copy of what we had read,
and whatever comes to differ between the two is carried over to the file that has the name now.
"""

from __future__ import annotations

import json
import os
import time

from ..base import patch
from ..base.digest import digest
from ..base.files import append_synced, make_folder, names_in, read_bytes, remove, write_atomic, write_synced
from .workspace import Workspace

FOLDER = "displaced"
MAX_FILES = 60
MAX_BYTES = 20 << 20
_BASE = ".base"


class Displaced:
    """`LABEL.base` holds the file's name on its first line, then the base. The old file is `LABEL.SEAL.LOOK`."""

    def __init__(self, workspace: Workspace, label: str) -> None:
        self.workspace = workspace
        self.label = label
        self.base_path = workspace.state(FOLDER, label + _BASE)

    def prepare(self, name: str, base: bytes) -> None:
        make_folder(self.workspace.state(FOLDER))
        write_synced(self.base_path, _base_record(name, base))

    def keep(self, old_file: str) -> None:
        """Carry over what was written to the old file, and go on watching it."""
        look = _look(old_file)
        self._carry_over(old_file)
        try:
            os.replace(old_file, self.workspace.state(FOLDER, f"{self.label}.{self.seal()}.{look}"))
        except OSError:
            os.remove(old_file)  # it is on another file system than the store

    def seal(self) -> str:
        """No clone or archive can set this time, so none can bring along a pair that writes to the user's files."""
        try:
            return digest(str(os.stat(self.base_path).st_ctime_ns))
        except FileNotFoundError:
            return ""

    def blank(self, old_file: str) -> None:
        """Drop the text of both, but go on watching."""
        name, _ = self._read_base()
        os.truncate(old_file, 0)
        write_atomic(self.base_path, _base_record(name, b""))
        self.keep(old_file)

    def _read_base(self) -> tuple[str, bytes]:
        with open(self.base_path, "rb") as file:
            return json.loads(file.readline()), file.read()

    def _carry_over(self, old_file: str) -> None:
        name, base = self._read_base()
        # A handle that stood past the end of a blanked file leaves a hole.
        theirs = (read_bytes(old_file) or b"").lstrip(b"\0")
        # A program that has emptied the file is about to fill it again.
        if theirs and theirs != base:
            _merge_into(os.path.realpath(self.workspace.path(name)), base, theirs, like=old_file)
            write_atomic(self.base_path, _base_record(name, theirs))


def new_label(removed: bool) -> str:
    """Labels sort in the order in which files are dropped: those that were moved away first, then the oldest."""
    rank = "a" if removed else "b"
    return f"{rank}{time.time_ns():x}-{os.urandom(3).hex()}"


def written_to(workspace: Workspace) -> list[tuple[Displaced, str]]:
    """The old files that have changed since they were last carried over."""
    changed = [(kept, path) for kept, path in _old_files(workspace) if not path.endswith(f".{_look(path)}")]
    return [(kept, path) for kept, path in changed if _is_sealed(kept, path)]


def carry_late_writes(workspace: Workspace) -> None:
    for kept, path in written_to(workspace):
        kept.keep(path)


def blank_all(workspace: Workspace) -> None:
    """For `forget`: any of these files may hold the text."""
    carry_late_writes(workspace)
    for kept, path in _old_files(workspace):
        if _is_sealed(kept, path) and os.lstat(path).st_nlink == 1:
            kept.blank(path)
        else:
            os.remove(path)
    prune(workspace)


def prune(workspace: Workspace) -> None:
    """Small files are the ones that hosts write to, so a large one never pushes them out."""
    wanted: set[str] = set()
    room = MAX_BYTES
    for kept, path in reversed(_old_files(workspace)):
        size = os.lstat(path).st_size
        if len(wanted) < 2 * MAX_FILES and size <= room:
            wanted.update((path, kept.base_path))
            room -= size
    for name in names_in(workspace.state(FOLDER)):
        if workspace.state(FOLDER, name) not in wanted:
            remove(workspace.state(FOLDER, name))


def _old_files(workspace: Workspace) -> list[tuple[Displaced, str]]:
    folder = workspace.state(FOLDER)
    if os.path.islink(folder):
        os.remove(folder)  # it came with a clone, and pruning would empty the folder that it leads to
    names = [name for name in names_in(folder) if name.count(".") == 2]
    return [(Displaced(workspace, name.partition(".")[0]), os.path.join(folder, name)) for name in names]


def _is_sealed(kept: Displaced, path: str) -> bool:
    return bool(kept.seal()) and f".{kept.seal()}." in os.path.basename(path)


def _look(path: str) -> str:
    try:
        info = os.lstat(path)
    except FileNotFoundError:
        return ""  # a writer has just pruned it
    return f"{info.st_size}-{info.st_mtime_ns}"


def _base_record(name: str, base: bytes) -> bytes:
    return json.dumps(name).encode() + b"\n" + base


def _merge_into(target: str, base: bytes, theirs: bytes, like: str) -> None:
    """Make in the target the change from `base` to `theirs`."""
    if not os.path.exists(target):
        make_folder(os.path.dirname(target))
        write_synced(target, b"", like)
    if theirs.startswith(base):
        _append_lines(target, base, theirs[len(base) :])
        return
    from ..base.swap import swap

    current = read_bytes(target) or b""
    staged = f"{target}.{os.urandom(4).hex()}.tmp"
    write_synced(staged, patch.replay(base, current, onto=theirs), like=target)
    swap(staged, target)
    latest = read_bytes(staged)
    if latest and latest != current:
        _merge_into(target, current, latest, like)
    os.remove(staged)


def _append_lines(target: str, base: bytes, added: bytes) -> None:
    current = read_bytes(target) or b"\n"
    if base.endswith(b"\n") and not current.endswith(b"\n"):
        added = b"\n" + added
    append_synced(target, added)
