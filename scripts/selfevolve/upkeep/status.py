"""A glance at a store, and the next useful thing to do with it."""

from __future__ import annotations

import os
from collections import Counter
from typing import NamedTuple

from ..base.dates import shift
from ..entries.gate import weigh
from ..entries.ledgers import Ledgers, read_ledgers
from ..entries.rules import standing_rule
from ..memory.janitor import budget_of, stats
from ..memory.standing import left_out
from ..store.switch import is_off
from ..store.upkeep_state import UpkeepState
from ..store.workspace import MEMORY, Workspace
from . import importing
from .timeline import linked_groups


class Status(NamedTuple):
    entries: dict[str, int]  # active ones, by kind
    archived: int
    rules: int
    ready: int  # keys that pass the gate and are not rules yet
    memory_lines: int
    memory_tokens: int
    over_budget: bool
    needs_compacting: bool
    last_daily: str
    worksheet: int  # items waiting
    has_imported: bool
    is_off: bool
    left_out: int  # of the owner's rules, those that a session's start has no room for

    @property
    def is_empty(self) -> bool:
        return not self.entries and not self.archived


class NextStep(NamedTuple):
    reason: str
    command: tuple[str, ...]


_HABITS = NextStep("see what your agent keeps getting wrong", ("habits",))
_INSTALL = NextStep("set up a store, hooks and a schedule", ("install",))
_IMPORT = NextStep("go through the rules that you have written down already", ("import",))


def status(workspace: Workspace) -> Status:
    dropped = len(left_out(workspace))
    return read_ledgers(workspace, lambda ledgers: _status(ledgers, dropped))


def _status(ledgers: Ledgers, dropped: int) -> Status:
    workspace = ledgers.workspace
    entries = ledgers.entries()
    state = UpkeepState(workspace)
    memory = stats(ledgers.transaction.text(MEMORY), budget_of(workspace))
    fresh = linked_groups(entries, since=shift(workspace.today, -workspace.settings.fresh_days))
    weighed = weigh([entry for group in fresh for entry in group], workspace.today, workspace.settings)
    return Status(
        entries=dict(Counter(entry.kind for entry in entries if not entry.archived)),
        archived=sum(entry.archived for entry in entries),
        rules=sum(bool(standing_rule(ledgers, entry)) for entry in entries if entry.promoted_on),
        ready=sum(found.passed and not found.promoted for found in weighed),
        memory_lines=memory["lines"],
        memory_tokens=memory["tokens"],
        over_budget=memory["over_budget"],
        needs_compacting=memory["needs_compacting"],
        last_daily=state.last_run,
        worksheet=len(state.waiting),
        has_imported=any(entry.imported_from for entry in entries),
        is_off=is_off(workspace.cwd),
        left_out=dropped,
    )


def next_steps(workspace: Workspace, found: Status, installed: bool) -> list[NextStep]:
    """What to do now. A newcomer is also shown the steps after it."""
    if not os.path.isdir(workspace.root) or (found.is_empty and not installed):
        return [_HABITS, _INSTALL, _IMPORT]
    if not workspace.exists or not workspace.adopted:
        return [NextStep("adopt this store", ("env", "--init"))]
    if found.is_empty:
        return [NextStep("learn from past sessions", ("harvest",)), _IMPORT]
    if installed and not found.has_imported and importing.waiting(workspace):
        return [_IMPORT]
    if found.last_daily != workspace.today:
        return [NextStep("run today's upkeep", ("daily",))]
    if found.worksheet:
        return [NextStep("go through the worksheet", ("daily",))]
    if not installed and workspace.kind != "named":
        return [_INSTALL]
    if found.needs_compacting:
        return [NextStep("shrink MEMORY.md", ("janitor", "--compact", "--dry-run"))]
    return [NextStep("see whether the agent is improving", ("report",))]
