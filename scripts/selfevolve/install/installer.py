"""Planning a whole install or uninstall, and carrying it out."""

from __future__ import annotations

import shutil

from ..base.errors import Refusal
from ..hosts.homes import config_dir
from ..hosts.host import OPENCLAW
from . import copies, schedule, stores
from .claude_code import ClaudeCode
from .codex import Codex
from .job import AGENTS
from .openclaw import OpenClaw
from .plan import Plan
from .receipt import Receipt
from .target import Choices, Cursor, Gemini, Target

NO_HOST = Target()
TARGETS = {target.name: target for target in (OpenClaw(), ClaudeCode(), Codex(), Cursor(), Gemini(), NO_HOST)}


def detect() -> list[Target]:
    return [target for target in TARGETS.values() if target is not NO_HOST and target.is_present()] or [NO_HOST]


def installed(receipt: Receipt) -> list[Target]:
    return [target for name, target in TARGETS.items() if name in receipt.skills or copies.is_copy(target.skill)]


def plan_install(receipt: Receipt, targets: list[Target], choices: Choices, today: str) -> list[Plan]:
    memory, timing = Plan("Store", receipt), Plan("Schedule", receipt)
    roots = store_roots(targets, choices)
    stores.put(memory, roots, choices.store if choices.share else "", today)
    memory.on_success = lambda: setattr(receipt, "named", choices.store)
    plans, skills = [Plan(target.title, receipt) for target in targets], receipt.working_skills()
    for target, plan in zip(targets, plans):
        if target.plan_install(plan, choices):
            skills[target.name] = target.skill
    if choices.agent in AGENTS and not (choices.agent in skills and shutil.which(AGENTS[choices.agent][0])):
        raise Refusal(f"--agent {choices.agent} needs that host among those installed, and its command on PATH")
    if choices.schedule and skills:
        with timing.attempt():
            schedule.put(timing, skills, choices)
    if memory.changes or (timing.changes and not receipt.schedule):
        stores.preview(memory, roots, today)
    return [memory, *plans, timing]


def plan_uninstall(receipt: Receipt, targets: list[Target], with_schedule: bool, today: str) -> list[Plan]:
    memory, timing = Plan("Store", receipt), Plan("Schedule", receipt)
    names = [target.name for target in targets]
    staying = {name: skill for name, skill in receipt.working_skills().items() if name not in names}
    with timing.attempt():
        if with_schedule and not staying:
            schedule.drop(timing, OPENCLAW.name in names and copies.is_copy(TARGETS[OPENCLAW.name].skill))
        elif with_schedule and receipt.schedule:
            schedule.put(timing, staying, Choices())
        elif receipt.schedule:
            timing.notes.append("the job stays, and fails if it ran a skill that is removed; install repairs it")
    plans = [Plan(target.title, receipt) for target in targets]
    for target, plan in zip(targets, plans):
        target.plan_uninstall(plan, keep_skill=bool(timing.problems))
    if not staying and not any(plan.problems for plan in [timing, *plans]):
        with memory.attempt():
            stores.drop(memory, today)
    # The hosts go last, since this code may be running from one of their copies.
    return [timing, memory, *plans]


def store_roots(targets: list[Target], choices: Choices) -> list[str]:
    return list(dict.fromkeys(root for target in targets for root in target.stores(choices)))


def carry_out(receipt: Receipt, plans: list[Plan]) -> None:
    receipt.make_folder(config_dir())
    receipt.skills = receipt.working_skills()
    try:
        for plan in plans:
            plan.apply()
    finally:
        receipt.save()
