"""Which captured state a store may write into its own files, which git may publish."""

from __future__ import annotations

from ..base.project import folders_up, is_checkout
from ..store.workspace import Workspace


def is_own_scope(workspace: Workspace, scope: str) -> bool:
    """A store inside a project takes nothing of another project that a command has moved to."""
    if workspace.kind == "project" or (workspace.kind == "named" and is_under_git(workspace)):
        return not scope
    return True


def is_under_git(workspace: Workspace) -> bool:
    return any(map(is_checkout, folders_up(workspace.root)))
