"""Bringing MEMORY.md within its budget by moving sections to searchable files."""

from __future__ import annotations

from ..base.files import encode
from ..base.text import excerpt
from ..store.escape import escape_line
from ..store.notes import Block, Notes, without
from ..store.transaction import Transaction, line_end
from ..store.workspace import MEMORY
from .budget import Budget
from .compaction import Unit, group_lines, labels, movable_units
from .janitor import add_to_archive
from .worth import POINTERS, title_at

_SECOND_CHANCES = 40


class Move:
    def __init__(self, title: str, path: str, lines: list[int]) -> None:
        self.title = title
        self.path = path
        self.lines = lines


class _Plan:
    """The file as it would be without some units."""

    def __init__(self, transaction: Transaction, notes: Notes, units: list[Unit], budget: Budget) -> None:
        self.moves = _moves(transaction, notes, units, max(1, budget.lines // 6))
        leaving = {line for move in self.moves for line in move.lines}
        still_needed = {label for line, above in labels(notes).items() if line not in leaving for label in above}
        self.lines = without(notes, leaving - still_needed)
        if self.moves:
            _add_pointers(self.lines, self.moves, line_end(encode(notes.lines[0])).decode())
        self.fits = budget.holds(self.lines)


def compact(transaction: Transaction, budget: Budget) -> list[Move]:
    """Move as little as it takes, least valuable first. What must stay may leave the file over budget."""
    workspace, notes = transaction.workspace, Notes(transaction.text(MEMORY))
    if budget.holds(notes.lines):
        return []
    units = _choose(transaction, notes, movable_units(notes, workspace.today, budget.lines), budget)
    plan = _Plan(transaction, notes, units, budget)
    if len("".join(plan.lines)) >= len("".join(notes.lines)) and len(plan.lines) >= len(notes.lines):
        return []
    for move in plan.moves:
        labelled = sorted({*move.lines, *(label for line in move.lines for label in labels(notes).get(line, ()))})
        add_to_archive(transaction, move.path, f"{move.title} (from MEMORY.md, {workspace.today})", notes, labelled)
        transaction.notes.append(f"{len(move.lines)} lines moved to {move.path}")
    transaction.write(MEMORY, notes.bom + "".join(plan.lines))
    return plan.moves


def _choose(transaction: Transaction, notes: Notes, units: list[Unit], budget: Budget) -> list[Unit]:
    if not _Plan(transaction, notes, units, budget).fits:
        return [unit for unit in units if not unit.valued]
    too_few, enough = 0, len(units)
    while enough - too_few > 1:
        middle = (too_few + enough) // 2
        if _Plan(transaction, notes, units[:middle], budget).fits:
            enough = middle
        else:
            too_few = middle
    chosen = units[:enough]
    # The last unit to go may have been large, and freed room for some that went before it.
    for unit in chosen[::-1][:_SECOND_CHANCES]:
        fewer = [other for other in chosen if other is not unit]
        if unit.worth > chosen[-1].worth - 2 and _Plan(transaction, notes, fewer, budget).fits:
            chosen = fewer
    return chosen


def _moves(transaction: Transaction, notes: Notes, units: list[Unit], most: int) -> list[Move]:
    """One file and pointer for each section. Past `most` of them, the smallest share the last."""
    workspace, groups = transaction.workspace, group_lines(notes, units)
    named = sorted(groups, key=lambda group: -len(group[1]))[: most if len(groups) <= most else most - 1]
    titled = [
        (_name(notes, section) if section else "Notes", lines) for section, lines in groups if (section, lines) in named
    ]
    rest = [group for group in groups if group not in named]
    if rest:
        titled.append((f"{len(rest)} more sections", [line for _, lines in rest for line in lines]))
    moves = []
    for title, lines in titled:
        title = excerpt(title, 60)
        slug = "-".join("".join(char if char.isalnum() else " " for char in title.lower()).split())[:30].strip("-")
        moves.append(Move(escape_line(title), f"{workspace.archive}/memory-{slug or 'notes'}.md", lines))
    return moves


def _name(notes: Notes, section: Block) -> str:
    """With the sections that hold it, since several may have a part called Config."""
    return " / ".join(title_at(notes, line) for line in [*labels(notes)[section.start], section.start])


def _add_pointers(lines: list[str], moves: list[Move], ending: str) -> None:
    title = f"## {POINTERS}{ending}"
    while lines and not lines[-1].strip():
        lines.pop()
    if lines and not lines[-1].endswith("\n"):
        lines[-1] += ending
    if title not in lines:
        lines += [ending, title]
    pointers = [f"- {move.title} → {move.path}{ending}" for move in moves]
    at = lines.index(title) + 1
    lines[at:at] = [pointer for pointer in dict.fromkeys(pointers) if pointer not in lines]
