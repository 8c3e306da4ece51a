"""Moving what has not earned its place from the ledgers to the archives."""

from __future__ import annotations

from ..store.usage import last_uses
from ..store.workspace import ENTRY_ARCHIVE, Workspace
from .decisions import decide_on
from .eviction import ARCHIVE, Decision
from .ledgers import Ledgers, edit_ledgers


def evict(workspace: Workspace, only: str = "") -> list[Decision]:
    return edit_ledgers(workspace, "evict", lambda ledgers: evict_in(ledgers, only))


def evict_in(ledgers: Ledgers, only: str = "") -> list[Decision]:
    """The caller has run the audit."""
    year = ledgers.workspace.today[:4]
    decisions = decide(ledgers, only)
    for decision in decisions:
        if decision.verdict == ARCHIVE:
            ledgers.move(decision.entry, f"{ENTRY_ARCHIVE}/{decision.archive}-{year}.md")
            ledgers.transaction.notes.append(f"archived {decision.entry.name}: {decision.reason}")
    return decisions


def decide(ledgers: Ledgers, only: str = "") -> list[Decision]:
    return decide_on(ledgers.workspace, ledgers.entries(), ledgers.lines, only)


def write_uses(ledgers: Ledgers) -> None:
    """Copy the days of use into the entries, so that they outlive `.state/`. An archived entry stays as it is."""
    uses = last_uses(ledgers.workspace)
    if not uses:
        return
    for entry in ledgers.entries():
        if not entry.archived and uses.get(entry.tag, "") > max(entry.last_used, entry.last_seen):
            ledgers.set_fields(entry, {"last_used": uses[entry.tag]})
