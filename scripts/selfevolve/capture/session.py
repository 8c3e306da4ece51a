"""What one agent's session has to remember from one hook to the next."""

from __future__ import annotations

from .stored import Stored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# How many notes of each kind are kept. The oldest go first.
_KEPT = {
    "calls": 100,  # tool calls that have been learned from
    "prompts": 20,
    "shown": 500,  # lessons and hints
    "denied": 100,  # the keys of guards that are spent
    "occasions": 500,
    "worked": 20,  # the projects in which the session has been counted
    "starts": 10,  # the folder in which each running command began
    "open": 8,  # failures that a later command may fix
}


class Session(Stored):
    """A subagent has its own, since it has its own context and commands; `task` is its parent's."""

    def __init__(self) -> None:
        self.task = ""
        self.day = ""  # of its last event
        self.acted = False  # the agent has done something that could be corrected
        self.owner = False  # the host has vouched for the person in it
        self.job = False  # the turn is this tool's own scheduled one
        self.installed = False  # it has installed the project's dependencies
        self.asks = 0
        self.base = ""  # outside git, the folder that stands for the project
        self.notes: dict[str, list[Any]] = {}

    def recent(self, kind: str) -> list[Any]:
        return self.notes.get(kind, [])

    def keep(self, kind: str, notes: list[Any]) -> None:
        if notes or kind in self.notes:
            self.notes[kind] = notes[-_KEPT[kind] :]

    def add(self, kind: str, *notes: object) -> None:
        self.keep(kind, [*self.recent(kind), *notes])

    def first_time(self, kind: str, name: str) -> bool:
        """True once for each name."""
        if name in self.recent(kind):
            return False
        self.add(kind, name)
        return True
