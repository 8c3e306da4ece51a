"""The demo: a scripted agent meets the real hooks and scripts in a scratch folder."""

from __future__ import annotations

import json
import os
import shlex
import sys
from collections.abc import Iterator
from typing import Any

from .base.assets import launcher, template
from .base.dates import shift
from .base.errors import Refusal
from .base.files import read_text, write_atomic
from .base.programs import run
from .loop import Loop

_BAD, _GOOD = "npm install left-pad", "pnpm add left-pad"
_ERROR = 'Exit code 1\nnpm error code EUNSUPPORTEDPROTOCOL\nnpm error Unsupported URL Type "workspace:"'
_RELEASE = "Publish a release of the shop package"
_RELEASE_STEPS = {"Run the tests": "pnpm test", "Raise the version": "pnpm version patch", "Publish": "pnpm publish"}


class Demo:
    """Every command runs in `folder` and names it as the only store and as the home folder."""

    def __init__(self, folder: str, today: str) -> None:
        self.folder = folder
        self.today = today
        self.calls = 0

    def play(self) -> Iterator[str]:
        for name, place in (("LEARNINGS.md", ".learnings"), ("MEMORY.md", "")):
            text = template(f"demo/{name}").format(long_ago=shift(self.today, -100))
            write_atomic(os.path.join(self.folder, place, name), text.encode())
        scenes = (self._mistake, self._rule, self._delivery, self._forgetting, self._skill)
        for number, scene in enumerate(scenes, 1):
            title, *lines = scene()
            yield from ("", f"{number}. {title}", *(f"   {line}" for text in lines for line in text.splitlines()))

    def _mistake(self) -> Iterator[str]:
        yield "A mistake happens at most twice. Hooks do this, with no model call."
        for session in ("first", "second", "third"):
            denial = self._tool("PreToolUse", session, _BAD)
            hint = "" if denial else self._tool("PostToolUseFailure", session, _BAD, error=_ERROR)
            self._tool("PostToolUse", session, _GOOD)
            yield f"{session} session: `{_BAD}` {'is stopped' if denial else 'fails'}; `{_GOOD}` works."
            yield denial or hint

    def _rule(self) -> Iterator[str]:
        yield "Evidence makes a rule, once the agent has put the lesson in its own words."
        self._evolve("daily")
        key = json.loads(self._evolve("list", "--kind", "error", "--json"))["entries"][0]["pattern_key"]
        yield self._shown("verify", key)
        yield self._shown("update", key, "--action", "Use pnpm, not npm.", "--apply-when", "adding JavaScript packages")
        yield self._shown("verify", key)
        yield self._shown("promote", key)

    def _delivery(self) -> Iterator[str]:
        yield "A lesson arrives when it applies."
        lesson = ("--summary", "One big DELETE locked the orders table.", "--action", "Delete in batches of 1,000.")
        self._evolve("record", "learning", *lesson, "--apply-when", "removing many rows from a database table")
        for prompt in ("Good morning!", "Delete last year's rows from the orders table."):
            yield f'user: "{prompt}"'
            yield self._hook("UserPromptSubmit", "fourth", prompt=prompt) or "  | (nothing)"

    def _forgetting(self) -> Iterator[str]:
        yield "The first upkeep run archived what had gone stale. Nothing is lost."
        notes = json.loads(self._evolve("history", "--json"))["changes"][-1]["notes"]
        yield from (note for note in notes if note.startswith("archived") or "expired" in note)
        yield self._shown("recall", "curl in CI", "--limit", "1")
        yield self._shown("audit")
        yield "$ cat MEMORY.md\n" + read_text(os.path.join(self.folder, "MEMORY.md"))

    def _skill(self) -> Iterator[str]:
        yield "Three like tasks give a skill draft. Once a person approves it, the next task is offered it."
        steps = [{"action": action, "command": command} for action, command in _RELEASE_STEPS.items()]
        task = {"description": _RELEASE, "domain": "shop", "type": "release", "tags": ["pnpm", "publish"]}
        for _ in range(3):
            self._evolve("episode", stdin=json.dumps({"task": task, "status": "success", "steps": steps}))
        yield self._shown("skills", "list")
        yield self._shown("skills", "approve", json.loads(self._evolve("skills", "--json"))["skills"][0]["name"])
        yield f'>>> Loop(store).before_run("{_RELEASE}").prompt'
        yield Loop(self.folder, project=self.folder).before_run(_RELEASE).prompt

    def _tool(self, event: str, session: str, command: str, **fields: Any) -> str:
        self.calls += 1
        call = {"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": f"call{self.calls}"}
        return self._hook(event, session, **call, **fields)

    def _hook(self, event: str, session: str, **fields: Any) -> str:
        """What the hook says to the agent, marked as a quotation."""
        payload = {"hook_event_name": event, "session_id": session, "cwd": self.folder, **fields}
        reply = json.loads(self._evolve("hook", "--host", "claude-code", stdin=json.dumps(payload)) or "{}")
        output = reply.get("hookSpecificOutput", {})
        said = output.get("permissionDecisionReason") or output.get("additionalContext", "")
        return "\n".join(f"  | {line}" for line in said.splitlines()[1:-1])

    def _shown(self, *words: str) -> str:
        printed = self._evolve(*words).replace(self.folder + os.sep, "")
        return "\n".join([f"$ evolve.py {shlex.join(words)}", *(f"  {line}" for line in printed.splitlines())])

    def _evolve(self, *words: str, stdin: str = "") -> str:
        places = dict.fromkeys(("HOME", "USERPROFILE", "SELF_EVOLVE_WORKSPACE"), self.folder)
        env = {**places, "SELF_EVOLVE_TODAY": self.today, "SELF_EVOLVE_JOB": ""}
        done = run([sys.executable, "-ES", *launcher(), *words], stdin, cwd=self.folder, env=env)
        if done.code > 1 or done.err:
            raise Refusal(f"the demo's `{words[0]}` failed: {done.complaint}")
        return done.out
