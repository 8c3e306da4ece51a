"""The project of a worktree that has been deleted, as most have been by the time their sessions are read."""

from __future__ import annotations

import re

from .habits import MACHINE, Habits

# Tools keep them in `shop/.worktrees/x`, `shop-worktrees/x`, `worktrees/shop/x` or `worktrees/1f3a/shop`.
_WORKTREE = r"([^/]+?)(?:/\.\w+)?[/._-]+(?:worktrees|conductor/workspaces)/([^/]+)(?:/([^/]+))?"


def former_project(path: str, known: list[Habits]) -> Habits | None:
    """The one known project that the path is named after, if it is a worktree's."""
    found = re.search(_WORKTREE, path.replace("\\", "/"))
    if not found:
        return None
    named = [habits for habits in known if _name(habits) in found.groups()]
    if len(named) == 1:
        return named[0]
    return None


def _name(habits: Habits) -> str:
    """Of its folder or its remote; '' if it is no main checkout."""
    project = habits.project.replace("\\", "/")
    if project == MACHINE or re.search(_WORKTREE, project):
        return ""
    return project.rpartition("/")[2]
