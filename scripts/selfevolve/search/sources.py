"""The two groups of files that are indexed apart, so that a hook or a write never waits for diaries."""

from __future__ import annotations

import os
import time
import zlib

from ..base.files import TICK_NS, encode, names_in
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS, MEMORY, Workspace

VERSION = 9  # raise it when the schema, the parsers or the terms change
ENTRIES, NOTES = "entries", "notes"
_SKILLS = ".learnings/skills"


def sources(workspace: Workspace, shelf: str) -> dict[str, str]:
    """The kind of each file on a shelf, by name, in reading order. A file need not exist."""
    ledgers = [workspace.ledger(kind) for kind in LEDGERS]
    if shelf == ENTRIES:
        lessons = workspace.files(workspace.lessons, ".jsonl") + workspace.files(workspace.diaries, ".jsonl")
        return {**dict.fromkeys(ledgers + workspace.files(ENTRY_ARCHIVE), "ledger"), **dict.fromkeys(lessons, "lesson")}
    return {
        MEMORY: "memory",
        **dict.fromkeys(workspace.files(workspace.diaries), "diary"),
        **dict.fromkeys(workspace.files(workspace.narratives), "narrative"),
        **dict.fromkeys(workspace.files(workspace.archive), "archive"),
        **{name: "memory" for name in workspace.files(".learnings") if name not in ledgers},
        **{f"{_SKILLS}/{name}/skill.json": "skill" for name in names_in(workspace.path(_SKILLS)) if name[0] != "."},
    }


def stamp_of(workspace: Workspace) -> int:
    """Ties an index to this folder, so that one which came with a copy or a clone is never believed."""
    return zlib.crc32(encode(f"{VERSION} {workspace.root} {os.stat(workspace.state()).st_ino}")) >> 1 | 1


def signature_of(path: str) -> str | None:
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return f"{info.st_mtime_ns} {info.st_ctime_ns} {info.st_size} {info.st_ino}"


def is_settled(path: str) -> bool:
    """An edit within the same tick of the file system's clock would leave the signature as it is."""
    changed = os.stat(path).st_mtime_ns
    return abs(time.time_ns() - changed) > (TICK_NS if changed % 1_000_000_000 else 2_000_000_000)
