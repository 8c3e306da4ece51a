"""OpenClaw, whose payloads come from our plugin in templates/openclaw-plugin."""

from __future__ import annotations

import os

from ..base.files import is_within
from .events import AFTER, BEFORE, COMMAND, COMPACTED, MACHINE, OWNER, POSIX, PROMPT, STOP, UNPROVEN, Edit, Event, Reply
from .interface import Host, absolute, within
from .openclaw_chats import is_group, is_own_chat, speaker_in
from .payload import object_at, objects_at, prose_at, status_at, text_at, value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_MAX_QUESTION = 512  # the gateway's limit


class OpenClaw(Host):
    name = "openclaw"
    title = "OpenClaw"
    markers = ("OPENCLAW_SHELL", "OPENCLAW_CLI")
    home_variable = "OPENCLAW_STATE_DIR"
    user_variable = "OPENCLAW_HOME"
    other_variables = ("OPENCLAW_PROFILE", "OPENCLAW_CONFIG_PATH", "OPENCLAW_WORKSPACE_DIR")
    home_folder = ".openclaw"
    codes = False
    loads = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")
    retired_files = ("TOOLS.md", "HEARTBEAT.md")
    memory_chars = 20_000
    memory_unit = "characters"
    tail_share = 0.25
    standing_at = (PROMPT,)  # what it is given lasts for one turn
    reminds_at = AFTER
    can_ask = True
    hooks_keep_session = True
    hook_kinds: ClassVar[dict[str, str]] = {
        "after_compaction": COMPACTED,
        "before_prompt_build": PROMPT,
        "before_tool_call": BEFORE,
        "tool_result_middleware": AFTER,
        "before_agent_finalize": STOP,
    }
    shell_tools: ClassVar[dict[str, str]] = {"exec": POSIX}
    edit_tools = ("edit", "write", "apply_patch")
    unhooked_tools = ("read", "process", "tool_search", "tool_describe", "memory_search", "memory_get")

    def config_file(self) -> str:
        return os.environ.get("OPENCLAW_CONFIG_PATH") or os.path.join(self.home(), "openclaw.json")

    def config(self) -> dict[str, Any]:
        if not os.path.exists(self.config_file()):
            return {}
        from .json5 import read_json5

        return read_json5(self.config_file())

    def own_store(self, cwd: str = "") -> str:
        workspaces = self.workspaces()
        around = [path for path in workspaces if is_within(cwd, path)]
        return max(around, key=len, default=workspaces[0])

    def workspaces(self) -> list[str]:
        """The main agent's comes first. The config file beats the environment."""
        agents = object_at(self.config(), "agents")
        default = text_at(agents, "defaults", "workspace")
        paths = {"main": default or self._usual_workspace()}
        for name, agent in object_at(agents, "entries").items():
            if text_at(agent, "workspace"):
                paths[name] = text_at(agent, "workspace")
            elif default:
                paths.setdefault(name, os.path.join(default, name))
            else:
                paths.setdefault(name, os.path.join(self.home(), f"workspace-{name}"))
        return [absolute(path) for path in paths.values()]

    def _usual_workspace(self) -> str:
        state = self.home()
        profile = os.environ.get("OPENCLAW_PROFILE", "default")
        if profile != "default" and not os.environ.get(self.home_variable):
            state = f"{state}-{profile}"
        return os.environ.get("OPENCLAW_WORKSPACE_DIR") or os.path.join(state, "workspace")

    def events(self, payload: dict[str, Any]) -> list[Event]:
        kind = self.hook_kinds.get(text_at(payload, "hook"))
        if kind is None:
            return []
        given = object_at(payload, "event")
        context = object_at(payload, "ctx")
        key = text_at(context, "sessionKey")
        event = session_event(kind, key, text_at(context, "sessionId"))
        event.base = event.cwd = text_at(context, "workspaceDir") or text_at(given, "cwd")
        event.call = _call_id(text_at(given, "toolCallId"))
        event.public = event.public and not is_own_chat(key, self.config())
        if kind == PROMPT:
            from .prompts import set_prompt

            event.speaker = self._speaker(key, context)
            set_prompt(event, text_at(given, "currentUserMessage") or text_at(given, "prompt"))
        elif kind == BEFORE:
            if value_at(context, "requester", "senderIsOwner") is not True:
                event.speaker = UNPROVEN
            self.read_call(event, text_at(given, "toolName"), object_at(given, "params"))
        elif kind == AFTER:
            self.read_call(event, text_at(given, "toolName"), object_at(given, "args"))
            self.read_result(event, {**object_at(given, "result"), "isError": given.get("isError")})
        elif kind == STOP:
            event.text = text_at(given, "lastAssistantMessage")
            event.continuation = given.get("stopHookActive") is True
        return [event]

    def _speaker(self, key: str, context: dict[str, Any]) -> str:
        if text_at(context, "inputProvenance", "kind") not in ("", "external_user"):
            return MACHINE
        if text_at(context, "trigger") not in ("", "user") or ":subagent:" in key or ":cron:" in key:
            return MACHINE
        if context.get("senderIsOwner") is True:
            return OWNER
        channel = text_at(context, "channel") or text_at(context, "messageProvider")
        return speaker_in(key, channel, text_at(context, "senderId"), self.config())

    def read_call(self, event: Event, tool: str, arguments: dict[str, Any]) -> None:
        if tool == "tool_call":  # the wrapper through which the model reaches most tools
            tool = text_at(arguments, "id").rpartition(":")[2]
            arguments = object_at(arguments, "args")
        super().read_call(event, tool, arguments)
        if event.action == COMMAND:
            event.cwd = within(event.cwd, text_at(arguments, "workdir"))

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        if tool == "apply_patch":
            from .patches import patch_edits

            return patch_edits(text_at(arguments, "input") or text_at(arguments, "command"))
        path = text_at(arguments, "path")
        if tool == "write":
            return [Edit(path, None, text_at(arguments, "content"), whole=True)]
        changes = objects_at(arguments, "edits") or [arguments]
        return [Edit(path, text_at(change, "oldText"), text_at(change, "newText")) for change in changes]

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        result = object_at(payload, "details", "result") or payload
        details = result.get("details")
        state = text_at(details, "status")
        if state == "blocked":
            event.denied = True
            event.output = text_at(details, "reason")
        elif event.action == COMMAND and state != "error":
            # A command that fails is not flagged as an error; only its exit code tells.
            # On the Codex runtime the details are the bare output.
            event.end(status_at(details, "exitCode"), text_at(details, "aggregated") or text_at(details))
            event.background = state == "running"
            event.cwd = text_at(details, "cwd") or event.cwd
        elif state == "error" or payload.get("isError") or value_at(details, "isError"):
            event.failed = True
            event.status = status_at(details, "exitCode")
            event.output = text_at(details, "error") or prose_at(result, "content")

    def reply(self, payload: dict[str, Any], reply: Reply) -> dict[str, Any]:
        if reply.denial:
            return {"block": True, "blockReason": reply.denial}
        if reply.question:
            return {"requireApproval": _approval(reply.question)}
        if reply.send_back:
            return {"action": "revise", "reason": reply.send_back}
        kind = self.hook_kinds.get(text_at(payload, "hook"))
        texts = {}
        if kind == PROMPT:
            texts = {"prependContext": reply.context, "appendSystemContext": reply.standing}
        elif kind == AFTER:
            texts = {"text": reply.context}
        return {name: text for name, text in texts.items() if text}


def session_event(kind: str, key: str, session: str) -> Event:
    event = Event(kind, session)
    if ":subagent:" in key:
        # A subagent's events do not name its parent.
        event.agent = session
        event.session = ""
    event.public = is_group(key)
    event.mid_work = True  # a chat goes on where the last session or a scheduled report left it
    return event


def _call_id(name: str) -> str:
    """A wrapped call begins under an id made from the wrapper's, and ends under the wrapper's own."""
    if name.startswith("tool_search_code:"):
        return name.split(":")[1]
    return name


def _approval(question: str) -> dict[str, Any]:
    return {
        "title": "One of your rules asks about this",
        "description": question[:_MAX_QUESTION],
        "allowedDecisions": ["allow-once", "deny"],
    }


OPENCLAW = OpenClaw()
