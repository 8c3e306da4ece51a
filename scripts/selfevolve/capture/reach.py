"""The folders that a tool call reaches, which need not be the one that its session works in."""

from __future__ import annotations

import os

from ..hosts.events import COMMAND, Event

_MOVES = ("cd", "pushd", "Set-Location")


def folders_reached(event: Event) -> list[str]:
    """Where it edits files, or where each command of a line runs if the line changes folder."""
    if event.action != COMMAND:
        return [os.path.dirname(os.path.join(event.cwd, edit.path)) for edit in event.edits]
    if not any(move in event.text for move in _MOVES):
        return []
    from ..shell.parse import every_step

    folders = [os.path.join(event.cwd, step.folder) for step in every_step(event.text, event.shell)]
    return [folder for folder in dict.fromkeys(folders) if "\0" not in folder]
