"""Reading recent diaries, and moving old ones to the archive."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..base.dates import days_between, find_day
from ..base.errors import Refusal
from ..base.files import decode, read_document, require_writable
from ..base.text import clean, one_line
from ..search.passages import passages_in
from ..search.stated import Stated, stated_lessons
from ..store.notes import Notes
from ..store.transaction import Transaction
from ..store.workspace import MEMORY, Workspace

_LONGEST_NOTE = 2000
_BULLET = re.compile(r"^\s*(?:[-*+•]|\d+[.)]) +")
_CLOCK = re.compile(r"^\W?\d\d?:\d\d\W*")


class DatedFile(NamedTuple):
    day: str
    name: str


class Note(NamedTuple):
    """A paragraph, a bullet with its children, or a lesson that the diary states."""

    path: str
    day: str
    title: str  # of the section that holds it
    text: str
    is_lesson: bool = False
    action: str = ""  # a lesson's advice, if it is set apart from its text


class Diaries(NamedTuple):
    notes: list[Note]
    problems: list[str]  # why each unreadable diary is so


def dated_files(workspace: Workspace, folder: str) -> list[DatedFile]:
    """The files whose names start with a day, oldest first."""
    files = []
    for name in workspace.files(folder):
        day = find_day(_base_name(name)[:10])
        if day:
            files.append(DatedFile(day, name))
    return sorted(files)


def read_diaries(workspace: Workspace, since: str) -> Diaries:
    """The notes from `since` to today, in order."""
    diaries = Diaries([], [])
    for file in dated_files(workspace, workspace.diaries):
        if since <= file.day <= workspace.today:
            try:
                diaries.notes.extend(_notes(file, read_document(workspace.path(file.name)) or b""))
            except (OSError, Refusal) as error:
                diaries.problems.append(str(error))
    return diaries


def _notes(file: DatedFile, data: bytes) -> list[Note]:
    parsed = Notes(clean(decode(data)))
    titles = _titles(parsed)
    found: dict[int, Note] = {}  # by first line
    taken: set[int] = set()
    for lesson in stated_lessons(parsed, "diary"):
        found[lesson.start] = _lesson_note(file, titles[lesson.start], lesson)
        taken.update(range(lesson.start, lesson.end))
    for passage in passages_in(parsed):
        lines = range(passage.start, passage.end)
        if passage.block.kind == "bullet":
            lines = passage.block.lines
        if passage.block.kind in ("bullet", "text") and passage.start not in taken:
            text = _plain(" ".join(_BULLET.sub("", parsed.lines[number], count=1) for number in lines))
            found[passage.start] = Note(file.name, file.day, titles[passage.start], text)
            taken.update(lines)
    return [found[line] for line in sorted(found)]


def _lesson_note(file: DatedFile, title: str, lesson: Stated) -> Note:
    text = _CLOCK.sub("", _plain(lesson.summary))
    action = _plain(lesson.action)
    if action and text in title:  # a title alone says too little, and is shared by the lessons below it
        text = f"{text}: {action}"
    return Note(file.name, file.day, title, text, is_lesson=True, action=action)


def _titles(parsed: Notes) -> list[str]:
    """For each line, the title of the innermost section."""
    titles = ["" for _ in parsed.lines]
    for block in parsed.root.walk():
        if block.kind == "section" and block.title:
            title = _CLOCK.sub("", _plain(block.title))
            titles[block.start : block.end] = [title for _ in block.lines]
    return titles


def _plain(text: str) -> str:
    return one_line(text[:_LONGEST_NOTE].replace("**", ""))


def archive_old(transaction: Transaction) -> list[str]:
    """Move old diaries and narratives, except those that MEMORY.md cites. Returns their old names."""
    workspace = transaction.workspace
    moved = []
    for folder, prefix in ((workspace.diaries, ""), (workspace.narratives, "narrative-")):
        for name in _old_files(transaction, folder):
            target = _free_name(transaction, f"{workspace.archive}/{prefix}{_base_name(name)}")
            transaction.write(target, transaction.read(name), like=name)
            transaction.write(name, None)
            moved.append(name)
    if moved:
        transaction.notes.append(f"{len(moved)} old diaries and narratives moved to {workspace.archive}")
    return moved


def _old_files(transaction: Transaction, folder: str) -> Iterator[str]:
    workspace = transaction.workspace
    memory = transaction.text(MEMORY)
    for file in dated_files(workspace, folder):
        base = _base_name(file.name)
        is_old = days_between(file.day, workspace.today) > workspace.settings.diary_days
        is_cited = base in memory or f"[[{base[:-3]}]]" in memory
        if is_old and not is_cited and _can_move(workspace, file.name):
            yield file.name


def _base_name(name: str) -> str:
    return name.rpartition("/")[2]


def _can_move(workspace: Workspace, name: str) -> bool:
    """A link, or a file that is locked or unreadable, was put so on purpose and must not stop the week's upkeep."""
    path = workspace.path(name)
    try:
        require_writable(path)
        return not os.path.islink(path) and read_document(path) is not None
    except (OSError, Refusal):
        return False


def _free_name(transaction: Transaction, name: str) -> str:
    free = name
    number = 1
    while transaction.read(free) is not None:
        number += 1
        free = f"{name[:-3]}-{number}.md"
    return free
