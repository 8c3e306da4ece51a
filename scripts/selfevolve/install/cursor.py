"""Cursor: the skill and the MCP server, without hooks."""

from __future__ import annotations

import os

from .plan import Plan
from .target import Choices, Target


class Cursor(Target):
    name = "cursor"
    title = "Cursor (untested)"

    @property
    def home(self) -> str:
        return os.path.realpath(os.path.expanduser("~/.cursor"))

    def install(self, plan: Plan, choices: Choices) -> None:
        self.put_json_server(plan, os.path.join(self.home, "mcp.json"), choices.mcp)

    def uninstall(self, plan: Plan) -> None:
        self.drop_json_server(plan, os.path.join(self.home, "mcp.json"))
