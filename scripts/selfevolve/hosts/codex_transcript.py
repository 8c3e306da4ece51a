"""Codex's transcript rows as events, in today's format and in the one before version 0.150."""

from __future__ import annotations

import json
import re

from ..base.logs import read_facts
from .codex_items import is_headless, is_legacy, read_execution
from .events import AFTER, MACHINE, POSIX, POWERSHELL, PROMPT, STOP, Edit, Event
from .interface import Host, within
from .patches import diff_edit
from .payload import object_at, objects_at, prose_at, status_at, text_at, value_at
from .prompts import set_prompt
from .reader import Reader
from .tails import first_row, lines_from, parse_row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Each happening's name as an item, and as a row of the old format.
_PROMPTS = ("UserMessage", "user_message")
_COMMANDS = ("CommandExecution", "exec_command_end")
_PATCHES = ("FileChange", "patch_apply_end")
_MCP_CALLS = ("McpToolCall", "mcp_tool_call_end")
_MARKS = (b'"event_msg"', b'"session_meta"')
_LEGACY_MARKS = (*_MARKS, b'"function_call', b'"custom_tool_call')

_SHELL_FUNCTIONS = ("exec_command", "shell_command", "shell")
_EXIT_CODE = r"(?m)^(?:Process exited with code|Exit code:) (-?\d{1,11})$"
_STILL_RUNNING = r"(?m)^Process running with session ID (\d+)$"
_SCRIPTED_COMMAND = r"""\bcmd"?\s*:\s*("(?:[^"\\]|\\.)*")"""
_MAX_WAITING_OUTPUT = 20_000


class CodexReader(Reader):
    patterns = ("sessions/**/*.jsonl*", "archived_sessions/**/*.jsonl*")
    signature = b'"session_meta"'

    def is_worth_parsing(self, line: bytes) -> bool:
        marks = _LEGACY_MARKS if self.session.get("legacy") else _MARKS
        return any(mark in line for mark in marks) and b'"token_count"' not in line

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        if row.get("type") == "session_meta":
            self._begin(row)
        if not self.session:
            return
        item = object_at(row, "payload", "item") or object_at(row, "payload")
        for event in self._events(item):
            # A fork repeats its parent's rows in order, with new times.
            self.session["count"] += 1
            event.origin = f"{self.session['lineage']} {event.call or self.session['count']} {event.text}"
            yield event

    def _begin(self, row: dict[str, Any]) -> None:
        meta = row.get("payload")
        thread = text_at(meta, "id")
        if not self.session:
            is_subagent = text_at(meta, "thread_source") == "subagent"
            self.session.update(
                id=text_at(meta, "session_id") or thread,
                agent=thread if is_subagent else "",
                cwd=text_at(meta, "cwd"),
                branch=text_at(meta, "git", "branch"),
                legacy=is_legacy(row),
                headless=is_headless(row),
                count=0,
            )
        self.session["lineage"] = text_at(meta, "forked_from_id") or thread

    def _events(self, item: dict[str, Any]) -> Iterator[Event]:
        kind = item.get("type")
        if kind in _PROMPTS:
            yield self._prompt(item)
        elif kind in _COMMANDS:
            yield self._execution(item)
        elif kind in _PATCHES:
            yield self._patch(item)
        elif kind in _MCP_CALLS:
            yield self._mcp_call(item)
        elif kind == "task_complete" and not self.session["agent"]:
            yield self._event(STOP, text_at(item, "last_agent_message"))
        elif self.session["legacy"]:
            yield from self._model_traffic(item)

    def _event(self, kind: str, text: str = "") -> Event:
        event = Event(kind, self.session["id"], self.session["cwd"], text, self.session["agent"])
        event.branch = self.session["branch"]
        return event

    def _call(self, item: dict[str, Any], tool: str, arguments: dict[str, Any]) -> Event:
        event = self._event(AFTER)
        event.call = text_at(item, "call_id") or text_at(item, "id")
        self.host.read_call(event, tool, arguments)
        return event

    def _command(self, item: dict[str, Any], command: object, folder: str = "") -> Event:
        event = self._call(item, "Bash", {"command": _script(command)})
        has_drive_letter = self.session["cwd"][1:2] == ":"
        event.shell = POWERSHELL if has_drive_letter else POSIX
        event.cwd = within(event.cwd, folder)
        return event

    def _prompt(self, item: dict[str, Any]) -> Event:
        event = self._event(PROMPT)
        if self.session["headless"]:
            event.speaker = MACHINE
        set_prompt(event, text_at(item, "message") or prose_at(item, "content"))
        return event

    def _execution(self, item: dict[str, Any]) -> Event:
        event = self._command(item, item.get("command"))
        self.calls.pop(event.call, None)
        read_execution(event, item)
        return event

    def _patch(self, item: dict[str, Any]) -> Event:
        event = self._call(item, "apply_patch", {})
        for path, change in object_at(item, "changes").items():
            if text_at(change, "type") == "add":
                event.edits.append(Edit(path, "", text_at(change, "content"), whole=True))
            else:
                event.edits.append(diff_edit(path, text_at(change, "unified_diff").splitlines()))
        event.denied = item.get("status") == "declined"
        event.failed = not event.denied and (item.get("status") == "failed" or item.get("success") is False)
        return event

    def _mcp_call(self, item: dict[str, Any]) -> Event:
        call = object_at(item, "invocation") or item
        event = self._call(
            item, f"mcp__{text_at(call, 'server')}__{text_at(call, 'tool')}", object_at(call, "arguments")
        )
        result = object_at(item, "result", "Ok") or object_at(item, "result")
        event.output = text_at(item, "error", "message") or text_at(result, "Err")
        if result.get("isError"):
            event.output = prose_at(result, "content")
        event.failed = bool(event.output or result.get("isError"))
        return event

    def _model_traffic(self, item: dict[str, Any]) -> Iterator[Event]:
        """The old format often has a command only as the model's call and the text that answered it."""
        kind = item.get("type")
        call = text_at(item, "call_id")
        if kind == "function_call":
            self._expect_function(call, text_at(item, "name"), read_facts(text_at(item, "arguments")))
        elif kind == "custom_tool_call" and item.get("name") == "exec":
            self.expect(call, {"commands": re.findall(_SCRIPTED_COMMAND, text_at(item, "input"))})
        elif kind == "function_call_output" and call in self.calls:
            yield from self._function_output(self.calls.pop(call), prose_at(item, "output"))
        elif kind == "custom_tool_call_output" and call in self.calls:
            yield from self._script_output(self.calls.pop(call), item)

    def _expect_function(self, call: str, name: str, arguments: dict[str, Any]) -> None:
        if name in _SHELL_FUNCTIONS:
            command = arguments.get("cmd") or arguments.get("command")
            self.expect(call, {"call_id": call, "command": command, "folder": text_at(arguments, "workdir")})
        elif name == "write_stdin":
            self.expect(call, {"polls": str(arguments.get("session_id"))})

    def _function_output(self, call: dict[str, Any], answer: str) -> Iterator[Event]:
        if "polls" in call:
            call = self._take_process(call["polls"])
        if "call_id" not in call:
            return
        head, _, output = answer.partition("Output:\n")
        output = text_at(call, "output") + output
        running = re.search(_STILL_RUNNING, head)
        if running:
            self.expect(call["call_id"], {**call, "process": running[1], "output": output[-_MAX_WAITING_OUTPUT:]})
            return
        event = self._command(call, call["command"], call["folder"])
        exited = re.search(_EXIT_CODE, head)
        if exited:
            event.end(int(exited[1]), output)
        else:
            _read_json_result(event, answer)
            event.denied = event.status is None
        yield event

    def _take_process(self, process: str) -> dict[str, Any]:
        for name, call in self.calls.items():
            if call.get("process") == process:
                return dict(self.calls.pop(name))
        return {}

    def _script_output(self, call: dict[str, Any], item: dict[str, Any]) -> Iterator[Event]:
        """In code mode the model calls tools from JavaScript, and seldom prints their exit codes."""
        commands = call.get("commands", [])
        printed = [text_at(block, "text") for block in objects_at(item, "output")[1:]]
        if len(commands) == 1:
            printed = ["\n".join(printed)]
        for number, literal in enumerate(commands):
            event = self._command(item, read_facts(f'{{"cmd": {literal}}}').get("cmd"))
            if len(printed) == len(commands):
                _read_json_result(event, printed[number])
            if event.text:
                yield event


def _script(command: object) -> str:
    """The line that a shell was given, or a program's words as a line."""
    if not isinstance(command, list):
        return text_at(command)
    words = [text_at(word) for word in command]
    if len(words) > 2 and words[-2].lower() in ("-c", "-lc", "-command"):
        return words[-1]
    return " ".join(word if re.fullmatch(r"[\w@%+=:,./-]+", word) else json.dumps(word) for word in words)


def _read_json_result(event: Event, text: str) -> None:
    result = read_facts(text)
    status = status_at(value_at(result, "metadata") or result, "exit_code")
    if status is None:
        event.output = text
    else:
        event.end(status, text_at(result, "output"))


def turn_events(host: Host, path: str) -> list[Event]:
    """What the transcript has of the turn that is under way."""
    reader = CodexReader(host, path, {})
    events = list(reader.events(first_row(path)))
    for line in lines_from(path, b'"event_msg"', b'"task_started"'):
        if reader.is_worth_parsing(line):
            events += reader.events(parse_row(line))
    return events
