"""Gemini CLI: hooks and the MCP server, both in settings.json."""

from __future__ import annotations

from typing import Any, ClassVar

from ..hosts.host import GEMINI
from . import hook_settings, probe
from .json_text import JsonText
from .plan import Plan
from .target import Choices, Target

_TOOLS = f"^(?!(?:{'|'.join(GEMINI.unhooked_tools)})$).*"


class Gemini(Target):
    host = GEMINI
    name = GEMINI.name
    title = GEMINI.title
    program = "gemini"
    hooks_name = "settings.json"
    matchers: ClassVar[dict[str, str]] = {
        "SessionStart": "",
        "BeforeAgent": "",
        "BeforeTool": _TOOLS,
        "AfterTool": _TOOLS,
        "AfterAgent": "",
    }
    reads_shared_skills = True

    def install(self, plan: Plan, choices: Choices) -> None:
        line = self.hook_line(plan)
        milliseconds = hook_settings.TIMEOUT_SECONDS * 1000

        def edit(settings: JsonText) -> None:
            hook_settings.put(settings, self.matchers, line, milliseconds)

        plan.edit_json("hooks", "add hooks", self.hooks_file, edit)
        self.put_json_server(plan, self.hooks_file, choices.mcp)

    def uninstall(self, plan: Plan) -> None:
        self.drop_hooks(plan)
        self.drop_json_server(plan, self.hooks_file)

    def samples(self, store: str) -> dict[str, dict[str, Any]]:
        call = {"tool_name": "run_shell_command", "tool_input": {"command": probe.COMMAND}}
        fields: dict[str, dict[str, Any]] = {
            "SessionStart": {},
            "BeforeAgent": {"prompt": probe.PROMPT},
            "BeforeTool": call,
            "AfterTool": {**call, "tool_response": {"llmContent": f"Output: {probe.ERROR}\nExit Code: 127"}},
            "AfterAgent": {},
        }
        session = {"session_id": "sample", "cwd": store}
        return {event: {"hook_event_name": event, **session, **own} for event, own in fields.items()}
