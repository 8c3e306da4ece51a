"""Claude Code: hooks and permissions in settings.json, the MCP server in .claude.json."""

from __future__ import annotations

import os
import shlex

from ..hosts.host import CLAUDE_CODE
from . import hook_settings
from .json_text import JsonText
from .plan import Plan
from .target import NAME, Choices, Target, mentions_us

MATCHERS = {
    "SessionStart": "",
    "SubagentStart": "",
    "UserPromptSubmit": "",
    "PreToolUse": "Bash",
    "PostToolUse": "Bash|Edit|Write|MultiEdit|NotebookEdit",
    "PostToolUseFailure": "Bash",
}
# What is left out deletes for good, runs another program, installs or adopts something, or writes outside a store.
_COMMANDS = (
    *("status", "record", "list", "show", "update", "recall", "verify", "promote", "rules", "feedback"),
    *("daily", "weekly", "evict", "audit", "janitor", "history", "stats", "skills list", "skills show"),
)
_SCRIPTS = ("vfm_verify.py", "eviction_score.py", "bias_audit.py", "memory-janitor.py")
_ALLOW = ["permissions", "allow"]


class ClaudeCode(Target):
    host = CLAUDE_CODE
    name = host.name
    title = host.title
    program = "claude"
    hooks_name = "settings.json"

    def install(self, plan: Plan, choices: Choices) -> None:
        def edit(document: JsonText) -> None:
            command = hook_settings.command_for(self.argv(plan, "hook", "--host", self.name))
            hook_settings.put(document, MATCHERS, command)
            for rule in self._rules():
                if rule not in document.get(_ALLOW, list):
                    document.put([*_ALLOW, len(document.get(_ALLOW, list))], rule)
            if document.get(["disableAllHooks"], object) is True:
                plan.steps = [f"remove disableAllHooks from {self.hooks_file}, or no hook will run"]

        plan.edit_json("hooks", "add hooks and a permission for the memory commands", self.hooks_file, edit)
        self.put_json_server(plan, self._servers_file(), choices.mcp)

    def uninstall(self, plan: Plan) -> None:
        def edit(document: JsonText) -> None:
            hook_settings.drop(document)
            for at, rule in reversed(list(enumerate(document.get(_ALLOW, list)))):
                if any(f"{folder}/" in str(rule) for folder in self._folders()) or rule in self._rules():
                    document.drop([*_ALLOW, at])

        if mentions_us(self.hooks_file):
            plan.edit_json("hooks", "remove the hooks and the permission", self.hooks_file, edit)
        self.drop_json_server(plan, self._servers_file())

    def _servers_file(self) -> str:
        folder = self.home if os.environ.get(self.host.home_variable) else os.path.expanduser("~")
        return os.path.join(folder, ".claude.json")

    def _folders(self) -> list[str]:
        """The skill's folder as Claude Code names it to the model, and as our own output does."""
        home = os.path.expanduser(os.environ.get(self.host.home_variable) or f"~/{self.host.home_folder}")
        folders = (os.path.abspath(os.path.join(home, "skills", NAME)), os.path.realpath(self.skill))
        return [folder.replace(os.sep, "/") for folder in dict.fromkeys(folders)]

    def _rules(self) -> list[str]:
        calls = [("evolve.py", f" {words} *") for words in _COMMANDS] + [(script, " *") for script in _SCRIPTS]
        calls += [("env_detect.py", ""), ("env_detect.py", " --json")]
        rules = [f"mcp__{NAME}__recall"]
        for folder in self._folders():
            rules.append(f"Read(/{folder}/**)")
            for script, words in calls:
                rules += [f"Bash(python3 {path}{words})" for path in _spellings(f"{folder}/scripts/{script}")]
        return rules


def _spellings(path: str) -> list[str]:
    """Claude Code compares a command with a rule letter by letter, quotes included."""
    return [path] if shlex.quote(path) == path else [shlex.quote(path), f'"{path}"']
