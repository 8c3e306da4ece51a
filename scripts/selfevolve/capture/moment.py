"""One event, together with the state and the session that it belongs to."""

from __future__ import annotations

import os

from ..base.digest import digest
from ..hosts.events import Event
from ..hosts.interface import Host
from .state import CaptureState, Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..shell.steps import Step


class Moment:
    def __init__(self, state: CaptureState, event: Event, host: Host) -> None:
        self.state = state
        self.event = event
        self.host = host
        self.session = state.session(event.session, event.agent)

    def place(self, step: Step | None = None) -> Place:
        """Where the event happened, or where the line's `cd` commands had led by this step."""
        folder = self.event.cwd
        if step and step.folder:
            folder = os.path.join(folder, step.folder)
        return self.state.place(folder, self.session.base)

    def is_like_a_failure(self) -> bool:
        """False only if no habit and no known fix can have a bearing on the command. It parses nothing."""
        line = self.event.text
        place = self.place()
        if self.state.mistakes(place).may_fix(line):
            return True
        return any(habit.concerns(line) for habits in self.state.habits_in_view(place) for habit in habits.watched)

    def is_banned(self, command: str) -> bool:
        """Whether one of the user's checks forbids it."""
        from ..checks.asking import banned

        return bool(command and banned(self.state.workspace, command))

    def count_session(self) -> None:
        """Once a task in each project that it works in. Rates and recency are measured in these, not by the clock."""
        if self.event.agent:
            return
        place = self.place()
        if not self.session.recent("worked"):
            self.state.machine_habits().count_session(self.event.day)
        if self.session.first_time("worked", place.project):
            self.state.habits(place).count_session(self.event.day)

    def note(self, kind: str, fields: Mapping[str, object]) -> None:
        """Add a row to the task's trace."""
        event = self.event
        row = {"type": kind, "at": round(event.at, 3), "day": event.day, "host": self.host.name}
        row.update(fields, scope=self.place().scope)
        if event.agent:
            row["agent"] = event.agent
        self.state.rows.setdefault(self.session.task, []).append(row)

    def note_occasion(self, key: str, denied: bool = False) -> None:
        """Note, once a task, that the lesson with this key applied."""
        if key and self.session.first_time("occasions", f"{key} {denied}"):
            row = {"key": key, "task": self.session.task, "day": self.event.day, "at": round(self.event.at, 3)}
            self.state.occasions.append({**row, "scope": self.place().scope, "denied": denied})


def identity(event: Event) -> str:
    """The same for one event, whether a hook, a second hook or a transcript reports it."""
    if event.tool and not event.text and not event.call:
        return digest(f"{event.tool} {sorted(event.input.items())}")
    return digest(f"{event.call} {event.text.strip()}")
