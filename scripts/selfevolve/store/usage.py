"""When entries were last delivered or opened. Use resets an entry's decay."""

from __future__ import annotations

from ..base import logs
from .workspace import Workspace

MAX_BYTES = 1 << 20


def log_use(workspace: Workspace, tags: list[str]) -> None:
    """Note that the entries with these tags were used today. A store that cannot be written still answers."""
    if tags:
        try:
            workspace.make_state()
            logs.append(workspace.state("usage.jsonl"), {"day": workspace.today, "tags": tags}, MAX_BYTES)
        except OSError:
            pass


def last_uses(workspace: Workspace) -> dict[str, str]:
    """The latest day of use for each entry's tag."""
    days: dict[str, str] = {}
    for row in logs.rows(workspace.state("usage.jsonl")):
        for tag in row.get("tags", ()):
            days[tag] = max(days.get(tag, ""), row["day"])
    return days
