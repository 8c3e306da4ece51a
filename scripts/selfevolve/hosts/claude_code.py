"""Claude Code."""

from __future__ import annotations

import os

from .events import COMMAND, POSIX, POWERSHELL, Edit, Event
from .interface import Host, absolute
from .payload import objects_at, status_after, text_at, value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_HIDE_AGENTS_FILE = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


class ClaudeCode(Host):
    name = "claude-code"
    title = "Claude Code"
    markers = ("CLAUDECODE",)
    session_variables = ("CLAUDE_CODE_SESSION_ID",)
    project_variable = "CLAUDE_PROJECT_DIR"
    home_variable = "CLAUDE_CONFIG_DIR"
    home_folder = ".claude"
    instructions = "CLAUDE.md"
    loads = ("CLAUDE.md", "CLAUDE.local.md")
    follows_imports = True
    project_skills = ".claude/skills"
    user_skills = "skills"
    can_ask = True
    reports_end_folder = True
    shell_tools: ClassVar[dict[str, str]] = {"Bash": POSIX, "PowerShell": POWERSHELL}
    edit_tools = ("Edit", "Write", "MultiEdit", "NotebookEdit")

    def own_store(self, cwd: str = "") -> str:
        return absolute(os.path.join(self.home(), "memory"))

    def auto_memory(self, project: str) -> str:
        return os.path.join(self.home(), "projects", project_slug(project), "memory")

    def loaded_files(self, folder: str) -> list[str]:
        for names in (_HIDE_AGENTS_FILE, ("AGENTS.md",)):
            present = [name for name in names if os.path.isfile(os.path.join(folder, name))]
            if present:
                return present
        return []

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        path = text_at(arguments, "file_path")
        if tool == "Write":
            return [Edit(path, None, text_at(arguments, "content"), whole=True)]
        if tool == "NotebookEdit":
            return [Edit(text_at(arguments, "notebook_path"), "", text_at(arguments, "new_source"))]
        changes = objects_at(arguments, "edits") or [arguments]
        return [Edit(path, text_at(change, "old_string"), text_at(change, "new_string")) for change in changes]

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        if payload["hook_event_name"] == "PostToolUse":
            read_success(event, payload.get("tool_response"))
        elif not payload.get("is_interrupt"):
            read_error(event, text_at(payload, "error"))


def project_slug(folder: str) -> str:
    return "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in folder)


def read_success(event: Event, response: object) -> None:
    for edit in event.edits:
        if edit.whole:
            edit.old = text_at(response, "originalFile")
    if event.action != COMMAND:
        return
    event.output = f"{text_at(response, 'stdout')}\n{text_at(response, 'stderr')}"
    event.background = bool(value_at(response, "backgroundTaskId"))
    if not event.background and not value_at(response, "interrupted"):
        event.status = 0


def read_error(event: Event, error: str) -> None:
    if event.action != COMMAND:
        event.output = error
        event.failed = True
        return
    # Without an exit code the command was denied or cut short, and did not fail by itself.
    first, _, event.output = error.partition("\n")
    event.status = status_after("Exit code ", first)
    event.failed = bool(event.status)


CLAUDE_CODE = ClaudeCode()
