"""Codex's hook payloads and transcript rows as events."""

from __future__ import annotations

import json
import os

from . import claude_code
from .events import AFTER, EDIT, MACHINE, OWNER, PROMPT, Event, prose_at, speaker_of, status_at, text_at, value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_TAIL_BYTES = (1 << 16, 1 << 23)  # the record is near the end, but it holds the command's whole output


def from_hook(payload: dict[str, Any]) -> Event | None:
    """Codex gives hooks no exit code and no working folder; its transcript has both."""
    event = claude_code.from_hook(payload)
    if event and event.kind == AFTER:
        item = _completed_item(text_at(payload, "transcript_path"), event.call)
        event.output, event.status = text_at(payload, "tool_response"), status_at(item, "exit_code")
        event.cwd = _folder(text_at(item, "cwd")) or event.cwd
    return event


def _completed_item(path: str, call: str) -> object:
    if not call or not os.path.isfile(path):
        return None
    needle = json.dumps(call).encode()
    with open(path, "rb") as file:
        for size in _TAIL_BYTES:
            file.seek(max(0, os.path.getsize(path) - size))
            for line in reversed(file.read().split(b"\n")):
                item = _item(line) if needle in line and b"item_completed" in line else None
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
    return path[1:] if path[2:3] == ":" else path


class Transcript:
    """Reads rows in order. `memory` is JSON, and is all that a later reader needs to go on from here."""

    worth_parsing = rb'"type": ?"(?:session_meta|UserMessage|CommandExecution|FileChange)"'

    def __init__(self, memory: dict[str, Any]) -> None:
        self.common: dict[str, str] = memory.setdefault("session", {})

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("type") == "session_meta" and not self.common:
            self._begin(row.get("payload"))
        item = value_at(row, "payload", "item") if text_at(row, "payload", "type") == "item_completed" else None
        kind = text_at(item, "type") if self.common else ""
        if kind == "UserMessage":
            prompt = prose_at(item, "content")
            speaker = speaker_of(prompt, MACHINE if self.common["agent"] else OWNER)
            yield Event(PROMPT, text=prompt, speaker=speaker, **self.common)
        elif kind == "CommandExecution":
            yield self._command(item)
        elif kind == "FileChange":
            yield Event(EDIT, **self.common)

    def _begin(self, meta: object) -> None:
        thread = text_at(meta, "id")
        agent = thread if text_at(meta, "thread_source") == "subagent" else ""
        self.common.update(session=text_at(meta, "session_id") or thread, agent=agent, cwd=text_at(meta, "cwd"))

    def _command(self, item: object) -> Event:
        event, argv = Event(AFTER, call=text_at(item, "id"), **self.common), value_at(item, "command")
        event.text = text_at(argv[-1]) if isinstance(argv, list) and argv else ""
        event.output, event.status = text_at(item, "aggregated_output"), status_at(item, "exit_code")
        event.cwd = _folder(text_at(item, "cwd")) or event.cwd
        return event
