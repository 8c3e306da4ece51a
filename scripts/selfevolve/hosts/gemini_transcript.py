"""Gemini CLI's transcript rows as events. It writes a message again whenever one of its tool calls moves on."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from ..base.files import read_text
from .events import AFTER, PROMPT, STOP, Event
from .gemini import read_answer
from .payload import object_at, objects_at, prose_at, text_at
from .prompts import set_prompt
from .reader import Reader

_ENDED = ("success", "error", "cancelled")


class GeminiReader(Reader):
    patterns = ("tmp/*/chats/**/*.jsonl",)
    signature = b'"projectHash"'

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if "projectHash" in row and not self.session:
            self._begin(row)
        if not self.session:
            return
        text = prose_at(row, "content")
        if row.get("type") == "user" and text and self._is_first(row):
            yield from self.take_stop()
            event = self._event(PROMPT)
            set_prompt(event, text)
            yield event
        elif row.get("type") == "gemini":
            self.last_reply = None
            if text and not row.get("toolCalls") and not self.session["agent"]:
                self.last_reply = self._event(STOP, text)
            for call in objects_at(row, "toolCalls"):
                if call.get("status") in _ENDED and self._is_first(call):
                    yield self._result(call)

    def _begin(self, row: dict[str, Any]) -> None:
        """Only a file beside the `chats` folder names the project."""
        project, _, within_chats = self.path.rpartition(f"{os.sep}chats{os.sep}")
        session = text_at(row, "sessionId")
        self.session.update(id=session, agent="", cwd=read_text(os.path.join(project, ".project_root")).strip())
        if row.get("kind") == "subagent":
            self.session.update(id=os.path.dirname(within_chats) or session, agent=session)

    def _is_first(self, part: dict[str, Any]) -> bool:
        name = text_at(part, "id")
        if name in self.calls:
            return False
        self.expect(name, {})
        return True

    def _event(self, kind: str, text: str = "") -> Event:
        return Event(kind, self.session["id"], self.session["cwd"], text, self.session["agent"])

    def _result(self, call: dict[str, Any]) -> Event:
        """It has no call id, so that it is known for the event that a hook has reported."""
        event = self._event(AFTER)
        self.host.read_call(event, text_at(call, "name"), object_at(call, "args"))
        for edit in event.edits:
            if edit.whole:
                edit.old = text_at(call, "resultDisplay", "originalContent")
        if call["status"] == "cancelled":
            event.denied = True
            return event
        for part in objects_at(call, "result")[:1]:
            response = object_at(part, "functionResponse", "response")
            read_answer(event, text_at(response, "output"), text_at(response, "error"))
        return event
