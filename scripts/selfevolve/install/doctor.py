"""Checking an installation stage by stage. Each finding that is not fine names its remedy."""

from __future__ import annotations

import sqlite3
import time
from collections import Counter
from typing import Iterator, NamedTuple

from ..base.assets import command
from ..base.dates import shift
from ..base.errors import Refusal, describe
from ..base.files import read_text, require_writable
from ..capture import faults
from ..memory.janitor import budget_of, stats
from ..search.index import consult
from ..search.sources import ENTRIES
from ..store.locate import every_store, locate_at
from ..store.workspace import LEDGERS, MEMORY, Workspace
from . import copies, job, schedule
from .installer import NO_HOST, detect, installed, store_roots
from .plan import Plan
from .probe import probe
from .receipt import Receipt
from .target import Choices, Target

OK, WARNING, WAITING, BROKEN = "ok", "warning", "waiting", "broken"  # "waiting" is for a step of the user's
LAST_JOB = "last job"
_FAULT_DAYS, _FAULTS_SHOWN, _JOB_DAYS = 7, 5, 3


class Finding(NamedTuple):
    status: str
    stage: str
    detail: str

    def line(self) -> str:
        return f"{self.status:8}{self.stage}: {self.detail}"


def examine(workspace: Workspace) -> list[Finding]:
    receipt = Receipt()
    targets, choices = installed(receipt), Choices(store=receipt.named)
    findings = [] if targets else [Finding(BROKEN, "install", f"no host is set up; run {command('install')}")]
    if targets == [NO_HOST]:
        lacks = f"it has no hooks or skill yet; run {command('install')}"
        findings += [Finding(WARNING, target.name, lacks) for target in detect() if target is not NO_HOST]
    findings += _faults()  # before the samples, whose own faults are reported with their hooks
    roots = [*store_roots(targets, choices), *(store.root for store in every_store(workspace.today))]
    for root in dict.fromkeys(roots + [workspace.root] * (workspace.kind != "home")):
        findings += _store(workspace if root == workspace.root else locate_at(root, workspace.today))
    for target in targets:
        findings += _host(target, receipt, choices)
    return findings + list(_schedule(receipt, choices) if targets else ())


def _store(store: Workspace) -> Iterator[Finding]:
    where, stage = ("--workspace", store.root), "store"
    if not (store.exists and store.adopted):
        state = "is not adopted, so hooks pass over it" if store.exists else "does not exist"
        yield Finding(
            WARNING if store.exists else BROKEN, stage, f"{store.root} {state}; run {command('env', '--init', *where)}"
        )
        return
    try:
        for path in (store.state(), *map(store.path, (".learnings", MEMORY, *map(store.ledger, LEDGERS)))):
            require_writable(path)
        size = stats(read_text(store.path(MEMORY)), budget_of(store))
        yield Finding(OK, stage, store.root)
        stage = "index"
        count, on_disk = consult(store, ENTRIES, lambda index: (len(index.entries()), _is_on_disk(index.db)))
    except (Refusal, OSError) as error:
        yield Finding(BROKEN, stage, describe(error))
        return
    slow = f"it cannot be written, so every command rebuilds it; check {store.state()} and free disk space"
    yield Finding(OK, stage, f"{count} entries") if on_disk else Finding(WARNING, stage, slow)
    detail = f"MEMORY.md has {size['lines']} lines, about {size['tokens']:,} tokens"
    over = f"{detail}, which is over budget; see {command('janitor', '--compact', '--dry-run', *where)}"
    yield Finding(WARNING, "budget", over) if size["over_budget"] else Finding(OK, "budget", detail)


def _is_on_disk(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA database_list").fetchone()[2])


def _host(target: Target, receipt: Receipt, choices: Choices) -> Iterator[Finding]:
    """Whatever install would change is out of order."""
    plan, remedy = Plan(target.title, receipt), command("install", "--host", target.name)
    target.plan_install(plan, choices)
    for change in plan.changes:
        is_outdated = change.stage == "skill" and copies.is_copy(target.skill)
        yield Finding(
            WARNING if is_outdated else BROKEN, f"{target.name} {change.stage}", f"needs to {change.what}; run {remedy}"
        )
    yield from (Finding(BROKEN, f"{target.name} settings", problem) for problem in plan.problems)
    yield from (Finding(WAITING, target.name, step) for step in plan.steps)
    hooks = {} if plan.problems else target.hook_commands()
    failure = probe(hooks) if hooks else None
    if failure:
        yield Finding(BROKEN, f"{target.name} hook {failure[0]}", f"{failure[1]}; run {remedy}")
    elif hooks:
        yield Finding(OK, f"{target.name} hooks", f"{len(hooks)} ran; a sample was captured and a lesson delivered")
    elif not (plan.changes or plan.problems):
        yield Finding(OK, f"{target.name} skill", target.skill)


def _schedule(receipt: Receipt, choices: Choices) -> Iterator[Finding]:
    if not (receipt.schedule and receipt.skills):
        yield Finding(WARNING, "schedule", f"there is none, so upkeep waits for `daily`; run {command('install')}")
        return
    plan = Plan("Schedule", receipt)
    with plan.attempt():
        schedule.check(plan, choices)
    yield from (Finding(BROKEN, "schedule", problem) for problem in plan.problems)
    yield from (Finding(WARNING, "schedule", note) for note in plan.notes)
    if not plan.problems:
        yield Finding(OK, "schedule", "daily at {at}, run by {by}".format(**receipt.schedule))
    for row in job.last_run():
        if row["error"]:
            yield Finding(
                BROKEN, LAST_JOB, f"{row['time']}, {row['step']}: {row['error']}; retry with {command('job')}"
            )
        elif row["time"] < shift(time.strftime("%Y-%m-%d"), -_JOB_DAYS):
            yield Finding(
                WARNING, LAST_JOB, f"{row['time']}; if the machine is off by then, choose another `install --at`"
            )
        else:
            yield Finding(OK, LAST_JOB, f"{row['time']}, {row['step']}")


def _faults() -> Iterator[Finding]:
    rows = faults.read_faults(shift(time.strftime("%Y-%m-%d"), -_FAULT_DAYS))
    counts = Counter((row["host"], row["fault"]) for row in rows)
    latest = {(row["host"], row["fault"]): row["time"] for row in rows}
    for host, fault in sorted(latest, key=latest.__getitem__)[-_FAULTS_SHOWN:]:
        yield Finding(WARNING, f"{host} hook fault", f"{fault} ({counts[host, fault]}×, last at {latest[host, fault]})")
