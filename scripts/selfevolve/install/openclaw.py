"""OpenClaw: a plugin and the MCP server. Its config is read here, but changed only through its own command."""

from __future__ import annotations

import json
import os
import shutil
from typing import Any, Callable

from ..base.errors import Refusal
from ..base.files import names_in, read_text
from ..base.programs import output
from ..hosts.homes import _read_json5, openclaw_workspaces, user_config
from ..hosts.host import OPENCLAW
from . import copies
from .plan import Plan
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

    @property
    def plugin(self) -> str:
        return os.path.join(self.home, f"{NAME}-plugin")

    @property
    def config_file(self) -> str:
        return os.environ.get("OPENCLAW_CONFIG_PATH") or os.path.join(self.home, "openclaw.json")

    def agents(self) -> dict[str, str]:
        """Each agent's workspace. A sole or default agent, whatever its name, has the one that `main` would have."""
        listed = list(self._setting("agents", "entries") or ["main"])
        workspaces = dict(zip(dict.fromkeys(["main", *listed]), openclaw_workspaces()))
        for name in listed:
            entry = self._setting("agents", "entries", name) or {}
            if (len(listed) == 1 or entry.get("default") == "true") and not entry.get("workspace"):
                workspaces[name] = workspaces["main"]
        return {name: workspaces[name] for name in listed}

    def stores(self, choices: Choices) -> list[str]:
        is_shared = choices.store or user_config().get("shared")
        return super().stores(choices) if is_shared else list(self.agents().values())

    def install(self, plan: Plan, choices: Choices) -> None:
        files = {name[len(_TEMPLATE) :]: data for name, data in copies.skill_files().items() if _TEMPLATE in name}
        files["command.json"] = json.dumps(self.argv(plan, "hook", "--host", self.name)).encode()
        copies.put(plan, "plugin", self.plugin, files)
        if not self._is_linked():
            self._link(plan, choices.consent)
        elif self._setting(*_ENTRY, "enabled") == "false":
            plan.steps.append(f"the plugin is turned off; run `openclaw plugins enable {NAME}`")
        elif self._setting("plugins", "enabled") == "false":
            plan.steps.append("all plugins are turned off; run `openclaw config set plugins.enabled true`")
        elif any(change.stage == "plugin" for change in plan.changes):
            plan.notes.append("the new plugin runs once the Gateway has been restarted")
        for store in self.stores(choices):
            if "BOOTSTRAP.md" in names_in(store) and not {"MEMORY.md", "memory"} & set(names_in(store)):
                plan.notes.append(f"OpenClaw skips its first-run questions once {store} has a memory; chat first")
        self._put_server(plan, choices)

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
        return dict.fromkeys(("before_prompt_build", "before_tool_call", "tool_result_middleware"), argv)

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
        note = f"OpenClaw drops the comments of {self.config_file} when it writes; it keeps a .bak copy"
        lines = map(str.strip, read_text(self.config_file).splitlines())
        if note not in plan.notes and any(line.startswith(("//", "/*")) or " // " in line for line in lines):
            plan.notes.append(note)

    def _is_listed(self) -> bool:
        paths = self._setting("plugins", "load", "paths") or ()
        return self.plugin in (os.path.realpath(os.path.expanduser(str(path))) for path in paths)

    def _is_linked(self) -> bool:
        return self._is_listed() and self._setting(*_ENTRY, "hooks", "allowConversationAccess") == "true"

    def _setting(self, *path: str) -> Any:
        value: Any = _read_json5(self.config_file)
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def _unset(self, path: tuple[str, ...]) -> None:
        """Remove a key, and the objects above it that hold nothing else."""
        while len(path) > 1 and list(self._setting(*path[:-1]) or ()) == [path[-1]]:
            path = path[:-1]
        _patch(_nested(path, None))


def _nested(path: tuple[str, ...], value: object) -> object:
    return {path[0]: _nested(path[1:], value)} if path else value


def _patch(patch: object) -> None:
    output(["openclaw", "config", "patch", "--stdin"], json.dumps(patch))
