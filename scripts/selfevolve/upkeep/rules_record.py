"""The record of one rule: the tasks in which it applied, those in which it was broken, and what the agent did then."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

from ..checks.deeds import BREACH, OVERRIDDEN, Deed
from ..checks.lesson_check import LessonCheck
from ..store.check_format import ASK, ON_STOP, REMIND, Check
from ..store.entry import CAPTURED, Entry
from ..store.workspace import Workspace
from .verdicts import is_due_for_review, verdict


@dataclass
class Conduct:
    """Tasks, some with their day. Each relapse is also an occasion."""

    occasions: dict[str, str] = field(default_factory=dict)
    relapses: dict[str, str] = field(default_factory=dict)
    complaints: set[str] = field(default_factory=set)  # relapses that were recorded as a repeat of the lesson
    told: set[str] = field(default_factory=set)  # relapses that a check spoke up about
    stopped: set[str] = field(default_factory=set)  # those in which it denied the action, or sent the agent back
    overridden: set[str] = field(default_factory=set)  # those in which the agent went ahead, or did it again

    @property
    def complied(self) -> set[str]:
        """A mere reminder lets the action go ahead, and no script sees whether it was undone."""
        return self.stopped - self.overridden

    def count(self, task: str, day: str, relapse: bool) -> None:
        self.occasions.setdefault(task, day)
        if relapse:
            self.relapses.setdefault(task, day)

    def as_json(self) -> dict[str, int]:
        return {"occasions": len(self.occasions), "relapses": len(self.relapses)}


@dataclass
class CheckRecord:
    number: int  # as `check list` gives it
    held: LessonCheck
    deeds: list[Deed]

    def tasks(self, what: str) -> set[str]:
        """Since the check has had its present effect."""
        return {deed.task for deed in self.deeds if deed.what == what and deed.effect == self.held.check.effect}


@dataclass
class RuleRecord:
    """Of a promoted rule, or of a lesson that a check holds."""

    workspace: Workspace
    entry: Entry
    rule: str  # its line in the rule block, if it is promoted; else the lesson's advice
    is_promoted: bool
    checks: list[CheckRecord]
    before: Conduct = field(default_factory=Conduct)
    after: Conduct = field(default_factory=Conduct)
    works_again: bool = False  # the command that the rule steers clear of has since worked

    @property
    def since(self) -> str:
        if self.is_promoted:
            return self.entry.promoted_on
        return self.entry.first_seen

    @property
    def observable(self) -> bool:
        """Hooks see a captured mistake come back, and a check sees its own breach."""
        return self.entry.source == CAPTURED or any(check.held.judged for check in self.checks)

    @property
    def verdict(self) -> str:
        after = self.after
        return verdict(len(after.occasions), len(after.relapses), len(after.complaints), self.observable)

    @property
    def review(self) -> str:
        """Why the rule is due for review; '' if it is not. A check costs nothing while it is quiet."""
        workspace = self.workspace
        if self.works_again:
            return "the command that it avoids works again"
        if self.is_promoted and is_due_for_review(self.verdict, self.since, workspace.today, workspace.settings):
            return f"untested since {self.since}"
        return ""

    @property
    def sentence(self) -> str:
        """The counts in words, in the store's language."""
        say = self.workspace.say
        after = self.after
        if not self.observable:
            return say("No check can see it broken. Complaints: {count}.", count=len(after.complaints))
        if not after.occasions:
            return say("Its moment has not come yet.")
        if not after.relapses:
            return say("Kept in {count} of {count} tasks.", count=len(after.occasions))
        if after.complied == set(after.relapses) and not after.complaints:
            return say(
                "The rule alone did not hold in {broken} of {count} tasks: only its check stopped the agent.",
                broken=len(after.relapses),
                count=len(after.occasions),
            )
        parts = [say("Broken in {broken} of {count} tasks.", broken=len(after.relapses), count=len(after.occasions))]
        if after.stopped:
            counts = {"some": len(after.complied), "told": len(after.stopped)}
            parts.append(say("Once stopped, the agent complied in {some} of {told}.", **counts))
        if after.complaints:
            parts.append(say("Complaints: {count}.", count=len(after.complaints)))
        return " ".join(parts)

    def conduct_at(self, task: str, day: str, at: float) -> Conduct:
        """A task that earned the rule is never held against it."""
        if task in self.before.relapses:
            return self.before
        if not self.is_promoted or (day, at) >= (self.entry.promoted_on, self.entry.promoted_at or math.inf):
            return self.after
        return self.before

    def count_deeds(self, check: CheckRecord) -> None:
        """What the person was asked about and allowed broke no rule."""
        allowed = {deed.task for deed in check.deeds if deed.what == OVERRIDDEN and deed.effect == ASK}
        for deed in check.deeds:
            if deed.task in allowed:
                self.conduct_at(deed.task, deed.day, deed.at).count(deed.task, deed.day, relapse=False)
            else:
                self._count_deed(deed, check.held.check)

    def _count_deed(self, deed: Deed, check: Check) -> None:
        conduct = self.conduct_at(deed.task, deed.day, deed.at)
        conduct.count(deed.task, deed.day, relapse=deed.what in (BREACH, OVERRIDDEN))
        if deed.what in (BREACH, OVERRIDDEN):
            conduct.told.add(deed.task)
        if deed.what == BREACH and (deed.effect != REMIND or check.on == ON_STOP):
            conduct.stopped.add(deed.task)
        if deed.what == OVERRIDDEN:
            conduct.overridden.add(deed.task)

    def as_json(self) -> dict[str, Any]:
        entry = self.entry
        return {
            "id": entry.name,
            "key": entry.key,
            "rule": self.rule,
            "file": entry.promoted,
            "scope": entry.scope,
            "promoted_on": entry.promoted_on,
            "before": self.before.as_json(),
            "after": self.after.as_json(),
            "complied": len(self.after.complied),
            "overridden": len(self.after.overridden),
            "complaints": len(self.after.complaints),
            "observable": self.observable,
            "checks": [check.held.check.as_json() for check in self.checks],
            "verdict": self.verdict,
            "review": self.review or None,
        }
