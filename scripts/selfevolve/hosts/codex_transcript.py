"""Codex's transcript rows as events."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .codex import CODEX, read_execution
from .events import AFTER, PROMPT, Event
from .payload import prose_at, text_at, value_at
from .prompts import set_prompt
from .reader import Reader


class CodexReader(Reader):
    patterns = ("sessions/**/*.jsonl", "archived_sessions/**/*.jsonl")
    worth_parsing = rb'"type": ?"(?:session_meta|UserMessage|CommandExecution|FileChange)"'

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("type") == "session_meta" and not self.session:
            self._begin(row.get("payload"))
        if not self.session or text_at(row, "payload", "type") != "item_completed":
            return
        item = value_at(row, "payload", "item")
        kind = text_at(item, "type")
        if kind == "UserMessage":
            event = self._event(PROMPT)
            set_prompt(event, prose_at(item, "content"))
            yield event
        elif kind == "CommandExecution":
            yield self._command(item)
        elif kind == "FileChange":
            event = self._event(AFTER)
            CODEX.read_call(event, "apply_patch", {})
            yield event

    def _begin(self, meta: object) -> None:
        self.session.update(session=text_at(meta, "session_id") or text_at(meta, "id"), cwd=text_at(meta, "cwd"))
        if text_at(meta, "thread_source") == "subagent":
            self.session["agent"] = text_at(meta, "id")

    def _event(self, kind: str) -> Event:
        return Event(kind, self.session["session"], self.session["cwd"], agent=self.session.get("agent", ""))

    def _command(self, item: object) -> Event:
        event = self._event(AFTER)
        event.call = text_at(item, "id")
        argv = value_at(item, "command")
        if isinstance(argv, list) and argv:
            CODEX.read_call(event, "Bash", {"command": argv[-1]})
        read_execution(event, item)
        return event
