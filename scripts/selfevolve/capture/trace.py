"""A compact, redacted record of each task, and of the occasions on which a lesson applied.

A trace's rows have `type`, `at`, `day`, `host` and `scope`, and `agent` for a subagent's. By type:

- prompt: `id`, `text`, `reply` if it answers the agent's work, and `signal` unless it is none. Only the owner's.
- command, tool: `id` and `outcome` (ok, failed or unknown). A failure also has `text`, and `error` and `key` unless
  it is work in progress. A tool that works leaves no row.
- fix: `key`, the `failed` command, and the `text` of what worked.
- hint, denial: the `key` of the habit or mistake.
- lessons: the `keys` and `names` of those delivered.
- recorded: the agent ran `record`.
"""

from __future__ import annotations

import json
import os

from ..base import logs
from ..base.files import names_in, read_bytes
from ..store.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

FOLDER = "traces"
OCCASIONS = "occasions.jsonl"
KEPT_DAYS = 30
MAX_FILE_BYTES = 2 << 20
MAX_OCCASION_BYTES = 4 << 20


def save(workspace: Workspace, rows: dict[str, list[dict[str, Any]]], new_occasions: list[dict[str, Any]]) -> None:
    """`rows` are by task."""
    for task, own_rows in rows.items():
        append(workspace, task, own_rows)
    for row in new_occasions:
        logs.append(workspace.state(OCCASIONS), row, MAX_OCCASION_BYTES)


def append(workspace: Workspace, task: str, rows: list[dict[str, Any]]) -> None:
    """Rows are filed under the day on which they were stored, so that expiry removes whole folders."""
    os.makedirs(workspace.state(FOLDER, workspace.today), exist_ok=True)
    with open(workspace.state(FOLDER, workspace.today, f"{task}.jsonl"), "ab") as file:
        if file.tell() < MAX_FILE_BYTES:
            file.write("".join(json.dumps(row) + "\n" for row in rows).encode())


def days(workspace: Workspace) -> list[str]:
    return [name for name in names_in(workspace.state(FOLDER)) if name[:1].isdigit()]


def files(workspace: Workspace, since: str = "") -> Iterator[tuple[str, str]]:
    """The task and path of each file stored on or after a day, oldest first."""
    for day in days(workspace):
        if day < since:
            continue
        for name in names_in(workspace.state(FOLDER, day)):
            task, extension = os.path.splitext(name)
            if extension == ".jsonl":
                yield task, workspace.state(FOLDER, day, name)


def read(workspace: Workspace, task: str) -> list[dict[str, Any]]:
    """One task's rows in the order in which they happened."""
    rows: list[dict[str, Any]] = []
    for day in days(workspace):
        rows += logs.rows(workspace.state(FOLDER, day, f"{task}.jsonl"))
    return sorted(rows, key=lambda row: row.get("at", 0))


def traces(workspace: Workspace, since: str = "", holding: bytes = b"") -> Iterator[tuple[str, list[dict[str, Any]]]]:
    """All the rows of each task that had one stored on or after a day, with the bytes `holding` in it."""
    tasks = [task for task, path in files(workspace, since) if holding in (read_bytes(path) or b"")]
    for task in dict.fromkeys(tasks):
        yield task, read(workspace, task)


def occasions(workspace: Workspace) -> Iterator[dict[str, Any]]:
    """Rows of `key`, `task`, `day`, `at`, `scope` and `denied`."""
    return logs.rows(workspace.state(OCCASIONS))
