"""Moving what has not earned its place from the ledgers to the archives."""

from __future__ import annotations

from ..store.entry_writer import set_field
from ..store.usage import last_uses
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS, Workspace
from .eviction import Decision, fit
from .ledgers import Book, edit_book, read_book


def decide(book: Book, only: str = "") -> list[Decision]:
    """A verdict for each entry of the ledgers, or of the ledger `only`, in file order."""
    workspace, entries = book.workspace, book.entries()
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
                fit(found, book.lines(path), capacities[kind], settings)
            decisions += found
    return decisions


def evict_in(book: Book, only: str = "") -> list[Decision]:
    """The caller has run the audit."""
    decisions = decide(book, only)
    for decision in decisions:
        if decision.verdict == "archive":
            book.move(decision.entry, f"{ENTRY_ARCHIVE}/{decision.shelf}-{book.workspace.today[:4]}.md")
            book.transaction.notes.append(f"archived {decision.entry.name}: {decision.reason}")
    return decisions


def evict(workspace: Workspace, only: str = "", dry_run: bool = False) -> list[Decision]:
    if dry_run:
        return read_book(workspace, lambda book: decide(book, only))
    return edit_book(workspace, "evict", lambda book: evict_in(book, only))


def write_uses(book: Book) -> None:
    """Copy the days of use into the entries, so that they outlive `.state/`. An archived entry stays as it is."""
    uses = last_uses(book.workspace)
    for entry in book.entries() if uses else ():
        if not entry.archived and uses.get(entry.tag, "") > max(entry.last_used, entry.last_seen):
            book.rewrite(entry, set_field(book.text(entry), "last_used", uses[entry.tag]))
