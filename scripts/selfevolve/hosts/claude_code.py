"""Claude Code's hook payloads and transcript rows as events. Codex's payloads have the same shape."""

from __future__ import annotations

from .events import (
    AFTER,
    BEFORE,
    COMPACTED,
    EDIT,
    MACHINE,
    OWNER,
    PROMPT,
    START,
    Event,
    blocks_at,
    prose_at,
    speaker_of,
    text_at,
    value_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_EDITORS = ("Edit", "Write", "MultiEdit", "NotebookEdit", "apply_patch")
_MAX_WAITING_CALLS = 200


def from_hook(payload: dict[str, Any]) -> Event | None:
    name, agent = text_at(payload, "hook_event_name"), text_at(payload, "agent_id")
    common = {"session": text_at(payload, "session_id"), "agent": agent, "cwd": text_at(payload, "cwd")}
    if name in ("SessionStart", "SubagentStart"):
        return Event(COMPACTED if payload.get("source") in ("compact", "clear") else START, **common)
    if name == "UserPromptSubmit":
        prompt = text_at(payload, "prompt")
        return Event(PROMPT, text=prompt, speaker=speaker_of(prompt, MACHINE if agent else OWNER), **common)
    if name == "PostToolUse" and payload.get("tool_name") in _EDITORS:
        return Event(EDIT, **common)
    command = text_at(payload, "tool_input", "command")
    if payload.get("tool_name") != "Bash" or name not in ("PreToolUse", "PostToolUse", "PostToolUseFailure"):
        return None
    event = Event(
        BEFORE if name == "PreToolUse" else AFTER, text=command, call=text_at(payload, "tool_use_id"), **common
    )
    if name == "PostToolUse":
        _succeeded(event, payload.get("tool_response"))
    elif name == "PostToolUseFailure" and not payload.get("is_interrupt"):
        _failed(event, text_at(payload, "error"))
    return event


def _succeeded(event: Event, response: object) -> None:
    event.output = f"{text_at(response, 'stdout')}\n{text_at(response, 'stderr')}"
    event.background = bool(value_at(response, "backgroundTaskId"))
    event.status = None if event.background or value_at(response, "interrupted") else 0


def _failed(event: Event, error: str) -> None:
    """Without an exit code the command was denied or cut short, and did not fail by itself."""
    first, _, event.output = error.partition("\n")
    code = first[len("Exit code ") :].strip()
    event.status = int(code) if first.startswith("Exit code ") and code.isdecimal() and len(code) < 12 else None


class Transcript:
    """Reads rows in order. `memory` is JSON, and is all that a later reader needs to go on from here."""

    worth_parsing = rb'"type": ?"(?:user"|tool_use")'

    def __init__(self, memory: dict[str, Any]) -> None:
        self.calls: dict[str, list[str]] = memory.setdefault("calls", {})

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("type") not in ("user", "assistant") or row.get("isMeta") or row.get("isCompactSummary"):
            return
        agent = (text_at(row, "agentId") or "subagent") if row.get("isSidechain") else ""
        common = {"session": text_at(row, "sessionId"), "agent": agent, "cwd": text_at(row, "cwd")}
        for block in blocks_at(row, "message", "content"):
            if block.get("type") == "tool_use" and block.get("name") == "Bash":
                self.calls[text_at(block, "id")] = [text_at(block, "input", "command"), common["cwd"]]
            elif block.get("type") == "tool_use" and block.get("name") in _EDITORS:
                yield Event(EDIT, **common)
            elif text_at(block, "tool_use_id") in self.calls:
                yield self._result(block, row, Event(AFTER, **common))
        if len(self.calls) > _MAX_WAITING_CALLS:
            del self.calls[next(iter(self.calls))]
        prompt = prose_at(row, "message", "content") if row["type"] == "user" and "toolUseResult" not in row else ""
        if prompt:
            yield Event(PROMPT, text=prompt, speaker=speaker_of(prompt, MACHINE if agent else OWNER), **common)

    def _result(self, block: dict[str, Any], row: dict[str, Any], event: Event) -> Event:
        event.call = text_at(block, "tool_use_id")
        event.text, event.cwd = self.calls.pop(event.call)
        if block.get("is_error"):
            _failed(event, prose_at(block, "content"))
        else:
            _succeeded(event, row.get("toolUseResult"))
            event.output = prose_at(block, "content")
        return event
