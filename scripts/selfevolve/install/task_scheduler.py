"""The job in Windows' Task Scheduler."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from html import escape
from pathlib import Path

from ..base.assets import template
from ..base.programs import output, run
from .plan import Plan
from .scheduler import CATCH_UP, STAGE, Job, Scheduler

TASK = "self-evolve"


class TaskScheduler(Scheduler):
    """A task gets the user's own variables from Windows, and can be given no others."""

    name = "Task Scheduler"

    def is_available(self) -> bool:
        return shutil.which("schtasks") is not None

    def put(self, plan: Plan, job: Job) -> None:
        if not self.runs(plan, job):
            what = f"run upkeep daily at {job.at}, by the scheduled task {_task()}: {_line(job)}"
            plan.add(STAGE, what, lambda: _create(plan, job))

    def drop(self, plan: Plan) -> None:
        if plan.receipt.schedule.task and _exists():
            delete = ["schtasks", "/Delete", "/TN", _task(), "/F"]
            plan.add(STAGE, f"remove the scheduled task {_task()}", lambda: output(delete))

    def has_taken_job(self, plan: Plan) -> bool:
        return bool(plan.receipt.schedule.task)

    def runs(self, plan: Plan, job: Job) -> bool:
        # What schtasks prints depends on the system's language and code page, so the record is compared.
        saved = plan.receipt.schedule
        return saved.task == f"{job.at} {_line(job)}" and _exists()


def _task() -> str:
    """All of a machine's users share one list of tasks."""
    return f"{TASK}-{Path.home().name}"


def _exists() -> bool:
    return run(["schtasks", "/Query", "/TN", _task()]).code == 0


def _line(job: Job) -> str:
    return subprocess.list2cmdline(job.argv)


def _create(plan: Plan, job: Job) -> None:
    """Only XML can ask for a run on battery, and for a missed one to be made up."""
    python, *arguments = job.argv
    definition = template("schedule-task.xml").format(
        at=job.at,
        program=escape(_without_window(python)),
        arguments=escape(subprocess.list2cmdline(arguments)),
    )
    with tempfile.TemporaryDirectory(prefix="self-evolve-") as folder:
        path = Path(folder, "task.xml")
        path.write_text(definition, encoding="utf-16")
        done = run(["schtasks", "/Create", "/TN", _task(), "/XML", str(path), "/F"])
    if done.code:
        # A company's policy may forbid tasks, which is no reason to give up.
        plan.notes.append(f"Task Scheduler refused the task ({done.complaint}), so {CATCH_UP}")
    else:
        plan.receipt.schedule.task = f"{job.at} {_line(job)}"


def _without_window(python: str) -> str:
    windowless = os.path.join(os.path.dirname(python), "pythonw.exe")
    if os.path.exists(windowless):
        return windowless
    return python
