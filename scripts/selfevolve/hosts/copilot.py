"""GitHub Copilot CLI. Hooks that are registered under Claude Code's names get payloads of nearly that shape."""

from __future__ import annotations

from .events import COMMAND, NATIVE_SHELL, POSIX, POWERSHELL, START, Edit, Event, Reply
from .interface import Host
from .payload import status_after, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class Copilot(Host):
    name = "copilot"
    title = "Copilot CLI"
    markers = ("COPILOT_AGENT_SESSION_ID",)
    session_variables = ("COPILOT_AGENT_SESSION_ID",)
    home_variable = "COPILOT_HOME"
    home_folder = ".copilot"
    instructions = "copilot-instructions.md"
    loads = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")
    user_skills = "skills"
    can_ask = True
    # Hooks use the first name of each pair, and transcripts the second.
    shell_tools: ClassVar[dict[str, str]] = {
        "Bash": NATIVE_SHELL,
        "bash": POSIX,
        "powershell": POWERSHELL,
    }
    edit_tools = ("Write", "create", "Edit", "edit", "apply_patch")
    unhooked_tools = ("Read", "view", "Grep", "grep", "rg", "Glob", "glob", "report_intent")

    def events(self, payload: dict[str, Any]) -> list[Event]:
        if "hook_event_name" not in payload and "agentName" in payload:
            return [self.new_event(START, payload)]  # a subagent's start comes without a name
        if isinstance(payload.get("tool_input"), str):
            payload = {**payload, "tool_input": {"input": payload["tool_input"]}}  # a patch
        return super().events(payload)

    def new_event(self, kind: str, payload: dict[str, Any]) -> Event:
        event = super().new_event(kind, payload)
        event.session = text_at(payload, "parent_agent_id") or event.session
        return event

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        path = text_at(arguments, "path")
        if not path:
            from .patches import patch_edits

            return patch_edits(text_at(arguments, "input"))
        if "file_text" in arguments:
            return [Edit(path, "", text_at(arguments, "file_text"), whole=True)]  # it only creates new files
        return [Edit(path, text_at(arguments, "old_str"), text_at(arguments, "new_str"))]

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        read_answer(event, text_at(payload, "tool_result", "text_result_for_llm"), text_at(payload, "error"))

    def reply(self, payload: dict[str, Any], reply: Reply) -> dict[str, Any]:
        """Its fields are Claude Code's, but it reads them only at the top level."""
        nested = super().reply({"hook_event_name": "SubagentStart", **payload}, reply)
        fields: dict[str, Any] = nested.get("hookSpecificOutput", nested)
        fields.pop("hookEventName", None)
        return fields


def read_answer(event: Event, answer: str, error: str) -> None:
    if error:
        event.failed = True
        event.output = error
    elif event.action == COMMAND:
        output, _, ending = answer.rpartition("\n")
        status = status_after("code ", ending.rstrip(">").partition(" with exit ")[2])
        event.end(status, output)
        event.background = status is None


COPILOT = Copilot()
