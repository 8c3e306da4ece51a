"""Copilot CLI's transcript rows as events."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .copilot import read_answer
from .events import AFTER, MACHINE, PROMPT, STOP, Event
from .payload import object_at, text_at
from .prompts import set_prompt
from .reader import Reader

_MARKS = (b'"session.start"', b'"user.message"', b'"assistant.message"', b'"tool.execution_')


class CopilotReader(Reader):
    patterns = ("session-state/*/events.jsonl",)
    signature = b'"session.start"'

    def is_worth_parsing(self, line: bytes) -> bool:
        return any(mark in line for mark in _MARKS)

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        data = object_at(row, "data")
        if row.get("type") == "session.start" and not self.session:
            context = data.get("context")
            self.session.update(id=text_at(data, "sessionId"), cwd=text_at(context, "cwd"))
            self.session.update(branch=text_at(context, "branch"))
        if not self.session:
            return
        event = self._read(text_at(row, "type"), data, text_at(row, "agentId"))
        if event:
            event.origin = text_at(row, "id")
            yield event

    def _read(self, kind: str, data: dict[str, Any], agent: str) -> Event | None:
        call = text_at(data, "toolCallId")
        if kind == "user.message":
            event = self._event(PROMPT, agent)
            if data.get("source") not in (None, "user"):
                event.speaker = MACHINE
            set_prompt(event, text_at(data, "content"))
            return event
        if kind == "assistant.message" and not data.get("toolRequests") and not agent:
            return self._event(STOP, agent, text_at(data, "content"))
        if kind == "tool.execution_start":
            arguments = object_at(data, "arguments") or {"input": text_at(data, "arguments")}
            self.expect(call, {"tool": text_at(data, "toolName"), "input": arguments})
        elif kind == "tool.execution_complete" and call in self.calls:
            return self._result(self.calls.pop(call), data, agent)
        return None

    def _event(self, kind: str, agent: str, text: str = "") -> Event:
        event = Event(kind, self.session["id"], self.session["cwd"], text, agent)
        event.branch = self.session["branch"]
        return event

    def _result(self, call: dict[str, Any], data: dict[str, Any], agent: str) -> Event:
        """It has no call id, so that it is known for the event that a hook has reported."""
        event = self._event(AFTER, agent)
        self.host.read_call(event, call["tool"], call["input"])
        if text_at(data, "error", "code") in ("denied", "rejected"):
            event.denied = True
            event.output = text_at(data, "error", "message")
        else:
            read_answer(event, text_at(data, "result", "content"), text_at(data, "error", "message"))
            event.failed |= data.get("success") is False
        return event
