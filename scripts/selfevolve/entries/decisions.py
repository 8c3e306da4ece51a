"""The verdict on every entry of a store's ledgers. Nothing here writes, so a dry run loads no code that does."""

from __future__ import annotations

from ..search.index import Index, consult
from ..search.sources import ENTRIES
from ..store.entry import Entry
from ..store.usage import last_uses
from ..store.workspace import LEDGERS, Workspace
from .eviction import Decision, fit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def forecast(workspace: Workspace, only: str = "") -> list[Decision]:
    """What `evict` would decide. The entries have only their `brief_facts`."""

    def question(index: Index) -> list[Decision]:
        return decide_on(workspace, index.brief_entries(), lambda path: index.file(path).lines, only)

    return consult(workspace, ENTRIES, question)


def decide_on(workspace: Workspace, entries: list[Entry], lines: Callable[[str], int], only: str) -> list[Decision]:
    """A verdict for each entry of the ledgers, or of the ledger `only`, in file order."""
    today = workspace.today
    settings = workspace.settings
    capacities = {"learning": settings.learnings_lines, "error": settings.errors_lines}
    uses = last_uses(workspace)
    decisions: list[Decision] = []
    for kind in LEDGERS:
        path = workspace.ledger(kind)
        if only not in ("", path):
            continue
        own = [Decision(entry, today, settings, uses.get(entry.tag, "")) for entry in entries if entry.path == path]
        if kind in capacities:
            fit(own, lines(path), capacities[kind], settings)
        decisions += own
    return decisions
