"""A glance at a store, and the next useful thing to do with it."""

from __future__ import annotations

import os
from collections import Counter
from typing import Any

from ..entries.gate import weigh
from ..entries.ledgers import Ledgers, read_ledgers
from ..entries.promote import standing_rule
from ..memory.janitor import budget_of, stats
from ..store.entry import Entry
from ..store.upkeep_state import UpkeepState
from ..store.workspace import MEMORY, Workspace


def status(workspace: Workspace) -> dict[str, Any]:
    entries, memory, rules = read_ledgers(workspace, _read)
    state, weighed = UpkeepState(workspace), weigh(entries, workspace.today, workspace.settings)
    size = stats(memory, budget_of(workspace))
    facts = {
        "host": workspace.host.name,
        "workspace": workspace.root,
        "entries": dict(Counter(entry.kind for entry in entries if not entry.archived)),
        "archived": sum(entry.archived for entry in entries),
        "rules": rules,
        "ready": sum(found.passed and not found.promoted for found in weighed),
        "memory": {name: size[name] for name in ("lines", "tokens", "over_budget")},
        "last_daily": state.last_run or None,
        "worksheet": len(state.waiting),
    }
    return {**facts, **_next_step(workspace, facts)}


def _read(ledgers: Ledgers) -> tuple[list[Entry], str, int]:
    entries = ledgers.entries()
    rules = sum(bool(standing_rule(ledgers, entry)) for entry in entries if entry.promoted_on)
    return entries, ledgers.transaction.text(MEMORY), rules


def _next_step(workspace: Workspace, facts: dict[str, Any]) -> dict[str, Any]:
    steps = (
        (not os.path.isdir(workspace.root), "set up a store, hooks and a schedule", ["install"]),
        (not workspace.exists or not workspace.adopted, "adopt this store", ["env", "--init"]),
        (not facts["entries"] and not facts["archived"], "learn from past sessions", ["harvest"]),
        (facts["last_daily"] != workspace.today or facts["ready"], "run today's upkeep", ["daily"]),
        (facts["worksheet"], "go through the worksheet", ["daily"]),
        (facts["memory"]["over_budget"], "shrink MEMORY.md", ["janitor", "--compact", "--dry-run"]),
        (True, "see whether the agent is improving", ["report"]),
    )
    return next({"next_reason": reason, "next": words} for needed, reason, words in steps if needed)
