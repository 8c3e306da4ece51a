"""A host as something to install into. The plain kind gets the skill alone."""

from __future__ import annotations

import os
import shutil
from typing import Any, NamedTuple

from ..base.files import read_bytes, read_text
from ..base.programs import evolve_argv, through_shell
from ..hosts.homes import config_dir, home_store, host_home
from ..hosts.host import NONE, Host
from . import copies, hook_settings
from .json_text import JsonText
from .plan import Plan

NAME = "self-evolve"


class Choices(NamedTuple):
    store: str = ""  # the one store of every host, if the user named one
    share: bool = False  # whether to write that down, rather than leave it to SELF_EVOLVE_WORKSPACE
    mcp: bool = False
    consent: bool = False  # to what OpenClaw asks before it runs a plugin
    schedule: bool = True
    at: str = ""
    agent: str = ""


def mentions_us(path: str) -> bool:
    """If not, there is nothing in it to upgrade or remove, and its faults do not stand in the way."""
    return NAME.encode() in (read_bytes(path) or b"")


class Target:
    host: Host = NONE
    name = NONE.name
    title = "No host found, so no hooks"
    program = ""
    hooks_name = ""  # the file in the host's home that holds `hooks`

    @property
    def home(self) -> str:
        return config_dir() if self.host is NONE else host_home(self.host)

    @property
    def skill(self) -> str:
        return os.path.join(self.home, "skills", NAME)

    @property
    def script(self) -> str:
        return os.path.join(self.skill, "scripts", "evolve.py")

    @property
    def hooks_file(self) -> str:
        return os.path.join(self.home, self.hooks_name)

    def is_present(self) -> bool:
        return os.path.isdir(self.home) or bool(self.program and shutil.which(self.program))

    def stores(self, choices: Choices) -> list[str]:
        return [choices.store or home_store(self.host)]

    def install(self, plan: Plan, choices: Choices) -> None:
        """Plan what goes with the skill."""

    def uninstall(self, plan: Plan) -> None:
        """Plan the reverse of `install`."""

    def hook_commands(self) -> dict[str, list[str]]:
        """What the host runs for each event, as its own files say."""
        if not self.hooks_name:
            return {}
        entries = hook_settings.ours(JsonText(read_text(self.hooks_file), {}))
        # One that was pointed at a store by hand would take samples into it.
        return {entry.event: through_shell(entry.command) for entry in entries if " --workspace" not in entry.command}

    def plan_install(self, plan: Plan, choices: Choices) -> bool:
        """Returns whether the skill will be there."""
        has_skill = False
        with plan.attempt():
            copies.put(plan, "skill", self.skill, copies.skill_files())
            has_skill = True
            plan.on_success = lambda: plan.receipt.skills.update({self.name: self.skill})
            self.install(plan, choices)
        return has_skill

    def plan_uninstall(self, plan: Plan, keep_skill: bool) -> None:
        with plan.attempt():
            self.uninstall(plan)
            # A setting or job that could not be removed still points into the skill.
            if not (keep_skill or plan.problems):
                copies.drop(plan, "skill", self.skill)
                plan.on_success = lambda: plan.receipt.skills.pop(self.name, None)

    def argv(self, plan: Plan, *words: str) -> list[str]:
        return evolve_argv(plan.receipt.python, self.skill, *words)

    def server(self, plan: Plan, *words: str) -> dict[str, Any]:
        program, *args = self.argv(plan, "mcp", *(() if self.host is NONE else ("--host", self.name)), *words)
        return {"command": program, "args": args}

    def runs_our_copy(self, server: dict[str, Any]) -> bool:
        return self.script in server.get("args", ())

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


class Gemini(Target):
    name = "gemini"
    title = "Gemini CLI (untested)"

    @property
    def home(self) -> str:
        return os.path.realpath(os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini"))


class Cursor(Target):
    name = "cursor"
    title = "Cursor (untested)"

    @property
    def home(self) -> str:
        return os.path.realpath(os.path.expanduser("~/.cursor"))

    def stores(self, choices: Choices) -> list[str]:
        return [choices.store or home_store(self.host)]

    def install(self, plan: Plan, choices: Choices) -> None:
        self.put_json_server(plan, os.path.join(self.home, "mcp.json"), choices.mcp)

    def uninstall(self, plan: Plan) -> None:
        self.drop_json_server(plan, os.path.join(self.home, "mcp.json"))
