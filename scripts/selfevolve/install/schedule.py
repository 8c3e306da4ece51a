"""Choosing who runs the daily job: a host's own scheduler if one answers, else the system's."""

from __future__ import annotations

import os
import re
import shlex
import shutil

from ..base.assets import command
from ..base.errors import Refusal
from ..base.programs import evolve_argv
from ..hosts.host import HOSTS
from .crontab import Crontab
from .launchd import Launchd
from .plan import Plan
from .receipt import Receipt, Schedule
from .scheduler import CATCH_UP, Job, Scheduler
from .target import Choices
from .targets import AGENTS, TARGETS
from .task_scheduler import TaskScheduler

DEFAULT_TIME = "19:30"
NO_SCHEDULER = "you"
_SYSTEM_SCHEDULERS = (Launchd(), TaskScheduler(), Crontab())


def checked_time(text: str) -> str:
    if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", text):
        raise Refusal(f"{text!r} is not a time of day; write it like {DEFAULT_TIME}")
    return text.zfill(5)


def put(plan: Plan, skills: dict[str, str], choices: Choices) -> None:
    """`skills` are the copies that will exist, by host. What `choices` leaves open stays as it was."""
    saved = plan.receipt.schedule
    agent = choices.agent or saved.agent
    if agent not in skills or agent not in AGENTS:
        agent = ""
    job = _job(plan.receipt, _runner(plan.receipt, skills, agent), choices.at or saved.at or DEFAULT_TIME, agent)
    schedulers = _schedulers(plan.receipt, list(skills), choices)
    chosen = _first_available(plan, schedulers)
    if chosen:
        chosen.put(plan, job)
    else:
        own = f"or have your own run this every day at {job.at}: {shlex.join(job.argv)}"
        plan.notes.append(f"no scheduler was found, so {CATCH_UP}; {own}")
    # A host that is on its way out may hold the job too.
    leaving = [name for name in plan.receipt.skills if name not in skills]
    for scheduler in [*schedulers, *_host_schedulers(plan.receipt, leaving, choices)]:
        if scheduler is not chosen:
            scheduler.drop(plan)

    def record() -> None:
        saved.at = job.at
        saved.agent = agent
        saved.by = NO_SCHEDULER
        if chosen and chosen.has_taken_job(plan):
            saved.by = chosen.name

    plan.on_success = record


def check(plan: Plan, choices: Choices) -> None:
    """Raise if the job is not where install put it."""
    receipt = plan.receipt
    saved = receipt.schedule
    # A host may have been added since with --no-schedule, so any of the copies will do.
    jobs = [_job(receipt, skill, saved.at, saved.agent) for skill in receipt.skills.values()]
    for scheduler in _schedulers(receipt, list(receipt.skills), choices):
        if scheduler.name == saved.by and any(scheduler.runs(plan, job) for job in jobs):
            return
    raise Refusal(f"the daily job is missing or has been changed; run {command('install')}")


def drop(plan: Plan, hosts: list[str]) -> None:
    for scheduler in _schedulers(plan.receipt, hosts, Choices()):
        scheduler.drop(plan)
    if plan.receipt.schedule.by == NO_SCHEDULER:
        plan.notes.append("if you gave the job to your own scheduler, remove it there")

    def record() -> None:
        plan.receipt.schedule = Schedule()

    plan.on_success = record


def _schedulers(receipt: Receipt, hosts: list[str], choices: Choices) -> list[Scheduler]:
    return [*_host_schedulers(receipt, hosts, choices), *_SYSTEM_SCHEDULERS]


def _host_schedulers(receipt: Receipt, hosts: list[str], choices: Choices) -> list[Scheduler]:
    offered = [target.scheduler(receipt, choices) for name, target in TARGETS.items() if name in hosts]
    return [scheduler for scheduler in offered if scheduler]


def _first_available(plan: Plan, schedulers: list[Scheduler]) -> Scheduler | None:
    for scheduler in schedulers:
        if scheduler.is_available():
            return scheduler
        if scheduler.absence:
            plan.notes.append(scheduler.absence)
    return None


def _runner(receipt: Receipt, skills: dict[str, str], agent: str) -> str:
    """The copy that the job runs: the agent's, else that of a host with a scheduler, else the first by name."""
    if agent in skills:
        return skills[agent]
    with_scheduler = [name for name in skills if _host_schedulers(receipt, [name], Choices())]
    return skills[min(with_scheduler or skills)]


def _job(receipt: Receipt, skill: str, at: str, agent: str) -> Job:
    argv = evolve_argv(receipt.python, skill, "job")
    environment = _home_variables()
    if agent:
        argv += ["--agent", agent]
        environment["PATH"] = _path_to(AGENTS[agent].program, "node", "python3")
    return Job(at, argv, environment)


def _home_variables() -> dict[str, str]:
    names = []
    for host in HOSTS.values():
        names += [host.home_variable, host.user_variable, *host.other_variables]
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def _path_to(*programs: str) -> str:
    found = filter(None, map(shutil.which, programs))
    folders = [os.path.dirname(os.path.abspath(path)) for path in found]
    return os.pathsep.join(dict.fromkeys([*folders, "/usr/bin", "/bin"]))
