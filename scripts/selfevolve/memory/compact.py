"""Bringing MEMORY.md within its budget by moving sections to searchable files."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass

from ..base.files import encode
from ..base.messages import translate
from ..base.settings import LANGUAGES
from ..base.text import excerpt
from ..store.escape import escape_line
from ..store.notes import Block, Notes, without
from ..store.transaction import Transaction, line_end
from ..store.workspace import MEMORY, Workspace
from .budget import Budget
from .janitor import add_to_archive
from .units import Unit, find_labels, leaving_lines, movable_units
from .worth import Tier, title_of

INDEX = "memory-index.md"
_FILL = 0.85  # of the budget, so that the next few lines do not take the file over it again
_MOST_FILES = 20
_SECOND_CHANCES = 40
_MORE = "more"
_POINTER = "Older sections are listed in {index}, and `recall` finds them."
_POINTER_LIST = "Moved to the archive"  # a section that lists moved parts one by one; the index takes it in


@dataclass
class Move:
    title: str
    path: str
    lines: list[int]


class _Layouts:
    """What the file would be without some of its units."""

    def __init__(self, workspace: Workspace, notes: Notes) -> None:
        self.notes = notes
        self.labels = find_labels(notes)
        self.index = f"{workspace.archive}/{INDEX}"
        self.pointer = workspace.say(_POINTER, index=self.index)
        lists = (block for block in notes.root.walk() if block.title == _POINTER_LIST)
        self.listed = [line for section in lists for line in _pointer_lines(notes, section)]
        # Our pointer is written afresh. A line that the owner wrote or reworded about the index is theirs.
        pointers = {translate(language, _POINTER, index=self.index) for language in LANGUAGES}
        self.fixed = {number for number, line in enumerate(notes.lines) if line.strip() in pointers}

    def remaining(self, units: list[Unit]) -> list[str]:
        leaving = set(self.listed).union(self.fixed, *leaving_lines(self.notes, units).values())
        still_needed = {label for line, labels in self.labels.items() if line not in leaving for label in labels}
        lines = without(self.notes, leaving - still_needed)
        return self._with_pointer(lines)

    def _with_pointer(self, lines: list[str]) -> list[str]:
        ending = line_end(encode(self.notes.lines[0])).decode()
        while lines and not lines[-1].strip():
            lines.pop()
        if lines and not lines[-1].endswith("\n"):
            lines[-1] += ending
        return [*lines, ending, self.pointer + ending]


def compact(transaction: Transaction, budget: Budget) -> list[Move]:
    """Move the least valuable parts until the file fits with room to spare. What must stay may leave it over budget."""
    workspace = transaction.workspace
    notes = Notes(transaction.text(MEMORY))
    if budget.holds(notes.lines):
        return []
    layouts = _Layouts(workspace, notes)
    movable = movable_units(notes, workspace.today, budget.lines)
    units = _choose(layouts, [unit for unit in movable if not _is_ours(layouts, unit)], budget)
    remaining = layouts.remaining(units)
    if len(remaining) >= len(notes.lines) and len("".join(remaining)) >= len("".join(notes.lines)):
        return []
    moves = _moves(workspace, notes, units)
    for move in moves:
        _archive(transaction, layouts, move)
    _add_to_index(transaction, layouts, moves)
    transaction.write(MEMORY, notes.bom + "".join(remaining))
    return moves


def _pointer_lines(notes: Notes, section: Block) -> list[int]:
    return [section.start, *(block.start for block in section.children if " → " in notes.lines[block.start])]


def _is_ours(layouts: _Layouts, unit: Unit) -> bool:
    return set(unit.lines) <= layouts.fixed.union(layouts.listed)


def _choose(layouts: _Layouts, units: list[Unit], budget: Budget) -> list[Unit]:
    """Spare room is worth logs and notes, but not the owner's lessons or current work."""
    bulk = units[: bisect_right([unit.worth.tier for unit in units], Tier.NOTES)]
    roomy = budget.scaled(_FILL)
    if roomy.holds(layouts.remaining(bulk)):
        return _fewest(layouts, bulk, roomy)
    if budget.holds(layouts.remaining(bulk)):
        return bulk
    for limit in (roomy, budget):
        if limit.holds(layouts.remaining(units)):
            return _fewest(layouts, units, limit)
    return [unit for unit in bulk if unit.worth.tier is Tier.LOG]


def _fewest(layouts: _Layouts, units: list[Unit], budget: Budget) -> list[Unit]:
    too_few = -1
    enough = len(units)
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        if budget.holds(layouts.remaining(units[:middle])):
            enough = middle
        else:
            too_few = middle
    chosen = units[:enough]
    # The last unit to go may have been large, and freed room for others of its tier.
    peers = [unit for unit in reversed(chosen) if unit.worth.tier == chosen[-1].worth.tier != Tier.LOG]
    for unit in peers[:_SECOND_CHANCES]:
        fewer = [other for other in chosen if other is not unit]
        if budget.holds(layouts.remaining(fewer)):
            chosen = fewer
    return chosen


def _moves(workspace: Workspace, notes: Notes, units: list[Unit]) -> list[Move]:
    """One file for each title, whatever its dates. Past a number of files, the smallest share the last."""
    by_title: dict[str, list[int]] = {}
    for section, lines in leaving_lines(notes, units).items():
        by_title.setdefault(_series_title(section), []).extend(lines)
    largest = sorted(by_title, key=lambda title: -len(by_title[title]))
    for title in largest[_MOST_FILES:]:
        lines_of_title = by_title.pop(title)
        by_title.setdefault(_MORE, []).extend(lines_of_title)
    moves = [Move(escape_line(title), _file_for(workspace, title), sorted(lines)) for title, lines in by_title.items()]
    return sorted(moves, key=lambda move: move.lines[0])


def _series_title(section: Block | None) -> str:
    if section is None:
        return "Notes"
    undated = re.sub(r"[(（\[][^)）\]]*\d[^)）\]]*[)）\]]|\d+(?:[-/.年月]\d+)+日?", " ", title_of(section))
    return excerpt(undated, 60).strip(" -—:：") or "Log"


def _file_for(workspace: Workspace, title: str) -> str:
    slug = "-".join(re.findall(r"[^\W_]+", title.lower()))[:30].strip("-")
    name = f"memory-{slug or 'notes'}.md"
    if name == INDEX:
        name = f"memory-{_MORE}.md"
    return f"{workspace.archive}/{name}"


def _archive(transaction: Transaction, layouts: _Layouts, move: Move) -> None:
    labels = (label for line in move.lines for label in layouts.labels.get(line, ()))
    lines = sorted({*move.lines, *labels} - layouts.fixed)
    title = f"{move.title} (from MEMORY.md, {transaction.workspace.today})"
    add_to_archive(transaction, move.path, title, layouts.notes, lines)
    transaction.notes.append(f"{len(move.lines)} lines moved to {move.path}")


def _add_to_index(transaction: Transaction, layouts: _Layouts, moves: list[Move]) -> None:
    present = transaction.text(layouts.index)
    rows = [layouts.notes.lines[line].rstrip() for line in layouts.listed if " → " in layouts.notes.lines[line]]
    rows += [f"- {move.title} → {move.path}" for move in moves]
    new = [row for row in dict.fromkeys(rows) if row not in present]
    if not present:
        new.insert(0, transaction.workspace.say("# Moved out of MEMORY.md") + "\n")
    transaction.append(layouts.index, "".join(f"{row}\n" for row in new), like=MEMORY)
