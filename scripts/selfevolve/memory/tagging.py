"""Giving lifetime tags to the headings of MEMORY.md, so that the janitor can keep it small by itself."""

from __future__ import annotations

from typing import Iterator

from ..base.errors import Refusal
from ..base.text import excerpt
from ..store.notes import Block, Notes
from ..store.transaction import Transaction
from ..store.workspace import MEMORY
from .units import file_title, is_short, movable_units
from .worth import Tier, stays
from .written_dates import day_written


def find_section(notes: Notes, title: str) -> Block | None:
    """The section with this title or, failing that, the only one whose title holds these words."""
    wanted = title.strip("# ").casefold()
    sections = [block for block in notes.root.walk() if block.kind == "section" and block.title]
    exact = [section for section in sections if section.title.casefold() == wanted]
    found = exact or [section for section in sections if wanted in section.title.casefold()]
    if len(found) > 1:
        titles = "; ".join(f"line {section.start + 1}: {excerpt(section.title, 40)}" for section in found[:5])
        raise Refusal(f"{len(found)} sections of MEMORY.md match {title!r} ({titles}); give more of the title")
    return next(iter(found), None)


def pin(transaction: Transaction, title: str) -> list[str]:
    """Keep a section from expiry and compaction. Returns the heading if it changed."""
    notes = Notes(transaction.text(MEMORY))
    section = find_section(notes, title)
    if section is None:
        raise Refusal(f"MEMORY.md has no section called {title!r}; give words of its heading")
    if section.priority == "P0":
        return []
    return _write_tags(transaction, notes, {section: "[P0]"})


def tag_sections(transaction: Transaction, line_budget: int) -> list[str]:
    """Tag what is about the user for good, and each dated log with its own day. Returns the new headings."""
    notes = Notes(transaction.text(MEMORY))
    today = transaction.workspace.today
    top = file_title(notes) or notes.root
    tags = {}
    for section in top.children:
        if section.kind == "section" and stays(section, is_short(section, line_budget), False, today):
            tags[section] = "[P0]"
    for section in _dated_logs(notes, today, line_budget):
        tags[section] = f"[P2][{day_written(section.title, today)}]"
    untagged = {section: tag for section, tag in tags.items() if not section.priority}
    return _write_tags(transaction, notes, untagged)


def _dated_logs(notes: Notes, today: str, line_budget: int) -> Iterator[Block]:
    """Sections with a date in their title, all of whose text is log."""
    units = movable_units(notes, today, line_budget)
    in_logs = {line for unit in units if unit.worth.tier is Tier.LOG for line in unit.lines}
    for section in notes.root.walk():
        if section.kind == "section" and section.children and day_written(section.title, today):
            if all(part.kind == "section" or part.start in in_logs for part in section.walk()):
                yield section


def _write_tags(transaction: Transaction, notes: Notes, tags: dict[Block, str]) -> list[str]:
    lines = list(notes.lines)
    for section, tag in tags.items():
        heading = lines[section.start].rstrip()
        lines[section.start] = f"{heading} {tag}{lines[section.start][len(heading) :]}"
    if tags:
        transaction.write(MEMORY, notes.bom + "".join(lines))
        transaction.notes.append(f"tagged {len(tags)} headings of MEMORY.md")
    return [excerpt(lines[start]) for start in sorted(section.start for section in tags)]
