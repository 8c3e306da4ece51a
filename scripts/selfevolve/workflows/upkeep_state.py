"""What `daily` remembers between runs. Losing it only brings dismissed worksheet items back."""

from __future__ import annotations

import json

from ..store.dates import days_between
from ..store.errors import Refusal
from ..store.files import encode, remove, write_atomic
from ..store.settings import read_object
from ..store.workspace import WORKSHEET, Workspace

DISMISSED_DAYS = 30


class UpkeepState:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        try:
            saved = read_object(workspace.state("upkeep.json"))
        except Refusal:
            saved = {}
        self.last_run: str = saved.get("last_run", "")
        self.waiting: list[str] = saved.get("waiting", [])
        self.announced: list[str] = saved.get("announced", [])  # P0 rules that a summary has named
        self.dismissed: dict[str, str] = {
            item: day
            for item, day in saved.get("dismissed", {}).items()
            if days_between(day, workspace.today) <= DISMISSED_DAYS
        }

    def finish_run(self, waiting: list[str], worksheet: str) -> None:
        self.last_run, self.waiting = self.workspace.today, waiting
        self._save(worksheet)

    def dismiss_waiting(self) -> None:
        self.dismissed.update(dict.fromkeys(self.waiting, self.workspace.today))
        self.waiting = []
        self._save("")

    def _save(self, worksheet: str) -> None:
        self.workspace.make_state()
        saved = {name: getattr(self, name) for name in ("last_run", "waiting", "announced", "dismissed")}
        write_atomic(self.workspace.state("upkeep.json"), json.dumps(saved).encode())
        if self.waiting:
            write_atomic(self.workspace.state(WORKSHEET), encode(worksheet + "\n"))
        else:
            remove(self.workspace.state(WORKSHEET))
