"""One episode for each session that hooks or `harvest` traced. No word of a prompt goes into it."""

from __future__ import annotations

import os
from collections import Counter

from ..base.errors import Refusal
from ..base.files import read_bytes, remove
from ..capture import trace
from ..entries.ledgers import Ledgers
from ..shell.parse import parse
from ..store.workspace import GLOBAL, Workspace
from . import episodes
from .episode_input import MAX_STEPS, Submission
from .episodes import Episode
from .patterns import gist

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PREFIX = "session-"


def absorb_sessions(ledgers: Ledgers) -> list[str]:
    """Add new sessions and update those that have gone on. Returns their episodes' ids; a second call returns none."""
    workspace, transaction = ledgers.workspace, ledgers.transaction
    latest = dict(trace.files(workspace))
    stored, lessons = (_stored(ledgers), _lessons_by_task(ledgers)) if latest else ({}, {})
    absorbed = []
    for task, path in latest.items():
        file, old = stored.get(PREFIX + task, ("", None))
        mark = f"{os.path.basename(os.path.dirname(path))} {os.path.getsize(path)}"
        try:
            new = Episode(vars(old)) if old and old.trace == mark else _episode(workspace, task)
            if new is None:
                continue
            new = Episode({**vars(new), "trace": mark, "lessons": lessons.get(task, [])[:20]})
            if old is None or vars(new) != vars(old):
                if old and file != episodes.file_of(workspace, new):
                    episodes.remove(transaction, file, new.id)
                episodes.save(transaction, new)
                absorbed.append(new.id)
        except Refusal:
            continue  # one odd trace or file must not stop the day's upkeep
    transaction.notes += [f"made episodes of {len(absorbed)} sessions"] if absorbed else []
    return absorbed


def forget_session(workspace: Workspace, identifier: str) -> None:
    """Remove the trace behind an episode, or the next `daily` would make it again."""
    for task, path in trace.files(workspace):
        if PREFIX + task == identifier:
            remove(path)


def _stored(ledgers: Ledgers) -> dict[str, tuple[str, Episode]]:
    found = {}
    for name in episodes.files_in(ledgers.transaction):
        found.update({episode.id: (name, episode) for episode in _sessions_in(ledgers, name)})
    return found


def _sessions_in(ledgers: Ledgers, name: str) -> list[Episode]:
    try:
        data = read_bytes(ledgers.workspace.path(name))
        return episodes.read_file(ledgers.transaction, name) if data is None or PREFIX.encode() in data else []
    except (OSError, Refusal):
        return []


def _lessons_by_task(ledgers: Ledgers) -> dict[str, list[str]]:
    """The advice that was recorded in a session, such as the user's corrections, belongs to its episode."""
    names: dict[str, list[str]] = {}
    for entry in sorted((entry for entry in ledgers.entries() if entry.action), key=lambda entry: entry.name):
        for task in dict.fromkeys(task for _, task, _ in entry.seen):
            names.setdefault(task, []).append(entry.name)
    return names


def _episode(workspace: Workspace, task: str) -> Episode | None:
    """None for a session that only looked around. One that worked in two projects stands for the main one."""
    rows = trace.read(workspace, task)
    worked = [(row, steps) for row in rows if row.get("type") == "command" and (steps := _steps(row))]
    if not worked:
        return None
    scope = Counter(str(row.get("scope") or GLOBAL) for row, _ in worked).most_common(1)[0][0]
    steps = [step for row, steps in worked if (row.get("scope") or GLOBAL) == scope for step in steps][-MAX_STEPS:]
    given = {
        "id": PREFIX + task,
        "task": "a session",
        "status": _status(steps, rows),
        # Each step counts where it last ran, so that a long loop of edits and tests does not crowd out the others.
        "steps": list({(step["command"], step["error"]): step for step in reversed(steps)}.values())[::-1],
        "endedAt": worked[-1][0].get("day"),
        "used": sorted({name for row in rows if row.get("type") == "lessons" for name in row.get("names", ())}),
    }
    episode = Submission(workspace, given).episode
    jobs = ", ".join(tag.replace("-", " ", 1) for tag in episode.tags)
    return Episode({**vars(episode), "scope": scope, "description": f"Running {jobs or 'commands'}"})


def _steps(row: dict[str, Any]) -> list[dict[str, str]]:
    """A line that worked is taken apart, unless its parts depend on a change of folder."""
    line, failed = str(row.get("text", "")), row.get("outcome") == "failed"
    parts = [step for step in parse(line) if not (step.is_probe or step.is_edit or step.is_own or step.inline)]
    whole = failed or any(step.folder or step.piped_into for step in parts)
    commands = [line] if parts and whole else [step.text for step in parts]
    return [{"command": command, "error": str(row.get("error") or "failed") if failed else ""} for command in commands]


def _status(steps: list[dict[str, str]], rows: list[dict[str, Any]]) -> str:
    """A failure that was fixed, or that later passed, does not count against a session."""
    if steps[-1]["error"]:
        return "failure"
    fixed = {gist(str(row.get("failed", ""))) for row in rows if row.get("type") == "fix"}
    last = {_job(step["command"]): step for step in steps}
    unfinished = any(step["error"] and gist(step["command"]) not in fixed for step in last.values())
    closing: dict[str, Any] = next((row for row in reversed(rows) if row.get("type") in ("prompt", "command")), {})
    return "partial" if unfinished or closing.get("signal") == "correction" else "success"


def _job(command: str) -> str:
    step = next((step for step in reversed(parse(command)) if not step.is_probe), None)
    return " ".join([step.head, *step.targets[: step.verb == "run"]]) if step else command
