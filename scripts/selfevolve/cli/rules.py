"""`rules`: whether each rule, check and habit's briefing works."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.text import excerpt
from ..capture.records import HabitRecord, habit_records
from ..entries.ledgers import read_ledgers
from ..store.locate import stores_in_view
from ..store.workspace import Workspace
from ..upkeep.rules import rule_records
from ..upkeep.rules_record import RuleRecord
from ..upkeep.verdicts import FAILING, UNTESTED, WORKING
from .reply import Reply, first

_ORDER = (FAILING, WORKING, UNTESTED)
_MAX_LINES = 60
_MAX_HABIT_LINES = 20


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the common options."""


def run(args: Namespace, workspace: Workspace) -> Reply:
    records = []
    elsewhere = 0
    for store in stores_in_view(workspace):
        for record in read_ledgers(store, rule_records):
            if record.entry.scope in store.scopes:
                records.append(record)
            else:
                elsewhere += 1
    records.sort(key=lambda record: (_ORDER.index(record.verdict), not record.is_promoted))
    habits = _briefed_habits(workspace)
    data = {
        "rules": [record.as_json() for record in records if record.is_promoted],
        "lessons": [record.as_json() for record in records if not record.is_promoted],
        "habits": [habit.as_json() for habit in habits],
        "in_other_projects": elsewhere,
    }
    lines = first([line for record in records for line in _lines(record)], _MAX_LINES, "use --json")
    lines = lines or ["No rule has been promoted here yet, and no lesson has a check."]
    lines += first([line for habit in habits for line in _habit_lines(habit)], _MAX_HABIT_LINES, "use --json")
    if elsewhere:
        lines.append(f"Other projects have {elsewhere} more; run `rules` there.")
    return Reply(data, lines)


def _briefed_habits(workspace: Workspace) -> list[HabitRecord]:
    """In a project's own store, a habit has no scope."""
    habits = []
    for store in stores_in_view(workspace):
        in_view = (store.scope, *store.scopes)
        habits += [habit for habit in habit_records(store) if habit.machine or habit.scope in in_view]
    return [habit for habit in habits if habit.briefed_on and habit.live]


def _habit_lines(habit: HabitRecord) -> list[str]:
    before = f"{habit.before.slipped} of {habit.before.worked} sessions before it was briefed on {habit.briefed_on}"
    since = f"{habit.since.slipped} of {habit.since.worked} since"
    return [f"habit {habit.key}: {excerpt(habit.advice)}", f"  slipped in {before}, and {since}"]


def _lines(record: RuleRecord) -> list[str]:
    entry = record.entry
    lines = [
        f"{record.verdict} {entry.key or entry.name}: {excerpt(entry.action or entry.summary)}",
        f"  since {record.since}: {record.sentence}",
    ]
    if record.verdict == FAILING and not record.observable:
        lines.append(f"  give it a check (check add {entry.name} …), or rewrite it (update {entry.name} --action …)")
    elif record.verdict == FAILING and record.after.complied != set(record.after.relapses):
        lines.append(f"  change its check (check list {entry.name}), or rewrite it (update {entry.name} --action …)")
    if record.review:
        lines.append(f"  review it: {record.review}")
    return lines
