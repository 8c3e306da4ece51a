"""What the rest of the program may ask of a host. The defaults are the conventions that most hosts share."""

from __future__ import annotations

import os

from .events import AFTER, BEFORE, COMMAND, COMPACTED, EDIT, PROMPT, START, STOP, TOOL, Edit, Event, Reply
from .payload import object_at, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar


class Host:
    name = "none"
    title = "no host"

    # Where it lives.
    markers: tuple[str, ...] = ()  # variables that it sets in its agent's shell
    session_variables: tuple[str, ...] = ()  # those among them that name the session
    project_variable = ""  # names the project to an MCP server
    home_variable = ""  # moves its home
    user_variable = ""  # stands in for `~`
    other_variables: tuple[str, ...] = ()  # also decide where its files are
    home_folder = ""
    codes = True  # a coding agent, as opposed to an assistant that lives in its own workspace

    # What it loads by itself.
    instructions = ""  # the file in its home that it loads in every project
    loads: tuple[str, ...] = ()  # files of a project or workspace
    follows_imports = False  # it also loads the files that those name as `@path`
    rules_folder = ""  # in a project, and under its last name in the home: it loads the Markdown there
    retired_files: tuple[str, ...] = ()  # files that it once loaded
    project_skills = ".agents/skills"
    user_skills = ""  # the folder in its home; '' if it keeps skills in its workspaces
    memory_chars = 25_000  # how much of MEMORY.md reaches the model
    memory_unit = "bytes"  # Claude Code has cut at bytes, which is never more than characters
    memory_lines = 200
    tail_share = 0.0  # the part of that budget which goes to the end of an oversized file

    # What its hooks can do.
    standing_at: tuple[str, ...] = (START, COMPACTED)  # when it must be given the standing text
    reminds_at = BEFORE  # the first event of a tool call at which it takes text for the model
    can_ask = False  # a hook can put a tool call to the person
    hooks_keep_session = False  # its shell is not told the session, so hooks note it in the store
    knows_folder_before = True  # BEFORE names the folder in which a command will start
    reports_end_folder = False  # AFTER names the folder in which a command ended

    # Its names for things.
    hook_kinds: ClassVar[dict[str, str]] = {
        "SessionStart": START,
        "SubagentStart": START,
        "UserPromptSubmit": PROMPT,
        "PreToolUse": BEFORE,
        "PostToolUse": AFTER,
        "PostToolUseFailure": AFTER,
        "Stop": STOP,
    }
    shell_tools: ClassVar[dict[str, str]] = {}  # with the language of each
    edit_tools: tuple[str, ...] = ()
    unhooked_tools: tuple[str, ...] = ()  # so frequent and harmless that no hook runs before them

    def home(self) -> str:
        user = os.environ.get(self.user_variable) or "~"
        return absolute(os.environ.get(self.home_variable) or os.path.join(user, self.home_folder))

    def is_installed(self) -> bool:
        return bool(self.home_folder) and os.path.isdir(self.home())

    def own_store(self, cwd: str = "") -> str:
        """Its home store, when hosts do not share one."""
        return absolute("~/.self-evolve")

    def workspaces(self) -> list[str]:
        """The folders in which it keeps an agent's memory and loads it from. Each is a home store."""
        return []

    def auto_memory(self, project: str) -> str:
        """The folder of the notes that it writes by itself for the project at this root, or ''."""
        return ""

    def loaded_files(self, folder: str) -> list[str]:
        """The names in `loads` that it does load from this folder."""
        return [name for name in self.loads if os.path.isfile(os.path.join(folder, name))]

    def events(self, payload: dict[str, Any]) -> list[Event]:
        """What a hook's payload reports: nearly always one event, or none that matters."""
        kind = self.hook_kinds.get(text_at(payload, "hook_event_name"))
        if kind is None:
            return []
        event = self.new_event(kind, payload)
        if kind == START and payload.get("source") in ("compact", "clear"):
            event.kind = COMPACTED
        elif kind == PROMPT:
            self.read_prompt(event, payload)
        elif kind == STOP:
            self.read_stop(event, payload)
        elif kind in (BEFORE, AFTER):
            event.call = text_at(payload, "tool_use_id")
            self.read_call(event, text_at(payload, "tool_name"), object_at(payload, "tool_input"))
        if kind == AFTER:
            self.read_result(event, payload)
        return [event]

    def new_event(self, kind: str, payload: dict[str, Any]) -> Event:
        session = text_at(payload, "session_id")
        return Event(kind, session, text_at(payload, "cwd"), agent=text_at(payload, "agent_id"))

    def read_prompt(self, event: Event, payload: dict[str, Any]) -> None:
        from .prompts import set_prompt

        set_prompt(event, text_at(payload, "prompt"))

    def read_stop(self, event: Event, payload: dict[str, Any]) -> None:
        event.text = text_at(payload, "last_assistant_message")
        event.continuation = payload.get("stop_hook_active") is True

    def read_call(self, event: Event, tool: str, arguments: dict[str, Any]) -> None:
        event.tool = tool
        event.input = arguments
        if tool in self.shell_tools:
            event.action = COMMAND
            event.shell = self.shell_tools[tool]
            event.text = text_at(arguments, "command")
        elif tool in self.edit_tools:
            event.action = EDIT
            event.edits = [edit for edit in self.edits(tool, arguments) if edit.path]
            for edit in event.edits:
                edit.path = within(event.cwd, edit.path)
        else:
            event.action = TOOL

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        """What a call to one of `edit_tools` would change."""
        return []

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        """Fill in how the tool call ended."""

    def reply(self, payload: dict[str, Any], reply: Reply) -> dict[str, Any]:
        """The answer to a payload, empty for silence. It has no spare key, since Codex would reject it."""
        if reply.send_back:
            return {"decision": "block", "reason": reply.send_back}
        if self.hook_kinds.get(text_at(payload, "hook_event_name")) == STOP:
            return {}  # any other answer would start the turn again, or be an error
        fields = self.decision(reply)
        if reply.all_context and not reply.denial:
            fields["additionalContext"] = reply.all_context
        if not fields:
            return {}
        return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}}

    def decision(self, reply: Reply) -> dict[str, Any]:
        if self.denial(reply):
            return {"permissionDecision": "deny", "permissionDecisionReason": self.denial(reply)}
        if reply.question:
            return {"permissionDecision": "ask", "permissionDecisionReason": reply.question}
        return {}

    def denial(self, reply: Reply) -> str:
        if self.can_ask:
            return reply.denial
        return reply.denial or reply.question


def absolute(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path))


def within(folder: str, path: str) -> str:
    """A path that a tool was given in this folder."""
    if not path:
        return folder
    return os.path.join(folder, os.path.expanduser(path))
