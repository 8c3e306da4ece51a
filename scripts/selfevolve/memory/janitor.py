"""Keeping MEMORY.md small: expiry by tag, and its size against the budget."""

from __future__ import annotations

from ..base.files import encode
from ..base.settings import Settings
from ..base.text import excerpt
from ..store.locate import reader_of
from ..store.notes import Block, Notes, without
from ..store.transaction import Transaction
from ..store.workspace import MEMORY, Workspace
from .budget import Budget, estimate_tokens
from .expiry import find_expired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_NAMED = 1000


def budget_of(workspace: Workspace, lines: int = 0, size: int = 0) -> Budget:
    return Budget(reader_of(workspace), lines or workspace.settings.memory_lines, size)


def expire(transaction: Transaction) -> list[str]:
    """Move what has outlived its tag to today's archive. Returns the first line of each block that moved."""
    workspace = transaction.workspace
    notes = Notes(transaction.text(MEMORY))
    expired = find_expired(notes, workspace.today, workspace.settings)
    if expired:
        leaving = {line for found in expired for line in found.lines}
        archive = archive_lines(transaction, notes, leaving)
        transaction.write(MEMORY, notes.bom + "".join(without(notes, leaving)))
        transaction.notes.append(f"{len(leaving)} expired lines moved to {archive}")
    return [notes.lines[found.block.start].strip() for found in expired]


def archive_lines(transaction: Transaction, notes: Notes, lines: set[int]) -> str:
    """Copy lines of MEMORY.md to today's archive, and return its name."""
    workspace = transaction.workspace
    archive = f"{workspace.archive}/auto-{workspace.today}.md"
    add_to_archive(transaction, archive, f"Expired from MEMORY.md on {workspace.today}", notes, sorted(lines))
    return archive


def add_to_archive(transaction: Transaction, name: str, title: str, notes: Notes, lines: list[int]) -> None:
    """The lines keep their bytes."""
    present = transaction.text(name) or f"# {title}\n"
    if not present.endswith("\n"):
        present += "\n"
    moved = "".join(notes.lines[line] for line in lines)
    transaction.write(name, f"{present}\n{moved}", like=MEMORY)


def stats(text: str, budget: Budget) -> dict[str, Any]:
    notes = Notes(text)
    cut = budget.cut_off(notes.lines)
    blocks = list(notes.root.walk())[1:]
    lost = [block for block in blocks if block.start in cut and block.kind != "comment"]
    over_budget = not budget.holds(notes.lines)
    # A file that the host loads whole does no harm by its length, unless the owner has asked for a shorter one.
    owner_set_limit = budget.lines != Settings.memory_lines or budget.size < budget.host.memory_chars
    return {
        "lines": len(notes.lines),
        "bytes": len(encode(text)),
        "tokens": estimate_tokens(text),
        "budget": {"lines": budget.lines, budget.unit: budget.size},
        "over_budget": over_budget,
        "needs_compacting": over_budget and (bool(cut) or owner_set_limit),
        "tags": {tag: sum(block.priority == tag for block in blocks) for tag in ("P0", "P1", "P2")},
        "not_loaded": [_place(notes, block) for block in lost[:_MOST_NAMED]],
    }


def _place(notes: Notes, block: Block) -> dict[str, Any]:
    return {"line": block.start + 1, "text": excerpt(notes.lines[block.start], 60), "heading": bool(block.title)}
