"""What `daily` remembers between runs. Losing it only brings dismissed worksheet items back."""

from __future__ import annotations

import json

from ..base.dates import days_between
from ..base.errors import Refusal
from ..base.files import encode, is_within, remove, write_atomic
from ..base.settings import read_object
from ..hosts.homes import running_host
from ..hosts.host import NONE
from .workspace import WORKSHEET, Workspace

DISMISSED_DAYS = 30


class UpkeepState:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        by_hand = workspace.project is None and running_host() is NONE
        self._sees_all = by_hand or is_within(workspace.cwd, workspace.root)
        try:
            saved = read_object(workspace.state("upkeep.json"))
        except Refusal:
            saved = {}
        self.last_run: str = saved.get("last_run", "")
        self._scopes: dict[str, str] = saved.get("scopes", {})  # of each waiting item
        self.announced: list[str] = saved.get("announced", [])  # P0 rules that a summary has named
        self.dismissed: dict[str, str] = {
            item: day
            for item, day in saved.get("dismissed", {}).items()
            if days_between(day, workspace.today) <= DISMISSED_DAYS
        }

    def shows(self, scope: str) -> bool:
        """An agent at work is asked only about its own project. The scheduled job and the user see every one."""
        return self._sees_all or scope in self.workspace.scopes

    @property
    def waiting(self) -> list[str]:
        return [item for item, scope in self._scopes.items() if self.shows(scope)]

    def finish_run(self, waiting: dict[str, str], worksheet: str) -> None:
        self.last_run = self.workspace.today
        self._save(waiting, worksheet)

    def dismiss_waiting(self) -> None:
        self.dismissed.update(dict.fromkeys(self.waiting, self.workspace.today))
        self._save({}, "")

    def _save(self, waiting: dict[str, str], worksheet: str) -> None:
        self._scopes = {**{item: scope for item, scope in self._scopes.items() if not self.shows(scope)}, **waiting}
        self.workspace.make_state()
        saved = {name: getattr(self, name) for name in ("last_run", "announced", "dismissed")}
        write_atomic(self.workspace.state("upkeep.json"), json.dumps({**saved, "scopes": self._scopes}).encode())
        if waiting:
            write_atomic(self.workspace.state(WORKSHEET), encode(worksheet + "\n"))
        else:
            remove(self.workspace.state(WORKSHEET))
