"""The job in OpenClaw's own scheduler, with a second one in which the agent does the worksheet."""

from __future__ import annotations

import json
from functools import cached_property, partial
from typing import Any

from ..base.errors import Refusal
from ..base.programs import output
from .job import WORKSHEET_PROMPT
from .plan import Plan
from .scheduler import STAGE, Job, Scheduler

_PREFIX = "self-evolve."
_WORKSHEET_DELAY_MINUTES = 10


class OpenClawCron(Scheduler):
    name = "openclaw"
    absence = "OpenClaw's Gateway did not answer; install again while it runs to move the job there"

    def __init__(self, agent: str, daily: str, has_our_jobs: bool) -> None:
        self.agent = agent
        self.daily = daily  # the command line that prints that agent's worksheet
        self.has_our_jobs = has_our_jobs

    def is_available(self) -> bool:
        return self._jobs is not None

    def put(self, plan: Plan, job: Job) -> None:
        """Upkeep is a job of its own so that it runs whatever the model does, and no other store reaches that model."""
        when = _cron(job, delay=0)
        if not self._has(plan, "daily", when, job.argv):
            options = ["--command-argv", json.dumps(job.argv), "--timeout-seconds", "7200"]
            self._add(plan, "daily", f"run upkeep daily at {job.at}", when, options)
        when = _cron(job, delay=_WORKSHEET_DELAY_MINUTES)
        message = f"Run `{self.daily}`. If it prints no worksheet, stop. {WORKSHEET_PROMPT}"
        if not self._has(plan, "worksheet", when, message):
            options = ["--session", "isolated", "--tools", "exec,read", "--message", message]
            self._add(plan, "worksheet", "then have the agent do the worksheet", when, options)

    def drop(self, plan: Plan) -> None:
        for key, job in (self._jobs or {}).items():
            plan.add(STAGE, f"remove OpenClaw's job {key}", partial(output, ["openclaw", "cron", "rm", job["id"]]))

    def runs(self, plan: Plan, job: Job) -> bool:
        trial = Plan(plan.title, plan.receipt)
        self.put(trial, job)
        if not trial.changes:
            plan.notes += trial.notes
        return not trial.changes

    @cached_property
    def _jobs(self) -> dict[str, Any] | None:
        """Our jobs by key, or None if the Gateway cannot be asked and none of them is known to be there."""
        try:
            jobs = json.loads(output(["openclaw", "cron", "list", "--all", "--json"]))["jobs"]
        except (Refusal, ValueError, KeyError) as error:
            if self.has_our_jobs:
                message = f"our jobs in OpenClaw cannot be reached; start its Gateway and retry ({error})"
                raise Refusal(message) from None
            return None
        by_key = {job.get("declarationKey") or "": job for job in jobs}
        return {key: job for key, job in by_key.items() if key.startswith(_PREFIX)}

    def _has(self, plan: Plan, name: str, when: str, payload: object) -> bool:
        key = _PREFIX + name
        job = (self._jobs or {}).get(key)
        if not job or job["schedule"].get("expr") != when or payload not in job["payload"].values():
            return False
        if not job["enabled"]:
            plan.notes.append(f"OpenClaw's job {key} is turned off; `openclaw cron enable {job['id']}` turns it on")
        return True

    def _add(self, plan: Plan, name: str, what: str, when: str, options: list[str]) -> None:
        key = _PREFIX + name
        add = ["openclaw", "cron", "add", "--name", key, "--declaration-key", key, "--cron", when]
        add += ["--no-deliver", "--agent", self.agent, *options]
        plan.add(STAGE, f"{what}, as OpenClaw's job {key}", partial(output, add))


def _cron(job: Job, delay: int) -> str:
    hour, minute = divmod(job.hour * 60 + job.minute + delay, 60)
    return f"{minute} {hour % 24} * * *"
