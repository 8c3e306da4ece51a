"""The rows of one OpenClaw session as events."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .events import AFTER, MACHINE, OTHER, OWNER, PROMPT, STOP, Event
from .openclaw import session_event
from .payload import object_at, objects_at, prose_at, text_at, value_at
from .prompts import set_prompt
from .reader import Reader


class OpenClawReader(Reader):
    patterns = ("agents/*/agent/openclaw-agent.sqlite",)
    signature = b"SQLite format 3"

    def begin(self, key: str, session: str, parent: str, is_own_chat: bool) -> None:
        self.session.update(key=key, id=session, parent=parent, own=is_own_chat)

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("type") == "session":
            self.session["cwd"] = text_at(row, "cwd")
        if row.get("type") != "message":
            return
        message = object_at(row, "message")
        if message.get("role") == "user":
            yield self._prompt(message)
        elif message.get("role") == "assistant":
            yield from self._assistant(message)
        elif text_at(message, "toolCallId") in self.calls:
            yield self._result(message)

    def _event(self, kind: str) -> Event:
        event = session_event(kind, self.session["key"], self.session["id"])
        event.session = event.session or self.session["parent"] or self.session["id"]
        event.base = event.cwd = self.session.get("cwd", "")
        event.public = event.public and not self.session["own"]
        return event

    def _prompt(self, message: dict[str, Any]) -> Event:
        event = self._event(PROMPT)
        event.speaker = OTHER
        if text_at(message, "provenance", "kind") not in ("", "external_user"):
            event.speaker = MACHINE
        elif value_at(message, "__openclaw", "senderIsOwner") is True:
            event.speaker = OWNER
        elif self.session["own"] and ":direct:" in self.session["key"]:
            event.speaker = OWNER
        set_prompt(event, prose_at(message, "content"))
        return event

    def _assistant(self, message: dict[str, Any]) -> Iterator[Event]:
        for block in objects_at(message, "content"):
            if block.get("type") == "toolCall":
                self.expect(text_at(block, "id"), {"tool": block.get("name"), "input": block.get("arguments")})
        if message.get("stopReason") == "stop":
            event = self._event(STOP)
            event.text = prose_at(message, "content")
            yield event

    def _result(self, message: dict[str, Any]) -> Event:
        event = self._event(AFTER)
        event.call = text_at(message, "toolCallId")
        call = self.calls.pop(event.call)
        process = text_at(message, "details", "sessionId")
        if call["tool"] == "process" and value_at(message, "details", "exitCode") is not None:
            call = self.calls.pop(process, call)
        self.host.read_call(event, text_at(call, "tool"), object_at(call, "input"))
        self.host.read_result(event, message)
        if event.background:
            self.expect(process, call)
        return event
