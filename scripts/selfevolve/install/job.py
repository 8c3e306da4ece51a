"""What the schedule runs: upkeep of every store, never twice at once, with a capped log."""

from __future__ import annotations

import json
import os
import sys
import time
from typing import Iterator, NamedTuple

from ..base import logs
from ..base.assets import launcher
from ..base.errors import Refusal, describe
from ..base.files import read_text
from ..base.lock import Lock
from ..base.programs import run
from ..base.redact import redact
from ..hosts.homes import config_dir, home_store
from ..hosts.host import Host
from ..store.locate import every_store
from ..store.workspace import WORKSHEET, Workspace
from .session_start import log_path

LOG_BYTES = 200_000
STEP_SECONDS = 1800
WORKSHEET_PROMPT = (
    "Work through the self-evolve worksheet. Nobody is present to answer, so leave whatever needs the user's word. "
    "Run only the worksheet's own commands, one at a time, and change no file by hand."
)
_DAILY = "daily"


class Agent(NamedTuple):
    host: Host
    argv: tuple[str, ...]


class Step(NamedTuple):
    """A row of the log. It holds no lesson's text, which `forget` could not reach there."""

    time: str
    step: str
    error: str


def run_job(workspace: Workspace, agent: Agent | None) -> list[Step]:
    os.makedirs(config_dir(), exist_ok=True)
    with Lock(log_path() + ".lock", patience=0):
        daily = [sys.executable, *launcher(), "daily", "--all", "--json", "--today", workspace.today, *workspace.option]
        steps = [_run_step(_DAILY, daily)]
        if agent:
            steps += _do_worksheets(agent, workspace.today)
        return steps


def last_run() -> list[Step]:
    steps: list[Step] = []
    for row in logs.rows(log_path()):
        if row.get("step") == _DAILY:
            steps.clear()
        steps.append(Step(row.get("time", ""), row.get("step", ""), row.get("error", "")))
    return steps


def _do_worksheets(agent: Agent, today: str) -> Iterator[Step]:
    for store in every_store(today):
        # Another host's memory is not shown to this host's model.
        if store.kind != "project" and store.root != home_store(agent.host):
            continue
        worksheet = read_text(store.state(WORKSHEET))
        if worksheet:
            prompt = f"{WORKSHEET_PROMPT}\n\n{worksheet}"
            yield _run_step(f"{agent.host.name} in {store.root}", list(agent.argv), prompt, store.root)


def _run_step(name: str, argv: list[str], stdin: str = "", cwd: str | None = None) -> Step:
    try:
        done = run(argv, stdin, STEP_SECONDS, cwd, {"SELF_EVOLVE_JOB": "1"})
        error = _reported(done.out)
        if done.code and not error:
            error = done.complaint
    except (Refusal, OSError) as failure:
        error = describe(failure)
    step = Step(time.strftime("%Y-%m-%d %H:%M"), name, redact(error)[:1000])
    logs.append(log_path(), step._asdict(), LOG_BYTES)
    return step


def _reported(out: str) -> str:
    """Failures given in JSON: by `daily --all`, or by an agent that exits 0 when it was denied a command."""
    try:
        reply = dict(json.loads(out))
    except (ValueError, TypeError):
        return ""
    errors = [f"{store['workspace']}: {store['error']}" for store in reply.get("stores", ()) if "error" in store]
    denials = reply.get("permission_denials")
    if denials:
        errors.append(f"{len(denials)} of the agent's commands were denied")
    return "; ".join(errors)
