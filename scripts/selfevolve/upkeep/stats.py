"""Counts of what is in view, and of how it has been used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from ..base import logs
from ..entries.ledgers import Ledgers, read_ledgers
from ..skills import skill_files as skills
from ..skills.episodes import Episode
from ..skills.finding import USE_LOG
from ..skills.past_episodes import list_episodes
from ..skills.patterns import find_patterns
from ..store.entry import Entry
from ..store.workspace import Workspace

_NAMED = 10


@dataclass
class _Use:
    """How one lesson or skill has been used."""

    name: str
    kind: str
    status: str
    offered: int = 0
    loaded: int = 0
    tasks: int = 0
    succeeded: int = 0
    helped: int = 0
    harmful: int = 0


def gather(workspace: Workspace) -> dict[str, Any]:
    every_entry = read_ledgers(workspace, Ledgers.entries)
    entries = [entry for entry in every_entry if entry.scope in workspace.scopes]
    episodes, damaged = list_episodes(workspace)
    every_skill, problems = skills.read_all(workspace)
    in_view = [skill for skill in every_skill if skill.scope in workspace.scopes]
    patterns = find_patterns(reversed(episodes))
    return {
        "lessons": _by_status([entry.status for entry in entries]),
        "episodes": _by_status([episode.status for episode in episodes]),
        "patterns": {"total": len(patterns), "qualifying": sum(pattern.qualifies for pattern in patterns)},
        "skills": _by_status([skill.status for skill in in_view]),
        "use": _rows([*_lesson_uses(workspace, entries), *_skill_uses(workspace, in_view)], episodes),
        "problems": [f"{place} cannot be read as an episode; mend or delete it" for place in damaged] + problems,
    }


def describe(stats: dict[str, Any]) -> list[str]:
    lines = []
    for name in ("lessons", "episodes", "patterns", "skills"):
        parts = ", ".join(f"{count} {status}" for status, count in stats[name].items() if status != "total")
        line = f"{name}: {stats[name]['total']}"
        if stats[name]["total"]:
            line += f" ({parts})"
        lines.append(line)
    for row in stats["use"][:_NAMED]:
        counts = ", ".join(f"{name} {count}" for name, count in row.items() if isinstance(count, int) and count)
        lines.append(f"  {row['kind']} {row['name']} ({row['status']}): {counts}")
    return [*lines, *stats["problems"][:_NAMED]]


def _by_status(statuses: list[str]) -> dict[str, int]:
    return {"total": len(statuses), **dict(Counter(statuses).most_common())}


def _lesson_uses(workspace: Workspace, entries: list[Entry]) -> Iterator[_Use]:
    offered = _logged(workspace, "usage.jsonl", "tags")
    for entry in entries:
        yield _Use(entry.name, "lesson", entry.status, offered[entry.tag], helped=entry.helped, harmful=entry.harmful)


def _skill_uses(workspace: Workspace, in_view: list[skills.Skill]) -> Iterator[_Use]:
    offered = _logged(workspace, USE_LOG, "offered")
    loaded = _logged(workspace, USE_LOG, "loaded")
    for skill in in_view:
        name = skill.name
        yield _Use(name, "skill", skill.status, offered[name], loaded[name], helped=skill.helped, harmful=skill.harmful)


def _rows(uses: list[_Use], episodes: list[Episode]) -> list[dict[str, Any]]:
    """A row for each lesson or skill that has been offered or judged, the most judged first."""
    tasks = Counter(name for episode in episodes for name in episode.used)
    succeeded = Counter(name for episode in episodes if episode.status == "success" for name in episode.used)
    for use in uses:
        use.tasks = tasks[use.name]
        use.succeeded = succeeded[use.name]
    used = [use for use in uses if use.offered or use.loaded or use.helped or use.harmful or use.tasks]
    used.sort(key=lambda use: (-use.helped - use.harmful, -use.offered))
    return [asdict(use) for use in used]


def _logged(workspace: Workspace, log: str, field: str) -> Counter[str]:
    return Counter(name for row in logs.rows(workspace.state(log)) for name in row.get(field, ()))
