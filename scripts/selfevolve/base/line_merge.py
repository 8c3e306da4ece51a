"""Three-way merging of values and lines. No result depends on which side is ours."""

from __future__ import annotations

from difflib import SequenceMatcher
from typing import Callable, Iterable, TypeVar

from .markdown import heading, hidden_lines

T = TypeVar("T")
_REWORDED = 0.6  # how alike a new line and a removed one must be to count as one line, edited
_MOST_COMPARED = 2500  # pairs of lines, for one run of changes


def pick(base: T | None, ours: T, theirs: T, settle: Callable[[T, T], T]) -> T:
    """The value of the side that changed it; if both did, the one that `settle` gives."""
    if ours == theirs or theirs == base:
        return ours
    return theirs if ours == base else settle(ours, theirs)


def lines_of(text: str) -> list[str]:
    """Each line ends with a line feed, the last one too."""
    return [line + "\n" for line in (text[:-1] if text.endswith("\n") else text).split("\n")] if text else []


class _Changes:
    """What one side did to the base: the lines that it removed, and those that it put in front of each line."""

    def __init__(self, base: list[str], side: list[str], find_edits: bool) -> None:
        self.removed: set[int] = set()
        self.added: dict[int, list[str]] = {}
        self.edited: dict[int, str] = {}
        for step, start, end, first, last in SequenceMatcher(None, base, side).get_opcodes():
            if step != "equal":
                self.removed.update(range(start, end))
                comparable = find_edits and (end - start) * (last - first) <= _MOST_COMPARED
                self._place(base, range(start if comparable else end, end), side[first:last])

    def _place(self, base: list[str], old: range, new: list[str]) -> None:
        for at in old:
            likeness = [SequenceMatcher(None, base[at][:500], line[:500]).ratio() for line in new]
            if base[at].strip() and max(likeness, default=0) >= _REWORDED:
                best = likeness.index(max(likeness))
                self.added[at], self.edited[at], new = new[:best], new[best], new[best + 1 :]
        self.added[old.stop] = new


def merge_lines(base: list[str], ours: list[str], theirs: list[str], mark: bool = False) -> tuple[list[str], int]:
    """Apply the removals and additions of both sides. Returns the lines and the number of conflicts.

    A line that both reworded is kept in both wordings; with `mark`, between git's conflict markers.
    """
    one, other = _Changes(base, ours, mark), _Changes(base, theirs, mark)
    merged, conflicts = [], 0
    for at in range(len(base) + 1):
        merged += _unite(*sorted([one.added.get(at, []), other.added.get(at, [])]))
        wordings = list(dict.fromkeys(side.edited[at] for side in (one, other) if at in side.edited))
        if len(wordings) == 2:
            wordings = ["<<<<<<< ours\n", wordings[0], "=======\n", wordings[1], ">>>>>>> theirs\n"]
            conflicts += 1
        merged += wordings if at in one.removed or at in other.removed else base[at : at + 1]
    return merged, conflicts


def _unite(first: list[str], second: list[str]) -> list[str]:
    """Two additions at one place. Text stays under its heading, and what both added stands once."""
    if not first or first == second:
        return second
    sections = _sections(first)
    by_title = dict(reversed(sections))
    for title, pieces in _sections(second):
        if title in by_title:
            _extend(by_title[title], pieces)
        else:
            last = sections[-1][1]
            last += ["\n"] if _filled(last) and last[-1].strip() else []
            sections.append((title, pieces))
    return lines_of("".join(title + "".join(pieces) for title, pieces in sections))


def _extend(pieces: list[str], others: list[str]) -> None:
    known = set(_filled(pieces))
    new = [piece for piece in others if piece not in known]
    filled = [at for at, piece in enumerate(new) if piece.strip()]
    if filled:
        end = max((at + 1 for at, piece in enumerate(pieces) if piece.strip()), default=len(pieces))
        gap = ["\n"] if known and filled[0] else []
        pieces[end:end] = gap + new[filled[0] if pieces else 0 : filled[-1] + 1]


def _filled(pieces: Iterable[str]) -> list[str]:
    return [piece for piece in pieces if piece.strip()]


def _sections(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Each heading with its pieces: lines, but a fence, table, marked block or bullet with children stays whole."""
    hidden, closer = hidden_lines("".join(lines)), ""
    sections: list[tuple[str, list[str]]] = [("", [])]
    for at, line in enumerate(lines):
        pieces = sections[-1][1]
        runs_on = line.startswith((" ", "\t")) or (line[0] == "|" and lines[at - 1][0] == "|")
        if pieces and (closer or runs_on or (at in hidden and hidden[at] == hidden.get(at - 1))):
            pieces[-1] += line
        elif at not in hidden and heading(line)[0]:
            sections.append((line, []))
        else:
            pieces.append(line)
        if line.strip() == closer or line.rstrip().endswith(":start -->"):
            closer = "" if closer else line.strip().replace(":start -->", ":end -->")
    return sections
