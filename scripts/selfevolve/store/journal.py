"""The record of every change, which makes a commit survive a kill and lets it be undone.

A change is `staging` while its new files are written beside their targets. Renaming it to `pending` commits it.
Once the staged files have replaced their targets it takes its number.
"""

from __future__ import annotations

import json
import os
import zlib

from ..base import patch
from ..base.errors import Refusal
from ..base.files import decode, encode, names_in, read_bytes, remove, sync_folder, write_atomic, write_synced
from ..base.lock import PATIENCE, Lock
from .workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT = 1
MAX_CHANGES = 300
MAX_BYTES = 20 << 20


class FileChange:
    """What one change does to one file. A checksum of None stands for a file that does not exist."""

    def __init__(self, name: str, before: int | None, after: int | None, hunks: list[patch.Hunk]) -> None:
        self.name = name
        self.before = before
        self.after = after
        self.hunks = hunks


def checksum(data: bytes | None) -> int | None:
    return None if data is None else zlib.crc32(data)


def staged_path(target: str) -> str:
    folder, name = os.path.split(target)
    return os.path.join(folder, f".{name}.staged")


def begin(workspace: Workspace, header: dict[str, Any], changes: list[FileChange]) -> None:
    os.makedirs(workspace.state("journal"), exist_ok=True)
    rows = [[c.name, c.before, c.after, [[h[0], *map(decode, h[1:])] for h in c.hunks]] for c in changes]
    header = {"format": FORMAT, **header, "files": [change.name for change in changes]}
    write_synced(workspace.state("journal", "staging"), f"{json.dumps(header)}\n{json.dumps(rows)}\n".encode())


def abandon(workspace: Workspace) -> None:
    staging = workspace.state("journal", "staging")
    with open(staging, "rb") as file:
        line = file.readline()
    # A header that was cut short means that nothing had been staged yet.
    for name in json.loads(line)["files"] if line.endswith(b"\n") else []:
        remove(staged_path(os.path.realpath(workspace.path(name))))
    os.remove(staging)


def commit(workspace: Workspace, changes: list[FileChange]) -> None:
    os.replace(workspace.state("journal", "staging"), workspace.state("journal", "pending"))
    sync_folder(workspace.state("journal"))
    _finish(workspace, changes)


def _finish(workspace: Workspace, changes: list[FileChange]) -> None:
    for change in changes:
        target = os.path.realpath(workspace.path(change.name))
        if os.path.exists(staged_path(target)):
            if change.after is None:
                remove(target)
                os.remove(staged_path(target))
            else:
                os.replace(staged_path(target), target)
            sync_folder(os.path.dirname(target))
    number = max(numbers(workspace), default=0) + 1
    os.replace(workspace.state("journal", "pending"), _path(workspace, number))
    _prune(workspace)


def recover(workspace: Workspace) -> None:
    """With the lock held, drop a change that was never committed and finish one that was."""
    if os.path.exists(workspace.state("journal", "staging")):
        abandon(workspace)
    if os.path.exists(workspace.state("journal", "pending")):
        changes = _read_changes(workspace.state("journal", "pending"))
        for change in changes:
            _restage(os.path.realpath(workspace.path(change.name)), change)
        _finish(workspace, changes)


def settle(workspace: Workspace, patience: float = PATIENCE) -> None:
    """For readers: wait out a change that is half applied, and finish it if its writer died."""
    if os.path.exists(workspace.state("journal", "pending")):
        with Lock(workspace.state("lock"), patience):
            recover(workspace)


def _restage(target: str, change: FileChange) -> None:
    """Keep what someone wrote to a file between the crash and now."""
    if not os.path.exists(staged_path(target)):
        return
    data = read_bytes(target)
    if checksum(data) == change.before:
        return
    if change.after is None:
        os.remove(staged_path(target))
        return
    edits: list[patch.Edit] = []
    for hunk in change.hunks:
        try:
            edits += patch.place(data or b"", [hunk])
        except patch.Conflict:
            continue  # the person's version of these lines stands
    write_atomic(staged_path(target), patch.apply(data or b"", sorted(edits, key=lambda edit: edit[:2])))


def numbers(workspace: Workspace) -> list[int]:
    return sorted(int(name) for name in names_in(workspace.state("journal")) if name.isdecimal())


def header(workspace: Workspace, number: int) -> dict[str, Any]:
    with open(_path(workspace, number), "rb") as file:
        line = file.readline()
    try:
        return {"id": number, **json.loads(line)}
    except (ValueError, TypeError):
        return {"id": number, "day": "", "reason": "(damaged record)", "notes": [], "files": []}


def changes_of(workspace: Workspace, number: int) -> list[FileChange]:
    return _read_changes(_path(workspace, number))


def erase(workspace: Workspace, phrases: list[str]) -> None:
    """Empty every record that holds one of the phrases. Such a change can no longer be undone."""
    needles = [json.dumps(phrase)[1:-1].encode() for phrase in phrases]
    for number in numbers(workspace):
        with open(_path(workspace, number), "rb") as file:
            data = file.read()
        if any(needle in data for needle in needles):
            stub = {**header(workspace, number), "reason": "(erased by forget)", "notes": [], "files": []}
            write_atomic(_path(workspace, number), f"{json.dumps(stub)}\n[]\n".encode())


def _path(workspace: Workspace, number: int) -> str:
    return workspace.state("journal", f"{number:06}")


def _read_changes(path: str) -> list[FileChange]:
    with open(path, "rb") as file:
        file.readline()
        body = file.readline()
    try:
        return [
            FileChange(
                name, before, after, [(at, encode(a), encode(b), encode(c), encode(d)) for at, a, b, c, d in rows]
            )
            for name, before, after, rows in json.loads(body)
        ]
    except (ValueError, TypeError):
        raise Refusal(f"{path} is damaged; delete it") from None


def _prune(workspace: Workspace) -> None:
    total = 0
    for age, number in enumerate(reversed(numbers(workspace))):
        total += os.path.getsize(_path(workspace, number))
        if age and (age >= MAX_CHANGES or total > MAX_BYTES):
            os.remove(_path(workspace, number))
