"""OpenClaw, whose payloads come from our plugin in templates/openclaw-plugin."""

from __future__ import annotations

import os

from ..base.files import is_within
from .events import AFTER, BEFORE, COMMAND, COMPACTED, MACHINE, OWNER, POSIX, PROMPT, UNPROVEN, Edit, Event, Reply
from .interface import Host, absolute, within
from .payload import object_at, objects_at, status_at, text_at, value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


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
    hooks_keep_session = True
    hook_kinds: ClassVar[dict[str, str]] = {
        "after_compaction": COMPACTED,
        "before_prompt_build": PROMPT,
        "before_tool_call": BEFORE,
        "tool_result_middleware": AFTER,
    }
    shell_tools: ClassVar[dict[str, str]] = {"exec": POSIX}
    edit_tools = ("edit", "write", "apply_patch")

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
        given = payload.get("event")
        context = payload.get("ctx")
        key = text_at(context, "sessionKey")
        event = session_event(kind, key, text_at(context, "sessionId"))
        event.base = event.cwd = text_at(context, "workspaceDir") or text_at(given, "cwd")
        event.call = text_at(given, "toolCallId")
        if kind == PROMPT:
            from .prompts import set_prompt

            event.speaker = _speaker(key, context)
            set_prompt(event, text_at(given, "currentUserMessage") or text_at(given, "prompt"))
        elif kind == BEFORE:
            if value_at(context, "requester", "senderIsOwner") is not True:
                event.speaker = UNPROVEN
            self.read_call(event, text_at(given, "toolName"), object_at(given, "params"))
        elif kind == AFTER:
            self.read_call(event, text_at(given, "toolName"), object_at(given, "args"))
            self.read_result(event, object_at(given, "result"))
        return [event]

    def read_call(self, event: Event, tool: str, arguments: dict[str, Any]) -> None:
        super().read_call(event, tool, arguments)
        if event.action == COMMAND:
            event.cwd = within(event.cwd, text_at(arguments, "workdir"))

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        if tool == "apply_patch":
            from .patches import patch_edits

            return patch_edits(text_at(arguments, "input"))
        path = text_at(arguments, "path")
        if tool == "write":
            return [Edit(path, None, text_at(arguments, "content"), whole=True)]
        changes = objects_at(arguments, "edits") or [arguments]
        return [Edit(path, text_at(change, "oldText"), text_at(change, "newText")) for change in changes]

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        details = payload.get("details")
        if event.action != COMMAND:
            event.output = text_at(details, "error")
            event.failed = text_at(details, "status") == "error"
            return
        # A command that fails is not flagged as an error; only its exit code tells.
        event.output = text_at(details, "aggregated")
        event.status = status_at(details, "exitCode")
        event.failed = bool(event.status)
        event.background = text_at(details, "status") == "running"
        event.cwd = text_at(details, "cwd") or event.cwd

    def reply(self, payload: dict[str, Any], reply: Reply) -> dict[str, Any]:
        if self.denial(reply):
            return {"block": True, "blockReason": self.denial(reply)}
        texts = {"prependContext": reply.context, "appendSystemContext": reply.standing}
        if self.hook_kinds.get(text_at(payload, "hook")) == AFTER:
            texts = {"text": reply.context}
        return {name: text for name, text in texts.items() if text}


def session_event(kind: str, key: str, session: str) -> Event:
    event = Event(kind, session)
    if ":subagent:" in key:
        # A subagent's events do not name its parent.
        event.agent = session
        event.session = ""
    event.public = ":group:" in key or ":channel:" in key
    return event


def _speaker(key: str, context: object) -> str:
    if text_at(context, "inputProvenance", "kind") not in ("", "external_user"):
        return MACHINE
    if text_at(context, "trigger") not in ("", "user") or ":subagent:" in key or ":cron:" in key:
        return MACHINE
    # Anyone who may write to the agent gets a direct session of their own.
    if ":direct:" in key or ":dm:" in key:
        return UNPROVEN
    return OWNER


OPENCLAW = OpenClaw()
