"""The parts into which an oversized MEMORY.md can be cut, and the lines that leave with them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Iterator

from ..base.markdown import is_rule
from ..store.notes import Block, Notes
from .worth import Worth, stays, worth_of, worth_of_host_section

_RULES_SHARE = 4  # a section of rules that takes more than this part of the budget is a reference work
_RUN_LINES = 12
_PERSONAL = (
    r"\W*(?:name|call (?:me|them|him|her)|pronouns|time ?zone|language|姓名|称呼|时区)\W{0,3}[:：]"
    r"|\W*(?:my|the user'?s) name is"
)


@dataclass(eq=False)
class Unit:
    """Blocks that move together: a section's own content, or a run of it if the section is long."""

    path: list[Block]  # the sections that hold it, outermost first
    blocks: list[Block]
    worth: Worth

    @property
    def lines(self) -> list[int]:
        return [line for block in self.blocks for line in block.lines]


def file_title(notes: Notes) -> Block | None:
    """The first-level section that holds all the others, if there is one."""
    sections = [child for child in notes.root.children if child.kind == "section"]
    if len(sections) == 1 and sections[0].depth == 1:
        return sections[0]
    return None


def is_short(section: Block, line_budget: int) -> bool:
    return len(section.lines) <= max(_RUN_LINES, line_budget // _RULES_SHARE)


def movable_units(notes: Notes, today: str, line_budget: int) -> list[Unit]:
    """Least valuable first. P0, rules and who the user is are not among them."""
    title = file_title(notes)

    def visit(section: Block, path: list[Block], pinned: bool) -> Iterator[Unit]:
        if path:
            pinned = stays(section, is_short(section, line_budget), pinned, today)
        if not pinned:
            loose = [child for child in section.children if _can_move(notes, child)]
            for blocks in _runs(notes, loose, line_budget):
                yield Unit(path, blocks, worth_of(notes, path, blocks, today))
        for child in section.children:
            if child.priority == "P0":
                continue
            if child.kind == "managed" and child.title:
                yield Unit([child], [child], worth_of_host_section(child, today))
            elif child is title:
                yield from visit(child, path, pinned)
            elif child.kind == "section":
                yield from visit(child, [*path, child], pinned)

    return sorted(visit(notes.root, [], False), key=lambda unit: unit.worth)


def _can_move(notes: Notes, block: Block) -> bool:
    if block.kind in ("section", "managed") or any(part.priority == "P0" for part in block.walk()):
        return False
    return not re.match(_PERSONAL, notes.lines[block.start].lower())


def _runs(notes: Notes, blocks: list[Block], line_budget: int) -> list[list[Block]]:
    """A section moves whole unless it alone would take half the budget. A paragraph or table is never split."""
    if not blocks:
        return []
    if sum(len(block.lines) for block in blocks) <= line_budget // 2:
        return [blocks]
    runs = [[blocks[0]]]
    for block in blocks[1:]:
        run = runs[-1]
        if _belongs_with(notes, run[-1], block) or block.start - run[0].start < _RUN_LINES:
            run.append(block)
        else:
            runs.append([block])
    return runs


def _belongs_with(notes: Notes, earlier: Block, block: Block) -> bool:
    continues_text = block.kind == "text" and block.start == earlier.end
    return continues_text or block.kind == "fence" or _leads_in(notes, earlier)


def _leads_in(notes: Notes, block: Block) -> bool:
    return block.kind == "text" and notes.lines[block.start].rstrip().endswith((":", "：", "**"))


def find_labels(notes: Notes) -> dict[int, list[int]]:
    """For the first line of each block, the lines that say what it is: its headings, and what leads in to its list."""
    labels: dict[int, list[int]] = {}
    title = file_title(notes)
    for section in notes.root.walk():
        if section.kind != "section":
            continue
        headings = []
        if section is not notes.root and section is not title:
            headings = [*labels[section.start], *range(section.start, section.own_end)]
        lead_in: list[int] = []
        for block in section.children:
            if block.kind == "section" or _leads_in(notes, block):
                lead_in = []
            labels[block.start] = headings + lead_in
            if _leads_in(notes, block):
                lead_in = [block.start]
    return labels


def leaving_lines(notes: Notes, units: list[Unit]) -> dict[Block | None, set[int]]:
    """The lines that leave, by their outermost section. A section that is emptied goes with its heading."""
    moving = {line for unit in units for line in unit.lines}
    groups: dict[Block | None, set[int]] = {}
    visited = set()
    for unit in units:
        lines = groups.setdefault(next(iter(unit.path), None), set())
        lines.update(unit.lines)
        for section in unit.path:
            if section not in visited and all(_goes(notes, part, moving) for part in section.walk()):
                lines.update(section.lines)
            visited.add(section)
    return groups


def _goes(notes: Notes, block: Block, moving: set[int]) -> bool:
    is_frame = (block.kind == "section" and block.priority != "P0") or is_rule(notes.lines[block.start])
    return is_frame or block.start in moving
