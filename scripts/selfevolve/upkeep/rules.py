"""The record of each promoted rule: its occasions and relapses before and after promotion, and its verdict."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from typing import Any

from ..base.text import excerpt
from ..capture import trace
from ..capture.mistakes import Mistake, Sighting
from ..capture.state import CaptureState
from ..entries.ledgers import Ledgers
from ..entries.promote import standing_rule
from ..shell.parse import parse_one
from ..shell.steps import base_name
from ..shell.variants import mentions
from ..store import journal
from ..store.entry import Entry
from ..store.entry_writer import set_field
from ..store.locate import every_store
from ..store.workspace import GLOBAL, Workspace
from .item import Item
from .verdicts import FAILING, is_due_for_review, verdict

_TELLING_WORD = 5  # letters


class Period:
    """Tasks. Each relapse is also an occasion."""

    def __init__(self) -> None:
        self.occasions: set[str] = set()
        self.relapses: set[str] = set()

    def count(self, task: str, relapse: bool) -> None:
        self.occasions.add(task)
        self.relapses |= {task} if relapse else set()

    def as_json(self) -> dict[str, int]:
        return {"occasions": len(self.occasions), "relapses": len(self.relapses)}


class RuleRecord:
    def __init__(self, ledgers: Ledgers, entry: Entry, rule: str, promoted_at: float) -> None:
        self.workspace = ledgers.workspace
        self.entry = entry
        self.rule = rule
        self.promoted_at = promoted_at
        self.before, self.after = Period(), Period()
        self.works_again = False  # the command that the rule steers clear of has since worked

    @property
    def verdict(self) -> str:
        return verdict(len(self.after.occasions), len(self.after.relapses))

    @property
    def review(self) -> str:
        """Why the rule is due for review; '' if it is not."""
        if self.works_again:
            return "the command that it avoids works again"
        due = is_due_for_review(self.verdict, self.entry.promoted_on, self.workspace.today, self.workspace.settings)
        return f"untested since {self.entry.promoted_on}" if due else ""

    def count(self, task: str, day: str, at: float, relapse: bool) -> None:
        """A task that earned the rule is never held against it."""
        after = (day, at) >= (self.entry.promoted_on, self.promoted_at)
        (self.after if after and task not in self.before.relapses else self.before).count(task, relapse)

    def as_json(self) -> dict[str, Any]:
        entry = self.entry
        about = {"id": entry.name, "key": entry.key, "rule": self.rule, "file": entry.promoted, "scope": entry.scope}
        counts = {"before": self.before.as_json(), "after": self.after.as_json()}
        return {
            **about,
            "promoted_on": entry.promoted_on,
            **counts,
            "verdict": self.verdict,
            "review": self.review or None,
        }


def rule_records(ledgers: Ledgers) -> list[RuleRecord]:
    """One for each rule that stands, in every scope."""
    promoted = [entry for entry in ledgers.entries() if entry.promoted_on and not entry.retired]
    times = _promotion_times(ledgers.workspace) if promoted else {}
    records = [
        RuleRecord(ledgers, entry, rule, times.get((entry.name, entry.promoted_on), math.inf))
        for entry in promoted
        if (rule := standing_rule(ledgers, entry))
    ]
    occasions: dict[str, list[dict[str, Any]]] = {}
    for row in _occasions(ledgers.workspace) if records else ():
        occasions.setdefault(row["key"].lower(), []).append(row)
    projects = CaptureState(ledgers.workspace, dry_run=True).projects() if records else []
    mistakes = [(project.scope or GLOBAL, mistake) for project in projects for mistake in project]
    for record in records:
        entry = record.entry
        related = [
            mistake for scope, mistake in mistakes if entry.scope in (GLOBAL, scope) and _concerns(entry, mistake)
        ]
        _count_sightings(record, ledgers)
        _count_captured(record, related, occasions)
    return records


def reopen_failing(ledgers: Ledgers) -> list[RuleRecord]:
    """Return the entry of each failing rule to its ledger for a rewrite. The rule stands until that is done."""
    failing = [record for record in rule_records(ledgers) if record.verdict == FAILING and not record.entry.rewrite]
    for record in failing:
        entry, reason = record.entry, f"{len(record.after.relapses)} relapses since {record.entry.promoted_on}"
        ledgers.rewrite(entry, set_field(set_field(ledgers.text(entry), "rewrite", reason), "status", "pending"))
        ledgers.restore(entry)
        ledgers.transaction.notes.append(f"reopened {entry.name}: {reason}")
    return failing


def review_items(records: list[RuleRecord]) -> Iterator[Item]:
    """For `worksheet.pick`."""
    for record in (record for record in records if record.review):
        entry = record.entry
        text = f'Retire this rule? {record.review.capitalize()}: "{excerpt(entry.action or entry.summary)}"'
        command = ("update", f"{entry.id}@{entry.tag}", "--status", "resolved")
        yield Item("review", entry.tag + record.review, text, command, entry.scope)


def _occasions(workspace: Workspace) -> Iterator[dict[str, Any]]:
    """A home store's rules also apply in projects that have a store of their own, and hooks log there."""
    projects = every_store(workspace.today) if workspace.kind == "home" else []
    for store in (workspace, *(store for store in projects if store.kind == "project")):
        for row in trace.occasions(store):
            yield {**row, "scope": store.project.identity} if store is not workspace and store.project else row


def _promotion_times(workspace: Workspace) -> dict[tuple[str, str], float]:
    """By name and day. An entry has only the day, which leaves the order of that day's events open."""
    times = {}
    for number in journal.numbers(workspace):
        header = journal.header(workspace, number)
        for note in (note for note in header["notes"] if note.startswith("promoted ")):
            times[note.split()[1], header["day"]] = os.path.getmtime(workspace.state("journal", f"{number:06}"))
    return times


def _count_sightings(record: RuleRecord, ledgers: Ledgers) -> None:
    entry = record.entry
    for task in {task for _, task, _ in entry.seen[: entry.promoted_after]} if entry.seen else entry.tasks:
        record.before.count(task, relapse=True)
    for other in (other for other in ledgers.with_key(entry.key) if other.scope == entry.scope):
        for day, task, _ in other.seen:
            # Days that stood for tasks become Seen lines only with the first sighting after them.
            written_later = other is entry and (task != day or entry.promoted_after)
            record.count(task, day, math.inf if written_later else 0, relapse=True)


def _count_captured(record: RuleRecord, mistakes: list[Mistake], occasions: dict[str, list[dict[str, Any]]]) -> None:
    entry = record.entry
    own = [row for row in occasions.get(entry.key.lower(), []) if entry.scope in (GLOBAL, row["scope"])]
    rows = own + [row for mistake in mistakes for row in occasions.get(mistake.key, [])]
    for mistake in mistakes:
        for task, seen in mistake.sightings.items():
            if seen.fixed or not seen.passed:
                record.count(task, seen.day, seen.at, relapse=True)
        variants = [seen for seen in mistake.newest_first() if seen.fix]
        record.works_again |= bool(variants) and variants[0].released
    for row in rows:
        # The guard stopped the mistake, but the rule had not.
        record.count(row["task"], row["day"], row["at"], relapse=row["denied"])


def _concerns(entry: Entry, mistake: Mistake) -> bool:
    """Whether a captured mistake is the one that a rule is against, though the two may have different keys."""
    text = f"{entry.summary} {entry.action} {entry.apply_when}".lower()
    return mistake.key in (entry.key.lower(), entry.title) or any(
        _describes(text, seen) for seen in mistake.sightings.values()
    )


def _describes(text: str, seen: Sighting) -> bool:
    """The text names the failed command, and also its fix or its error. The command alone could fail for any reason."""
    if not any(base_name(word) in text for word in seen.command.lower().split()[:3]):
        return False
    failed = parse_one(seen.command)
    if not mentions(text, base_name(failed.launch[-1])):
        return False
    cure = [base_name(word) for word in " ".join([seen.fix, *seen.setup]).split() if word not in failed.words]
    cure = [word for word in cure if any(map(str.isalpha, word))]
    if cure and 2 * sum(mentions(text, word) for word in cure) >= len(cure):
        return True
    words = {word.strip("'\"`.,:;()[]") for word in seen.error.lower().split()} - {"error", "failed", *failed.words}
    telling = [word for word in words if len(word) >= _TELLING_WORD]
    return bool(telling) and 2 * sum(mentions(text, word) for word in telling) >= len(telling)
