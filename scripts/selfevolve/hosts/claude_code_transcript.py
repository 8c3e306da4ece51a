"""Claude Code's transcript rows as events."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .claude_code import CLAUDE_CODE, read_error, read_success
from .events import AFTER, COMMAND, PROMPT, STOP, Event
from .payload import object_at, objects_at, prose_at, text_at
from .prompts import set_prompt
from .reader import Reader


class ClaudeCodeReader(Reader):
    patterns = ("projects/**/*.jsonl",)
    worth_parsing = rb'"type": ?"(?:user|tool_use)"|"end_turn"'

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("isMeta") or row.get("isCompactSummary"):
            return
        if row.get("type") == "assistant":
            yield from self._assistant(row)
        elif row.get("type") == "user":
            yield from self._user(row)

    def _assistant(self, row: dict[str, Any]) -> Iterator[Event]:
        for block in objects_at(row, "message", "content"):
            if block.get("type") == "tool_use":
                facts = {"tool": block.get("name"), "input": block.get("input"), "cwd": row.get("cwd")}
                self.expect(text_at(block, "id"), facts)
        reply = prose_at(row, "message", "content")
        if reply and text_at(row, "message", "stop_reason") == "end_turn" and not row.get("isSidechain"):
            event = _event(STOP, row)
            event.text = reply
            yield event

    def _user(self, row: dict[str, Any]) -> Iterator[Event]:
        for block in objects_at(row, "message", "content"):
            if text_at(block, "tool_use_id") in self.calls:
                yield self._result(block, row)
        prompt = prose_at(row, "message", "content")
        if prompt and "toolUseResult" not in row:
            event = _event(PROMPT, row)
            set_prompt(event, prompt)
            yield event

    def _result(self, block: dict[str, Any], row: dict[str, Any]) -> Event:
        event = _event(AFTER, row)
        event.call = text_at(block, "tool_use_id")
        call = self.calls.pop(event.call)
        event.cwd = text_at(call, "cwd")
        CLAUDE_CODE.read_call(event, text_at(call, "tool"), object_at(call, "input"))
        if block.get("is_error"):
            read_error(event, prose_at(block, "content"))
            return event
        read_success(event, row.get("toolUseResult"))
        if event.action == COMMAND:
            event.output = prose_at(block, "content")
        return event


def _event(kind: str, row: dict[str, Any]) -> Event:
    event = Event(kind, text_at(row, "sessionId"), text_at(row, "cwd"))
    event.branch = text_at(row, "gitBranch")
    if row.get("isSidechain"):
        event.agent = text_at(row, "agentId") or "subagent"
    return event
