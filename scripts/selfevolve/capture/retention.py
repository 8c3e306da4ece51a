"""Removing captured state: by age and size, or because it is being forgotten.

What has been learned is limited by number and never by age, so no clock can wipe it.
"""

from __future__ import annotations

import json
import os

from ..base.dates import days_between, find_day, shift
from ..base.files import names_in, read_text, remove
from ..base.lock import PATIENCE
from ..base.logs import read_facts
from ..store.workspace import Workspace
from . import trace
from .mistakes import Mistake
from .state import HOOK_PATIENCE, SESSIONS, CaptureState, replace

MAX_TRACE_BYTES = 64 << 20
MAX_FILES = 5000  # of traces, and of sessions
_LEAP_DAYS = 60
_CLOCK = "clock"  # the last two days on which state was tidied


class _Window:
    """The days whose state is kept. A leap of the clock is believed only once a second day has borne it out."""

    def __init__(self, workspace: Workspace) -> None:
        today = workspace.today
        previous = _previous_day(workspace)
        self.after = shift(today, -trace.KEPT_DAYS)
        self.until = shift(today, _LEAP_DAYS)  # anything later was stored under a wrong clock
        if abs(days_between(previous, today)) > _LEAP_DAYS:
            self.after = shift(min(previous, today), -trace.KEPT_DAYS)
            self.until = shift(max(previous, today), _LEAP_DAYS)

    def __contains__(self, day: str) -> bool:
        return self.after < day <= self.until


def prune(workspace: Workspace, patience: float = PATIENCE) -> None:
    if not os.path.isdir(workspace.state()):
        return
    from .earlier_release import learn_habits

    window = _Window(workspace)
    with CaptureState(workspace, patience) as state:
        for mistakes in state.every_mistakes():
            learn_habits(state, mistakes)
            for mistake in mistakes:
                if not mistake.matters:
                    mistake.sightings = {task: seen for task, seen in mistake.sightings.items() if seen.day in window}
    _prune_traces(workspace, window)
    _prune_sessions(workspace, window)


def tidy(workspace: Workspace) -> None:
    """For a session's start, since prompts must expire even where `daily` never runs."""
    days = trace.days(workspace)
    if not days or read_text(workspace.state(_CLOCK)).endswith(workspace.today):
        return
    window = _Window(workspace)
    if not all(day in window for day in days):
        prune(workspace, HOOK_PATIENCE)


def forget_captured(workspace: Workspace, key: str, phrases: list[str]) -> None:
    """Remove the habit or mistake with this key, and everything captured that names it or holds one of the phrases."""
    if not os.path.isdir(workspace.state()):
        return
    needles = [json.dumps(phrase)[1:-1] for phrase in phrases if phrase]
    if key:
        needles.append(json.dumps(key))
    with CaptureState(workspace, PATIENCE) as state:
        needles += map(json.dumps, _forget_learned(state, needles))
        occasions = workspace.state(trace.OCCASIONS)
        traces = [path for _, path in trace.files(workspace)]
        for path in [*traces, *_sessions(workspace), occasions, f"{occasions}.1"]:
            lines = read_text(path).splitlines(keepends=True)
            kept = [line for line in lines if not _holds(line, needles)]
            if kept != lines:
                replace(path, "".join(kept))
    if state.fault:
        raise state.fault


def _forget_learned(state: CaptureState, needles: list[str]) -> list[str]:
    """Returns the keys of the mistakes that went with a forgotten habit."""
    habit_keys = []
    for habits in state.every_habits():
        for habit in list(habits.by_key.values()):
            if _holds(json.dumps(habit.facts()), needles):
                habit_keys.append(habits.by_key.pop(habit.key).key)
    mistake_keys = []
    for mistakes in state.every_mistakes():
        for mistake in mistakes:
            if any(mistake.key == mistakes.key_for(mistake.cause, key) for key in habit_keys):
                mistake_keys.append(mistake.key)
            _forget_sightings(mistake, [*needles, *mistake_keys])
    return mistake_keys


def _forget_sightings(mistake: Mistake, needles: list[str]) -> None:
    for task, seen in list(mistake.sightings.items()):
        if _holds(json.dumps([mistake.key, seen.facts()]), needles):
            del mistake.sightings[task]


def _holds(text: str, needles: list[str]) -> bool:
    return any(needle in text for needle in needles)


def _previous_day(workspace: Workspace) -> str:
    """The last day before this one on which state was tidied, or else stored. It notes this one."""
    today = workspace.today
    days = read_text(workspace.state(_CLOCK)).split() or trace.days(workspace)[-1:]
    days = [day for day in days if find_day(day) == day]
    if days[-1:] != [today]:
        days = [*days[-1:], today]
    replace(workspace.state(_CLOCK), " ".join(days))
    return days[0]


def _prune_traces(workspace: Workspace, window: _Window) -> None:
    """It takes no lock, since what it removes is no longer written to."""
    total = 0
    for count, (_, path) in enumerate(reversed(list(trace.files(workspace)))):
        total += os.path.getsize(path)
        day = os.path.basename(os.path.dirname(path))
        if day not in window or total > MAX_TRACE_BYTES or count >= MAX_FILES:
            remove(path)
    for day in trace.days(workspace):
        folder = workspace.state(trace.FOLDER, day)
        if day != workspace.today and not names_in(folder):
            os.rmdir(folder)


def _prune_sessions(workspace: Workspace, window: _Window) -> None:
    dated = [(read_facts(read_text(path)).get("day", ""), path) for path in _sessions(workspace)]
    for count, (day, path) in enumerate(sorted(dated, reverse=True)):
        if day not in window or count >= MAX_FILES:
            remove(path)


def _sessions(workspace: Workspace) -> list[str]:
    names = names_in(workspace.state(SESSIONS))
    return [workspace.state(SESSIONS, name) for name in names if name.endswith(".json")]
