"""What one agent's session has to remember from one hook to the next."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How many of each kind of note are kept. The oldest go first.
_KEPT = {"calls": 100, "prompts": 20, "shown": 500, "denied": 100, "occasions": 500, "failures": 8}


class Session:
    """A subagent has its own, since it has its own context and commands; `task` is its parent's."""

    day = ""  # of its last event
    acted = False  # the agent has done something that could be corrected
    owner = False  # the host has vouched for the person in it
    job = False  # the turn is this tool's own scheduled one
    asks = 0
    base = ""  # outside git, the folder that stands for the project

    def __init__(self, task: str, facts: dict[str, Any]) -> None:
        self.__dict__ = facts
        self.task = task
        self.notes: dict[str, list[Any]] = facts.get("notes", {})

    def recent(self, kind: str) -> list[Any]:
        return self.notes.get(kind, [])

    def keep(self, kind: str, notes: list[Any]) -> None:
        self.notes[kind] = notes[-_KEPT.get(kind, 10) :]

    def first_time(self, kind: str, name: str) -> bool:
        """True once for each name."""
        new = name not in self.recent(kind)
        if new:
            self.keep(kind, [*self.recent(kind), name])
        return new
