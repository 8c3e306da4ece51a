"""The one three-way merge, of values, lines and texts. No result depends on which side is ours."""

from __future__ import annotations

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Callable, NamedTuple, TypeVar

from .additions import unite_additions

T = TypeVar("T")
_REWORDED = 0.6  # how alike a new line and a removed one must be to count as one line, edited
_MOST_COMPARED = 2500  # pairs of lines, for one run of changes
_LONGEST_COMPARED = 500  # characters of a line


class MergedText(NamedTuple):
    text: str
    conflicts: int  # how many lines stand in two wordings, between git's conflict markers


@dataclass
class _Changes:
    """What one side did to the base, by the base's line numbers."""

    removed: set[int] = field(default_factory=set)
    added: dict[int, list[str]] = field(default_factory=dict)  # in front of that line
    reworded: dict[int, str] = field(default_factory=dict)


def pick(base: T | None, ours: T, theirs: T, settle: Callable[[T, T], T]) -> T:
    """The value of the side that changed it; if both did, the one that `settle` gives."""
    if ours == theirs or theirs == base:
        return ours
    if ours == base:
        return theirs
    return settle(ours, theirs)


def lines_of(text: str) -> list[str]:
    """Each line ends with a line feed, the last one too."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return [line + "\n" for line in lines]


def merge_text(base: str, ours: str, theirs: str) -> MergedText:
    """Apply the changes of both sides. A line that both reworded is a conflict."""
    old = lines_of(base)
    one = _changes(old, lines_of(ours), find_rewordings=True)
    other = _changes(old, lines_of(theirs), find_rewordings=True)
    conflicts = [at for at, line in one.reworded.items() if other.reworded.get(at, line) != line]
    return MergedText("".join(_apply(old, one, other)), len(conflicts))


def merge_lines(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """Apply the removals and additions of both sides. A line that both reworded is kept in both wordings."""
    one = _changes(base, ours, find_rewordings=False)
    other = _changes(base, theirs, find_rewordings=False)
    return _apply(base, one, other)


def _changes(base: list[str], side: list[str], find_rewordings: bool) -> _Changes:
    changes = _Changes()
    for step, start, end, first, last in SequenceMatcher(None, base, side).get_opcodes():
        if step == "equal":
            continue
        changes.removed.update(range(start, end))
        new = side[first:last]
        if find_rewordings and (end - start) * len(new) <= _MOST_COMPARED:
            for at in range(start, end):
                found = _rewording_of(base[at], new)
                if found is not None:
                    changes.added[at] = new[:found]
                    changes.reworded[at] = new[found]
                    new = new[found + 1 :]
        changes.added[end] = new
    return changes


def _rewording_of(old: str, lines: list[str]) -> int | None:
    if not old.strip() or not lines:
        return None
    likeness = [SequenceMatcher(None, old[:_LONGEST_COMPARED], line[:_LONGEST_COMPARED]).ratio() for line in lines]
    if max(likeness) < _REWORDED:
        return None
    return likeness.index(max(likeness))


def _apply(base: list[str], one: _Changes, other: _Changes) -> list[str]:
    merged: list[str] = []
    for at in range(len(base) + 1):
        additions = sorted([one.added.get(at, []), other.added.get(at, [])])
        merged += lines_of(unite_additions(*additions))
        if at in one.removed or at in other.removed:
            merged += _wordings(one.reworded.get(at), other.reworded.get(at))
        else:
            merged += base[at : at + 1]
    return merged


def _wordings(ours: str | None, theirs: str | None) -> list[str]:
    if ours and theirs and ours != theirs:
        return ["<<<<<<< ours\n", ours, "=======\n", theirs, ">>>>>>> theirs\n"]
    wording = ours or theirs
    return [wording] if wording else []
