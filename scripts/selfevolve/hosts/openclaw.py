"""What the OpenClaw plugin sends, and the rows of OpenClaw's transcripts, as events."""

from __future__ import annotations

import os

from .events import (
    AFTER,
    BEFORE,
    COMPACTED,
    EDIT,
    MACHINE,
    OWNER,
    PROMPT,
    UNPROVEN,
    Event,
    blocks_at,
    prose_at,
    speaker_of,
    status_at,
    text_at,
    value_at,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_EDITORS = ("edit", "write", "apply_patch")
_MAX_WAITING_CALLS = 200


def from_hook(payload: dict[str, Any]) -> Event | None:
    name, given, context = payload.get("hook"), payload.get("event"), payload.get("ctx")
    key, base = text_at(context, "sessionKey"), text_at(context, "workspaceDir") or text_at(given, "cwd")
    common = {**_session(key, text_at(context, "sessionId")), "base": base, "cwd": base}
    if name == "after_compaction":
        return Event(COMPACTED, **common)
    if name == "before_prompt_build":
        prompt = text_at(given, "currentUserMessage") or text_at(given, "prompt")
        return Event(PROMPT, text=prompt, speaker=speaker_of(prompt, _speaker(key, context)), **common)
    tool, call = text_at(given, "toolName"), text_at(given, "toolCallId")
    if name == "before_tool_call" and tool == "exec":
        speaker = OWNER if value_at(context, "requester", "senderIsOwner") is True else UNPROVEN
        return _command(Event(BEFORE, call=call, speaker=speaker, **common), value_at(given, "params"))
    if name == "tool_result_middleware" and tool == "exec":
        event = _command(Event(AFTER, call=call, **common), value_at(given, "args"))
        return _ended(event, value_at(given, "result", "details"))
    return Event(EDIT, **common) if name == "tool_result_middleware" and tool in _EDITORS else None


def _session(key: str, session: str) -> dict[str, Any]:
    """A subagent's events do not name its parent."""
    agent = session if ":subagent:" in key else ""
    return {"session": "" if agent else session, "agent": agent, "public": ":group:" in key or ":channel:" in key}


def _speaker(key: str, context: object) -> str:
    provenance = text_at(context, "inputProvenance", "kind") not in ("", "external_user")
    if provenance or text_at(context, "trigger") not in ("", "user") or ":subagent:" in key or ":cron:" in key:
        return MACHINE
    # Anyone who may write to the agent gets a direct session of their own.
    return UNPROVEN if ":direct:" in key or ":dm:" in key else OWNER


def _command(event: Event, arguments: object) -> Event:
    event.text, folder = text_at(arguments, "command"), text_at(arguments, "workdir")
    event.cwd = os.path.join(event.cwd, os.path.expanduser(folder)) if folder else event.cwd
    return event


def _ended(event: Event, details: object) -> Event:
    """An ordinary failure is not flagged as an error; only its exit code tells."""
    event.output, event.status = text_at(details, "aggregated"), status_at(details, "exitCode")
    event.background = text_at(details, "status") == "running"
    event.cwd = text_at(details, "cwd") or event.cwd
    return event


class Transcript:
    """Reads one session's rows in order. `memory` is JSON, and lets a later reader go on from here."""

    def __init__(self, memory: dict[str, Any], key: str, session: str) -> None:
        self.common: dict[str, Any] = memory.setdefault("session", _session(key, session))
        self.calls: dict[str, object] = memory.setdefault("calls", {})

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("type") == "session":
            self.common.update(cwd=text_at(row, "cwd"), base=text_at(row, "cwd"))
        message = row.get("message") if row.get("type") == "message" else None
        role, call = text_at(message, "role"), text_at(message, "toolCallId")
        if role == "user":
            by_owner = value_at(message, "__openclaw", "senderIsOwner") is True and not value_at(message, "provenance")
            prompt = prose_at(message, "content")
            yield Event(PROMPT, text=prompt, speaker=speaker_of(prompt, OWNER if by_owner else MACHINE), **self.common)
        elif role == "assistant":
            yield from self._calls(blocks_at(message, "content"))
        elif role == "toolResult" and call in self.calls:
            event = _command(Event(AFTER, call=call, **self.common), self.calls.pop(call))
            yield _ended(event, value_at(message, "details"))

    def _calls(self, blocks: list[dict[str, Any]]) -> Iterator[Event]:
        for block in blocks:
            if block.get("name") == "exec":
                self.calls[text_at(block, "id")] = block.get("arguments")
            elif block.get("name") in _EDITORS:
                yield Event(EDIT, **self.common)
        if len(self.calls) > _MAX_WAITING_CALLS:
            del self.calls[next(iter(self.calls))]
