"""Gathering each rule's record, and what upkeep does about a rule that is not working."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..capture import trace
from ..capture.records import released_keys
from ..checks.deeds import BREACH, OVERRIDDEN, Deed, deeds_by_check
from ..checks.lesson_check import MENTION, LessonCheck
from ..checks.lessons import checks_of
from ..entries.ledgers import Ledgers
from ..entries.rules import standing_rule
from ..store.check_format import BLOCK, ON_STOP, REMIND
from ..store.entry import CAPTURED, Entry
from ..store.entry_writer import set_field
from ..store.locate import every_store
from ..store.workspace import GLOBAL, Workspace
from .item import Item, quote, reference
from .rules_record import CheckRecord, RuleRecord
from .verdicts import FAILING, MIN_RELAPSES

MIN_FIRINGS = 3  # tasks in which a check spoke, before its wording or effect is questioned


def rule_records(ledgers: Ledgers) -> list[RuleRecord]:
    """For each rule that stands, and each other lesson whose breach a check can see, in every scope of the store."""
    workspace = ledgers.workspace
    lines = {entry.row: command_lines for entry, command_lines in ledgers.index.with_checks()}
    deeds = deeds_by_check(workspace)
    records = []
    for entry in ledgers.entries():
        if entry.retired or not (entry.promoted_on or entry.row in lines):
            continue
        rule = standing_rule(ledgers, entry)
        checks = _check_records(checks_of(entry, lines.get(entry.row, [])), deeds)
        if rule or any(check.held.judged for check in checks):
            records.append(RuleRecord(workspace, entry, rule or entry.advice, bool(rule), checks))
    records = _one_for_each_key(records)
    for record in records:
        _count_sightings(record, ledgers)
        for check in record.checks:
            record.count_deeds(check)
    _count_captured([record for record in records if record.entry.source == CAPTURED], workspace)
    return records


def reopen_failing(ledgers: Ledgers, records: list[RuleRecord]) -> list[RuleRecord]:
    """Return to its ledger, for a rewrite, each rule whose mistake keeps happening. It stands until that is done.

    Breaches that a check saw call for a change to the check instead, which `rule_items` offers.
    """
    failing = [record for record in records if _needs_rewrite(record)]
    for record in failing:
        entry = record.entry
        reason = f"{len(record.after.relapses)} relapses since {entry.promoted_on}"
        text = set_field(ledgers.text(entry), "rewrite", reason)
        ledgers.rewrite(entry, set_field(text, "status", "pending"))
        ledgers.restore(entry)
        ledgers.transaction.notes.append(f"reopened {entry.name}: {reason}")
    return failing


def rule_items(ledgers: Ledgers, records: list[RuleRecord]) -> Iterator[Item]:
    """The worksheet's questions about checks and rules."""
    for record in records:
        for check in record.checks:
            yield from _check_items(ledgers, record, check)
    yield from _review_items(ledgers, records)


def _review_items(ledgers: Ledgers, records: list[RuleRecord]) -> Iterator[Item]:
    for record in records:
        if not record.review:
            continue
        entry = record.entry
        say = record.workspace.say
        advice = quote(entry.action or entry.summary)
        text = say("Retire this rule? It is untested since {day}: {advice}", day=record.since, advice=advice)
        if record.works_again:
            text = say("Retire this rule? The command that it avoids works again: {advice}", advice=advice)
        command = ("update", reference(ledgers, entry), "--status", "resolved")
        yield Item("review", entry.tag + record.review, text, command, entry.scope)


def _check_items(ledgers: Ledgers, record: RuleRecord, check: CheckRecord) -> Iterator[Item]:
    fired = len(check.tasks(BREACH))
    overridden = len(check.tasks(OVERRIDDEN))
    if fired < MIN_FIRINGS:
        return
    say = record.workspace.say
    name = reference(ledgers, record.entry)
    advice = quote(record.entry.advice or record.entry.summary)
    which = (name, "--number", str(check.number))
    effect = check.held.check.effect
    command: tuple[str, ...]
    if effect == REMIND and check.held.check.on != ON_STOP:
        text = say("A reminder was broken in {count} tasks. Make it block? {advice}", count=fired, advice=advice)
        command = ("check", "add", *which, "--effect", BLOCK)
    elif 2 * overridden > fired:
        text = say(
            "A check was overridden in {some} of {count} tasks. Read where it fires (`check try {name}`) and narrow it"
            " (`check add {name} --replace FLAGS`). If it cannot be narrowed, remove it? {advice}",
            some=overridden,
            count=fired,
            name=name,
            advice=advice,
        )
        command = ("check", "remove", *which)
    else:
        return
    yield Item("check", f"{check.held.id} {effect}", text, command, record.entry.scope)


def _needs_rewrite(record: RuleRecord) -> bool:
    unchecked = set(record.after.relapses) - record.after.told | record.after.complaints
    is_failing = record.verdict == FAILING and len(unchecked) >= MIN_RELAPSES
    return is_failing and record.is_promoted and not record.entry.rewrite


def _check_records(checks: list[LessonCheck], deeds: dict[str, list[Deed]]) -> list[CheckRecord]:
    listed = [held for held in checks if held.origin != MENTION]
    return [CheckRecord(number, held, deeds.get(held.id, [])) for number, held in enumerate(listed, 1)]


def _one_for_each_key(records: list[RuleRecord]) -> list[RuleRecord]:
    """Linked entries share a key and a record. The one that has the rule stands for them."""
    kept: dict[tuple[str, str], RuleRecord] = {}
    for record in sorted(records, key=lambda record: not record.is_promoted):
        name = record.entry.key.lower() or record.entry.tag
        kept.setdefault((name, record.entry.scope), record)
    return list(kept.values())


def _count_sightings(record: RuleRecord, ledgers: Ledgers) -> None:
    entry = record.entry
    for task, day in _earning_tasks(record).items():
        record.before.count(task, day, relapse=True)
    for other in _linked(entry, ledgers):
        for sighting in other.sightings:
            at = 0.0
            # Days that stood for tasks become Seen lines only with the first sighting after them.
            if other is entry and (sighting.task != sighting.day or entry.promoted_after):
                at = math.inf
            conduct = record.conduct_at(sighting.task, sighting.day, at)
            conduct.count(sighting.task, sighting.day, relapse=True)
            if other.source != CAPTURED:
                conduct.complaints.add(sighting.task)


def _earning_tasks(record: RuleRecord) -> dict[str, str]:
    """The tasks that led to the rule, or the one that led to the lesson, with their days."""
    entry = record.entry
    if not entry.sightings:
        return {day: day for day in entry.tasks}
    count = 1
    if record.is_promoted:
        count = entry.promoted_after
    return {sighting.task: sighting.day for sighting in entry.sightings[:count]}


def _linked(entry: Entry, ledgers: Ledgers) -> list[Entry]:
    if not entry.key:
        return [entry]
    return [other for other in ledgers.with_key(entry.key) if other.scope == entry.scope]


def _count_captured(records: list[RuleRecord], workspace: Workspace) -> None:
    if not records:
        return
    occasions = _guard_occasions(workspace)
    released = released_keys(workspace)
    for record in records:
        _count_guarded(record, occasions)
        record.works_again = record.is_promoted and record.entry.key.lower() in released


def _guard_occasions(workspace: Workspace) -> dict[str, list[dict[str, Any]]]:
    """By key. A home store's rules also apply in projects that have a store of their own, and hooks log there."""
    rows = list(trace.occasions(workspace))
    if workspace.kind == "home":
        for store in every_store(workspace.today):
            if store.kind == "project" and store.project:
                rows += [{**row, "scope": store.project.identity} for row in trace.occasions(store)]
    by_key: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        by_key.setdefault(row["key"].lower(), []).append(row)
    return by_key


def _count_guarded(record: RuleRecord, occasions: dict[str, list[dict[str, Any]]]) -> None:
    entry = record.entry
    for row in occasions.get(entry.key.lower(), []):
        if entry.scope in (GLOBAL, row["scope"]):
            # Where the guard stopped the mistake, the rule had not.
            record.conduct_at(row["task"], row["day"], row["at"]).count(row["task"], row["day"], row["denied"])
