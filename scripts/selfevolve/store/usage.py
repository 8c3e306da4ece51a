"""When entries were last delivered or opened. Use resets an entry's decay."""

from __future__ import annotations

from ..base import logs
from .workspace import Workspace

MAX_BYTES = 1 << 20
_LOG = "usage.jsonl"


def log_use(workspace: Workspace, tags: list[str]) -> None:
    """Note that the entries with these tags were used today."""
    if not tags:
        return
    try:
        workspace.make_state()
        logs.append(workspace.state(_LOG), {"day": workspace.today, "tags": tags}, MAX_BYTES)
    except OSError:
        pass  # a store that cannot be written still answers


def last_uses(workspace: Workspace) -> dict[str, str]:
    """The latest day of use for each entry's tag. A day still to come was logged under a wrong clock."""
    days: dict[str, str] = {}
    for row in logs.rows(workspace.state(_LOG)):
        if row["day"] > workspace.today:
            continue
        for tag in row.get("tags", ()):
            days[tag] = max(days.get(tag, ""), row["day"])
    return days
