"""What a host reports and what it is told, in one form for all hosts, live or from a transcript."""

from __future__ import annotations

import os

from ..base.errors import Refusal
from ..base.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# An event's kind.
START = "start"
COMPACTED = "compacted"
PROMPT = "prompt"
BEFORE = "before"
AFTER = "after"
STOP = "stop"

# What a tool call does.
COMMAND = "command"
EDIT = "edit"
TOOL = "tool"

# The language of a command.
POSIX = "posix"
POWERSHELL = "powershell"
NATIVE_SHELL = POWERSHELL if os.name == "nt" else POSIX

# Who is speaking.
OWNER = "owner"
UNPROVEN = "unproven"  # a person whom the host has not shown to be the owner
OTHER = "other"  # a person who is not the owner
MACHINE = "machine"  # the host, a schedule, a script or another agent
JOB = "job"  # our own scheduled upkeep


class Edit:
    """One change to one file."""

    def __init__(self, path: str, old: str | None, new: str, whole: bool = False) -> None:
        self.path = path  # absolute, if the event has a folder
        self.old = old  # None if a whole file is written and the host has not said what it held
        self.new = new
        self.whole = whole

    def added_lines(self) -> list[str]:
        """The lines that are new. Without the old text, they are compared with the file as it is now."""
        old = self.old
        if old is None:
            old = _present_text(self.path)
        before = {line.strip() for line in old.splitlines()}
        return [line for line in self.new.splitlines() if line.strip() and line.strip() not in before]


def _present_text(path: str) -> str:
    try:
        return read_text(path)
    except (OSError, Refusal):
        return ""  # every line then counts as new


class Event:
    """One report from a host. What the host does not give keeps its default."""

    def __init__(self, kind: str, session: str = "", cwd: str = "", text: str = "", agent: str = "") -> None:
        self.kind = kind
        self.session = session  # the parent's, for a subagent; '' if the host does not say which that is
        self.agent = agent  # names a subagent
        self.cwd = cwd
        self.text = text  # the prompt, the command, or at STOP the last reply
        self.base = ""  # where the host keeps the agent's files, if it says
        self.branch = ""  # from a transcript; a live event's branch is the checkout's
        self.at = 0.0  # seconds since the epoch
        self.day = ""  # '' for today
        self.speaker = OWNER  # of a prompt, or of the turn in which a tool runs
        self.public = False  # a chat that others read
        self.mid_work = False  # a prompt that answers work: typed during a turn, or in a chat that never ends
        self.continuation = False  # a stop after a hook has already sent the agent back
        self.scheduled: list[str] = []  # at a stop, the prompts that the agent has set to come later
        self.origin = ""  # from a transcript: the same in every fork that repeats the event; '' if none can

        self.call = ""  # the host's id for a tool call
        self.tool = ""  # the host's name for the tool
        self.action = ""
        self.input: dict[str, Any] = {}
        self.shell = POSIX
        self.edits: list[Edit] = []

        self.output = ""  # a command's output, or another tool's error
        self.status: int | None = None  # the exit status, if a command has ended and the host tells it
        self.background = False  # the command is still running
        self.failed = False  # the tool ran, or was looked for, and reported an error
        self.denied = False  # a person, a permission rule or a hook kept the tool from running
        self.refused = False  # it was a person who denied it
        self.interrupted = False  # it was cut short, and neither worked nor failed

    def end(self, status: int | None, output: str) -> None:
        """A command has run to its end."""
        self.status = status
        self.output = output
        self.failed = bool(status)


class Reply:
    """What to tell the host. Each text is '' if there is nothing to say."""

    def __init__(
        self, standing: str = "", context: str = "", denial: str = "", question: str = "", send_back: str = ""
    ) -> None:
        self.standing = standing  # holds for the whole session
        self.context = context  # for this moment
        self.denial = denial  # why the tool must not run
        self.question = question  # why the person should decide; a denial where the host cannot ask
        self.send_back = send_back  # why the agent must not stop yet
        self.faults: list[Exception] = []  # for the log: what went wrong without preventing the reply

    @property
    def all_context(self) -> str:
        return _lines(self.standing, self.context)

    def add(self, other: Reply) -> None:
        """One payload can report several events, and takes one answer."""
        self.standing = _lines(self.standing, other.standing)
        self.context = _lines(self.context, other.context)
        self.denial = _lines(self.denial, other.denial)
        self.question = _lines(self.question, other.question)
        self.send_back = _lines(self.send_back, other.send_back)
        self.faults += other.faults


def _lines(*texts: str) -> str:
    return "\n".join(text for text in texts if text)
