"""Counts of what is in view, and of how it has been used."""

from __future__ import annotations

from collections import Counter

from ..base import logs
from ..entries.ledgers import read_ledgers
from ..skills import skill_files as skills
from ..skills.episodes import Episode
from ..skills.finding import USE_LOG
from ..skills.learning import list_episodes
from ..skills.patterns import find_patterns
from ..store.entry import Entry
from ..store.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NAMED = 10


def gather(workspace: Workspace) -> dict[str, Any]:
    entries = [
        entry for entry in read_ledgers(workspace, lambda ledgers: ledgers.entries()) if entry.scope in workspace.scopes
    ]
    episodes, damaged = list_episodes(workspace)
    every_skill, problems = skills.read_all(workspace)
    in_view = [skill for skill in every_skill if skill.scope in workspace.scopes]
    patterns = find_patterns(reversed(episodes))
    return {
        "lessons": _by_status([entry.status for entry in entries]),
        "episodes": _by_status([episode.status for episode in episodes]),
        "patterns": {"total": len(patterns), "qualifying": sum(pattern.qualifies for pattern in patterns)},
        "skills": _by_status([skill.status for skill in in_view]),
        "use": _use(workspace, entries, in_view, episodes),
        "problems": [f"{place} cannot be read as an episode; mend or delete it" for place in damaged] + problems,
    }


def describe(stats: dict[str, Any]) -> list[str]:
    lines = []
    for name in ("lessons", "episodes", "patterns", "skills"):
        parts = ", ".join(f"{count} {status}" for status, count in stats[name].items() if status != "total")
        lines.append(f"{name}: {stats[name]['total']}" + (f" ({parts})" if stats[name]["total"] else ""))
    for row in stats["use"][:_NAMED]:
        counts = ", ".join(f"{name} {count}" for name, count in row.items() if isinstance(count, int) and count)
        lines.append(f"  {row['kind']} {row['name']} ({row['status']}): {counts}")
    return [*lines, *stats["problems"][:_NAMED]]


def _by_status(statuses: list[str]) -> dict[str, int]:
    return {"total": len(statuses), **dict(Counter(statuses).most_common())}


def _use(
    workspace: Workspace, entries: list[Entry], in_view: list[skills.Skill], episodes: list[Episode]
) -> list[dict[str, Any]]:
    """A row for each lesson or skill that has been offered or judged, the most judged first."""
    delivered = _logged(workspace, "usage.jsonl", "tags")
    offered, loaded = _logged(workspace, USE_LOG, "offered"), _logged(workspace, USE_LOG, "loaded")
    tasks = Counter(name for episode in episodes for name in episode.used)
    succeeded = Counter(name for episode in episodes if episode.status == "success" for name in episode.used)
    subjects: list[tuple[Entry | skills.Skill, str, int, int]] = [(e, "lesson", delivered[e.tag], 0) for e in entries]
    subjects += [(skill, "skill", offered[skill.name], loaded[skill.name]) for skill in in_view]
    rows: list[dict[str, Any]] = [
        {
            "name": one.name,
            "kind": kind,
            "status": one.status,
            "offered": offers,
            "loaded": loads,
            "tasks": tasks[one.name],
            "succeeded": succeeded[one.name],
            "helped": one.helped,
            "harmful": one.harmful,
        }
        for one, kind, offers, loads in subjects
        if offers or loads or one.helped or one.harmful or tasks[one.name]
    ]
    return sorted(rows, key=lambda row: (-row["helped"] - row["harmful"], -row["offered"]))


def _logged(workspace: Workspace, log: str, field: str) -> Counter[str]:
    return Counter(name for row in logs.rows(workspace.state(log)) for name in row.get(field, ()))
