"""Checking an installation stage by stage. Each finding that is not fine names its remedy."""

from __future__ import annotations

import time
from collections import Counter
from typing import Iterator, NamedTuple

from ..base.assets import command
from ..base.dates import shift
from ..base.errors import Refusal, describe
from ..base.files import read_text, require_writable
from ..capture import faults
from ..memory.janitor import budget_of, stats
from ..memory.standing import left_out
from ..search.index import consult
from ..search.sources import ENTRIES
from ..store.locate import every_store, locate_at
from ..store.switch import DISABLE, is_disabled, switched_off
from ..store.workspace import LEDGERS, MEMORY, Workspace
from . import copies, job, old_commands, schedule
from .installer import detect, installed, plan_host, store_roots
from .plan import Change, Plan
from .probe import probe
from .receipt import Receipt
from .scheduler import CATCH_UP
from .target import Choices, Target
from .targets import NO_HOST

OK = "ok"
WARNING = "warning"
WAITING = "waiting"  # for a step of the user's
BROKEN = "broken"
PRIVACY = "privacy"
LAST_JOB = "last job"
_FAULT_DAYS = 7
_FAULTS_SHOWN = 5
_JOB_DAYS = 3


class Finding(NamedTuple):
    status: str
    stage: str
    detail: str

    def line(self) -> str:
        return f"{self.status:8}{self.stage}: {self.detail}"


def examine(workspace: Workspace) -> list[Finding]:
    receipt = Receipt.load()
    targets = installed(receipt)
    choices = Choices(store=receipt.named)
    findings = list(_hosts_left_out(targets))
    findings += _switches(workspace)
    findings += _faults()  # before the samples, whose own faults are reported with their hooks
    for store in _stores(workspace, store_roots(targets, choices)):
        findings += _store(store)
    for target in targets:
        findings += _host(target, receipt, choices)
    if targets:
        findings += _schedule(receipt, choices)
        findings += _last_job()
    return findings


def _hosts_left_out(targets: list[Target]) -> Iterator[Finding]:
    if not targets:
        yield Finding(BROKEN, "install", f"it has not been run for any host; run {command('install')}")
    if targets == [NO_HOST]:
        for target in detect():
            if target is not NO_HOST:
                yield Finding(WARNING, target.name, f"it has no hooks or skill yet; run {command('install')}")


def _switches(workspace: Workspace) -> Iterator[Finding]:
    if is_disabled():
        yield Finding(WARNING, "switch", f"{DISABLE} is set, so hooks started from this shell do nothing")
    for folder in switched_off(workspace.cwd):
        yield Finding(WARNING, "switch", f"hooks are off in {folder}; {command('on')} there turns them on")


def _stores(workspace: Workspace, home_roots: list[str]) -> list[Workspace]:
    stores = {root: locate_at(root, workspace.today) for root in home_roots}
    stores.update({store.root: store for store in every_store(workspace.today)})
    if workspace.kind != "home" or workspace.root in stores:
        stores[workspace.root] = workspace
    return list(stores.values())


def _store(store: Workspace) -> Iterator[Finding]:
    remedy = command("env", "--init", "--workspace", store.root)
    if not store.exists:
        yield Finding(BROKEN, "store", f"{store.root} does not exist; run {remedy}")
        return
    if not store.adopted:
        yield Finding(WARNING, "store", f"{store.root} is not adopted, so hooks pass over it; run {remedy}")
        return
    stage = "store"
    try:
        _require_writable(store)
        budget = _budget(store)
        yield Finding(OK, stage, store.root)
        stage = "index"
        yield _index(store)
        yield budget
        yield from _rules_left_out(store)
        stage = PRIVACY
        yield from _privacy(store)
    except (Refusal, OSError) as error:
        yield Finding(BROKEN, stage, describe(error))


def _require_writable(store: Workspace) -> None:
    require_writable(store.state())
    for name in (".learnings", MEMORY, *map(store.ledger, LEDGERS)):
        require_writable(store.path(name))


def _index(store: Workspace) -> Finding:
    count, is_on_disk = consult(store, ENTRIES, lambda index: (len(index.entries()), index.is_on_disk))
    if is_on_disk:
        return Finding(OK, "index", f"{count} entries")
    detail = f"it cannot be written, so every command rebuilds it; check {store.state()} and free disk space"
    return Finding(WARNING, "index", detail)


def _budget(store: Workspace) -> Finding:
    size = stats(read_text(store.path(MEMORY)), budget_of(store))
    detail = f"MEMORY.md has {size['lines']} lines, about {size['tokens']:,} tokens"
    if not size["needs_compacting"]:
        return Finding(OK, "budget", detail)
    remedy = command("janitor", "--compact", "--dry-run", "--workspace", store.root)
    return Finding(WARNING, "budget", f"{detail}, which is over budget; see {remedy}")


def _rules_left_out(store: Workspace) -> Iterator[Finding]:
    count = len(left_out(store))
    if count:
        remedy = command("daily", "--workspace", store.root)
        detail = f"{count} of your rules are left out of each session's start, over its budget; {remedy} names them"
        yield Finding(WARNING, "budget", detail)


def _privacy(store: Workspace) -> Iterator[Finding]:
    names = old_commands.tracked_files(store)
    if names:
        episodes = command("episode", "--forget-sessions", "--workspace", store.root)
        secret = command("forget", "--text", "SECRET", "--workspace", store.root)
        listed = ", ".join(old_commands.by_folder(names))
        detail = (
            f"git tracks files in {store.root} into which an earlier version copied commands: {listed}. "
            f"Delete the episodes of sessions with {episodes}, and read the rest. "
            f"If one held a secret, change the secret, since git's history keeps it, and run {secret}"
        )
        yield Finding(WARNING, PRIVACY, detail)


def _host(target: Target, receipt: Receipt, choices: Choices) -> Iterator[Finding]:
    """Whatever install would change is out of order."""
    plan = Plan(target.title, receipt)
    plan_host(plan, target, choices)
    remedy = command("install", "--host", target.name)
    for change in plan.changes:
        yield Finding(
            _gravity(target, change), f"{target.name} {change.stage}", f"needs to {change.what}; run {remedy}"
        )
    for problem in plan.problems:
        yield Finding(BROKEN, f"{target.name} settings", problem)
    for step in plan.steps:
        yield Finding(WAITING, target.name, step)
    if plan.problems:
        return
    commands = target.hook_commands()
    if commands:
        yield _hooks(target, commands, remedy)
    elif not plan.changes:
        yield Finding(OK, f"{target.name} skill", target.skill)


def _gravity(target: Target, change: Change) -> str:
    if change.stage == "skill" and copies.is_copy(target.skill):
        return WARNING  # an older version, which still works
    if target.has_plugin():
        return WARNING  # the plugin works alone
    return BROKEN


def _hooks(target: Target, commands: dict[str, list[str]], remedy: str) -> Finding:
    failure = probe(commands, target.samples)
    if failure:
        return Finding(BROKEN, f"{target.name} hook {failure.stage}", f"{failure.reason}; run {remedy}")
    return Finding(OK, f"{target.name} hooks", "they ran; a sample was captured and a lesson delivered")


def _schedule(receipt: Receipt, choices: Choices) -> Iterator[Finding]:
    saved = receipt.schedule
    if saved.by in ("", schedule.NO_SCHEDULER) or not receipt.skills:
        yield Finding(OK, "schedule", f"there is none, so {CATCH_UP}")
        return
    plan = Plan("Schedule", receipt)
    with plan.attempt():
        schedule.check(plan, choices)
    for problem in plan.problems:
        yield Finding(BROKEN, "schedule", problem)
    for note in plan.notes:
        yield Finding(WARNING, "schedule", note)
    if not plan.problems:
        yield Finding(OK, "schedule", f"daily at {saved.at}, run by {saved.by}")


def _last_job() -> Iterator[Finding]:
    for step in job.last_run():
        if step.error:
            yield Finding(BROKEN, LAST_JOB, f"{step.time}, {step.step}: {step.error}; retry with {command('job')}")
        elif step.time < _days_ago(_JOB_DAYS):
            yield Finding(WARNING, LAST_JOB, f"{step.time}; the next session catches up, or run {command('job')}")
        else:
            yield Finding(OK, LAST_JOB, f"{step.time}, {step.step}")


def _faults() -> Iterator[Finding]:
    rows = faults.read_faults(_days_ago(_FAULT_DAYS))
    counts = Counter((row["host"], row["fault"]) for row in rows)
    latest = {(row["host"], row["fault"]): row["time"] for row in rows}
    for host, fault in sorted(latest, key=latest.__getitem__)[-_FAULTS_SHOWN:]:
        yield Finding(WARNING, f"{host} hook fault", f"{fault} ({counts[host, fault]}×, last at {latest[host, fault]})")


def _days_ago(days: int) -> str:
    return shift(time.strftime("%Y-%m-%d"), -days)
