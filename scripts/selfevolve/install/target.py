"""A host as something to install into. Each host's installer subclasses Target; the plain kind gets the skill alone."""

from __future__ import annotations

import os
import shutil
import sys
from dataclasses import dataclass
from typing import Any, ClassVar

from ..base.files import read_bytes, read_text
from ..base.programs import evolve_argv
from ..hosts.homes import config_dir, home_store
from ..hosts.host import NONE, Host
from . import hook_settings, probe, shells
from .json_text import JsonText
from .plan import Plan
from .receipt import Receipt
from .scheduler import Scheduler

NAME = "self-evolve"


@dataclass(frozen=True)
class Choices:
    store: str = ""  # the one store of every host, if the user named one
    share: bool = False  # whether to write that down, rather than leave it to SELF_EVOLVE_WORKSPACE
    one_memory: str = ""  # the one store of the coding hosts, if the user has just chosen that
    mcp: bool = False
    consent: bool = False  # to what a host asks before it runs a plugin
    schedule: bool = True
    at: str = ""
    agent: str = ""


def mentions_us(path: str) -> bool:
    """If not, there is nothing in it to upgrade or remove, and its faults do not stand in the way."""
    return NAME.encode() in (read_bytes(path) or b"")


def _shared_skill() -> str:
    return os.path.join(os.path.realpath(os.path.expanduser("~")), ".agents", "skills", NAME)


class Target:
    host: Host = NONE
    name = NONE.name
    title = "No host found, so no hooks"
    program = ""
    hooks_name = ""  # the file in the host's home that holds `hooks`
    matchers: ClassVar[dict[str, str]] = {}  # the events that need a hook, each with the tools that do
    reads_shared_skills = False  # it also lists ~/.agents/skills, where `npx skills add` puts ours
    headless: tuple[str, ...] = ()  # runs one unattended turn on a prompt from standard input

    @property
    def home(self) -> str:
        if self.host is NONE:
            return config_dir()
        return self.host.home()

    @property
    def skill(self) -> str:
        """The copy that hooks, permissions and the job name."""
        if self.has_plugin():
            return self.plugin_copy
        if self.reads_shared_skills and not os.path.exists(self.own_skill) and os.path.isdir(_shared_skill()):
            return _shared_skill()
        return self.own_skill

    @property
    def own_skill(self) -> str:
        return os.path.join(self.home, "skills", NAME)

    @property
    def plugin_copy(self) -> str:
        """Outside `skills`, since the plugin brings the skill; and not the plugin's folder, which an upgrade moves."""
        return os.path.join(self.home, NAME)

    @property
    def hooks_file(self) -> str:
        return os.path.join(self.home, self.hooks_name)

    def is_present(self) -> bool:
        return os.path.isdir(self.home) or bool(self.program and shutil.which(self.program))

    def has_plugin(self) -> bool:
        """Whether the user has turned on our plugin, which then brings the skill and the hooks."""
        return False

    def stores(self, choices: Choices) -> list[str]:
        return [choices.store or choices.one_memory or home_store(self.host)]

    def install(self, plan: Plan, choices: Choices) -> None:
        """Plan what goes with the skill. Once all is in place it must plan nothing, since doctor asks it too."""

    def uninstall(self, plan: Plan) -> None:
        """Plan the reverse of `install`."""

    def scheduler(self, receipt: Receipt, choices: Choices) -> Scheduler | None:
        """The host's own scheduler, which is preferred to the system's."""
        return None

    def hook_commands(self) -> dict[str, list[str]]:
        """What the host runs for each event, as its own files say."""
        if not self.hooks_name:
            return {}
        if self.has_plugin():
            argv = evolve_argv(sys.executable, self.skill, "hook", "--host", self.name)
            return dict.fromkeys(self.matchers, argv)
        commands = {}
        for hook in hook_settings.ours(JsonText(read_text(self.hooks_file))):
            # One that was pointed at a store by hand would take doctor's samples into it.
            if " --workspace" not in hook.command:
                commands[hook.event] = shells.through_shell(hook.command)
        return commands

    def samples(self, store: str) -> dict[str, dict[str, Any]]:
        """Payloads by event, in order, which doctor sends: probe.PROMPT, then probe.COMMAND failing with ERROR."""
        call = {"tool_name": "Bash", "tool_use_id": "sample", "tool_input": {"command": probe.COMMAND}}
        fields: dict[str, dict[str, Any]] = {
            "SessionStart": {},
            "UserPromptSubmit": {"prompt": probe.PROMPT},
            "PreToolUse": call,
            "PostToolUse": {**call, "tool_response": probe.ERROR},
            "PostToolUseFailure": {**call, "tool_use_id": "failed", "error": f"Exit code 127\n{probe.ERROR}"},
            "Stop": {},
        }
        session = {"session_id": "sample", "cwd": store}
        return {event: {"hook_event_name": event, **session, **own} for event, own in fields.items()}

    def argv(self, plan: Plan, *words: str) -> list[str]:
        return evolve_argv(plan.receipt.python, self.skill, *words)

    def hook_line(self, plan: Plan) -> str:
        """The hook's command, for sh and PowerShell alike. It always exits 0."""
        return shells.hook_line(self.argv(plan, "hook", "--host", self.name))

    def put_hooks(self, plan: Plan) -> None:
        """For hosts with the layout of `hook_settings`, in plain JSON."""
        if self.has_plugin():
            self.drop_hooks(plan)
            return

        def edit(document: JsonText) -> None:
            if document.has_comments:
                raise ValueError("plain JSON cannot have comments")
            hook_settings.put(document, self.matchers, self.hook_line(plan))

        plan.edit_json("hooks", "add hooks", self.hooks_file, edit)

    def drop_hooks(self, plan: Plan) -> None:
        if mentions_us(self.hooks_file):
            plan.edit_json("hooks", "remove install's hooks", self.hooks_file, hook_settings.drop)

    def server(self, plan: Plan, *words: str) -> dict[str, Any]:
        if self.host is not NONE:
            words = ("--host", self.name, *words)
        program, *args = self.argv(plan, "mcp", *words)
        return {"command": program, "args": args}

    def runs_our_copy(self, server: dict[str, Any]) -> bool:
        return any(script in server.get("args", ()) for script in self.scripts())

    def scripts(self) -> list[str]:
        """Where evolve.py is, or was before the user turned the plugin on or off."""
        return [os.path.join(skill, "scripts", "evolve.py") for skill in (self.skill, self.own_skill, self.plugin_copy)]

    def put_json_server(self, plan: Plan, path: str, asked: bool) -> None:
        """For hosts that keep `mcpServers` in a JSON file. A server from an earlier install is kept up to date."""

        def edit(document: JsonText) -> None:
            present = document.get(["mcpServers", NAME], dict)
            if self.runs_our_copy(present) or (asked and not present):
                document.put(["mcpServers", NAME], {**present, **self.server(plan)})

        if asked or mentions_us(path):
            plan.edit_json("mcp", "register the MCP server", path, edit)

    def drop_json_server(self, plan: Plan, path: str) -> None:
        def edit(document: JsonText) -> None:
            if self.runs_our_copy(document.get(["mcpServers", NAME], dict)):
                document.drop(["mcpServers", NAME])

        if mentions_us(path):
            plan.edit_json("mcp", "remove the MCP server", path, edit)
