"""One thing that happened in a session, whichever host reported it and whether live or from a transcript."""

from __future__ import annotations

from ..base.files import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

START, COMPACTED, PROMPT, BEFORE, AFTER, EDIT = "start", "compacted", "prompt", "before", "after", "edit"
OWNER, UNPROVEN, MACHINE, JOB = "owner", "unproven", "machine", "job"

# Text that a host, or this tool, sends in the user's turn.
_MACHINE_OPENINGS = (
    *("<task-notification", "<command-", "<local-command-", "<bash-", "<system-reminder", "<teammate-message"),
    *("<hook_prompt", "<environment_context", "<subagent_notification", "<turn_aborted", "<skill>"),
    *("[Request interrupted", "[Subagent Context]", "[cron:", "Stop hook feedback", "Read HEARTBEAT.md"),
)


class Event:
    """Each attribute below is the value of a field that the host did not give."""

    session = ""  # the parent's, for a subagent; '' if the host does not say which that is
    agent = ""  # names a subagent
    cwd = ""
    base = ""  # where the host keeps the agent's files, if it says
    at = 0.0  # seconds since the epoch
    day = ""  # '' for today
    speaker = OWNER  # of a prompt, or of the turn in which a command runs
    public = False  # a group chat
    call = ""  # the host's id for a tool call
    text = ""  # the prompt or the command
    output = ""
    status: int | None = None  # the exit status, if the command has ended and the host tells it
    background = False

    def __init__(self, kind: str, **fields: Any) -> None:
        self.kind = kind
        self.__dict__.update(fields)


def speaker_of(prompt: str, speaker: str = OWNER) -> str:
    """Who wrote a prompt that the host passes off as `speaker`'s."""
    opening = prompt[:300].lstrip()
    if opening.startswith("[cron:") and "self-evolve" in opening.partition("]")[0]:
        return JOB
    return MACHINE if opening.startswith(_MACHINE_OPENINGS) else speaker


def text_at(row: object, *path: str) -> str:
    """The string under these keys; '' if a host has left it out or changed its type."""
    value = value_at(row, *path)
    # Any of it may end up in a path, where NUL is an error.
    return printable(value).replace("\0", "") if isinstance(value, str) else ""


def value_at(row: object, *path: str) -> object:
    for name in path:
        row = row.get(name) if isinstance(row, dict) else None
    return row


def blocks_at(row: object, *path: str) -> list[dict[str, Any]]:
    """A message's content as blocks, which hosts also write as one string."""
    content = value_at(row, *path)
    if isinstance(content, list):
        return [block for block in content if isinstance(block, dict)]
    return [{"type": "text", "text": content}] if isinstance(content, str) else []


def prose_at(row: object, *path: str) -> str:
    return "\n".join(text_at(block, "text") for block in blocks_at(row, *path) if block.get("type") == "text")


def status_at(row: object, *path: str) -> int | None:
    value = value_at(row, *path)
    return value if isinstance(value, int) else None
