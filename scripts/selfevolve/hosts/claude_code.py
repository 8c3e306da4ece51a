"""Claude Code."""

from __future__ import annotations

import os
import time

from .events import AFTER, COMMAND, MACHINE, POSIX, POWERSHELL, PROMPT, TOOL, Edit, Event
from .interface import Host, absolute
from .payload import object_at, objects_at, status_after, text_at, value_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

HEADLESS_ENTRYPOINTS = ("sdk-cli", "sdk-py")  # `claude -p` and scripts; the apps in which people type use others

_HIDE_AGENTS_FILE = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_NEVER_STARTED = "<tool_use_error>"
_REFUSED = "The user doesn't want to proceed with this tool use."
_DENIED = (
    "Permission to use ",
    "Permission for this action was denied",
    "Claude requested permissions to ",
    "This command requires approval",
    "Hook PreToolUse:",
    "PreToolUse:",
    f"{_NEVER_STARTED}Blocked: ",
)
_CUT_SHORT = (f"{_NEVER_STARTED}Sibling tool call", f"{_NEVER_STARTED}Cancelled", "[Request interrupted")
_FILE_READERS = ("Read", "Grep", "Glob")
_REFUSAL_PATIENCE = 1.0  # the transcript is written some milliseconds behind


class ClaudeCode(Host):
    name = "claude-code"
    title = "Claude Code"
    markers = ("CLAUDECODE",)
    session_variables = ("CLAUDE_CODE_SESSION_ID",)
    project_variable = "CLAUDE_PROJECT_DIR"
    home_variable = "CLAUDE_CONFIG_DIR"
    home_folder = ".claude"
    instructions = "CLAUDE.md"
    loads = ("CLAUDE.md", "CLAUDE.local.md")
    follows_imports = True
    rules_folder = ".claude/rules"
    project_skills = ".claude/skills"
    user_skills = "skills"
    can_ask = True
    reports_end_folder = True
    shell_tools: ClassVar[dict[str, str]] = {"Bash": POSIX, "PowerShell": POWERSHELL}
    edit_tools = ("Edit", "Write", "MultiEdit", "NotebookEdit")
    unhooked_tools = (*_FILE_READERS, "TodoWrite", "TaskCreate", "TaskUpdate", "ToolSearch")

    def own_store(self, cwd: str = "") -> str:
        return absolute(os.path.join(self.home(), "memory"))

    def auto_memory(self, project: str) -> str:
        slug = "".join(letter if letter.isascii() and letter.isalnum() else "-" for letter in project)
        return os.path.join(self.home(), "projects", slug, "memory")

    def loaded_files(self, folder: str) -> list[str]:
        for names in (_HIDE_AGENTS_FILE, ("AGENTS.md",)):
            present = [name for name in names if os.path.isfile(os.path.join(folder, name))]
            if present:
                return present
        return []

    def events(self, payload: dict[str, Any]) -> list[Event]:
        if payload.get("hook_event_name") != "PostToolBatch":
            return super().events(payload)
        return [event for call in objects_at(payload, "tool_calls") for event in self._unstarted(payload, call)]

    def _unstarted(self, payload: dict[str, Any], call: dict[str, Any]) -> list[Event]:
        """A call that never ran is reported by no other hook."""
        response = text_at(call, "tool_response")
        if not response.startswith((_NEVER_STARTED, _REFUSED, *_DENIED)):
            return []
        event = self.new_event(AFTER, payload)
        event.call = text_at(call, "tool_use_id")
        self.read_call(event, text_at(call, "tool_name"), object_at(call, "tool_input"))
        read_error(event, response)
        if event.refused and _is_true_refusal(text_at(payload, "transcript_path"), event):
            return [event, *words_of_refusal(event, response)]
        # The host explains a bad edit or read well enough.
        is_news = event.denied or (event.failed and event.action == TOOL and event.tool not in _FILE_READERS)
        if is_news and not event.refused:
            return [event]
        return []

    def read_prompt(self, event: Event, payload: dict[str, Any]) -> None:
        is_headless = os.environ.get("CLAUDE_CODE_ENTRYPOINT") in HEADLESS_ENTRYPOINTS
        if is_headless or text_at(payload, "source") not in ("", "user", "sdk"):
            event.speaker = MACHINE
        super().read_prompt(event, payload)

    def read_stop(self, event: Event, payload: dict[str, Any]) -> None:
        super().read_stop(event, payload)
        event.scheduled = [text_at(job, "prompt") for job in objects_at(payload, "session_crons")]

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        path = text_at(arguments, "file_path")
        if tool == "Write":
            return [Edit(path, None, text_at(arguments, "content"), whole=True)]
        if tool == "NotebookEdit":
            return [Edit(text_at(arguments, "notebook_path"), "", text_at(arguments, "new_source"))]
        changes = objects_at(arguments, "edits") or [arguments]
        return [Edit(path, text_at(change, "old_string"), text_at(change, "new_string")) for change in changes]

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        if payload["hook_event_name"] == "PostToolUse":
            read_success(event, payload.get("tool_response"))
        elif payload.get("is_interrupt"):
            event.interrupted = True
        else:
            read_error(event, text_at(payload, "error"))


def read_success(event: Event, response: object) -> None:
    for edit in event.edits:
        if edit.whole:
            edit.old = text_at(response, "originalFile")
    if event.action != COMMAND:
        return
    event.output = f"{text_at(response, 'stdout')}\n{text_at(response, 'stderr')}"
    event.background = bool(value_at(response, "backgroundTaskId"))
    event.interrupted = bool(value_at(response, "interrupted"))
    if not event.background and not event.interrupted:
        event.status = 0


def read_error(event: Event, error: str) -> None:
    first, _, rest = error.partition("\n")
    status = status_after("Exit code ", first)
    if event.action == COMMAND and status is not None:
        event.end(status, rest)
        return
    event.output = error.replace(_NEVER_STARTED, "").replace("</tool_use_error>", "")
    event.refused = error.startswith(_REFUSED)
    if error.startswith(_CUT_SHORT):
        event.interrupted = True
    elif event.refused or error.startswith(_DENIED) or event.action == COMMAND:
        event.denied = True  # a command that ran has an exit code
    else:
        event.failed = True


def words_of_refusal(refusal: Event, response: str) -> list[Event]:
    """What the person typed into the permission dialog, as a prompt."""
    from .prompts import set_prompt

    words = response.partition("the user said:")[2].partition("\n\nNote: The user")[0].strip()
    if not words or words.startswith("The user wants to clarify"):
        return []
    event = Event(PROMPT, refusal.session, refusal.cwd)
    event.mid_work = True
    if refusal.origin:
        event.origin = f"{refusal.origin} words"
    set_prompt(event, words)
    return [event]


def _is_true_refusal(transcript: str, event: Event) -> bool:
    """The hook has no error flag, so a file or web page could imitate a refusal. The transcript knows."""
    from .tails import lines_from

    if event.agent:
        transcript = os.path.join(os.path.splitext(transcript)[0], "subagents", f"agent-{event.agent}.jsonl")
    if not os.path.isfile(transcript):
        return True
    deadline = time.monotonic() + _REFUSAL_PATIENCE
    while not lines_from(transcript, event.call.encode(), b'"user-rejected"'):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


CLAUDE_CODE = ClaudeCode()
