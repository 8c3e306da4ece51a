"""OpenClaw: a plugin and the MCP server. Its config is read here, but changed only through its own command."""

from __future__ import annotations

import json
import os
import shlex
import shutil
from typing import Any, Callable

from ..base.errors import Refusal
from ..base.files import names_in, read_text
from ..base.programs import evolve_argv, output
from ..hosts.homes import home_store, user_config
from ..hosts.host import OPENCLAW
from . import copies, probe
from .json_text import JsonText
from .openclaw_cron import OpenClawCron
from .plan import Plan
from .receipt import Receipt
from .scheduler import Scheduler
from .target import NAME, Choices, Target

_TEMPLATE = "templates/openclaw-plugin/"
_ENTRY = ("plugins", "entries", NAME)
_SERVER = ("mcp", "servers", NAME)
_CONSENT = "link the plugin, accept its capabilities and let it read conversations (this needs your consent)"


class OpenClaw(Target):
    host = OPENCLAW
    name = host.name
    title = host.title
    program = "openclaw"
    reads_shared_skills = True

    @property
    def plugin(self) -> str:
        return os.path.join(self.home, f"{NAME}-plugin")

    def agents(self) -> dict[str, str]:
        """Each agent's workspace. A sole or default agent, whatever its name, has the one that `main` would have."""
        listed = list(self._setting("agents", "entries") or ["main"])
        workspaces = dict(zip(dict.fromkeys(["main", *listed]), OPENCLAW.workspaces()))
        for name in listed:
            entry = self._setting("agents", "entries", name) or {}
            if (len(listed) == 1 or entry.get("default") == "true") and not entry.get("workspace"):
                workspaces[name] = workspaces["main"]
        return {name: workspaces[name] for name in listed}

    def stores(self, choices: Choices) -> list[str]:
        if choices.store or user_config().get("shared"):
            return [choices.store or home_store(self.host)]
        return list(self.agents().values())

    def scheduler(self, receipt: Receipt, choices: Choices) -> Scheduler:
        daily = evolve_argv(receipt.python, self.skill, "daily", "--workspace", self.stores(choices)[0])
        has_our_jobs = receipt.schedule.by == OpenClawCron.name and self.is_present()
        return OpenClawCron(next(iter(self.agents())), shlex.join(daily), has_our_jobs)

    def install(self, plan: Plan, choices: Choices) -> None:
        copies.put(plan, "plugin", self.plugin, self._plugin_files(plan))
        if self._is_linked():
            self._ask_to_turn_on(plan)
        else:
            self._link(plan, choices.consent)
        for store in self.stores(choices):
            if _awaits_first_chat(store):
                plan.notes.append(f"OpenClaw skips its first-run questions once {store} has a memory; chat first")
        self._put_server(plan, choices)

    def _plugin_files(self, plan: Plan) -> dict[str, bytes]:
        files = {}
        for name, data in copies.skill_files().items():
            if name.startswith(_TEMPLATE):
                files[name[len(_TEMPLATE) :]] = data
        files["command.json"] = json.dumps(self.argv(plan, "hook", "--host", self.name)).encode()
        return files

    def _ask_to_turn_on(self, plan: Plan) -> None:
        if self._setting(*_ENTRY, "enabled") == "false":
            plan.steps.append(f"the plugin is turned off; run `openclaw plugins enable {NAME}`")
        elif self._setting("plugins", "enabled") == "false":
            plan.steps.append("all plugins are turned off; run `openclaw config set plugins.enabled true`")
        elif plan.changes_stage("plugin"):
            plan.notes.append("the new plugin runs once the Gateway has been restarted")

    def _put_server(self, plan: Plan, choices: Choices) -> None:
        present = self._setting(*_SERVER) or {}
        server = self.server(plan, "--workspace", self.stores(choices)[0])
        is_stale = self.runs_our_copy(present) and any(present.get(key) != value for key, value in server.items())
        if is_stale or (choices.mcp and not present):
            self._change(plan, "mcp", "register the MCP server", lambda: _patch(_nested(_SERVER, server)))

    def uninstall(self, plan: Plan) -> None:
        def unlink() -> None:
            if self._is_listed():
                output(["openclaw", "plugins", "uninstall", NAME, "--force"])
            self._unset(_ENTRY)  # OpenClaw leaves a disabled entry, which would also outlast the next install

        if self.runs_our_copy(self._setting(*_SERVER) or {}):
            self._change(plan, "mcp", "remove the MCP server", lambda: self._unset(_SERVER))
        if self._is_listed() or self._setting(*_ENTRY):
            self._change(plan, "plugin", "unlink the plugin", unlink)
        copies.drop(plan, "plugin", self.plugin)

    def hook_commands(self) -> dict[str, list[str]]:
        try:
            argv = json.loads(read_text(os.path.join(self.plugin, "command.json")))
        except ValueError:
            return {}  # planning an install finds that it is missing or damaged
        return dict.fromkeys(self.samples(""), argv)

    def samples(self, store: str) -> probe.Samples:
        call = {"toolName": "exec", "toolCallId": "sample"}
        arguments = {"command": probe.COMMAND}
        result = {"details": {"exitCode": 127, "aggregated": probe.ERROR}}
        events = {
            "before_prompt_build": {"prompt": probe.PROMPT},
            "before_tool_call": {**call, "params": arguments},
            "tool_result_middleware": {**call, "args": arguments, "result": result},
        }
        session = {"sessionId": "sample", "workspaceDir": store}
        return {name: {"hook": name, "event": event, "ctx": session} for name, event in events.items()}

    def _link(self, plan: Plan, consent: bool) -> None:
        def link() -> None:
            output(["openclaw", "plugins", "install", "--link", self.plugin, "--force", "--accept-capabilities"])
            _patch(_nested(_ENTRY, {"enabled": True, "hooks": {"allowConversationAccess": True}}))

        if consent:
            self._change(plan, "plugin", _CONSENT, link)
        else:
            plan.steps.append(f"run install again without --yes, or with --accept-plugin, to {_CONSENT}")

    def _change(self, plan: Plan, stage: str, what: str, make: Callable[[], None]) -> None:
        if not shutil.which(self.program):
            raise Refusal(f"the openclaw command is needed to {what}; put it on PATH and retry")
        plan.add(stage, what, make)
        note = f"OpenClaw drops the comments of {OPENCLAW.config_file()} when it writes; it keeps a .bak copy"
        if note not in plan.notes and JsonText(read_text(OPENCLAW.config_file())).has_comments:
            plan.notes.append(note)

    def _is_listed(self) -> bool:
        paths = self._setting("plugins", "load", "paths") or ()
        return self.plugin in (os.path.realpath(os.path.expanduser(str(path))) for path in paths)

    def _is_linked(self) -> bool:
        return self._is_listed() and self._setting(*_ENTRY, "hooks", "allowConversationAccess") == "true"

    def _setting(self, *path: str) -> Any:
        value: Any = OPENCLAW.config()
        for key in path:
            if not isinstance(value, dict):
                return None
            value = value.get(key)
        return value

    def _unset(self, path: tuple[str, ...]) -> None:
        """Remove a key, and the objects above it that hold nothing else."""
        while len(path) > 1 and list(self._setting(*path[:-1]) or ()) == [path[-1]]:
            path = path[:-1]
        _patch(_nested(path, None))


def _awaits_first_chat(workspace: str) -> bool:
    names = names_in(workspace)
    return "BOOTSTRAP.md" in names and "MEMORY.md" not in names and "memory" not in names


def _nested(path: tuple[str, ...], value: object) -> object:
    for key in reversed(path):
        value = {key: value}
    return value


def _patch(patch: object) -> None:
    output(["openclaw", "config", "patch", "--stdin"], json.dumps(patch))
