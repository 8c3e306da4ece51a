"""Whether things may age out. `daily` notices a date that has jumped, and the commands that follow it keep its word."""

from __future__ import annotations

from ..base.dates import days_between
from .upkeep_state import DOUBT_DAYS, UpkeepState
from .workspace import Workspace

WAITING = "The date has jumped. In case the clock is wrong, nothing ages out until `daily` has seen it hold for a week."


def ageing_waits(workspace: Workspace) -> bool:
    state = UpkeepState(workspace)
    return state.doubts_clock and abs(days_between(state.last_run, workspace.today)) < DOUBT_DAYS
