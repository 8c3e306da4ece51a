"""The parts into which an oversized MEMORY.md can be cut, and the lines that leave with them."""

from __future__ import annotations

import re
from functools import lru_cache

from ..base.markdown import heading, is_rule
from ..store.notes import Block, Notes
from .worth import merit_of, stays, timeliness, title_at

_RULES_SHARE = 4  # a section of rules that takes more than this part of the budget is a reference work
_CHUNK_LINES = 12
_PERSONAL = (
    r"\W*(?:name|call (?:me|them|him|her)|pronouns|time ?zone|language|姓名|称呼|时区)\W{0,3}[:：]"
    r"|\W*(?:my|the user'?s) name is"
)


class Unit:
    """Blocks that move together: a section's own content, or a run of it if the section is long."""

    def __init__(self, path: list[Block], blocks: list[Block], worth: float, valued: bool = True) -> None:
        self.path = path  # the sections that hold it, outermost first
        self.lines = [line for block in blocks for line in range(block.start, block.end)]
        self.worth = worth
        self.valued = valued  # it leaves only if the file then fits


def movable_units(notes: Notes, today: str, line_budget: int) -> list[Unit]:
    """Least valuable first. P0, rules and who the user is are not among them, and hosts' sections come last."""
    top = notes.root
    sections = [child for child in top.children if child.kind == "section"]
    title = sections[0] if len(sections) == 1 and sections[0].depth == 1 else None
    units: list[Unit] = []

    def visit(section: Block, path: list[Block], pinned: bool) -> None:
        name = title_at(notes, section.start).lower() if path else ""
        short = section.end - section.start <= max(_CHUNK_LINES, line_budget // _RULES_SHARE)
        pinned = section.priority == "P0" or stays(name, short, pinned)
        loose = [] if pinned else [child for child in section.children if _can_move(notes, child)]
        for blocks in _runs(notes, loose, line_budget):
            merit = merit_of(notes, path, blocks)
            units.append(Unit(path, blocks, merit + timeliness(notes, path, blocks, today), merit > 0))
        for child in section.children:
            if child.kind == "managed" and heading(notes.lines[child.start])[0]:
                units.append(Unit([child], [child], 100 + child.start / len(notes.lines)))
            elif child.kind == "section" and child.priority != "P0":
                visit(child, path if child is title else [*path, child], pinned)

    visit(top, [], False)
    return sorted(units, key=lambda unit: unit.worth)


def _can_move(notes: Notes, block: Block) -> bool:
    if block.kind in ("section", "managed") or any(part.priority == "P0" for part in block.walk()):
        return False
    return not re.match(_PERSONAL, notes.lines[block.start].lower())


def _runs(notes: Notes, blocks: list[Block], line_budget: int) -> list[list[Block]]:
    """A section moves whole unless it alone would take half the budget. A paragraph or table is never split."""
    if sum(block.end - block.start for block in blocks) <= line_budget // 2:
        return [blocks] if blocks else []
    runs = [[blocks[0]]]
    for block in blocks[1:]:
        last = runs[-1][-1]
        joined = block.kind == "fence" or _leads_in(notes, last) or (block.start == last.end and block.kind == "text")
        if joined or block.start - runs[-1][0].start < _CHUNK_LINES:
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _leads_in(notes: Notes, block: Block) -> bool:
    return block.kind == "text" and notes.lines[block.start].rstrip().endswith((":", "：", "**"))


@lru_cache(maxsize=1)  # every trial plan asks
def labels(notes: Notes) -> dict[int, list[int]]:
    """For the first line of each block, the lines that say what it is: its headings, and what leads in to its list."""
    found: dict[int, list[int]] = {}
    for section in (block for block in notes.root.walk() if block.kind == "section"):
        above = [] if section is notes.root else found[section.start] + [section.start] * (section.depth > 1)
        lead: list[int] = []
        for block in section.children:
            lead = [] if block.kind == "section" or _leads_in(notes, block) else lead
            found[block.start] = above + lead
            lead = [block.start] if _leads_in(notes, block) else lead
    return found


def group_lines(notes: Notes, units: list[Unit]) -> list[tuple[Block | None, list[int]]]:
    """The lines that leave, by the outermost section that they empty, or else by their own; in file order."""
    leaving = {line for unit in units for line in unit.lines}
    emptied: dict[int, bool] = {}
    groups: dict[Block | None, set[int]] = {}
    for unit in units:
        for section in unit.path:
            if section.start not in emptied:
                emptied[section.start] = all(_goes(notes, part, leaving) for part in section.walk())
        whole = next((section for section in unit.path if emptied[section.start]), None)
        if whole and whole not in groups:
            groups[whole] = set(range(whole.start, whole.end))
        elif not whole:
            groups.setdefault(unit.path[-1] if unit.path else None, set()).update(unit.lines)
    return sorted(((section, sorted(lines)) for section, lines in groups.items()), key=lambda group: group[1][0])


def _goes(notes: Notes, block: Block, leaving: set[int]) -> bool:
    is_frame = (block.kind == "section" and block.priority != "P0") or is_rule(notes.lines[block.start])
    return is_frame or block.start in leaving
