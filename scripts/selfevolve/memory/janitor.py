"""Keeping MEMORY.md small: expiry by tag, and its size against the budget."""

from __future__ import annotations

from ..base.files import encode
from ..base.markdown import heading
from ..base.text import excerpt
from ..store.locate import reader_of
from ..store.notes import Notes, without
from ..store.transaction import Transaction
from ..store.workspace import MEMORY, Workspace
from .budget import Budget, estimate_tokens
from .expiry import find_expired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def budget_of(workspace: Workspace, lines: int = 0, size: int = 0) -> Budget:
    return Budget(reader_of(workspace), lines or workspace.settings.memory_lines, size)


def expire(transaction: Transaction) -> list[str]:
    """Move what has outlived its tag to today's archive. Returns the first line of each block that moved."""
    workspace, notes = transaction.workspace, Notes(transaction.text(MEMORY))
    expired = find_expired(notes, workspace.today, workspace.settings)
    if expired:
        leaving = {line for found in expired for line in found.lines}
        archive = f"{workspace.archive}/auto-{workspace.today}.md"
        add_to_archive(transaction, archive, f"Expired from MEMORY.md on {workspace.today}", notes, sorted(leaving))
        transaction.write(MEMORY, notes.bom + "".join(without(notes, leaving)))
        transaction.notes.append(f"{len(leaving)} expired lines moved to {archive}")
    return [notes.lines[found.block.start].strip() for found in expired]


def add_to_archive(transaction: Transaction, name: str, title: str, notes: Notes, lines: list[int]) -> None:
    """The lines keep their bytes."""
    moved = "".join(notes.lines[line] for line in lines)
    present = transaction.text(name) or f"# {title}\n"
    transaction.write(name, present + ("\n" if present.endswith("\n") else "\n\n") + moved, like=MEMORY)


def stats(text: str, budget: Budget) -> dict[str, Any]:
    notes = Notes(text)
    cut = budget.cut_off(notes.lines)
    blocks = [block for block in notes.root.walk() if block is not notes.root]
    lost = [block for block in blocks if block.start in cut and block.kind != "comment"]
    return {
        "lines": len(notes.lines),
        "bytes": len(encode(text)),
        "tokens": estimate_tokens(text),
        "budget": {"lines": budget.lines, budget.unit: budget.size},
        "over_budget": not budget.holds(notes.lines),
        "tags": {tag: sum(block.priority == tag for block in blocks) for tag in ("P0", "P1", "P2")},
        "not_loaded": [
            {"line": block.start + 1, "text": excerpt(line, 60), "heading": bool(heading(line)[0])}
            for block in lost[:1000]
            for line in notes.lines[block.start : block.start + 1]
        ],
    }
