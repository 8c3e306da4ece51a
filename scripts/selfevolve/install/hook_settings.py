"""Our entries in the `hooks` object, which Claude Code and Codex lay out alike."""

from __future__ import annotations

import sys
from typing import NamedTuple

from ..base.programs import shell_line
from .json_text import JsonText

TIMEOUT_SECONDS = 10


class Entry(NamedTuple):
    event: str
    group: int
    place: int
    command: str


def command_for(argv: list[str]) -> str:
    # Python exits 2 when its script is gone, and exit 2 from a hook blocks the prompt.
    return shell_line(argv) + (" || exit 0" if sys.platform == "win32" else " || true")


def entries(document: JsonText) -> list[Entry]:
    """Everybody's hooks."""
    return [
        Entry(event, group, place, document.get(["hooks", event, group, "hooks", place, "command"], str))
        for event, groups in document.get(["hooks"], dict).items()
        for group in range(len(groups) if isinstance(groups, list) else 0)
        for place in range(len(document.get(["hooks", event, group, "hooks"], list)))
    ]


def ours(document: JsonText) -> list[Entry]:
    return [entry for entry in entries(document) if "evolve.py" in entry.command and " hook --host " in entry.command]


def put(document: JsonText, matchers: dict[str, str], command: str) -> None:
    """Leave one hook of ours on each event of `matchers`. It keeps its position, by which Codex trusts it."""
    first = {entry.event: entry for entry in reversed(ours(document))}
    for entry in reversed(ours(document)):
        if entry.event not in matchers or entry != first[entry.event]:
            _drop(document, entry)
    handler = {"type": "command", "command": command, "timeout": TIMEOUT_SECONDS}
    for event, matcher in matchers.items():
        groups, present = document.get(["hooks", event], list), first.get(event)
        if present and len(groups[present.group]["hooks"]) > 1:
            document.put(["hooks", event, present.group, "hooks", present.place], handler)
        else:
            group = {**({"matcher": matcher} if matcher else {}), "hooks": [handler]}
            document.put(["hooks", event, present.group if present else len(groups)], group)


def drop(document: JsonText) -> None:
    put(document, {}, "")


def _drop(document: JsonText, entry: Entry) -> None:
    group: list[str | int] = ["hooks", entry.event, entry.group]
    is_alone = len(document.get([*group, "hooks"], list)) == 1
    document.drop(group if is_alone else [*group, "hooks", entry.place])
