"""Removing captured state: by age and size, or because its entry is being forgotten."""

from __future__ import annotations

import json
import os

from ..base.dates import shift
from ..base.files import names_in, read_text, remove
from ..base.lock import PATIENCE
from ..base.logs import read_facts
from ..store.workspace import Workspace
from . import trace
from .state import SESSIONS, CaptureState, replace

PROVEN_DAYS = 365  # for a mistake with a fix or a second task; it holds one line of output
MAX_TRACE_BYTES = 64 << 20
MAX_FILES = 5000  # of traces, and of sessions


def prune(workspace: Workspace) -> None:
    if not os.path.isdir(workspace.state()):
        return
    with CaptureState(workspace, PATIENCE) as state:
        _prune_mistakes(state)
    prune_sessions(workspace)


def prune_sessions(workspace: Workspace) -> None:
    """It takes no lock, since what it removes is no longer written to."""
    oldest = shift(workspace.today, -trace.KEPT_DAYS)
    files, total = list(trace.files(workspace)), 0
    for count, (_, path) in enumerate(reversed(files)):
        total += os.path.getsize(path)
        if os.path.basename(os.path.dirname(path)) <= oldest or total > MAX_TRACE_BYTES or count >= MAX_FILES:
            remove(path)
    for folder in (workspace.state(trace.FOLDER, day) for day in trace.days(workspace) if day != workspace.today):
        if not names_in(folder):
            os.rmdir(folder)
    dated = sorted(((read_facts(read_text(path)).get("day", ""), path) for path in _sessions(workspace)), reverse=True)
    for count, (day, path) in enumerate(dated):
        if day <= oldest or count >= MAX_FILES:
            remove(path)


def forget_captured(workspace: Workspace, key: str, phrases: list[str]) -> None:
    """Remove the mistake with this key, and every captured row that names it or holds one of the phrases."""
    if not os.path.isdir(workspace.state()):
        return
    needles = [json.dumps(phrase)[1:-1] for phrase in phrases] + ([json.dumps(key)] if key else [])
    occasions = workspace.state(trace.OCCASIONS)
    with CaptureState(workspace, PATIENCE) as state:
        for mistake in (mistake for project in state.projects() for mistake in project if mistake.key == key):
            mistake.sightings.clear()
        for path in [*(path for _, path in trace.files(workspace)), *_sessions(workspace), occasions, occasions + ".1"]:
            lines = read_text(path).splitlines(keepends=True)
            kept = [line for line in lines if not any(needle in line for needle in needles)]
            if kept != lines:
                replace(path, "".join(kept))
    if state.fault:
        raise state.fault


def _prune_mistakes(state: CaptureState) -> None:
    for mistake in (mistake for project in state.projects() for mistake in project):
        oldest = shift(state.workspace.today, -PROVEN_DAYS if mistake.evidence else -trace.KEPT_DAYS)
        mistake.sightings = {task: seen for task, seen in mistake.sightings.items() if seen.day > oldest}


def _sessions(workspace: Workspace) -> list[str]:
    names = names_in(workspace.state(SESSIONS))
    return [workspace.state(SESSIONS, name) for name in names if name.endswith(".json")]
