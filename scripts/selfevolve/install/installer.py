"""Planning a whole install or uninstall, and carrying it out."""

from __future__ import annotations

import shutil

from ..base.assets import skill_root
from ..base.errors import Refusal
from ..base.programs import evolve_argv
from ..hosts.homes import config_dir
from . import copies, merge_driver, one_memory, schedule, stores
from .plan import Plan
from .receipt import Receipt
from .scheduler import CATCH_UP
from .target import Choices, Target
from .targets import AGENTS, NO_HOST, TARGETS


def detect() -> list[Target]:
    found = [target for target in TARGETS.values() if target is not NO_HOST and target.is_present()]
    return found or [NO_HOST]


def installed(receipt: Receipt) -> list[Target]:
    return [target for name, target in TARGETS.items() if name in receipt.skills or _has_copy(target)]


def store_roots(targets: list[Target], choices: Choices) -> list[str]:
    return list(dict.fromkeys(root for target in targets for root in target.stores(choices)))


def plan_install(receipt: Receipt, targets: list[Target], choices: Choices, today: str) -> list[Plan]:
    skills = receipt.working_skills()
    host_plans = []
    for target in targets:
        plan = Plan(target.title, receipt)
        host_plans.append(plan)
        if plan_host(plan, target, choices):
            skills[target.name] = target.skill
    _require_agent(choices.agent, skills)

    roots = store_roots(targets, choices)
    memory = Plan("Store", receipt)
    stores.put(memory, roots, choices, today)
    if choices.one_memory:
        one_memory.put(memory, targets, choices.one_memory, today)
    if skills:
        merge_driver.put(memory, roots, evolve_argv(receipt.python, min(skills.values())), today)
    timing = Plan("Schedule", receipt)
    if choices.schedule and skills:
        with timing.attempt():
            schedule.put(timing, skills, choices)
    elif not receipt.schedule.by:
        timing.notes.append(f"nothing is scheduled, so {CATCH_UP}")
    if memory.changes_stage("store") or (timing.changes and not receipt.schedule.by):
        stores.preview(memory, roots, today)
    return [memory, *host_plans, timing]


def plan_host(plan: Plan, target: Target, choices: Choices) -> bool:
    """Returns whether the skill will be there."""
    has_skill = False
    with plan.attempt():
        plan_skill(plan, target.name, target.skill)
        has_skill = True
        target.install(plan, choices)
        if not plan.problems:
            _drop_spare_copy(plan, target)
    return has_skill


def plan_skill(plan: Plan, host: str, folder: str) -> None:
    copies.put(plan, "skill", folder, copies.skill_files())
    plan.on_success = lambda: plan.receipt.skills.update({host: folder})


def plan_uninstall(receipt: Receipt, targets: list[Target], with_schedule: bool, today: str) -> list[Plan]:
    leaving = [target.name for target in targets]
    staying = {name: skill for name, skill in receipt.working_skills().items() if name not in leaving}
    timing = Plan("Schedule", receipt)
    with timing.attempt():
        if with_schedule and not staying:
            schedule.drop(timing, [target.name for target in installed(receipt)])
        elif with_schedule and receipt.schedule.by:
            schedule.put(timing, staying, Choices())
        elif receipt.schedule.by:
            timing.notes.append("the job stays, and fails if it ran a skill that is removed; install repairs it")
    host_plans = [_plan_removal(receipt, target, keep_skill=bool(timing.problems)) for target in targets]
    memory = Plan("Store", receipt)
    if not staying and not any(plan.problems for plan in [timing, *host_plans]):
        with memory.attempt():
            merge_driver.drop(memory, today)
            stores.drop(memory, today)
    # The hosts go last, since this code may be running from one of their copies.
    return [timing, memory, *host_plans]


def carry_out(receipt: Receipt, plans: list[Plan]) -> None:
    receipt.make_folder(config_dir())
    receipt.skills = receipt.working_skills()
    try:
        for plan in plans:
            plan.apply()
    finally:
        receipt.save()


def _drop_spare_copy(plan: Plan, target: Target) -> None:
    """One is left over when the user turns the plugin on or off. It stays while this code runs from it."""
    for copy in (target.own_skill, target.plugin_copy):
        if copy not in (target.skill, skill_root()):
            copies.drop(plan, "skill", copy)


def _has_copy(target: Target) -> bool:
    return copies.is_copy(target.own_skill) or copies.is_copy(target.plugin_copy)


def _require_agent(agent: str, skills: dict[str, str]) -> None:
    if agent in AGENTS and not (agent in skills and shutil.which(AGENTS[agent].program)):
        raise Refusal(f"--agent {agent} needs that host among those installed, and its command on PATH")


def _plan_removal(receipt: Receipt, target: Target, keep_skill: bool) -> Plan:
    plan = Plan(target.title, receipt)
    with plan.attempt():
        target.uninstall(plan)
        if target.has_plugin():
            plan.steps.append(f"remove the self-evolve plugin in {target.title}, or its next session sets all up again")
        # A setting or job that could not be removed still points into the skill.
        if not (keep_skill or plan.problems):
            copies.drop(plan, "skill", target.own_skill)
            copies.drop(plan, "skill", target.plugin_copy)
            plan.on_success = lambda: receipt.skills.pop(target.name, None)
    return plan
