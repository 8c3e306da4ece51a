"""`status`, which is also what `evolve.py` alone prints."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.assets import command
from ..base.text import counted
from ..store.workspace import Workspace
from ..upkeep.status import status
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the common options."""


def run(args: Namespace, workspace: Workspace) -> Reply:
    facts = status(workspace)
    kinds = ", ".join(counted(count, kind) for kind, count in facts["entries"].items()) or "no entries"
    memory = facts["memory"]
    over = ", over budget" if memory["over_budget"] else ""
    lines = [
        f"{workspace.root} (host: {facts['host']})",
        f"{kinds}; {facts['archived']} archived; {counted(facts['rules'], 'rule')}, {facts['ready']} more ready",
        f"MEMORY.md: {memory['lines']} lines, about {memory['tokens']:,} tokens{over}",
        f"last daily: {facts['last_daily'] or 'never'}; {counted(facts['worksheet'], 'worksheet item')} waiting",
        f"Next, {facts['next_reason']}: {command(*facts['next'], *workspace.option)}",
    ]
    return Reply(facts, lines)
