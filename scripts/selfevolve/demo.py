"""The demo: a scripted agent meets the real hooks and scripts in a scratch folder."""

from __future__ import annotations

import itertools
import json
import os
import shlex
import sys
from typing import Any, Iterator

from .base.assets import launcher, template
from .base.dates import shift
from .base.errors import Refusal
from .base.files import read_text, write_atomic
from .base.programs import run
from .hosts.host import HOSTS
from .loop import Loop

_CORRECTION = "No! You wiped my local data. Never reset the database; add a migration instead."
_RELEASE = "Publish a release of the shop package"
_RELEASE_STEPS = {"Run the tests": "pnpm test", "Raise the version": "pnpm version patch", "Publish": "pnpm publish"}
_OLD_DAYS = 100


class _Stage:
    """Every command has `folder` as its home folder, and sees only the store and the project inside it."""

    def __init__(self, folder: str, today: str) -> None:
        self.store = os.path.join(folder, "memory")
        self.project = os.path.join(folder, "shop")
        self._calls = itertools.count()
        # The demo may be started by an agent, whose own session and home must not show through.
        variables = [name for host in HOSTS.values() for name in (*host.markers, host.home_variable) if name]
        self._env = dict.fromkeys([*variables, "SELF_EVOLVE_JOB", "SELF_EVOLVE_DISABLE"], "")
        self._env.update(HOME=folder, USERPROFILE=folder, SELF_EVOLVE_WORKSPACE=self.store, SELF_EVOLVE_TODAY=today)

    def evolve(self, *words: str, stdin: str = "") -> str:
        done = run([sys.executable, "-ES", *launcher(), *words], stdin, cwd=self.project, env=self._env)
        if done.code > 1 or done.err:
            raise Refusal(f"the demo's `{words[0]}` failed: {done.complaint}")
        return done.out

    def shown(self, *words: str) -> str:
        """A command, and what it prints."""
        printed = self._shortened(self.evolve(*words))
        return "\n".join([f"$ evolve.py {shlex.join(words)}", *(f"  {line}" for line in printed.splitlines())])

    def hook(self, event: str, session: str, fields: dict[str, Any]) -> str:
        """What the hook says to the agent, marked as a quotation."""
        payload = {"hook_event_name": event, "session_id": session, "cwd": self.project, **fields}
        reply = json.loads(self.evolve("hook", "--host", "claude-code", stdin=json.dumps(payload)) or "{}")
        output = reply.get("hookSpecificOutput", {})
        said = output.get("permissionDecisionReason") or output.get("additionalContext", "")
        lines = (line for line in self._shortened(said).splitlines() if "self-evolve>" not in line)
        return "\n".join(f"  | {line}" for line in lines if "record learning" not in line)

    def command(self, session: str, line: str, error: str = "") -> str:
        """The agent tries a command, which fails with `error` unless a hook stops it."""
        call = {"tool_name": "Bash", "tool_input": {"command": line}, "tool_use_id": f"call{next(self._calls)}"}
        denial = self.hook("PreToolUse", session, call)
        if denial:
            return f"agent: {line}\n{denial}"
        self.hook("PostToolUseFailure", session, {**call, "error": f"Exit code 1\n{error}"})
        return f"agent: {line}\n  {error}"

    def _shortened(self, text: str) -> str:
        text = text.replace(f" --workspace {shlex.quote(self.store)}", "")
        text = text.replace(shlex.join(launcher()), "evolve.py")
        return text.replace(self.store + os.sep, "").replace(self.project + os.sep, "")


def play(folder: str, today: str) -> Iterator[str]:
    stage = _Stage(folder, today)
    os.makedirs(stage.project)
    for name, place in (("LEARNINGS.md", ".learnings"), ("MEMORY.md", "")):
        text = template(f"demo/{name}").format(long_ago=shift(today, -_OLD_DAYS))
        write_atomic(os.path.join(stage.store, place, name), text.encode())
    scenes = (_correction, _habit, _rule, _delivery, _forgetting, _skill)
    for number, scene in enumerate(scenes, 1):
        title, *texts = scene(stage)
        yield ""
        yield f"{number}. {title}"
        yield from (f"   {line}" for text in texts for line in text.splitlines())


def _correction(stage: _Stage) -> Iterator[str]:
    yield "Say it once. The agent records a correction with a check, and the next session is held to it."
    yield f'user: "{_CORRECTION}"'
    lesson = ("--summary", "I wiped the local data.", "--action", "Add a migration; do not reset the database.")
    yield stage.shown("record", "learning", "--category", "correction", "--key", "db.no-reset", *lesson)
    yield stage.shown("check", "add", "db.no-reset", "--command", "supabase db reset", "--effect", "block")
    yield "The next session:"
    yield stage.command("second", "cd app && npx supabase db reset --local")


def _habit(stage: _Stage) -> Iterator[str]:
    yield "A slip is named before the agent starts work. Hooks do this alone, with no model call."
    yield stage.command("third", "grep -rn total --include=*.ts .", "zsh: no matches found: --include=*.ts")
    yield "The next session opens with:"
    yield stage.hook("SessionStart", "fourth", {"source": "startup"})
    yield stage.command("fourth", "grep -rl import --include=*.py src", "zsh: no matches found: --include=*.py")


def _rule(stage: _Stage) -> Iterator[str]:
    yield "A lesson of the agent's own becomes a rule only on evidence from two tasks."
    lesson = ("--summary", "npm install fails in this workspace.", "--action", "Use pnpm, not npm.", "--resolved")
    filing = ("--key", "deps.pnpm", "--where", "shell", "--why", "config_drift", "--scope", "global")
    for task in ("monday", "tuesday"):
        stage.evolve("record", "error", *lesson, *filing, "--task", task)
        yield stage.shown("verify", "deps.pnpm")
    yield stage.shown("promote", "deps.pnpm")


def _delivery(stage: _Stage) -> Iterator[str]:
    yield "A lesson arrives when it applies, and not otherwise."
    lesson = ("--summary", "One big DELETE locked the orders table.", "--action", "Delete in batches of 1,000.")
    stage.evolve("record", "learning", *lesson, "--apply-when", "removing many rows from a database table")
    for prompt in ("Good morning!", "Delete last year's rows from the orders table."):
        yield f'user: "{prompt}"'
        yield stage.hook("UserPromptSubmit", "fifth", {"prompt": prompt}) or "  | (nothing)"


def _forgetting(stage: _Stage) -> Iterator[str]:
    yield "Upkeep archives what has gone stale. Nothing is lost."
    yield stage.shown("janitor")
    yield stage.shown("evict")
    yield stage.shown("recall", "curl in CI", "--limit", "1")
    yield "$ cat MEMORY.md\n" + read_text(os.path.join(stage.store, "MEMORY.md"))


def _skill(stage: _Stage) -> Iterator[str]:
    yield "Three like tasks give a skill draft. Once a person approves it, the next task is offered it."
    steps = [{"action": action, "command": command} for action, command in _RELEASE_STEPS.items()]
    task = {"description": _RELEASE, "domain": "shop", "type": "release", "tags": ["pnpm"]}
    for _ in range(3):
        stage.evolve("episode", stdin=json.dumps({"task": task, "status": "success", "steps": steps}))
    yield stage.shown("skills", "list")
    yield stage.shown("skills", "approve", "release-shop-pnpm")
    yield f'>>> Loop(store).before_run("{_RELEASE}").prompt'
    yield Loop(stage.store, project=stage.project).before_run(_RELEASE).prompt
