"""Moving what has not earned its place from the ledgers to the archives."""

from __future__ import annotations

from ..store.entry_writer import set_field
from ..store.usage import last_uses
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS, Workspace
from .eviction import Decision, fit
from .ledgers import Ledgers, edit_ledgers, read_ledgers


def decide(ledgers: Ledgers, only: str = "") -> list[Decision]:
    """A verdict for each entry of the ledgers, or of the ledger `only`, in file order."""
    workspace, entries = ledgers.workspace, ledgers.entries()
    today, settings, uses = workspace.today, workspace.settings, last_uses(workspace)
    capacities = {"learning": settings.learnings_lines, "error": settings.errors_lines}
    decisions: list[Decision] = []
    for kind in LEDGERS:
        path = workspace.ledger(kind)
        if only in ("", path):
            found = [
                Decision(entry, today, settings, uses.get(entry.tag, "")) for entry in entries if entry.path == path
            ]
            if kind in capacities:
                fit(found, ledgers.lines(path), capacities[kind], settings)
            decisions += found
    return decisions


def evict_in(ledgers: Ledgers, only: str = "") -> list[Decision]:
    """The caller has run the audit."""
    decisions = decide(ledgers, only)
    for decision in decisions:
        if decision.verdict == "archive":
            ledgers.move(decision.entry, f"{ENTRY_ARCHIVE}/{decision.shelf}-{ledgers.workspace.today[:4]}.md")
            ledgers.transaction.notes.append(f"archived {decision.entry.name}: {decision.reason}")
    return decisions


def evict(workspace: Workspace, only: str = "", dry_run: bool = False) -> list[Decision]:
    if dry_run:
        return read_ledgers(workspace, lambda ledgers: decide(ledgers, only))
    return edit_ledgers(workspace, "evict", lambda ledgers: evict_in(ledgers, only))


def write_uses(ledgers: Ledgers) -> None:
    """Copy the days of use into the entries, so that they outlive `.state/`. An archived entry stays as it is."""
    uses = last_uses(ledgers.workspace)
    for entry in ledgers.entries() if uses else ():
        if not entry.archived and uses.get(entry.tag, "") > max(entry.last_used, entry.last_seen):
            ledgers.rewrite(entry, set_field(ledgers.text(entry), "last_used", uses[entry.tag]))
