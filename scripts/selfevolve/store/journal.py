"""The record of every change, which makes a commit survive a kill and lets it be undone.

A change is `staging` while its new files are written beside their targets. Renaming it to `pending` commits it.
Once every file is in place it takes its number. A record is two lines of JSON: its header, and its hunks.
"""

from __future__ import annotations

import json
import os

from ..base.errors import Refusal
from ..base.files import (
    decode,
    encode,
    make_folder,
    names_in,
    remove,
    replace_file,
    sync_folder,
    write_atomic,
    write_synced,
)
from ..base.lock import PATIENCE, Lock
from ..base.patch import Hunk
from . import displaced, file_change
from .file_change import FileChange
from .workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 2  # format 1 has no way of writing at the end of a file's row
FOLDER = "journal"
MAX_CHANGES = 300
MAX_BYTES = 20 << 20
_STAGING = "staging"
_PENDING = "pending"


def begin(workspace: Workspace, header: dict[str, Any], changes: list[FileChange]) -> None:
    make_folder(workspace.state(FOLDER))
    header = {"format": FORMAT, **header, "files": [change.name for change in changes]}
    write_synced(workspace.state(FOLDER, _STAGING), _record(header, changes))


def commit(workspace: Workspace, changes: list[FileChange]) -> None:
    """Appends come first, since only they can still fail for want of room, and only they can be taken back."""
    staging = workspace.state(FOLDER, _STAGING)
    pending = workspace.state(FOLDER, _PENDING)
    appends = [change for change in changes if change.appends]
    replace_file(staging, pending)
    try:
        sync_folder(workspace.state(FOLDER))
        for change in appends:
            file_change.append(workspace, change, resumed=False)
    except OSError:
        for change in appends:
            file_change.take_back(workspace, change)
        replace_file(pending, staging)
        _abandon(workspace)
        raise
    _finish(workspace, changes, resumed=False)


def recover(workspace: Workspace) -> None:
    """With the lock held: drop a change that was never committed, finish one that was, and rescue late writes."""
    if os.path.exists(workspace.state(FOLDER, _STAGING)):
        _abandon(workspace)
    if os.path.exists(workspace.state(FOLDER, _PENDING)):
        changes = _read_changes(workspace.state(FOLDER, _PENDING))
        for change in changes:
            if change.appends:
                file_change.append(workspace, change, resumed=True)
        _finish(workspace, changes, resumed=True)
    displaced.carry_late_writes(workspace)


def settle(workspace: Workspace, patience: float = PATIENCE) -> None:
    """For readers: wait out a change that is half applied, and finish it if its writer died."""
    if os.path.exists(workspace.state(FOLDER, _PENDING)) or displaced.written_to(workspace):
        with Lock(workspace.state("lock"), patience):
            recover(workspace)


def _abandon(workspace: Workspace) -> None:
    staging = workspace.state(FOLDER, _STAGING)
    # A header that was cut short names no files, and then nothing had been staged yet.
    for name in _read_header(staging)["files"]:
        staged, _ = file_change.paths_of(workspace, name)
        remove(staged)
    os.remove(staging)
    displaced.prune(workspace)


def _finish(workspace: Workspace, changes: list[FileChange], resumed: bool) -> None:
    for change in changes:
        file_change.finish(workspace, change, resumed)
    number = max(numbers(workspace), default=0) + 1
    replace_file(workspace.state(FOLDER, _PENDING), _path(workspace, number))
    _prune(workspace)
    if not all(change.appends for change in changes):
        displaced.carry_late_writes(workspace)
        displaced.prune(workspace)


def _prune(workspace: Workspace) -> None:
    """The newest record is kept whatever its size."""
    total = 0
    for age, number in enumerate(reversed(numbers(workspace))):
        total += os.path.getsize(_path(workspace, number))
        if age and (age >= MAX_CHANGES or total > MAX_BYTES):
            os.remove(_path(workspace, number))


def numbers(workspace: Workspace) -> list[int]:
    return sorted(int(name) for name in names_in(workspace.state(FOLDER)) if name.isdecimal())


def header(workspace: Workspace, number: int) -> dict[str, Any]:
    return {"id": number, **_read_header(_path(workspace, number))}


def changes_of(workspace: Workspace, number: int) -> list[FileChange]:
    return _read_changes(_path(workspace, number))


def readable_changes(workspace: Workspace, number: int) -> list[FileChange] | None:
    """None if the record is damaged."""
    try:
        return changes_of(workspace, number)
    except Refusal:
        return None


def rewrite(workspace: Workspace, number: int, header: dict[str, Any], changes: list[FileChange]) -> None:
    write_atomic(_path(workspace, number), _record(header, changes))


def _path(workspace: Workspace, number: int) -> str:
    return workspace.state(FOLDER, f"{number:06}")


def _record(header: dict[str, Any], changes: list[FileChange]) -> bytes:
    rows = []
    for change in changes:
        hunks = [[hunk.start, *map(decode, (hunk.old, hunk.new, hunk.before, hunk.after))] for hunk in change.hunks]
        rows.append([change.name, change.before, change.after, hunks, change.way])
    return f"{json.dumps(header)}\n{json.dumps(rows)}\n".encode()


def _read_header(path: str) -> dict[str, Any]:
    with open(path, "rb") as file:
        line = file.readline()
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError):
        return {"day": "", "reason": "(damaged record)", "notes": [], "files": []}


def _read_changes(path: str) -> list[FileChange]:
    with open(path, "rb") as file:
        file.readline()
        body = file.readline()
    try:
        return [_read_change(*row) for row in json.loads(body)]
    except (ValueError, TypeError):
        raise Refusal(f"{path} is damaged; delete it") from None


def _read_change(name: str, before: int | None, after: int | None, rows: list[list[Any]], way: str = "") -> FileChange:
    hunks = [Hunk(start, *map(encode, texts)) for start, *texts in rows]
    way = way or displaced.new_label(removed=after is None)
    if not way.replace("-", "").isalnum():
        raise ValueError(way)
    return FileChange(name, before, after, hunks, way)
