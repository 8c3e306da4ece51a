"""Codex CLI."""

from __future__ import annotations

import json
import os

from .events import COMMAND, POSIX, POWERSHELL, Edit, Event
from .interface import Host
from .payload import status_at, text_at, value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_TAIL_BYTES = (1 << 16, 1 << 23)  # a command's record is near the end, but it holds the whole output


class Codex(Host):
    name = "codex"
    title = "Codex"
    markers = ("CODEX_SESSION_ID", "CODEX_THREAD_ID")
    session_variables = ("CODEX_SESSION_ID", "CODEX_THREAD_ID")
    home_variable = "CODEX_HOME"
    home_folder = ".codex"
    instructions = "AGENTS.md"
    loads = ("AGENTS.md",)
    user_skills = "skills"
    knows_folder_before = False
    shell_tools: ClassVar[dict[str, str]] = {"Bash": POWERSHELL if os.name == "nt" else POSIX}
    edit_tools = ("apply_patch",)

    def loaded_files(self, folder: str) -> list[str]:
        if os.path.isfile(os.path.join(folder, "AGENTS.override.md")):
            return ["AGENTS.override.md"]
        return super().loaded_files(folder)

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        from .patches import patch_edits

        return patch_edits(text_at(arguments, "command"))

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        """A hook is given no exit code and no working folder. The transcript has both."""
        if event.action == COMMAND:
            event.output = text_at(payload, "tool_response")
            read_execution(event, _completed_item(text_at(payload, "transcript_path"), event.call))


def read_execution(event: Event, item: object) -> None:
    event.output = text_at(item, "aggregated_output") or event.output
    event.status = status_at(item, "exit_code")
    event.failed = bool(event.status)
    event.cwd = _folder(text_at(item, "cwd")) or event.cwd


def _completed_item(path: str, call: str) -> object:
    if not call or not os.path.isfile(path):
        return None
    needle = json.dumps(call).encode()
    with open(path, "rb") as file:
        for size in _TAIL_BYTES:
            file.seek(max(0, os.path.getsize(path) - size))
            for line in reversed(file.read().split(b"\n")):
                if needle in line and b"item_completed" in line:
                    item = _item(line)
                    if text_at(item, "id") == call:
                        return item
    return None


def _item(line: bytes) -> object:
    try:
        return value_at(json.loads(line), "payload", "item")
    except ValueError:
        return None  # the part of a line at which the tail begins


def _folder(uri: str) -> str:
    if not uri.startswith("file://"):
        return uri
    path = uri[len("file://") :]
    if "%" in path:
        from urllib.parse import unquote

        path = text_at(unquote(path))
    if path[2:3] == ":":
        return path[1:]  # a drive letter
    return path


CODEX = Codex()
