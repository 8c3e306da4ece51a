"""Codex: hooks in hooks.json; the sandbox's writable folder, hook trust and the MCP server in config.toml."""

from __future__ import annotations

import os
import re

from ..base.files import read_text
from ..hosts.host import CODEX
from . import hook_settings, toml_text
from .hook_settings import Entry
from .json_text import JsonText
from .plan import Plan
from .target import NAME, Choices, Target, mentions_us

MATCHERS = {
    "SessionStart": "",
    "SubagentStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "Bash",
    "PostToolUse": "Bash|apply_patch",
}
_ROOTS = ("sandbox_workspace_write", "writable_roots")
_SERVER = ("mcp_servers", NAME)
_TRUST = "start Codex, type /hooks and trust {}; until then Codex skips them without a word"


class Codex(Target):
    host = CODEX
    name = host.name
    title = host.title
    program = "codex"
    hooks_name = "hooks.json"

    @property
    def config_file(self) -> str:
        return os.path.join(self.home, "config.toml")

    def install(self, plan: Plan, choices: Choices) -> None:
        command = hook_settings.command_for(self.argv(plan, "hook", "--host", self.name))
        store = self.stores(choices)[0]
        plan.edit_json("hooks", "add hooks", self.hooks_file, lambda hooks: hook_settings.put(hooks, MATCHERS, command))
        what = f"let the sandbox write to {store}"
        plan.edit_text("permission", what, self.config_file, lambda text: toml_text.put_element(text, _ROOTS, store))
        if choices.mcp or mentions_us(self.config_file):
            what = "register the MCP server"
            plan.edit_text("mcp", what, self.config_file, lambda text: self._with_server(plan, text, choices.mcp))
        if any(change.stage == "hooks" for change in plan.changes) or not (plan.problems or self._is_trusted()):
            plan.steps.append(_TRUST.format("the self-evolve hooks"))
        if not plan.problems:
            plan.steps += self._profile_steps(store)

    def uninstall(self, plan: Plan) -> None:
        if mentions_us(self.hooks_file):
            plan.edit_json("hooks", "remove the hooks", self.hooks_file, hook_settings.drop)
        hooks = JsonText("" if plan.problems or not plan.changes else read_text(self.hooks_file), {})
        ours = hook_settings.ours(hooks)

        def edit(text: str) -> str:
            for name in [*map(self._trust_table, ours), *[_SERVER] * self._has_our_server(text)]:
                text = toml_text.drop_table(text, name)
            return toml_text.drop_element(text, _ROOTS)

        if mentions_us(self.config_file):
            plan.edit_text("permission", "remove our entries", self.config_file, edit)
        others = [entry for entry in hook_settings.entries(hooks) if entry not in ours]
        if any(other.event == entry.event and other > entry for other in others for entry in ours):
            plan.steps.append(_TRUST.format("again the hooks that stood after ours, since trust goes by position"))

    def _profile_steps(self, store: str) -> list[str]:
        """With a permission profile Codex ignores `writable_roots`, and that policy is the user's to widen."""
        config, key = read_text(self.config_file), toml_text.quoted(store)
        profiles = toml_text.table_text(config, ("permissions",))
        if not toml_text.table_text(config, ("default_permissions",)) or os.path.basename(store) in profiles:
            return []
        where = f"[permissions.NAME.filesystem] of your default_permissions profile in {self.config_file}"
        return [f'so that the agent can record, add {key} = "write" under {where}']

    def _with_server(self, plan: Plan, text: str, asked: bool) -> str:
        if self._has_our_server(text) or (asked and not toml_text.table_text(text, _SERVER)):
            values = {key: toml_text.quoted(value) for key, value in self.server(plan).items()}
            return toml_text.put_table(text, _SERVER, values)
        return text

    def _has_our_server(self, text: str) -> bool:
        return toml_text.quoted(self.script) in toml_text.table_text(text, _SERVER)

    def _is_trusted(self) -> bool:
        config, ours = read_text(self.config_file), hook_settings.ours(JsonText(read_text(self.hooks_file), {}))
        return all("trusted_hash" in toml_text.table_text(config, self._trust_table(entry)) for entry in ours)

    def _trust_table(self, entry: Entry) -> tuple[str, ...]:
        event = re.sub(r"\B[A-Z]", r"_\g<0>", entry.event).lower()
        return ("hooks", "state", f"{self.hooks_file}:{event}:{entry.group}:{entry.place}")
