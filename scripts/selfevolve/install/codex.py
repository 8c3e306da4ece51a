"""Codex: hooks in hooks.json; the sandbox's writable folder, hook trust and the MCP server in config.toml."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path
from typing import ClassVar

from ..base.files import read_text
from ..hosts.host import CODEX
from . import hook_settings, probe, toml_text
from .hook_settings import Hook
from .json_text import JsonText, Key
from .plan import Plan
from .target import NAME, Choices, Target, mentions_us

_TOOLS = "Bash|apply_patch|mcp__.*"
_ROOTS = ("sandbox_workspace_write", "writable_roots")
_SERVER = ("mcp_servers", NAME)
_TRUST = "start Codex, type /hooks and trust {}; until then Codex skips them without a word"


class Codex(Target):
    host = CODEX
    name = host.name
    title = host.title
    program = "codex"
    hooks_name = "hooks.json"
    matchers: ClassVar[dict[str, str]] = {
        "SessionStart": "",
        "SubagentStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": _TOOLS,
        "PostToolUse": _TOOLS,
        "Stop": "",
    }
    reads_shared_skills = True
    headless = ("codex", "exec", "--sandbox", "workspace-write", "--skip-git-repo-check", "--ephemeral", "-")

    @property
    def config_file(self) -> str:
        return os.path.join(self.home, "config.toml")

    def has_plugin(self) -> bool:
        return bool(self._plugin())

    def install(self, plan: Plan, choices: Choices) -> None:
        store = self.stores(choices)[0]
        self.put_hooks(plan)
        if plan.changes_stage("hooks") and not self.has_plugin():
            self._drop_outdated_trust(plan)
        what = f"let the sandbox write to {store}"
        plan.edit_text("permission", what, self.config_file, lambda text: toml_text.put_element(text, _ROOTS, store))
        if choices.mcp or mentions_us(self.config_file):
            what = "register the MCP server"
            plan.edit_text("mcp", what, self.config_file, lambda text: self._with_server(plan, text, choices.mcp))
        if not plan.problems:
            config = read_text(self.config_file)
            self._ask_for_trust(plan, config)
            self._ask_to_turn_on(plan, config)
            self._ask_to_widen_profile(plan, config, store)

    def uninstall(self, plan: Plan) -> None:
        self.drop_hooks(plan)
        ours = []
        if plan.changes_stage("hooks"):
            ours = hook_settings.ours(self._hooks())
            self._warn_of_moved_hooks(plan, ours)

        def edit(text: str) -> str:
            for hook in ours:
                text = toml_text.drop_table(text, _state_table(self.hooks_file, hook))
            if self._has_our_server(text):
                text = toml_text.drop_table(text, _SERVER)
            return toml_text.drop_element(text, _ROOTS)

        if mentions_us(self.config_file):
            plan.edit_text("permission", "remove our entries", self.config_file, edit)

    def samples(self, store: str) -> probe.Samples:
        """Codex tells a command's exit code only to its transcript, so one is written."""
        samples = super().samples(store)
        after = samples["PostToolUse"]
        item = {"type": "CommandExecution", "id": after["tool_use_id"], "exit_code": 127}
        row = {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}
        transcript = Path(store, "transcript.jsonl")
        transcript.write_text(json.dumps(row) + "\n")
        after["transcript_path"] = str(transcript)
        return samples

    def _plugin(self) -> str:
        """Its name with its marketplace's, if it is turned on."""
        config = read_text(self.config_file)
        try:
            tables = [found.name for found in toml_text.statements(config) if found.is_table]
        except ValueError:
            return ""  # editing the file reports its fault
        for *section, name in tables:
            if (
                section == ["plugins"]
                and name.startswith(f"{NAME}@")
                and not _is_off(config, *section, name, "enabled")
            ):
                return name
        return ""

    def _hooks(self) -> JsonText:
        return JsonText(read_text(self.hooks_file))

    def _state_tables(self) -> list[tuple[str, ...]]:
        """Where Codex notes, for each hook of ours, that it is trusted or turned off."""
        plugin = self._plugin()
        if plugin:
            source = f"{plugin}:.codex-plugin/hooks.json"
            return [_state_table(source, Hook(event, 0, 0, "")) for event in self.matchers]
        return [_state_table(self.hooks_file, hook) for hook in hook_settings.ours(self._hooks())]

    def _drop_outdated_trust(self, plan: Plan) -> None:
        """Codex skips a hook that has changed since it was trusted, and doctor must not take it for trusted either."""
        before = self._hooks()
        after = self._hooks()
        hook_settings.put(after, self.matchers, self.hook_line(plan))

        def edit(text: str) -> str:
            for hook in hook_settings.ours(before):
                group: list[Key] = ["hooks", hook.event, hook.group]
                if before.get(group, dict) != after.get(group, dict):
                    text = toml_text.drop_table(text, (*_state_table(self.hooks_file, hook), "trusted_hash"))
            return text

        plan.edit_text("hooks", "drop the outdated trust of our hooks", self.config_file, edit)

    def _ask_for_trust(self, plan: Plan, config: str) -> None:
        is_trusted = all(toml_text.value_text(config, (*table, "trusted_hash")) for table in self._state_tables())
        if plan.changes_stage("hooks") or not is_trusted:
            plan.steps.append(_TRUST.format("the self-evolve hooks"))

    def _ask_to_turn_on(self, plan: Plan, config: str) -> None:
        # `codex_hooks` is the feature's older name.
        for feature in ("hooks", "codex_hooks"):
            if _is_off(config, "features", feature):
                plan.steps.append(f"remove `{feature} = false` from [features] in {self.config_file}, or no hook runs")
        if any(_is_off(config, *table, "enabled") for table in self._state_tables()):
            plan.steps.append("some self-evolve hooks are turned off; start Codex, type /hooks and turn them on")

    def _ask_to_widen_profile(self, plan: Plan, config: str, store: str) -> None:
        """With a permission profile Codex ignores `writable_roots`, and that policy is the user's to widen."""
        has_profile = toml_text.value_text(config, ("default_permissions",))
        if has_profile and os.path.basename(store) not in toml_text.table_text(config, ("permissions",)):
            where = f"[permissions.NAME.filesystem] of your default_permissions profile in {self.config_file}"
            plan.steps.append(f'so that the agent can record, add {toml_text.quoted(store)} = "write" under {where}')

    def _warn_of_moved_hooks(self, plan: Plan, ours: list[Hook]) -> None:
        others = [hook for hook in hook_settings.everybodys(self._hooks()) if hook not in ours]
        if any(other.event == hook.event and other > hook for other in others for hook in ours):
            plan.steps.append(_TRUST.format("again the hooks that stood after ours, since trust goes by position"))

    def _with_server(self, plan: Plan, text: str, asked: bool) -> str:
        if self._has_our_server(text) or (asked and not toml_text.table_text(text, _SERVER)):
            values = {key: toml_text.quoted(value) for key, value in self.server(plan).items()}
            return toml_text.put_table(text, _SERVER, values)
        return text

    def _has_our_server(self, text: str) -> bool:
        server = toml_text.table_text(text, _SERVER)
        return any(toml_text.quoted(script) in server for script in self.scripts())


def _state_table(source: str, hook: Hook) -> tuple[str, ...]:
    event = re.sub(r"\B[A-Z]", r"_\g<0>", hook.event).lower()
    return ("hooks", "state", f"{source}:{event}:{hook.group}:{hook.place}")


def _is_off(config: str, *name: str) -> bool:
    """The key may also stand in an inline table."""
    if toml_text.value_text(config, name).startswith("false"):
        return True
    return bool(re.match(rf"\{{.*\b{name[-1]}\s*=\s*false", toml_text.value_text(config, name[:-1])))
