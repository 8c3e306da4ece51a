"""Claude Code's transcript rows as events."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from .claude_code import HEADLESS_ENTRYPOINTS, read_error, read_success, words_of_refusal
from .events import AFTER, COMMAND, MACHINE, PROMPT, STOP, Event
from .payload import object_at, objects_at, prose_at, text_at
from .prompts import set_prompt
from .reader import Reader

_WANTED = re.compile(rb'"type": ?"(?:user|assistant|queued_command)"')
_PROGRESS = b'"type":"progress"'  # such a row repeats other rows inside it
_PROGRESS_WITHIN = 600


class ClaudeCodeReader(Reader):
    patterns = ("projects/**/*.jsonl",)

    def is_worth_parsing(self, line: bytes) -> bool:
        return _PROGRESS not in line[:_PROGRESS_WITHIN] and bool(_WANTED.search(line))

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("isCompactSummary") or row.get("isMeta"):
            return
        if row.get("type") == "assistant":
            self._assistant(row)
        elif row.get("type") == "user":
            yield from self._user(row)
        elif text_at(row, "attachment", "type") == "queued_command":
            event = _prompt(row, prose_at(row, "attachment", "prompt"), row["attachment"])
            event.mid_work = True
            yield event

    def _assistant(self, row: dict[str, Any]) -> None:
        for block in objects_at(row, "message", "content"):
            if block.get("type") == "tool_use":
                facts = {"tool": block.get("name"), "input": block.get("input"), "cwd": row.get("cwd")}
                self.expect(text_at(block, "id"), facts)
                self.last_reply = None
        reply = prose_at(row, "message", "content")
        if reply and not row.get("isSidechain") and text_at(row, "message", "stop_reason") != "tool_use":
            self.last_reply = _event(STOP, row, reply)

    def _user(self, row: dict[str, Any]) -> Iterator[Event]:
        for block in objects_at(row, "message", "content"):
            if text_at(block, "tool_use_id") in self.calls:
                yield from self._result(block, row)
        prompt = prose_at(row, "message", "content")
        if not prompt or "toolUseResult" in row:
            return
        stops = self.take_stop()
        if not prompt.startswith("[Request interrupted"):
            yield from stops
        yield _prompt(row, prompt, row)

    def _result(self, block: dict[str, Any], row: dict[str, Any]) -> Iterator[Event]:
        event = _event(AFTER, row)
        event.call = text_at(block, "tool_use_id")
        call = self.calls.pop(event.call)
        event.cwd = text_at(call, "cwd")
        if event.origin:
            event.origin += event.call  # a row can hold several results
        self.host.read_call(event, text_at(call, "tool"), object_at(call, "input"))
        if block.get("is_error"):
            read_error(event, prose_at(block, "content"))
        else:
            read_success(event, row.get("toolUseResult"))
            if event.action == COMMAND:
                event.output = prose_at(block, "content")
        yield event
        # Recent versions mark a true refusal, which tells it from a server's error in the same words.
        if event.refused and ("toolDenialKind" in row or "permissionDecision" not in row):
            yield from words_of_refusal(event, event.output)


def _event(kind: str, row: dict[str, Any], text: str = "") -> Event:
    event = Event(kind, text_at(row, "sessionId"), text_at(row, "cwd"), text)
    event.branch = text_at(row, "gitBranch")
    event.origin = text_at(row, "uuid")  # a fork keeps it under a new session
    if row.get("isSidechain"):
        event.agent = text_at(row, "agentId") or "subagent"
    return event


def _prompt(row: dict[str, Any], prompt: str, message: object) -> Event:
    event = _event(PROMPT, row)
    origin = text_at(message, "origin", "kind")
    is_headless = not origin and row.get("entrypoint") in HEADLESS_ENTRYPOINTS
    if is_headless or origin not in ("", "human"):
        event.speaker = MACHINE
    set_prompt(event, prompt)
    return event
