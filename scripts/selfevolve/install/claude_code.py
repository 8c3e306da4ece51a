"""Claude Code: hooks, permissions and the sandbox in settings.json; the MCP server in .claude.json."""

from __future__ import annotations

import os
import re
import shlex
import sys
from typing import Any, ClassVar

from ..base.assets import PYTHON
from ..base.files import read_text
from ..hosts.host import CLAUDE_CODE
from .json_text import JsonText
from .plan import Plan
from .target import NAME, Choices, Target, mentions_us

# Reading and searching are left out: they are most of a session's calls, and each hook costs a process.
_TOOLS = (
    "Bash|PowerShell|Edit|Write|MultiEdit|NotebookEdit|WebFetch|WebSearch|Skill|Agent|Task|mcp__.*"
    "|AskUserQuestion|EnterPlanMode|ExitPlanMode|EnterWorktree|ExitWorktree|CronCreate|SendMessage"
)
# What is left out deletes for good, lifts a check, publishes, runs another program, or writes outside a store.
_COMMANDS = (
    *("status", "record", "list", "show", "update", "recall", "verify", "promote", "rules", "feedback"),
    *("daily", "weekly", "evict", "audit", "janitor", "history", "stats", "skills list", "skills show"),
    *("check try", "check add", "check list", "import", "remember", "reflect", "habits", "skills write"),
)
_SCRIPTS = ("vfm_verify.py", "eviction_score.py", "bias_audit.py", "memory-janitor.py")
_ALLOW = ["permissions", "allow"]
_WRITABLE = ["sandbox", "filesystem", "allowWrite"]


class ClaudeCode(Target):
    host = CLAUDE_CODE
    name = host.name
    title = host.title
    program = "claude"
    hooks_name = "settings.json"
    matchers: ClassVar[dict[str, str]] = {
        "SessionStart": "",
        "SubagentStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": _TOOLS,
        "PostToolUse": _TOOLS,
        "PostToolUseFailure": "",
        "PostToolBatch": "",
        "Stop": "",
    }
    headless = (
        *("claude", "-p", "--permission-mode", "dontAsk", "--no-session-persistence"),
        *("--max-turns", "40", "--output-format", "json"),
    )

    def has_plugin(self) -> bool:
        plugins = self._setting(["enabledPlugins"], dict)
        return any(name.startswith(f"{NAME}@") and is_on is True for name, is_on in plugins.items())

    def install(self, plan: Plan, choices: Choices) -> None:
        self.put_hooks(plan)
        if plan.problems:
            return
        store = self.stores(choices)[0]
        what = f"allow the memory commands, and let the sandbox write to {store},"
        self._keep_permissions(plan, what, self._rules(self.skill), [store])
        self.put_json_server(plan, self._servers_file(), choices.mcp)
        if self._setting(["disableAllHooks"], bool):
            plan.steps.append(f"remove disableAllHooks from {self.hooks_file}, or no hook will run")

    def uninstall(self, plan: Plan) -> None:
        self.drop_hooks(plan)
        if mentions_us(self.hooks_file) and not plan.problems:
            self._keep_permissions(plan, "remove the permissions that install added", [], [])
        self.drop_json_server(plan, self._servers_file())
        if os.path.isdir(os.path.join(self.own_skill, ".claude-plugin")):
            plan.steps.append(f"remove {self.own_skill}, which Claude Code loads as a plugin, hooks included")

    def _keep_permissions(self, plan: Plan, what: str, rules: list[str], folders: list[str]) -> None:
        # The first release kept no list of the rules that it added.
        presumed = []
        if self.name in plan.receipt.skills and self.hooks_file not in plan.receipt.added:
            presumed = self._rules(self.own_skill)

        def edit(document: JsonText) -> None:
            document.keep_elements(_ALLOW, rules, presumed)
            document.keep_elements(_WRITABLE, folders)

        plan.edit_json("permission", what, self.hooks_file, edit)

    def _setting(self, path: list[str], kind: type) -> Any:
        try:
            return JsonText(read_text(self.hooks_file)).get(path, kind)
        except (ValueError, RecursionError):
            return kind()  # editing the file reports its fault

    def _servers_file(self) -> str:
        if os.environ.get(self.host.home_variable):
            return os.path.join(self.home, ".claude.json")
        return os.path.join(os.path.expanduser("~"), ".claude.json")

    def _folders(self, skill: str) -> list[str]:
        """The skill's folder as Claude Code names it to the model, and as our own output does."""
        home = os.path.expanduser(os.environ.get(self.host.home_variable) or f"~/{self.host.home_folder}")
        folders = [os.path.abspath(os.path.join(home, os.path.relpath(skill, self.home)))]
        folders.append(os.path.realpath(skill))
        # A plugin from a local marketplace runs where it lies.
        local = self._setting(["extraKnownMarketplaces", NAME, "source", "path"], str)
        if self.has_plugin() and os.path.isabs(local):
            folders.append(os.path.realpath(local))
        return [folder.replace(os.sep, "/") for folder in dict.fromkeys(folders)]

    def _rules(self, skill: str) -> list[str]:
        rules = [f"mcp__{NAME}__recall"]
        for folder in self._folders(skill):
            rules.append(f"Read(/{_as_posix(folder)}/**)")
            rules += [f"{tool}({line})" for tool in _shell_tools() for line in _safe_lines(folder)]
        return rules


def _shell_tools() -> list[str]:
    if sys.platform == "win32" or os.environ.get("CLAUDE_CODE_USE_POWERSHELL_TOOL"):
        return ["Bash", "PowerShell"]
    return ["Bash"]


def _safe_lines(folder: str) -> list[str]:
    calls = [("evolve.py", f" {words} *") for words in _COMMANDS]
    calls += [(script, " *") for script in _SCRIPTS]
    calls += [("env_detect.py", ""), ("env_detect.py", " --json")]
    return [f"{PYTHON} {path}{words}" for script, words in calls for path in _spellings(f"{folder}/scripts/{script}")]


def _spellings(path: str) -> list[str]:
    """Claude Code compares a command with a rule letter by letter, quotes included."""
    if shlex.quote(path) == path:
        return [path]
    return [shlex.quote(path), f'"{path}"']


def _as_posix(path: str) -> str:
    """In a rule on files, `C:/Users` is written `/c/Users`."""
    return re.sub(r"^([A-Za-z]):", lambda drive: "/" + drive[1].lower(), path)
