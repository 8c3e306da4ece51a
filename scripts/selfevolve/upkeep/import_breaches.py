"""Which of the user's own rules the agent has been breaking, from its past sessions in this project."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Collection
from dataclasses import dataclass, field

from ..base.git import git
from ..checks.manage import lessons_with_checks
from ..checks.trial import Sample, try_checks
from ..search.origin import Origin
from ..store.entry import Entry
from ..store.workspace import Workspace
from .import_rules import path_of, read_rules


@dataclass
class Breaches:
    """Of one imported rule."""

    entry: Entry
    origin: Origin
    samples: list[Sample] = field(default_factory=list)  # one for each session that broke it, newest first
    written_on: str = ""  # when its line was last changed, if git knows

    @property
    def since_written(self) -> int:
        return sum(sample.day >= self.written_on for sample in self.samples)


@dataclass
class Record:
    sessions: int = 0
    rules: list[Breaches] = field(default_factory=list)  # those whose breach a script can see, most broken first


def past_breaches(workspace: Workspace, transcripts: list[str], only: Collection[str] = ()) -> Record:
    """For the imported entries with the names in `only`, or else for all."""
    owners = {}
    for lesson in lessons_with_checks(workspace):
        entry = lesson.entry
        if entry.imported_from and (not only or entry.name in only):
            breaches = Breaches(entry, Origin.parse(entry.imported_from))
            owners.update({held: breaches for held in lesson.checks if held.judged})
    if not owners:
        return Record()
    record = Record()
    for trial in try_checks(workspace, list(owners), transcripts):
        record.sessions = trial.sessions
        breaches = owners[trial.held]
        by_session = {sample.session: sample for sample in breaches.samples + trial.firings}
        breaches.samples = sorted(by_session.values(), reverse=True)
    record.rules = list({breaches.entry: breaches for breaches in owners.values()}.values())
    record.rules.sort(key=lambda breaches: -len(breaches.samples))
    _date(workspace, [breaches for breaches in record.rules if breaches.samples])
    return record


def _date(workspace: Workspace, broken: list[Breaches]) -> None:
    """A session can hardly be blamed for breaking a rule that had not been written yet."""
    origins = {rule.id: rule.origin for rule in read_rules(workspace).rules}
    for breaches in broken:
        breaches.origin = origins.get(breaches.origin.tag, breaches.origin)
        path = path_of(workspace, breaches.origin.name, breaches.entry.scope)
        if breaches.origin.tag not in origins or not os.path.isfile(path):
            continue
        lines = f"{breaches.origin.line},+1"
        blame = git(os.path.dirname(path), "blame", "--porcelain", "--root", "-L", lines, "--", os.path.basename(path))
        written = re.search(r"(?m)^author-time (\d+)", blame or "")
        if blame and written and not blame.startswith("0" * 40):
            breaches.written_on = time.strftime("%Y-%m-%d", time.localtime(int(written[1])))
