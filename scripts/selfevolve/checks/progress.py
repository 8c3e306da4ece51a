"""What one task has done so far, as far as checks care. Subagents share their parent's.

It is a file of JSON lines that are only ever appended, so hooks that run at once need no lock.
"""

from __future__ import annotations

import json
import os
import time

from ..base import logs
from ..base.files import names_in
from ..hosts.events import MACHINE, PROMPT, Event
from ..store.tasks import task_label
from ..store.workspace import Workspace

# The kinds of fact, and what each holds.
EDITED = "edited"  # a path from the project's root
RAN = "ran"  # a pattern of some check's `unless_ran`
TURN = "turn"  # nothing: the agent's turn has ended
TOLD = "told"  # a check's id and the agent that was told; or a waiting reminder that has been given
DENIED = "denied"  # a check's id, the agent, and a digest of the action that it was denied
HEARD = "heard"  # a check's id and an agent that has answered its denial, by a repeat or by the work asked for
ASKED = "asked"  # a check's id and the tool call that was put to the person
NOTED = "noted"  # a check's id and a deed that has been logged
WAITING = "waiting"  # a tool call and a reminder, for a host that takes text only with the result

FOLDER = "checks"
KEPT_DAYS = 30


class Progress:
    def __init__(self, facts: list[tuple[str, str]]) -> None:
        self.facts = facts
        self._saved = len(facts)

    def add(self, kind: str, value: str = "") -> None:
        if self.facts[-1:] != [(kind, value)]:
            self.facts.append((kind, value))

    def has(self, kind: str, value: str, since: int = 0) -> bool:
        return (kind, value) in self.facts[since:]

    def values(self, kind: str) -> list[str]:
        return [value for other, value in self.facts if other == kind]

    def value_at(self, place: int) -> str:
        return self.facts[place][1]

    def edits(self) -> list[tuple[int, str]]:
        """Each edited path once, with the place of its last edit, oldest first."""
        places = {value: at for at, (kind, value) in enumerate(self.facts) if kind == EDITED}
        return sorted((at, path) for path, at in places.items())

    def edited_this_turn(self) -> list[str]:
        start = max((at for at, (kind, _) in enumerate(self.facts) if kind == TURN), default=-1)
        return [path for at, path in self.edits() if at > start]

    def end_turn(self) -> None:
        if self.edited_this_turn():
            self.add(TURN)

    def copy(self) -> Progress:
        """For judging actions that may yet be denied."""
        return Progress(self.facts[:])

    def save(self, workspace: Workspace, session: str) -> None:
        new = self.facts[self._saved :]
        if not new:
            return
        if not self._saved:
            workspace.make_state()
            os.makedirs(workspace.state(FOLDER), exist_ok=True)
            _forget_old_tasks(workspace)
        with open(_path(workspace, session), "ab", buffering=0) as file:
            file.write("".join(json.dumps({kind: value}) + "\n" for kind, value in new).encode())
        self._saved = len(self.facts)


def starts_turn(event: Event) -> bool:
    """Whether it is a person's new request. Some hosts pass a stop check's own message back as a prompt."""
    return event.kind == PROMPT and event.speaker != MACHINE and not event.agent and not event.mid_work


def load_progress(workspace: Workspace, session: str) -> Progress:
    rows = logs.rows(_path(workspace, session))
    return Progress([(kind, str(value)) for row in rows for kind, value in row.items()])


def _path(workspace: Workspace, session: str) -> str:
    return workspace.state(FOLDER, f"{task_label(session or workspace.today)}.jsonl")


def _forget_old_tasks(workspace: Workspace) -> None:
    oldest = time.time() - KEPT_DAYS * 86400
    for name in names_in(workspace.state(FOLDER)):
        path = workspace.state(FOLDER, name)
        try:
            if os.path.getmtime(path) < oldest:
                os.remove(path)
        except FileNotFoundError:
            continue  # another hook is at the same work
