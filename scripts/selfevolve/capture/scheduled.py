"""Prompts that the agent has scheduled for itself. When one comes, the host presents it as typed."""

from __future__ import annotations

from ..base.digest import digest
from ..base.files import read_text
from ..hosts.events import MACHINE, OWNER, Event
from ..store.workspace import Workspace

_FILE = "scheduled"
_MAX_KEPT = 100


def set_aside_scheduled(workspace: Workspace, event: Event) -> None:
    """Note those that a stop announces, and take the owner's name off one that arrives."""
    if event.scheduled:
        _note(workspace, event.scheduled)
    elif event.speaker == OWNER and digest(event.text) in _known(workspace):
        event.speaker = MACHINE


def _note(workspace: Workspace, prompts: list[str]) -> None:
    from ..hosts.prompts import typed_words
    from .state import replace

    known = _known(workspace)
    new = [name for name in map(digest, map(typed_words, prompts)) if name not in known]
    if new:
        workspace.make_state()
        replace(workspace.state(_FILE), "\n".join([*known, *new][-_MAX_KEPT:]))


def _known(workspace: Workspace) -> list[str]:
    return read_text(workspace.state(_FILE)).split()
