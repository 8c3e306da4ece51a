"""Our one line in the user's crontab."""

from __future__ import annotations

import shlex
import shutil

from ..base.errors import Refusal
from ..base.programs import output, run
from .plan import Plan
from .scheduler import STAGE, Job, Scheduler

_MARK = " # self-evolve"


class Crontab(Scheduler):
    name = "crontab"

    def is_available(self) -> bool:
        return shutil.which("crontab") is not None

    def put(self, plan: Plan, job: Job) -> None:
        line = _line_for(job)
        if self._our_lines() != [line]:
            what = f"run upkeep daily at {job.at}, by this crontab line: {line}"
            plan.add(STAGE, what, lambda: _replace_ours([line]))

    def drop(self, plan: Plan) -> None:
        if self._our_lines():
            plan.add(STAGE, "remove our line from the crontab", lambda: _replace_ours([]))

    def runs(self, plan: Plan, job: Job) -> bool:
        active = [line for line in self._our_lines() if not line.lstrip().startswith("#")]
        return any(_quoted(job.argv) in line for line in active)

    def _our_lines(self) -> list[str]:
        if not self.is_available():
            return []
        return [line for line in _read() if _is_ours(line)]


def _line_for(job: Job) -> str:
    argv = job.argv
    if job.environment:
        settings = [f"{name}={value}" for name, value in job.environment.items()]
        argv = ["/usr/bin/env", *settings, *argv]
    if any("\n" in word for word in argv):
        raise Refusal("a crontab line cannot hold a path with a line break; rename the folder")
    return f"{job.minute} {job.hour} * * * {_quoted(argv)} >/dev/null{_MARK}"


def _quoted(argv: list[str]) -> str:
    # Cron ends a command at a bare %, even within quotes.
    return " ".join("\\%".join(map(shlex.quote, word.split("%"))) for word in argv)


def _replace_ours(new: list[str]) -> None:
    """In the same place, since the variables above a line apply to it."""
    old = _read()
    place = next((number for number, line in enumerate(old) if _is_ours(line)), len(old))
    lines = [line for line in old if not _is_ours(line)]
    lines[place:place] = new
    if lines:
        output(["crontab", "-"], "".join(f"{line}\n" for line in lines))
    else:
        output(["crontab", "-r"])


def _is_ours(line: str) -> bool:
    return line.rstrip().endswith(_MARK) and "evolve.py" in line


def _read() -> list[str]:
    done = run(["crontab", "-l"], env={"LC_ALL": "C"})
    # Any other failure must not pass for an empty table, which would then be overwritten.
    if done.code and not any(words in done.err.lower() for words in ("no crontab", "no such file")):
        raise Refusal(f"the crontab cannot be read ({done.complaint}); mend that, or pass --no-schedule")
    lines = done.out.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines
