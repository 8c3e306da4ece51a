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
_SEAL = "seal"


class _Base:
    """What has been carried over from an old file, or was known before it was replaced."""

    def __init__(self, name: str, data: bytes, carrying: int = 0, carrying_to: int = 0) -> None:
        self.name = name
        self.data = data
        self.carrying = carrying  # how many more bytes were being appended, if that was interrupted
        self.carrying_to = carrying_to  # the target's size before them

    @classmethod
    def read(cls, path: str) -> _Base:
        with open(path, "rb") as file:
            name, carrying, carrying_to = json.loads(file.readline())
            return cls(name, file.read(), carrying, carrying_to)

    def record(self) -> bytes:
        return json.dumps([self.name, self.carrying, self.carrying_to]).encode() + b"\n" + self.data


class Displaced:
    """The base is `LABEL.base`. The old file is `LABEL.SEAL.LOOK`, so that a write to it shows without reading."""

    def __init__(self, workspace: Workspace, label: str) -> None:
        self.workspace = workspace
        self.label = label
        self.base_path = workspace.state(FOLDER, f"{label}.base")

    def prepare(self, name: str, data: bytes) -> None:
        if not _seal(self.workspace):
            make_folder(self.workspace.state(FOLDER))
            write_synced(self.workspace.state(FOLDER, _SEAL), b"")
        write_synced(self.base_path, _Base(name, data).record())

    def keep(self, old_file: str) -> None:
        """Carry over what was written to the old file, and go on watching it."""
        name = f"{self.label}.{_seal(self.workspace)}.{_look(old_file)}"
        self._carry_over(old_file)
        try:
            os.replace(old_file, self.workspace.state(FOLDER, name))
        except OSError:
            os.remove(old_file)  # it is on another file system than the store

    def blank(self, old_file: str) -> None:
        """Drop the text of both, but go on watching."""
        os.truncate(old_file, 0)
        self._save(_Base(_Base.read(self.base_path).name, b""))
        self.keep(old_file)

    def _save(self, base: _Base) -> None:
        write_atomic(self.base_path, base.record())

    def _carry_over(self, old_file: str) -> None:
        base = _Base.read(self.base_path)
        # A handle that stood past the end of a blanked file leaves a hole.
        theirs = (read_bytes(old_file) or b"").lstrip(b"\0")
        # A program that has emptied the file is about to fill it again.
        if not theirs or theirs == base.data:
            return
        target = self.workspace.target(base.name)
        if not os.path.exists(target):
            make_folder(os.path.dirname(target))
            write_synced(target, b"", like=old_file)
        current = read_bytes(target) or b""
        known = _with_interrupted_part(base, theirs, current)
        if theirs.startswith(known):
            self._save(_Base(base.name, known, len(theirs) - len(known), len(current)))
        _merge_into(target, known, theirs)
        self._save(_Base(base.name, theirs))


def new_label(removed: bool) -> str:
    """Labels sort in the order in which files are dropped: those that were moved away first, then the oldest."""
    rank = "a" if removed else "b"
    return f"{rank}{time.time_ns():x}-{os.urandom(3).hex()}"


def written_to(workspace: Workspace) -> list[tuple[Displaced, str]]:
    """The old files that have changed since they were last carried over."""
    return [(kept, path) for kept, path in _old_files(workspace) if not path.endswith(f".{_look(path)}")]


def carry_late_writes(workspace: Workspace) -> None:
    for kept, path in written_to(workspace):
        kept.keep(path)


def blank_all(workspace: Workspace) -> None:
    """For `forget`: any of these files may hold the text."""
    carry_late_writes(workspace)
    for kept, path in _old_files(workspace):
        if os.lstat(path).st_nlink == 1:
            kept.blank(path)
        else:
            os.remove(path)  # its other name is somebody's file
    prune(workspace)


def prune(workspace: Workspace) -> None:
    """Small files are the ones that hosts write to, so a large one never pushes them out."""
    folder = workspace.state(FOLDER)
    if os.path.islink(folder):
        return  # it came with a clone, and pruning would empty the folder that it leads to
    wanted = []
    room = MAX_BYTES
    for kept, path in reversed(_old_files(workspace)):
        size = os.lstat(path).st_size
        if size <= room:
            wanted.append((path, kept.base_path))
            room -= size
    paths = {path for pair in wanted[:MAX_FILES] for path in pair}
    for name in names_in(folder):
        if name != _SEAL and os.path.join(folder, name) not in paths:
            remove(os.path.join(folder, name))


def _seal(workspace: Workspace) -> str:
    """No clone or archive can set this time, so none can bring along a pair that writes to the user's files."""
    try:
        return digest(str(os.lstat(workspace.state(FOLDER, _SEAL)).st_ctime_ns))
    except (FileNotFoundError, NotADirectoryError):
        return ""


def _old_files(workspace: Workspace) -> list[tuple[Displaced, str]]:
    seal = _seal(workspace)
    if not seal:
        return []
    names = names_in(workspace.state(FOLDER))
    found = []
    for name in names:
        label, is_sealed, _ = name.partition(f".{seal}.")
        if is_sealed and f"{label}.base" in names:
            found.append((Displaced(workspace, label), workspace.state(FOLDER, name)))
    return found


def _look(path: str) -> str:
    try:
        info = os.lstat(path)
    except FileNotFoundError:
        return ""  # a writer has just pruned it
    return f"{info.st_size}-{info.st_mtime_ns}"


def _with_interrupted_part(base: _Base, theirs: bytes, current: bytes) -> bytes:
    """The base, with the bytes that reached the target before a kill kept that from being noted."""
    part = theirs[len(base.data) : len(base.data) + base.carrying]
    if theirs.startswith(base.data) and part in current[base.carrying_to :]:
        return base.data + part
    return base.data


def _merge_into(target: str, base: bytes, theirs: bytes) -> None:
    """Make in the target the change from `base` to `theirs`."""
    current = read_bytes(target) or b""
    if base and current.startswith(theirs):
        return  # their program has since saved its whole copy over ours
    if theirs.startswith(base):
        _append_lines(target, current, base, theirs[len(base) :])
        return
    from ..base.swap import swap

    staged = f"{target}.{os.urandom(4).hex()}.tmp"
    write_synced(staged, patch.replay(base, current, onto=theirs), like=target)
    swap(staged, target)
    latest = read_bytes(staged)
    if latest and latest != current:
        _merge_into(target, current, latest)
    os.remove(staged)


def _append_lines(target: str, current: bytes, base: bytes, added: bytes) -> None:
    would_run_on = base.endswith(b"\n") and current and not current.endswith(b"\n")
    if added and would_run_on:
        added = b"\n" + added
    append_synced(target, added)
