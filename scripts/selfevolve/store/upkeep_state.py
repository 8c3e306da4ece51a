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

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DISMISSED_DAYS = 90
LONGEST_GAP = 180  # days between two runs; a longer one is more likely a wrong clock than an absence
DOUBT_DAYS = 7  # for how long a clock that jumped must keep its new time to be believed
_FILE = "upkeep.json"


class UpkeepState:
    def __init__(self, workspace: Workspace) -> None:
        saved = _read(workspace)
        self.workspace = workspace
        self.last_run: str = saved.get("last_run", "")
        self.announced: list[str] = saved.get("announced", [])  # the P0 rules that a summary has named
        self._trusted_day: str = saved.get("trusted_day", self.last_run)  # of the last run with a credible clock
        self._jumped_to: str = saved.get("jumped_to", "")  # the first day that the clock showed after a jump
        self._dismissed: dict[str, str] = saved.get("dismissed", {})  # the day, for each item
        self._postponed: dict[str, str] = saved.get("postponed", {})
        self.for_user: list[str] = saved.get("for_user", [])  # the waiting items that only the user can answer
        self._scopes: dict[str, str] = saved.get("scopes", {})  # of each waiting item
        by_hand = workspace.project is None and running_host() is NONE
        self._sees_all = by_hand or is_within(workspace.cwd, workspace.root)

    def shows(self, scope: str) -> bool:
        """An agent at work is asked only about its own project. The scheduled job and the user see every one."""
        return self._sees_all or scope in self.workspace.scopes

    @property
    def waiting(self) -> list[str]:
        return [item for item, scope in self._scopes.items() if self.shows(scope)]

    def is_dismissed(self, item: str) -> bool:
        day = self._dismissed.get(item)
        return day is not None and days_between(day, self.workspace.today) <= DISMISSED_DAYS

    def is_postponed(self, item: str) -> bool:
        return self._postponed.get(item) == self.workspace.today

    def dismiss(self, items: list[str]) -> None:
        self._dismissed.update(dict.fromkeys(items, self.workspace.today))

    def postpone(self, items: list[str]) -> None:
        """Keep these off the worksheet for the rest of the day."""
        self._postponed.update(dict.fromkeys(items, self.workspace.today))

    @property
    def doubts_clock(self) -> bool:
        today = self.workspace.today
        if not self._trusted_day or abs(days_between(self._trusted_day, today)) <= LONGEST_GAP:
            return False
        return not self._follows_jump() or days_between(self._jumped_to, today) < DOUBT_DAYS

    def _follows_jump(self) -> bool:
        return bool(self._jumped_to) and 0 <= days_between(self._jumped_to, self.workspace.today) <= LONGEST_GAP

    def finish_run(self, waiting: dict[str, str], worksheet: str) -> None:
        """`waiting` has the scope of each item. `worksheet` is what the scheduled job may give to an agent."""
        self._note_day()
        elsewhere = {item: scope for item, scope in self._scopes.items() if not self.shows(scope)}
        self._scopes = {**elsewhere, **waiting}
        self._save()
        if worksheet:
            write_atomic(self.workspace.state(WORKSHEET), encode(worksheet + "\n"))
        else:
            remove(self.workspace.state(WORKSHEET))

    def _note_day(self) -> None:
        today = self.workspace.today
        self.last_run = today
        if not self.doubts_clock:
            self._trusted_day = today
            self._jumped_to = ""
            self._dismissed = {item: day for item, day in self._dismissed.items() if self.is_dismissed(item)}
            self._postponed = {item: day for item, day in self._postponed.items() if day == today}
        elif not self._follows_jump():
            self._jumped_to = today

    def _save(self) -> None:
        saved = {
            "last_run": self.last_run,
            "announced": self.announced,
            "trusted_day": self._trusted_day,
            "jumped_to": self._jumped_to,
            "dismissed": self._dismissed,
            "postponed": self._postponed,
            "for_user": [item for item in self.for_user if item in self._scopes],
            "scopes": self._scopes,
        }
        self.workspace.make_state()
        write_atomic(self.workspace.state(_FILE), json.dumps(saved).encode())


def _read(workspace: Workspace) -> dict[str, Any]:
    """Damaged state is as good as none."""
    try:
        saved = read_object(workspace.state(_FILE))
        days = [saved.get(name, "") for name in ("last_run", "trusted_day", "jumped_to")]
        for day in {*days, *saved.get("dismissed", {}).values()} - {""}:
            days_between(day, workspace.today)
    except (Refusal, AttributeError, TypeError, ValueError):
        return {}
    shapes = {"announced": list, "for_user": list, "postponed": dict, "scopes": dict}
    if all(isinstance(saved.get(name, shape()), shape) for name, shape in shapes.items()):
        return saved
    return {}
