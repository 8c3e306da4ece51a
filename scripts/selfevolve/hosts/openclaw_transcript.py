"""The rows of one OpenClaw session as events."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .events import AFTER, MACHINE, PROMPT, Event
from .openclaw import OPENCLAW, session_event
from .payload import object_at, objects_at, prose_at, text_at, value_at
from .prompts import set_prompt
from .reader import Reader


class OpenClawReader(Reader):
    patterns = ("agents/*/agent/openclaw-agent.sqlite",)

    def begin(self, key: str, session: str, parent: str) -> None:
        self.session.update(key=key, id=session, parent=parent)

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("type") == "session":
            self.session["cwd"] = text_at(row, "cwd")
        if row.get("type") != "message":
            return
        message = object_at(row, "message")
        if message.get("role") == "user":
            yield self._prompt(message)
        elif message.get("role") == "assistant":
            for block in objects_at(message, "content"):
                if block.get("type") == "toolCall":
                    self.expect(text_at(block, "id"), {"tool": block.get("name"), "input": block.get("arguments")})
        elif text_at(message, "toolCallId") in self.calls:
            yield self._result(message)

    def _event(self, kind: str) -> Event:
        event = session_event(kind, self.session["key"], self.session["id"])
        event.session = event.session or self.session["parent"] or self.session["id"]
        event.base = event.cwd = self.session.get("cwd", "")
        return event

    def _prompt(self, message: dict[str, Any]) -> Event:
        event = self._event(PROMPT)
        if value_at(message, "__openclaw", "senderIsOwner") is not True or message.get("provenance"):
            event.speaker = MACHINE
        set_prompt(event, prose_at(message, "content"))
        return event

    def _result(self, message: dict[str, Any]) -> Event:
        event = self._event(AFTER)
        event.call = text_at(message, "toolCallId")
        call = self.calls.pop(event.call)
        OPENCLAW.read_call(event, text_at(call, "tool"), object_at(call, "input"))
        OPENCLAW.read_result(event, message)
        return event
