"""The daily job: in OpenClaw's scheduler where there is one, else in the crontab."""

from __future__ import annotations

import json
import os
import re
import shutil
from functools import partial
from typing import Any

from ..base.assets import command
from ..base.errors import Refusal
from ..base.programs import evolve_argv, output, shell_line
from ..hosts.host import HOSTS, OPENCLAW
from . import crontab
from .job import AGENTS, WORKSHEET_PROMPT
from .openclaw import OpenClaw
from .plan import Plan
from .target import NAME, Choices

DEFAULT_TIME = "19:30"
_WORKSHEET_DELAY = 10  # minutes
_VARIABLES = (
    *(host.home_variable for host in HOSTS.values()),
    *("OPENCLAW_HOME", "OPENCLAW_PROFILE", "OPENCLAW_CONFIG_PATH", "OPENCLAW_WORKSPACE_DIR"),
)


def checked_time(text: str) -> str:
    if not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", text):
        raise Refusal(f"{text!r} is not a time of day; write it like {DEFAULT_TIME}")
    return text.zfill(5)


def put(plan: Plan, skills: dict[str, str], choices: Choices) -> None:
    """`skills` are the copies that will exist, by host. What `choices` leaves open stays as it was."""
    before = plan.receipt.schedule
    at, agent = choices.at or before.get("at", DEFAULT_TIME), choices.agent or before.get("agent", "")
    agent = agent if agent in skills and agent in AGENTS else ""
    skill = skills[agent or min(skills, key=lambda name: (name != OPENCLAW.name, name))]
    argv = evolve_argv(plan.receipt.python, skill, "job", *(("--agent", agent) if agent else ()))
    jobs = _openclaw_jobs(plan, look=OPENCLAW.name in skills)
    if jobs is not None and OPENCLAW.name in skills:
        by = "openclaw"
        _put_openclaw(plan, jobs, at, argv, _worksheet_message(plan, skills[OPENCLAW.name], choices))
        _drop_crontab(plan)
    else:
        by = "crontab" if crontab.is_available() else "you"
        _drop_openclaw(plan, jobs or {})
        _put_crontab(plan, at, [*_environment(agent), *argv])
        if OPENCLAW.name in skills:
            plan.notes.append("OpenClaw's Gateway did not answer; install again while it runs to move the job there")
    plan.on_success = lambda: before.update(at=at, agent=agent, by=by)


def check(plan: Plan, choices: Choices) -> None:
    """Raise if the job is not where install put it. A crontab line also holds what install's own shell saw."""
    if plan.receipt.schedule["by"] == "crontab":
        lines, copies = crontab.our_lines(), plan.receipt.skills.values()
        heads = [crontab.quoted(evolve_argv(plan.receipt.python, skill, "job")) for skill in copies]
        is_whole = any(head in line and not line.lstrip().startswith("#") for head in heads for line in lines)
    else:
        put(plan, plan.receipt.skills, choices)
        is_whole = not plan.changes
    if not is_whole:
        raise Refusal(f"the daily job is missing or has been changed; run {command('install')}")


def drop(plan: Plan, look_in_openclaw: bool) -> None:
    _drop_crontab(plan)
    _drop_openclaw(plan, _openclaw_jobs(plan, look_in_openclaw) or {})
    if plan.receipt.schedule.get("by") == "you":
        plan.steps.append("remove the self-evolve job from your own scheduler")
    plan.on_success = plan.receipt.schedule.clear


def _when(at: str, delay: int = 0) -> str:
    hours, minutes = divmod(int(at[:2]) * 60 + int(at[3:]) + delay, 60)
    return f"{minutes} {hours % 24} * * *"


def _environment(agent: str) -> list[str]:
    """Cron reads no profile, so the line carries what moves a host's home, and where to find the agent."""
    settings = [f"{name}={os.environ[name]}" for name in _VARIABLES if os.environ.get(name)]
    if agent:
        found = filter(None, map(shutil.which, (AGENTS[agent][0], "node", "python3")))
        folders = dict.fromkeys([*(os.path.dirname(os.path.abspath(path)) for path in found), "/usr/bin", "/bin"])
        settings.append("PATH=" + ":".join(folders))
    return ["/usr/bin/env", *settings] if settings and os.name == "posix" else []


def _put_crontab(plan: Plan, at: str, argv: list[str]) -> None:
    line = crontab.line_for(_when(at), argv)
    if not crontab.is_available():
        plan.notes.append(f"no scheduler was found; have your own run this every day at {at}: {shell_line(argv)}")
    elif crontab.our_lines() != [line]:
        plan.add("schedule", f"run upkeep daily at {at}, by this crontab line: {line}", lambda: crontab.put(line))


def _drop_crontab(plan: Plan) -> None:
    if crontab.our_lines():
        plan.add("schedule", "remove our line from the crontab", lambda: crontab.put(""))


def _openclaw_jobs(plan: Plan, look: bool) -> dict[str, Any] | None:
    """Our jobs by key, or None if the Gateway cannot be asked and none of them is known to be there."""
    has_ours = plan.receipt.schedule.get("by") == "openclaw" and OpenClaw().is_present()
    if not (look or has_ours):
        return None
    try:
        reply = output(["openclaw", "cron", "list", "--all", "--json"])
        jobs = {job.get("declarationKey") or "": job for job in json.loads(reply)["jobs"]}
    except (Refusal, ValueError, KeyError) as error:
        if has_ours:
            raise Refusal(f"our jobs in OpenClaw cannot be reached; start its Gateway and retry ({error})") from None
        return None
    return {key: job for key, job in jobs.items() if key.startswith(f"{NAME}.")}


def _worksheet_message(plan: Plan, skill: str, choices: Choices) -> str:
    daily = evolve_argv(plan.receipt.python, skill, "daily", "--workspace", OpenClaw().stores(choices)[0])
    return f"Run `{shell_line(daily)}`. If it prints no worksheet, stop. {WORKSHEET_PROMPT}"


def _put_openclaw(plan: Plan, jobs: dict[str, Any], at: str, argv: list[str], message: str) -> None:
    """Upkeep is a job of its own so that it runs whatever the model does, and no other store reaches that model."""
    common = ["--no-deliver", "--agent", next(iter(OpenClaw().agents()))]
    upkeep = ["--command-argv", json.dumps(argv), "--timeout-seconds", "7200"]
    worksheet = ["--session", "isolated", "--tools", "exec,read", "--message", message]
    for name, what, when, payload, options in (
        ("daily", f"run upkeep daily at {at}", _when(at), argv, upkeep),
        ("worksheet", "then have the agent do the worksheet", _when(at, _WORKSHEET_DELAY), message, worksheet),
    ):
        key = f"{NAME}.{name}"
        job = jobs.get(key)
        if not (job and job["schedule"].get("expr") == when and payload in job["payload"].values()):
            add = ["openclaw", "cron", "add", "--name", key, "--declaration-key", key, "--cron", when, *common]
            plan.add("schedule", f"{what}, as OpenClaw's job {key}", partial(output, [*add, *options]))
        elif not job["enabled"]:
            plan.notes.append(f"OpenClaw's job {key} is turned off; `openclaw cron enable {job['id']}` turns it on")


def _drop_openclaw(plan: Plan, jobs: dict[str, Any]) -> None:
    for key, job in jobs.items():
        plan.add("schedule", f"remove OpenClaw's job {key}", partial(output, ["openclaw", "cron", "rm", job["id"]]))
