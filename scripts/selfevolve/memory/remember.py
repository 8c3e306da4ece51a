"""Adding a line to MEMORY.md, and retiring the lines that it replaces."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Sequence

from ..base.errors import Refusal
from ..base.files import encode
from ..base.text import clean, excerpt, one_line
from ..store.escape import escape_line
from ..store.locate import git_obstacle
from ..store.notes import Block, Notes, without
from ..store.transaction import Transaction, line_end, transact
from ..store.workspace import MEMORY, Workspace
from .expiry import own_lines
from .janitor import archive_lines
from .tagging import find_section

LIFETIMES = ("P0", "P1", "P2")
MAX_CHARS = 1000
_DEFAULT_SECTIONS = ("Notes", "备注")
_BULLET_AND_TAG = r"(?i)^(?:[-*+] +)?(?:\[P[012]\](?: ?\[[\d-]+\])? *)?"


@dataclass
class Remembered:
    line: str = ""  # as it now stands; '' if lines were only retired
    retired: list[str] = field(default_factory=list)


def remember(
    workspace: Workspace,
    text: str,
    lifetime: str = "P1",
    section: str = "",
    replaces: Sequence[str] = (),
    dry_run: bool = False,
) -> Remembered:
    """Each of `replaces` is a part of one line, which moves to the archive. Without `text`, only that is done."""
    fact = _checked(text)
    if not fact and not replaces:
        raise Refusal("there is nothing to remember; give the text of the line, or --replaces with part of an old one")
    obstacle = git_obstacle(workspace)
    if obstacle:
        raise Refusal(f"{obstacle}, and a change to MEMORY.md would be in its way; try again later, or use `record`")

    def plan(transaction: Transaction) -> Remembered:
        result = Remembered(retired=_retire(transaction, replaces))
        if fact:
            result.line = _add(transaction, fact, lifetime, one_line(clean(section)))
        return result

    return transact(workspace, "remember", plan, dry_run)


def _checked(text: str) -> str:
    if len(text) > MAX_CHARS:
        raise Refusal(f"the line has {len(text):,} characters; the limit is {MAX_CHARS:,}, so keep what matters")
    fact = one_line(clean(text))
    if re.match(r"(?i)(?:[-*+] +)?\[P[012]\]", fact):
        raise Refusal("leave the tag out of the text; give it as --keep P0, P1 or P2")
    return escape_line(_fact_of(fact))


def _fact_of(line: str) -> str:
    return re.sub(_BULLET_AND_TAG, "", line.strip())


def _retire(transaction: Transaction, parts: Sequence[str]) -> list[str]:
    if not parts:
        return []
    notes = Notes(transaction.text(MEMORY))
    blocks = [_block_with(notes, part) for part in parts]
    _refuse_to_take_along_p0(blocks)
    leaving = {line for block in blocks for line in own_lines(notes, block)}
    archive = archive_lines(transaction, notes, leaving)
    transaction.write(MEMORY, notes.bom + "".join(without(notes, leaving)))
    transaction.notes.append(f"{len(leaving)} replaced lines moved to {archive}")
    return [excerpt(notes.lines[block.start]) for block in blocks]


def _refuse_to_take_along_p0(blocks: list[Block]) -> None:
    for block in blocks:
        for part in block.walk():
            if part.priority == "P0" and part not in blocks:
                raise Refusal(
                    f"line {part.start + 1} of MEMORY.md is P0, and would go with line {block.start + 1}; "
                    "name it in another --replaces, or move it first"
                )


def _block_with(notes: Notes, part: str) -> Block:
    wanted = one_line(part)
    items = (block for block in notes.root.walk() if block.kind in ("bullet", "text"))
    holding = [block for block in items if wanted and wanted in one_line(notes.lines[block.start])]
    found = [block for block in holding if _fact_of(notes.lines[block.start]) == _fact_of(wanted)][:1] or holding
    if not found:
        raise Refusal(f"no line of MEMORY.md holds {excerpt(part, 60)!r}; a learned rule is changed with `update`")
    if len(found) > 1:
        numbers = ", ".join(str(block.start + 1) for block in found[:8])
        raise Refusal(f"lines {numbers} of MEMORY.md all hold {excerpt(part, 60)!r}; give more of the one you mean")
    return found[0]


def _add(transaction: Transaction, fact: str, lifetime: str, title: str) -> str:
    """A fact that already stands gets the new tag in its place, unless it is there for good."""
    notes = Notes(transaction.text(MEMORY) or "# Memory\n")
    ending = line_end(encode("".join(notes.lines[:1]))).decode()
    line = f"- {_tag(lifetime, transaction.workspace.today)} {fact}"
    lines = list(notes.lines)
    if lines and not lines[-1].endswith("\n"):
        lines[-1] += ending
    same = _bullet_saying(notes, fact)
    if same and (same.priority == "P0" or (lifetime != "P0" and not _can_expire(notes, same))):
        return notes.lines[same.start].strip()
    if same:
        lines[same.start] = line + ending
    else:
        position, new = _placed(notes, title, line)
        lines[position:position] = [text + ending for text in new]
    transaction.write(MEMORY, notes.bom + "".join(lines))
    transaction.notes.append("added a line to MEMORY.md")
    return line


def _can_expire(notes: Notes, bullet: Block) -> bool:
    return any(block.day and bullet.start in block.lines for block in notes.root.walk())


def _tag(lifetime: str, today: str) -> str:
    if lifetime == "P0":
        return "[P0]"
    return f"[{lifetime}][{today}]"


def _bullet_saying(notes: Notes, fact: str) -> Block | None:
    for block in notes.root.walk():
        if block.kind == "bullet" and not block.depth and _fact_of(notes.lines[block.start]) == fact:
            return block
    return None


def _placed(notes: Notes, title: str, line: str) -> tuple[int, list[str]]:
    """Where the line goes, and the lines to put there: at the end of its section's own text, or in a new section."""
    section = _section_for(notes, title)
    if section is None:
        return len(notes.lines), ["", f"## {escape_line(title or _DEFAULT_SECTIONS[0])}", "", line]
    own = [child for child in section.children if not child.title]
    if own and own[-1].kind == "bullet":
        return own[-1].end, [line]
    return max([section.own_end, *(child.end for child in own)]), ["", line]


def _section_for(notes: Notes, title: str) -> Block | None:
    if title:
        return find_section(notes, title)
    sections = (block for block in notes.root.walk() if block.kind == "section")
    return next((section for section in sections if section.title in _DEFAULT_SECTIONS), None)
