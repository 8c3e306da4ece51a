"""Gemini CLI."""

from __future__ import annotations

from .events import AFTER, BEFORE, COMMAND, NATIVE_SHELL, PROMPT, START, STOP, Edit, Event, Reply
from .interface import Host, within
from .payload import prose_at, status_after, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

_TRAILERS = ("Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: ", "</untrusted_context>")


class Gemini(Host):
    name = "gemini"
    title = "Gemini CLI"
    markers = ("GEMINI_CLI",)
    user_variable = "GEMINI_CLI_HOME"
    home_folder = ".gemini"
    instructions = "GEMINI.md"
    loads = ("GEMINI.md",)
    follows_imports = True
    user_skills = "skills"
    reminds_at = AFTER
    can_ask = False  # it takes the decision "ask", but then waits for ever in a headless run
    hooks_keep_session = True
    hook_kinds: ClassVar[dict[str, str]] = {
        "SessionStart": START,
        "BeforeAgent": PROMPT,
        "BeforeTool": BEFORE,
        "AfterTool": AFTER,
        "AfterAgent": STOP,
    }
    shell_tools: ClassVar[dict[str, str]] = {"run_shell_command": NATIVE_SHELL}
    edit_tools = ("write_file", "replace")
    unhooked_tools = ("read_file", "read_many_files", "list_directory", "glob", "grep_search", "write_todos")

    def read_stop(self, event: Event, payload: dict[str, Any]) -> None:
        super().read_stop(event, payload)
        event.text = text_at(payload, "prompt_response")

    def read_call(self, event: Event, tool: str, arguments: dict[str, Any]) -> None:
        super().read_call(event, tool, arguments)
        if event.action == COMMAND:
            event.cwd = within(event.cwd, text_at(arguments, "dir_path"))

    def edits(self, tool: str, arguments: dict[str, Any]) -> list[Edit]:
        path = text_at(arguments, "file_path")
        if tool == "write_file":
            return [Edit(path, None, text_at(arguments, "content"), whole=True)]
        return [Edit(path, text_at(arguments, "old_string"), text_at(arguments, "new_string"))]

    def read_result(self, event: Event, payload: dict[str, Any]) -> None:
        response = payload.get("tool_response")
        for edit in event.edits:
            if edit.whole:
                edit.old = text_at(response, "returnDisplay", "originalContent")
        read_answer(event, prose_at(response, "llmContent"), text_at(response, "error", "message"))

    def reply(self, payload: dict[str, Any], reply: Reply) -> dict[str, Any]:
        if self.denial(reply):
            return {"decision": "deny", "reason": self.denial(reply)}
        return super().reply(payload, reply)


def read_answer(event: Event, answer: str, error: str) -> None:
    """From what the model was told, which hooks and transcripts both have."""
    head, is_output, output = answer.partition("Output: ")
    if event.action == COMMAND and is_output and head in ("", "<untrusted_context>\n"):
        _read_output(event, output)
    elif error:
        event.failed = True
        event.output = _server_words(error)
    elif event.action == COMMAND:
        event.background = "background" in head
        event.interrupted = not event.background


def _read_output(event: Event, output: str) -> None:
    lines = output.split("\n")
    status = 0  # it names only other exit codes
    while lines and (not lines[-1] or lines[-1].startswith(_TRAILERS)):
        trailer = lines.pop()
        status = status_after("Exit Code: ", trailer) or status
        event.interrupted |= trailer.startswith("Signal: ")
    if not event.interrupted:
        event.end(status, "\n".join(lines))


def _server_words(error: str) -> str:
    """An MCP server's error comes inside a copy of the call, arguments and all."""
    from ..base.logs import read_facts

    wrapped = read_facts(error.partition(" with response: ")[2].strip("[]"))
    return prose_at(wrapped, "functionResponse", "response", "content") or error


GEMINI = Gemini()
