"""The groups of files that are indexed apart, so that a write or a hook never waits for what it does not need."""

from __future__ import annotations

import os
import time

from ..base.digest import checksum, digest
from ..base.files import TICK_NS, names_in
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS, MEMORY, Workspace

VERSION = 18  # raise it when the schema, the parsers or the terms change
INDEXING_SECONDS = 0.4  # how long one hook may spend on bringing an index up to date

# The groups. The last two depend on the project in view, so each project has its own.
ENTRIES = "entries"  # the ledgers and JSON lessons
NOTES = "notes"  # every passage of the store's other files
OUTSIDE = "outside"  # every passage of the lesson and instruction files that others keep
LESSONS = "lessons"  # only the lessons that notes and outside files state

# The kinds of file.
LEDGER = "ledger"
LESSON_FILE = "lesson"
INSTRUCTIONS = "instructions"
SKILL = "skill"

_SKILLS = ".learnings/skills"
_LESSON_NAMES = "lesson learning feedback correction mistake gotcha pitfall napkin 教训 经验 踩坑".split()
_MAX_DEPTH = 8
_COARSE_TICK_NS = 2_000_000_000  # of a file system that keeps whole seconds


def entry_files(workspace: Workspace) -> dict[str, str]:
    """The kind of each file, by its name in the store, in reading order. A file need not exist."""
    ledgers = [*map(workspace.ledger, LEDGERS), *workspace.files(ENTRY_ARCHIVE)]
    lessons = workspace.files(workspace.lessons, ".jsonl") + workspace.files(workspace.diaries, ".jsonl")
    return {**dict.fromkeys(ledgers, LEDGER), **dict.fromkeys(lessons, LESSON_FILE)}


def note_files(workspace: Workspace) -> dict[str, str]:
    found = {MEMORY: "memory"}
    for name in files_under(workspace.root, workspace.diaries):
        found[name] = kind_by_name(name, "diary")
    own_folders = {workspace.lessons: LESSON_FILE, workspace.narratives: "narrative", workspace.archive: "archive"}
    for folder, kind in own_folders.items():
        found.update(dict.fromkeys(files_under(workspace.root, folder), kind))
    ledgers = [name.lower() for name in LEDGERS.values()]
    for name in workspace.files(".learnings"):
        if os.path.basename(name).lower() not in ledgers:
            found[name] = "memory" if name.lower().endswith("/readme.md") else LESSON_FILE
    if workspace.diaries != "memory":
        # The store is itself a folder named `memory`, in which an agent may keep a file for each fact.
        for name in names_in(workspace.root):
            if name.endswith(".md") and name != MEMORY:
                found[name] = kind_by_name(name, "memory")
    return found


def skill_files(workspace: Workspace) -> dict[str, str]:
    names = [name for name in names_in(workspace.path(_SKILLS)) if not name.startswith(".")]
    return {f"{_SKILLS}/{name}/skill.json": SKILL for name in names}


def kind_by_name(name: str, otherwise: str) -> str:
    """A file that is named for lessons, or lies in a folder that is, holds little else."""
    if any(word in name.lower() for word in _LESSON_NAMES):
        return LESSON_FILE
    return otherwise


def files_under(root: str, folder: str, suffixes: tuple[str, ...] = (".md",), depth: int = 0) -> list[str]:
    """Names from `root` of the files in a folder and those below it. Hidden and linked folders are passed over."""
    try:
        with os.scandir(os.path.join(root, folder)) as listing:
            items = sorted(listing, key=lambda item: item.name)
    except OSError:
        return []
    found = []
    for item in items:
        name = f"{folder}/{item.name}"
        if item.name.startswith(".") or item.name == "node_modules":
            continue
        if item.name.lower().endswith(suffixes):
            found.append(name)
        elif depth < _MAX_DEPTH and item.is_dir(follow_symlinks=False):
            found += files_under(root, name, suffixes, depth + 1)
    return found


def index_path(workspace: Workspace, group: str) -> str:
    # Folders without git are countless, so they take turns with one index.
    if group in (ENTRIES, NOTES) or not workspace.project:
        return workspace.state(f"{group}.index")
    return workspace.state(f"{group}-{digest(workspace.project_id)}.index")


def stamp_of(workspace: Workspace) -> int:
    """Ties an index to this folder, so that one which came with a copy or a clone is never believed."""
    return checksum(f"{VERSION} {workspace.root} {os.stat(workspace.state()).st_ino}") >> 1 | 1


def signatures_of(workspace: Workspace, kinds: dict[str, str]) -> dict[str, str]:
    """For those of the files that exist."""
    signatures = {name: signature_of(os.path.join(workspace.root, name)) for name in kinds}
    return {name: signature for name, signature in signatures.items() if signature}


def signature_of(path: str) -> str:
    """What changes with any edit of a file; '' if it is absent."""
    try:
        info = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"{info.st_mtime_ns} {info.st_ctime_ns} {info.st_size} {info.st_ino}"


def is_same_file_at(earlier: str, signature: str, size: int) -> bool:
    """Whether two signatures are of one file, which has this size at the later."""
    _, _, inode = earlier.rpartition(" ")
    return bool(inode) and signature.endswith(f" {size} {inode}")


def is_settled(path: str) -> bool:
    """An edit within the same tick of the file system's clock would leave the signature as it is."""
    changed = os.stat(path).st_mtime_ns
    tick = TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS
    return abs(time.time_ns() - changed) > tick
