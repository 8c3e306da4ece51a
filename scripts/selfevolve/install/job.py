"""What the schedule runs: upkeep of every store, never twice at once, with a capped log."""

from __future__ import annotations

import json
import os
import sys
import time
from typing import Any

from ..base import logs
from ..base.assets import launcher
from ..base.errors import Refusal, describe
from ..base.files import read_text
from ..base.lock import Lock
from ..base.programs import run
from ..base.redact import redact
from ..hosts.homes import config_dir, home_store
from ..hosts.host import HOSTS
from ..store.locate import every_store
from ..store.workspace import WORKSHEET, Workspace

LOG_BYTES = 200_000
STEP_SECONDS = 1800
AGENTS = {
    "claude-code": [
        *("claude", "-p", "--permission-mode", "dontAsk", "--no-session-persistence"),
        *("--max-turns", "40", "--output-format", "json"),
    ],
    "codex": ["codex", "exec", "--sandbox", "workspace-write", "--skip-git-repo-check", "--ephemeral", "-"],
}
WORKSHEET_PROMPT = (
    "Work through the self-evolve worksheet. Nobody is present to answer, so leave whatever needs the user's word. "
    "Run only the worksheet's own commands, one at a time, and change no file by hand."
)


def log_path() -> str:
    return os.path.join(config_dir(), "job.log")


def run_job(workspace: Workspace, agent: str | None) -> list[dict[str, Any]]:
    """Returns this run's rows of the log. They hold no lesson's text, which `forget` could not reach there."""
    os.makedirs(config_dir(), exist_ok=True)
    with Lock(log_path() + ".lock", patience=0):
        daily = [sys.executable, *launcher(), "daily", "--all", "--json", "--today", workspace.today, *workspace.option]
        rows = [_step("daily", daily)]
        for store in every_store(workspace.today) if agent else ():
            worksheet = read_text(store.state(WORKSHEET))
            # Another host's memory is not shown to this host's model.
            if agent and worksheet and (store.kind == "project" or store.root == home_store(HOSTS[agent])):
                rows.append(
                    _step(f"{agent} in {store.root}", AGENTS[agent], f"{WORKSHEET_PROMPT}\n\n{worksheet}", store.root)
                )
        return rows


def last_run() -> list[dict[str, Any]]:
    rows = list(logs.rows(log_path()))
    return rows[max((at for at, row in enumerate(rows) if row.get("step") == "daily"), default=0) :]


def _step(name: str, argv: list[str], stdin: str = "", cwd: str | None = None) -> dict[str, Any]:
    try:
        done = run(argv, stdin, STEP_SECONDS, cwd, {"SELF_EVOLVE_JOB": "1"})
        error = _reported(done.out) or (done.complaint if done.code else "")
    except (Refusal, OSError) as failure:
        error = describe(failure)
    row = {"time": time.strftime("%Y-%m-%d %H:%M"), "step": name, "error": redact(error)[:1000]}
    logs.append(log_path(), row, LOG_BYTES)
    return row


def _reported(out: str) -> str:
    """Failures that `daily --all` or Claude Code, which exits 0 when it was denied a command, give in their JSON."""
    try:
        reply = dict(json.loads(out))
    except (ValueError, TypeError):
        return ""
    errors = [f"{store['workspace']}: {store['error']}" for store in reply.get("stores", ()) if "error" in store]
    denied = len(reply.get("permission_denials", ()))
    return "; ".join(errors + [f"{denied} of the agent's commands were denied"] * bool(denied))
