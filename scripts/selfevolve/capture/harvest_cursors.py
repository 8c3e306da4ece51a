"""How far `harvest` has read each transcript, and which events it has had from them."""

from __future__ import annotations

import json
import os
from typing import Any

from ..base.digest import long_digest
from ..base.files import read_text
from ..base.logs import read_facts
from ..base.redact import redact
from ..hosts.events import Event
from ..store.workspace import Workspace
from .state import replace

_FILE = "harvest.json"
_FORMAT = 2  # the first passed over most of what Codex wrote, so its transcripts are read again
_MAX_WAITING_TEXT = 20_000


class Cursors:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        stored = read_facts(read_text(workspace.state(_FILE)))
        if stored.get("format") != _FORMAT:
            stored = {}
        self._cursors: dict[str, dict[str, Any]] = stored.get("cursors", {})
        self._stamps: dict[str, list[int]] = stored.get("read_whole", {})
        self._origins: dict[str, list[str]] = stored.get("origins", {})
        self._had = {origin for origins in self._origins.values() for origin in origins}

    def of(self, path: str) -> dict[str, Any]:
        return self._cursors.setdefault(path, {})

    def is_read(self, path: str) -> bool:
        return path in self._stamps and self._stamps[path] == stamp(path)

    def mark_read(self, path: str, before: list[int]) -> None:
        self._stamps[path] = before

    def forget(self, path: str) -> None:
        self._cursors.pop(path, None)
        self._origins.pop(path, None)

    def drop_waiting_calls(self, path: str) -> None:
        """A call whose result is still to come is kept with its text, which a project that is off must not be."""
        cursor = self.of(path)
        for part in (cursor, *cursor.values()):
            if isinstance(part, dict) and "calls" in part:
                part["calls"].clear()

    def is_repeat(self, path: str, event: Event) -> bool:
        """Whether another transcript, such as this fork's parent, has given the event."""
        if not event.origin:
            return False
        origin = long_digest(event.origin)
        if origin in self._had:
            return True
        self._had.add(origin)
        self._origins.setdefault(path, []).append(origin)
        return False

    def save(self) -> None:
        present = [path for path in self._cursors if os.path.exists(path)]
        if not self.workspace.exists or not present:
            return
        stored = {
            "format": _FORMAT,
            "cursors": {path: _without_secrets(self._cursors[path]) for path in present},
            "read_whole": {path: self._stamps[path] for path in present if path in self._stamps},
            "origins": {path: self._origins[path] for path in present if path in self._origins},
        }
        self.workspace.make_state()
        replace(self.workspace.state(_FILE), json.dumps(stored))


def stamp(path: str) -> list[int]:
    """It changes when the file does. Empty if the host has deleted the file."""
    try:
        info = os.stat(path)
    except OSError:
        return []
    return [info.st_size, info.st_mtime_ns]


def _without_secrets(cursor: dict[str, Any]) -> dict[str, Any]:
    """A cursor, or one for each session, holds the calls whose results are still to come."""
    if "calls" in cursor:
        calls = {name: _redacted(call) for name, call in cursor["calls"].items()}
        return {**cursor, "calls": calls}
    return {name: _without_secrets(part) if isinstance(part, dict) else part for name, part in cursor.items()}


def _redacted(value: object) -> object:
    if isinstance(value, dict):
        return {name: _redacted(part) for name, part in value.items() if name not in ("content", "file_text")}
    if isinstance(value, list):
        return [_redacted(part) for part in value]
    if isinstance(value, str):
        return redact(value)[:_MAX_WAITING_TEXT]
    return value
