"""Copilot CLI: a file of our own in its `hooks` folder, and the MCP server in mcp-config.json."""

from __future__ import annotations

import os
from typing import Any, ClassVar

from ..base.files import read_text
from ..hosts.host import COPILOT
from . import hook_settings, probe, shells
from .json_text import JsonText
from .plan import Plan
from .target import NAME, Choices, Target, mentions_us

_TOOLS = f"^(?!(?:{'|'.join(COPILOT.unhooked_tools)})$).*"


class Copilot(Target):
    host = COPILOT
    name = COPILOT.name
    title = COPILOT.title
    program = "copilot"
    hooks_name = os.path.join("hooks", f"{NAME}.json")
    # Under these names, and not its own, each payload says which event it is.
    matchers: ClassVar[dict[str, str]] = {
        "SessionStart": "",
        "SubagentStart": "",
        "UserPromptSubmit": "",
        "PreToolUse": _TOOLS,
        "PostToolUse": _TOOLS,
        "PostToolUseFailure": "",
        "Stop": "",
    }
    reads_shared_skills = True

    @property
    def servers_file(self) -> str:
        return os.path.join(self.home, "mcp-config.json")

    def install(self, plan: Plan, choices: Choices) -> None:
        line = self.hook_line(plan)

        def edit(document: JsonText) -> None:
            document.put(["version"], 1)
            for event, matcher in self.matchers.items():
                document.put(["hooks", event], [_handler(line, matcher)])

        plan.edit_json("hooks", "add hooks", self.hooks_file, edit)
        self.put_json_server(plan, self.servers_file, choices.mcp)

    def uninstall(self, plan: Plan) -> None:
        if mentions_us(self.hooks_file):
            plan.edit_text("hooks", "remove install's hooks", self.hooks_file, lambda _: "")
        self.drop_json_server(plan, self.servers_file)

    def server(self, plan: Plan, *words: str) -> dict[str, Any]:
        return {**super().server(plan, *words), "tools": ["*"]}

    def hook_commands(self) -> dict[str, list[str]]:
        document = JsonText(read_text(self.hooks_file))
        lines = {event: document.get(["hooks", event, 0, "bash"], str) for event in self.matchers}
        return {event: shells.through_shell(line) for event, line in lines.items() if line}

    def samples(self, store: str) -> dict[str, dict[str, Any]]:
        samples = super().samples(store)
        answer = f"{probe.ERROR}\n<shellId: 0 completed with exit code 127>"
        samples["PostToolUse"]["tool_result"] = {"text_result_for_llm": answer}
        samples["PostToolUseFailure"].update(tool_name="skill", tool_input={}, error="")
        return samples


def _handler(line: str, matcher: str) -> dict[str, Any]:
    handler = {"type": "command", "bash": line, "powershell": line, "timeoutSec": hook_settings.TIMEOUT_SECONDS}
    if matcher:
        handler["matcher"] = matcher
    return handler
