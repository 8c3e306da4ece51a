"""The job as a launch agent on macOS. Unlike cron, launchd makes up a run missed in sleep and has the Keychain."""

from __future__ import annotations

import os
import plistlib
import shutil
import sys
from typing import Any
from xml.parsers.expat import ExpatError

from ..base.files import read_bytes, remove, write_atomic
from ..base.programs import run
from .plan import Plan
from .scheduler import STAGE, Job, Scheduler

LABEL = "self-evolve.daily"


class Launchd(Scheduler):
    name = "launchd"

    def is_available(self) -> bool:
        return shutil.which("launchctl") is not None

    def put(self, plan: Plan, job: Job) -> None:
        agent = {
            "Label": LABEL,
            "ProgramArguments": job.argv,
            "EnvironmentVariables": job.environment,
            "StartCalendarInterval": {"Hour": job.hour, "Minute": job.minute},
        }
        if _read() != agent:
            plan.add(STAGE, f"run upkeep daily at {job.at}, by the launch agent {_path()}", lambda: _load(plan, agent))

    def drop(self, plan: Plan) -> None:
        if os.path.exists(_path()):
            plan.add(STAGE, f"remove the launch agent {_path()}", _unload)

    def runs(self, plan: Plan, job: Job) -> bool:
        return _read().get("ProgramArguments") == job.argv


def _path() -> str:
    return os.path.join(os.path.expanduser("~"), "Library", "LaunchAgents", f"{LABEL}.plist")


def _domain() -> str:
    assert sys.platform != "win32"
    return f"gui/{os.getuid()}"


def _read() -> dict[str, Any]:
    try:
        return dict(plistlib.loads(read_bytes(_path()) or b""))
    except (ValueError, TypeError, ExpatError):
        return {}


def _load(plan: Plan, agent: dict[str, Any]) -> None:
    _unload()
    plan.receipt.make_folder(os.path.dirname(_path()))
    write_atomic(_path(), plistlib.dumps(agent))
    os.chmod(_path(), 0o644)  # launchd refuses a file that others can write
    done = run(["launchctl", "bootstrap", _domain(), _path()])
    if done.code:
        # Over SSH there may be no login session to load it into.
        plan.notes.append(f"launchd did not take the job now ({done.complaint}); it does at your next login")


def _unload() -> None:
    run(["launchctl", "bootout", f"{_domain()}/{LABEL}"])  # fails if it is not loaded, which is as good
    remove(_path())
