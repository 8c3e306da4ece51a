"""Reading recent diaries, and moving old ones to the archive."""

from __future__ import annotations

import os
import re

from ..base.dates import days_between, find_day
from ..base.errors import Refusal
from ..base.files import decode, read_document, require_writable
from ..base.text import one_line
from ..search.chunks import spans
from ..store.transaction import Transaction
from ..store.workspace import MEMORY, Workspace

_TROUBLE = (
    r"\b(?:fail(?:ed|s|ure)|error|mistakes?|wrong|broke|crashed|timed out|forgot|lesson|learn(?:ed|t)|corrected me"
    r"|next time|turns out|gotcha|workaround|root cause)\b|失败|报错|错误|出错|教训|踩坑|纠正|下次|超时"
)
_NO_TROUBLE = (
    r"\b(?:no|0|zero|without|nothing) (?:\w+ )?(?:errors?|fail\w+|wrong)\b|没有?(?:报错|错误|失败)|无(?:报错|错误)"
)


class Note:
    """One bullet or paragraph of a diary."""

    def __init__(self, path: str, day: str, text: str) -> None:
        self.path = path
        self.day = day
        self.is_heading = text.startswith("#")
        self.text = re.sub(r"^(?:[-*+#]+|\d+\.) +", "", one_line(text[:2000]))

    @property
    def tells_of_trouble(self) -> bool:
        text = re.sub(_NO_TROUBLE, "", self.text.lower())
        return not self.is_heading and not text.startswith(("```", "|")) and bool(re.search(_TROUBLE, text))


def dated_files(workspace: Workspace, folder: str) -> list[tuple[str, str]]:
    """The day and name of each file whose name starts with a day, oldest first."""
    named = [(find_day(name.rpartition("/")[2][:10]), name) for name in workspace.files(folder)]
    return sorted(pair for pair in named if pair[0])


def read_diaries(workspace: Workspace, since: str) -> tuple[list[Note], list[str]]:
    """The notes from `since` to today, and a message for each diary that could not be read."""
    notes, problems = [], []
    for day, name in dated_files(workspace, workspace.diaries):
        try:
            data = (read_document(workspace.path(name)) or b"") if since <= day <= workspace.today else b""
        except (OSError, Refusal) as error:
            problems.append(str(error))
            continue
        notes += [Note(name, day, decode(data[start:end])) for start, end in spans("diary", data)]
    return notes, problems


def archive_old(transaction: Transaction) -> list[str]:
    """Move old diaries and narratives, except those that MEMORY.md cites. Returns their old names."""
    workspace, memory, moved = transaction.workspace, transaction.text(MEMORY), []
    for folder, prefix in ((workspace.diaries, ""), (workspace.narratives, "narrative-")):
        for day, name in dated_files(workspace, folder):
            base = name.rpartition("/")[2]
            cited = base in memory or f"[[{base[:-3]}]]" in memory
            if (
                days_between(day, workspace.today) > workspace.settings.diary_days
                and not cited
                and _can_move(workspace, name)
            ):
                transaction.write(
                    _free_name(transaction, f"{workspace.archive}/{prefix}{base}"), transaction.read(name), like=name
                )
                transaction.write(name, None)
                moved.append(name)
    transaction.notes += [f"{len(moved)} old diaries and narratives moved to {workspace.archive}"] if moved else []
    return moved


def _can_move(workspace: Workspace, name: str) -> bool:
    """A link, or a file that is locked or unreadable, was put so on purpose and must not stop the week's upkeep."""
    path = workspace.path(name)
    try:
        require_writable(path)
        return not os.path.islink(path) and read_document(path) is not None
    except (OSError, Refusal):
        return False


def _free_name(transaction: Transaction, name: str) -> str:
    free, number = name, 1
    while transaction.read(free) is not None:
        number += 1
        free = f"{name[:-3]}-{number}.md"
    return free
