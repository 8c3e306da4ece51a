"""Recording: a new entry, or one more sighting of a known key."""

from __future__ import annotations

from ..search.similar import nearest
from ..store.entry import LESSON, Entry
from ..store.locate import require_git_at_rest
from ..store.workspace import Workspace
from .adding import add_entry, add_lesson
from .ledgers import Ledgers, edit_ledgers
from .report import Report, scope_named
from .stores import takers_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BATCH = 100_000
_COMPARED_PER_BATCH = 50  # each comparison is a search
_COMPARED = 8
_SUGGESTED = 3


class Recorded:
    """What became of one report."""

    def __init__(self, identifier: str, key: str, outcome: str, entry: Entry | None = None) -> None:
        self.id = identifier
        self.key = key
        self.outcome = outcome  # added, merged or restored
        self.entry = entry  # None for a JSON lesson, which is not counted
        self.similar: list[tuple[float, Entry]] = []
        self.unstored: list[str] = []  # fields of a sighting that the entry already had, with other text
        self.overruled: list[Entry] = []  # older lessons that say the opposite

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"id": self.id, "outcome": self.outcome, "key": self.key}
        data["similar"] = [
            {"id": other.name, "key": other.key or None, "summary": other.summary, "score": round(score, 2)}
            for score, other in self.similar
        ]
        if self.entry:
            data["recurrence"] = self.entry.recurrence
            data["conflict"] = bool(self.entry.earlier_advice)
            data["overrules"] = [other.name for other in self.overruled]
        data["unstored"] = self.unstored
        return data


def record(workspace: Workspace, reports: list[Report], dry_run: bool = False) -> list[Recorded]:
    """Record all of the reports or none, each in the store that takes it."""
    batches = _by_store(workspace, reports)
    if len(batches) > 1 and not dry_run:
        # Each store has its own transaction, so a refusal must come before the first of them.
        for store, batch in batches:
            require_git_at_rest(store)
            _record_batch(store, batch, dry_run=True)
    results: dict[Report, Recorded] = {}
    for store, batch in batches:
        results.update(zip(batch, _record_batch(store, batch, dry_run)))
    return [results[report] for report in reports]


def record_in(ledgers: Ledgers, report: Report) -> Recorded:
    if report.kind == LESSON:
        result = Recorded(add_lesson(ledgers, report), "", "added")
    elif "supersedes" in report.values:
        result = _replace(ledgers, report)
    else:
        result = _add_or_sight(ledgers, report, report.key)
    ledgers.transaction.notes.append(f"{result.outcome} {result.id}")
    return result


def _by_store(workspace: Workspace, reports: list[Report]) -> list[tuple[Workspace, list[Report]]]:
    batches: dict[str, tuple[Workspace, list[Report]]] = {}
    for report, store in zip(reports, takers_of(workspace, reports)):
        if store is not workspace:
            report.scope = scope_named(store, report.named_scope)
        _, batch = batches.setdefault(store.root, (store, []))
        batch.append(report)
    return list(batches.values())


def _record_batch(store: Workspace, reports: list[Report], dry_run: bool) -> list[Recorded]:
    def plan(ledgers: Ledgers) -> list[Recorded]:
        results = [record_in(ledgers, report) for report in reports]
        earlier: list[Entry] = []
        for report, result in zip(reports[:_COMPARED_PER_BATCH], results):
            _compare(ledgers, report, result, earlier)
            if result.entry:
                earlier.append(result.entry)
        return results

    results = edit_ledgers(store, "record", plan, dry_run)
    if not dry_run:
        store.note_project()
    return results


def _compare(ledgers: Ledgers, report: Report, result: Recorded, earlier: list[Entry]) -> None:
    """Suggest the entries that it may repeat, and set aside those that it contradicts."""
    if result.outcome != "added" and not report.by_owner:
        return
    visible = (*ledgers.workspace.scopes, report.scope)
    found = nearest(ledgers.index, report.values["summary"], report.action, _COMPARED)
    found = [(score, other) for score, other in found if other.scope in visible]
    rivals = [*earlier, *ledgers.known([other for _, other in found])]
    if result.entry and result.entry.action and rivals:
        from .overruling import settle_opposites

        result.overruled = settle_opposites(ledgers, result.entry, rivals)
    if result.outcome == "added" and "supersedes" not in report.values:
        result.similar = found[:_SUGGESTED]


def _add_or_sight(ledgers: Ledgers, report: Report, key: str, replaced: Entry | None = None) -> Recorded:
    known = [entry for entry in ledgers.in_view(key, report.scope) if entry is not replaced]
    if not known:
        entry = add_entry(ledgers, key, report)
        return Recorded(entry.id, key, "added", entry)
    from .gate import lead_of
    from .sighting import add_sighting

    entry = lead_of(known)
    result = Recorded(entry.name, entry.key, "merged", entry)
    if entry.archived:
        result.outcome = "restored"
    result.unstored = add_sighting(ledgers, entry, report)
    return result


def _replace(ledgers: Ledgers, report: Report) -> Recorded:
    from .overruling import supersede

    old = ledgers.find(report.values["supersedes"])
    key = report.values.get("key") or old.key or report.key
    result = _add_or_sight(ledgers, report, key, replaced=old)
    supersede(ledgers, old, result.id)
    return result
