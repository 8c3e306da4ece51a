"""What the report shows, asked of the same policy that `daily` follows."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ...base.dates import shift
from ...capture.records import HabitRecord, days_worked, habit_records
from ...entries.evict import decide
from ...entries.eviction import Decision
from ...entries.gate import Evidence, rule_proposals, weigh
from ...entries.ledgers import Ledgers
from ...skills.finding import list_skills
from ...skills.skill_files import Skill
from ...store.entry import Entry
from ...store.workspace import MEMORY, Workspace
from ..habits import is_habit, worth_telling
from ..rules import rule_records
from ..rules_record import RuleRecord
from ..tags import UNKNOWN, Tags, is_tagged, tags_of
from ..timeline import Period, Timeline, is_mistake, timelines
from ..verdicts import FAILING, UNTESTED, WORKING
from .trend import COMPARED_DAYS, SPAN, Mistake, Trend, measure

NOTICE_DAYS = 14
_ORDER = (FAILING, WORKING, UNTESTED)


class Repeat(NamedTuple):
    times: int
    entry: Entry


class Departure(NamedTuple):
    days: int  # until it is archived, if it stays unused
    entry: Entry


@dataclass
class Facts:
    """Of every scope. Each list has what matters most first."""

    workspace: Workspace
    entries: list[Entry]
    sessions: int
    trend: Trend
    habits: list[HabitRecord]
    rules: list[RuleRecord]
    repeats: list[Repeat]
    pathology: Counter[Tags]
    guessed: bool  # some of those tags come from an entry's wording
    rising: list[Evidence]
    leaving: list[Departure]
    memory_text: str
    drafts: list[Skill]


def gather(ledgers: Ledgers) -> Facts:
    workspace = ledgers.workspace
    entries = ledgers.entries()
    mistakes = [entry for entry in entries if is_mistake(entry)]
    # A habit's record has more of its sessions than its entry lists, and a habit of this machine has no entry.
    habits = habit_records(workspace)
    others = timelines(entry for entry in mistakes if not is_habit(entry))
    dated = [_dated(timeline, workspace.today) for timeline in others]
    dated += [_dated_habit(habit, workspace.today) for habit in habits]
    worked = days_worked(workspace)
    rules = rule_records(ledgers)
    return Facts(
        workspace=workspace,
        entries=entries,
        sessions=len(worked),
        trend=measure(dated, worked, workspace.today),
        habits=worth_telling(habits),
        rules=sorted(rules, key=lambda record: (_ORDER.index(record.verdict), -len(record.after.occasions))),
        repeats=_repeats(others, workspace.today),
        pathology=_pathology(mistakes),
        guessed=not all(map(is_tagged, mistakes)),
        rising=_rising(workspace, entries),
        leaving=_leaving(ledgers),
        memory_text=ledgers.transaction.text(MEMORY),
        drafts=[skill for skill in list_skills(workspace, every_scope=True) if skill.waiting],
    )


def _dated(timeline: Timeline, today: str) -> Mistake:
    """Repeats go unlisted in an entry that was counted by hand, and in the middle of a long list of sightings."""
    undated = 0
    for entry in timeline.entries:
        if not entry.sightings or _is_compared(entry.unlisted_until, today):
            undated += max(0, entry.recurrence - len(entry.tasks))
    return Mistake([sighting.day for sighting in timeline.sightings], undated)


def _dated_habit(habit: HabitRecord, today: str) -> Mistake:
    """A record lists only its latest sessions."""
    if habit.days and _is_compared(habit.days[0], today):
        return Mistake(habit.days, habit.sessions - len(habit.days))
    return Mistake(habit.days)


def _is_compared(day: str, today: str) -> bool:
    return day > shift(today, -COMPARED_DAYS)


def _repeats(found: list[Timeline], today: str) -> list[Repeat]:
    lately = Period(shift(today, 1 - 7 * SPAN), today)
    repeats = [Repeat(timeline.times_in(lately) - timeline.began_in(lately), timeline.lead) for timeline in found]
    return sorted((repeat for repeat in repeats if repeat.times), key=lambda repeat: -repeat.times)


def _pathology(mistakes: list[Entry]) -> Counter[Tags]:
    counts: Counter[Tags] = Counter()
    for entry in mistakes:
        counts[tags_of(entry)] += entry.recurrence
    del counts[UNKNOWN]
    return counts


def _rising(workspace: Workspace, entries: list[Entry]) -> list[Evidence]:
    lessons = [entry for entry in entries if not is_habit(entry)]
    weighed = [found for found in weigh(lessons, workspace.today, workspace.settings) if not found.lead.promoted_on]
    ready = [found for found in weighed if found.passed and not found.promoted]
    return ready + sorted(rule_proposals(weighed), key=lambda found: len(found.missing))


def _leaving(ledgers: Ledgers) -> list[Departure]:
    """A promoted entry is left out, since its rule lives on."""
    decisions = [decision for decision in decide(ledgers) if decision.entry.status != "promoted"]
    decisions.sort(key=lambda decision: (decision.entry.closed, decision.score))
    found = [_departure(decision, ledgers.workspace) for decision in decisions]
    return sorted(filter(None, found), key=lambda departure: departure.days)


def _departure(now: Decision, workspace: Workspace) -> Departure | None:
    if now.verdict == "archive":
        return Departure(0, now.entry)
    if now.verdict == "exempt":
        return None
    used = shift(workspace.today, -now.idle)
    for days in range(1, NOTICE_DAYS + 1):
        if Decision(now.entry, shift(workspace.today, days), workspace.settings, used).verdict == "archive":
            return Departure(days, now.entry)
    return None
