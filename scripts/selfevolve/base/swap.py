"""Putting a new file in an old one's place without letting go of the old one, which others may be writing to."""

from __future__ import annotations

import os
import sys

from .files import append_synced, read_bytes, remove, replace_file, write_synced

_AT_FDCWD = -100
_RENAME_EXCHANGE = 2  # macOS gives RENAME_SWAP the same value
_LINK = ".link"
_ASIDE = ".aside"
_COPY = ".copy"
_PART = ".part"


def swap(staged: str, target: str) -> None:
    """Afterwards `target` holds what was staged, and `staged` names the old file, with every write made to it."""
    if os.name == "nt":
        _swap_by_renaming(staged, target)
    elif not _exchange(staged, target):
        _swap_by_linking(staged, target)


def swap_in_place(staged: str, target: str) -> None:
    """Windows replaces no file that a reader holds open, but lets it be written."""
    write_synced(staged + _PART, read_bytes(target) or b"", like=target)
    replace_file(staged + _PART, staged + _COPY)
    _overwrite(staged, target)


def resume_swap(staged: str, target: str) -> None:
    """After a kill, take a swap that needs several steps to its end, or back to its start."""
    remove(staged + _PART)
    if os.path.exists(staged + _COPY):
        _overwrite(staged, target)
    elif os.path.exists(staged + _ASIDE):
        _finish_renaming(staged, target)
    elif os.path.exists(staged):
        remove(staged + _LINK)
    elif os.path.exists(staged + _LINK):
        replace_file(staged + _LINK, staged)


def _swap_by_linking(staged: str, target: str) -> None:
    try:
        os.link(target, staged + _LINK)
    except OSError:
        _swap_by_renaming(staged, target)  # the file system has no hard links
        return
    replace_file(staged, target)
    replace_file(staged + _LINK, staged)


def _swap_by_renaming(staged: str, target: str) -> None:
    try:
        replace_file(target, staged + _ASIDE)
    except PermissionError:
        swap_in_place(staged, target)
        return
    _finish_renaming(staged, target)


def _finish_renaming(staged: str, target: str) -> None:
    if os.path.exists(staged):
        # While the name was free, a program that meant to append may have made a new file.
        append_synced(staged + _ASIDE, read_bytes(target) or b"")
        replace_file(staged, target)
    replace_file(staged + _ASIDE, staged)


def _exchange(one: str, other: str) -> bool:
    """Swap two names in one step, where the system can. Then not even another program's rename comes between."""
    try:
        import ctypes

        library = ctypes.CDLL(None)
        if sys.platform == "darwin":
            failed = library.renamex_np(os.fsencode(one), os.fsencode(other), _RENAME_EXCHANGE)
        else:
            failed = library.renameat2(_AT_FDCWD, os.fsencode(one), _AT_FDCWD, os.fsencode(other), _RENAME_EXCHANGE)
    except (ImportError, AttributeError, OSError):
        return False
    return not failed


def _overwrite(staged: str, target: str) -> None:
    old = read_bytes(staged + _COPY) or b""
    new = read_bytes(staged) or b""
    with open(target, "r+b") as file:
        appended = _appended_since(file.read(), old, new)
        file.seek(0)
        file.write(new + appended)
        file.truncate()
        os.fsync(file.fileno())
    replace_file(staged + _COPY, staged)


def _appended_since(data: bytes, old: bytes, new: bytes) -> bytes:
    """What follows the old text, the new text, or the new text written over the old."""
    for known in sorted((old, new, new + old[len(new) :]), key=len, reverse=True):
        if data.startswith(known):
            return data[len(known) :]
    return b""
