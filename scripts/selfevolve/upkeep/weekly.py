"""The weekly reflection, steps a to g."""

from __future__ import annotations

from ..base.dates import days_between, shift, weekday
from ..entries.clusters import find_clusters
from ..entries.evict import decide, evict_in
from ..entries.ledgers import Ledgers
from ..memory.diaries import archive_old
from ..skills.drafts import draft_skills
from ..store.workspace import GLOBAL, Workspace
from . import narrative, narrative_files
from .outcome import Week
from .rules import reopen_failing
from .rules_record import RuleRecord
from .timeline import Period, Timeline

_FRIDAY = 4


def is_due(workspace: Workspace) -> bool:
    last = narrative_files.last_day(workspace, up_to=workspace.today)
    if not last or days_between(last, workspace.today) >= 7:
        return True
    return weekday(workspace.today) == _FRIDAY and last != workspace.today


def reflect(ledgers: Ledgers, rules: list[RuleRecord], archive: bool, dry_run: bool) -> Week:
    workspace = ledgers.workspace
    reopened = [record.entry for record in reopen_failing(ledgers, rules)]
    story = _write_narratives(ledgers, rules, workspace.today)
    name = narrative_files.name_in_view(ledgers.transaction, workspace.today)
    slips = sum(story.period.holds(day) for habit in story.habits for day in habit.days)
    week = Week(name, _count_errors(story.timelines, story.period), slips, reopened)
    if archive:
        week.diaries_moved = archive_old(ledgers.transaction)
        # A dry run moves nothing, so like eviction's own it goes without the audit.
        if not dry_run:
            week.audit_failures = _audit_if_needed(ledgers)
        if not week.audit_failures:
            week.archived = [decision.entry for decision in evict_in(ledgers) if decision.verdict == "archive"]
    week.drafted = draft_skills(ledgers, find_clusters(ledgers.entries()))
    return week


def _audit_if_needed(ledgers: Ledgers) -> list[str]:
    """The audit guards moves. It takes longer than the rest of an ordinary week's upkeep, so it waits for one."""
    if not any(decision.verdict == "archive" for decision in decide(ledgers)):
        return []
    from ..entries.audit import audit, failures

    return failures(audit(ledgers.workspace))


def complete_narrative(ledgers: Ledgers, rules: list[RuleRecord], last_run: str) -> None:
    """A narrative is often written on the morning of its last day. The next run adds what was recorded after that."""
    workspace = ledgers.workspace
    last = narrative_files.last_day(workspace, up_to=workspace.today)
    if last and last == last_run:
        _write_narratives(ledgers, rules, last)


def _write_narratives(ledgers: Ledgers, rules: list[RuleRecord], day: str) -> narrative.Story:
    story = narrative.gather(ledgers, rules, _period_ending(ledgers.workspace, day))
    for scope in [GLOBAL, *story.projects]:
        narrative_files.write(ledgers.transaction, scope, day, narrative.compose(story, scope))
    return story


def _period_ending(workspace: Workspace, day: str) -> Period:
    """It begins after the previous narrative, so that no day is left out."""
    previous = narrative_files.last_day(workspace, up_to=shift(day, -1))
    if previous:
        return Period(shift(previous, 1), day)
    return Period(shift(day, -6), day)


def _count_errors(timelines: list[Timeline], period: Period) -> dict[str, int]:
    errors = [timeline for timeline in timelines if timeline.lead.kind == "error"]
    return {
        "repeated": sum(timeline.recurrence >= 2 for timeline in errors),
        "new": sum(timeline.began_in(period) for timeline in errors),
        "fixed": sum(timeline.is_fixed for timeline in errors),
        "relapsed": sum(timeline.relapsed_in(period) for timeline in errors),
    }
