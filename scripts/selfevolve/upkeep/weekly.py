"""The weekly reflection, steps a to g."""

from __future__ import annotations

from ..base.dates import days_between, shift, weekday
from ..base.files import decode, read_bytes
from ..entries.audit import audit, failures
from ..entries.clusters import find_clusters
from ..entries.evict import evict_in
from ..entries.gate import rule_proposals, weigh
from ..entries.ledgers import Ledgers
from ..memory.diaries import archive_old, dated_files, read_diaries
from ..skills.drafts import draft_skills
from ..store.entry import Entry
from ..store.workspace import Workspace
from . import narrative
from .rules import reopen_failing, rule_records

_FRIDAY = 4


class Week:
    """What the reflection found and did."""

    def __init__(self, ledgers: Ledgers) -> None:
        workspace, entries = ledgers.workspace, ledgers.entries()
        last = last_reflection(workspace, before=workspace.today)
        self.since = shift(last, 1) if last else shift(workspace.today, -6)
        self.errors = {group: len(found) for group, found in narrative.scan_errors(entries, self.since).items()}
        self.narrative = f"{workspace.narratives}/{workspace.today}.md"
        self.proposals = rule_proposals(weigh(entries, workspace.today, workspace.settings))
        self.clusters = find_clusters(entries)
        self.rules = rule_records(ledgers)
        self.was_written = False  # by an earlier run, so it may lack what happened since
        self.reopened: list[Entry] = []
        self.drafted: list[str] = []
        self.diaries_moved: list[str] = []
        self.audit_failures: list[str] = []
        self.archived: list[str] = []


def is_due(workspace: Workspace) -> bool:
    last = last_reflection(workspace, before=shift(workspace.today, 1))
    on_friday = weekday(workspace.today) == _FRIDAY and last != workspace.today
    return not last or on_friday or days_between(last, workspace.today) >= 7


def last_reflection(workspace: Workspace, before: str) -> str:
    """Read from the narratives themselves, so that it holds on every machine and after `undo`."""
    for day, name in reversed(dated_files(workspace, workspace.narratives)):
        if day < before and narrative.MARKER in decode(read_bytes(workspace.path(name)) or b""):
            return day
    return ""


def reflect(ledgers: Ledgers) -> Week:
    week = Week(ledgers)
    _write_narrative(ledgers, week)
    week.reopened = [record.entry for record in reopen_failing(ledgers)]
    week.diaries_moved = archive_old(ledgers.transaction)
    week.audit_failures = failures(audit(ledgers.workspace))
    if not week.audit_failures:
        week.archived = [decision.entry.name for decision in evict_in(ledgers) if decision.verdict == "archive"]
    week.drafted = draft_skills(ledgers, week.clusters)
    return week


def _write_narrative(ledgers: Ledgers, week: Week) -> None:
    """Once it says anything it stays, since the agent adds its own reflection to it."""
    workspace, transaction = ledgers.workspace, ledgers.transaction
    present = transaction.text(week.narrative)
    empty = narrative.compose(week.since, workspace.today, [], [], [], [], [])
    week.was_written = narrative.MARKER in present and present != empty
    if week.was_written:
        return
    notes, _ = read_diaries(workspace, week.since)
    text = narrative.compose(
        week.since, workspace.today, notes, ledgers.entries(), week.proposals, week.clusters, week.rules
    )
    if present != text:
        if present == empty:
            transaction.write(week.narrative, text)
        else:
            transaction.append(week.narrative, f"\n{text}" if present else text, like=workspace.ledger("learning"))
        transaction.notes.append(f"wrote {week.narrative}")
