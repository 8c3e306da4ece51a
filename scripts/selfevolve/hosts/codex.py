"""Codex CLI. Its hooks leave out exit codes and failed tools, which are taken from its transcript."""

from __future__ import annotations

import os

from .events import AFTER, BEFORE, COMMAND, EDIT, MACHINE, NATIVE_SHELL, STOP, Edit, Event
from .interface import Host
from .payload import object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_MAX_LATE_COMMANDS = 8  # as many as a model calls at once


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
    shell_tools: ClassVar[dict[str, str]] = {"Bash": NATIVE_SHELL}
    edit_tools = ("apply_patch",)

    def loaded_files(self, folder: str) -> list[str]:
        if os.path.isfile(os.path.join(folder, "AGENTS.override.md")):
            return ["AGENTS.override.md"]
        return super().loaded_files(folder)

    def events(self, payload: dict[str, Any]) -> list[Event]:
        from .codex_items import is_legacy
        from .tails import first_row, lines_from

        events = super().events(payload)
        if not events:
            return []
        event = events[0]
        path = text_at(payload, "transcript_path")
        legacy = is_legacy(first_row(path))
        if event.kind == STOP or (event.kind == BEFORE and legacy):
            return [*self._unreported(path, legacy, event.kind), event]
        is_unknown = event.kind == AFTER and event.action == COMMAND and event.status is None
        if is_unknown and legacy and lines_from(path, b'"function_call"', event.call.encode()):
            return []  # its exit code is written only after this hook, so the next one reports it
        return events

    def _unreported(self, path: str, legacy: bool, kind: str) -> list[Event]:
        """The calls of this turn whose ends no hook was told."""
        from .codex_transcript import turn_events

        calls = [event for event in turn_events(self, path) if event.kind == AFTER]
        late: list[Event] = []
        if legacy:
            for call in calls:
                if call.action == EDIT:
                    late.clear()  # the hook before that edit has reported them
                elif call.action == COMMAND and call.status is not None:
                    late.append(call)
        late = late[-_MAX_LATE_COMMANDS:]
        if kind == STOP:
            late += [call for call in calls if call.failed and call.action not in (COMMAND, EDIT)]
        return late

    def read_prompt(self, event: Event, payload: dict[str, Any]) -> None:
        from .codex_items import is_headless
        from .tails import first_row

        if is_headless(first_row(text_at(payload, "transcript_path"))):
            event.speaker = MACHINE
        super().read_prompt(event, payload)

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        from .patches import patch_edits

        return patch_edits(text_at(arguments, "command"))

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        from .codex_items import read_execution
        from .tails import lines_from, parse_row

        if event.action != COMMAND:
            return
        event.output = text_at(payload, "tool_response")
        lines = lines_from(text_at(payload, "transcript_path"), f'"{event.call}"'.encode(), b'"item_completed"')
        if event.call and lines:
            read_execution(event, object_at(parse_row(lines[0]), "payload", "item"))


CODEX = Codex()
