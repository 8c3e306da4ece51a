"""Moving what has not earned its place from the ledgers to the archives."""

from __future__ import annotations

from ..store.entry import Entry
from ..store.usage import last_uses
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS, Workspace
from .eviction import ARCHIVE, Decision, fit
from .ledgers import Ledgers, edit_ledgers, read_ledgers


def evict(workspace: Workspace, only: str = "", dry_run: bool = False) -> list[Decision]:
    if dry_run:
        return read_ledgers(workspace, lambda ledgers: _decide(ledgers, ledgers.index.brief_entries(), only))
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
    """A verdict for each entry of the ledgers, or of the ledger `only`, in file order."""
    return _decide(ledgers, ledgers.entries(), only)


def _decide(ledgers: Ledgers, entries: list[Entry], only: str) -> list[Decision]:
    workspace = ledgers.workspace
    settings = workspace.settings
    capacities = {"learning": settings.learnings_lines, "error": settings.errors_lines}
    uses = last_uses(workspace)
    decisions: list[Decision] = []
    for kind in LEDGERS:
        path = workspace.ledger(kind)
        if only not in ("", path):
            continue
        held = [entry for entry in entries if entry.path == path]
        own = [Decision(entry, workspace.today, settings, uses.get(entry.tag, "")) for entry in held]
        if kind in capacities:
            fit(own, ledgers.lines(path), capacities[kind], settings)
        decisions += own
    return decisions


def write_uses(ledgers: Ledgers) -> None:
    """Copy the days of use into the entries, so that they outlive `.state/`. An archived entry stays as it is."""
    uses = last_uses(ledgers.workspace)
    if not uses:
        return
    for entry in ledgers.entries():
        if not entry.archived and uses.get(entry.tag, "") > max(entry.last_used, entry.last_seen):
            ledgers.set_fields(entry, {"last_used": uses[entry.tag]})
