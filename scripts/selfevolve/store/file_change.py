"""What one change does to one file, and how that reaches the disk.

A file that only grows is appended to where it is. Any other is written beside its target and swapped in. Either way
a staged file stands beside the target until the work is done, so each step can be taken up again after a kill.
"""

from __future__ import annotations

import os

from ..base import patch
from ..base.digest import checksum
from ..base.files import (
    append_synced,
    backdate,
    copy_access,
    make_folder,
    read_bytes,
    read_span,
    remove,
    replace_file,
    size_of,
    sync_folder,
    write_synced,
)
from .displaced import Displaced
from .workspace import Workspace

APPEND = "append"


class FileChange:
    """A checksum of None stands for a file that does not exist. Of a file that is appended to, none is taken."""

    def __init__(self, name: str, before: int | None, after: int | None, hunks: list[patch.Hunk], way: str) -> None:
        self.name = name
        self.before = before
        self.after = after
        self.hunks = hunks
        self.way = way  # APPEND, or the label under which the old file is kept

    @property
    def appends(self) -> bool:
        return self.way == APPEND


def checksum_of(data: bytes | None) -> int | None:
    if data is None:
        return None
    return checksum(data)


def paths_of(workspace: Workspace, name: str) -> tuple[str, str]:
    """The staged file and the target."""
    target = workspace.target(name)
    folder, last_part = os.path.split(target)
    return os.path.join(folder, f".{last_part}.staged"), target


def stage(workspace: Workspace, change: FileChange, old: bytes, new: bytes, like: str) -> None:
    """Do all that could fail for want of room or of permission. A new file takes the mode of the file `like`."""
    staged, target = paths_of(workspace, change.name)
    make_folder(os.path.dirname(target))
    if os.path.exists(target):
        like = target
        open(target, "r+b").close()  # on Windows, another program may have shut writers out
    if change.appends:
        write_synced(staged, b"", like)
    else:
        Displaced(workspace, change.way).prepare(change.name, old)
        write_synced(staged, new, like)
        backdate(staged)


def append(workspace: Workspace, change: FileChange, resumed: bool) -> None:
    """The staged file stays, so that `take_back` can still be used. `finish` removes it."""
    staged, target = paths_of(workspace, change.name)
    if not os.path.exists(staged):
        return
    if not os.path.exists(target):
        open(target, "ab").close()
        copy_access(staged, target)
    (hunk,) = change.hunks
    text = _still_missing(target, hunk) if resumed else hunk.new
    if text == hunk.new and _was_left_mid_line(target, hunk):
        text = b"\n" + text
    append_synced(target, text)
    backdate(target)


def take_back(workspace: Workspace, change: FileChange) -> None:
    """Remove what `append` wrote, whole or in part, unless another program has written since."""
    _, target = paths_of(workspace, change.name)
    (hunk,) = change.hunks
    size = size_of(target)
    if size is None or size < hunk.start or not hunk.new.startswith(read_span(target, hunk.start, size)):
        return
    if change.before is None:
        os.remove(target)
    elif size > hunk.start:
        os.truncate(target, hunk.start)


def finish(workspace: Workspace, change: FileChange, resumed: bool) -> None:
    staged, target = paths_of(workspace, change.name)
    if change.appends:
        remove(staged)
        if change.before is None and os.path.exists(target):
            sync_folder(os.path.dirname(target))
        return
    from ..base.swap import resume_swap

    if resumed:
        resume_swap(staged, target)
    if not os.path.exists(staged):
        return
    displaced = Displaced(workspace, change.way)
    if not resumed or _is_waiting(displaced, change, staged):
        _put_in_place(staged, target, removes=change.after is None)
    if os.path.exists(staged):
        displaced.keep(staged)
    sync_folder(os.path.dirname(target))


def _put_in_place(staged: str, target: str, removes: bool) -> None:
    """Afterwards the staged name is the old file's, if there was one."""
    from ..base.swap import swap, swap_in_place

    if not os.path.exists(target):
        if removes:
            os.remove(staged)
        else:
            replace_file(staged, target)
    elif not removes:
        swap(staged, target)
    else:
        try:
            replace_file(target, staged)
        except PermissionError:
            swap_in_place(staged, target)  # a reader holds it open, so it is left empty


def _is_waiting(displaced: Displaced, change: FileChange, staged: str) -> bool:
    """Whether the staged file is still the new one."""
    data = read_bytes(staged) or b""
    if os.path.exists(displaced.base_path):
        return checksum(data) == (change.after or checksum(b""))
    # A record of format 1 has no base, but its hunks lead back to it.
    try:
        data = patch.apply(data, patch.place(data, patch.reverse(change.hunks)))
    except patch.Conflict:
        pass  # it was staged again over a person's edit, and their version stands
    displaced.prepare(change.name, data)
    return True


def _still_missing(target: str, hunk: patch.Hunk) -> bytes:
    data = read_bytes(target) or b""
    if data[: hunk.start].endswith(hunk.before) and len(data) >= hunk.start:
        data = data[hunk.start :]
        if hunk.new.startswith(data):
            return hunk.new[len(data) :]
    if hunk.new in data:
        return b""
    return hunk.new


def _was_left_mid_line(target: str, hunk: patch.Hunk) -> bool:
    """Whether another program has since added text without a line end."""
    size = size_of(target) or 0
    return size not in (0, hunk.start) and read_span(target, size - 1, size) != b"\n"
