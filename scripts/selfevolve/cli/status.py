"""`status`, which is also what `evolve.py` alone prints."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from ..base.assets import command
from ..base.text import counted
from ..install.receipt import Receipt
from ..store.workspace import Workspace
from ..upkeep.status import NextStep, Status, next_steps, status
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the common options."""


def run(args: Namespace, workspace: Workspace) -> Reply:
    found = status(workspace)
    step, *later = next_steps(workspace, found, installed=not Receipt().is_empty)
    data = {
        "host": workspace.host.name,
        "workspace": workspace.root,
        "entries": found.entries,
        "archived": found.archived,
        "rules": found.rules,
        "ready": found.ready,
        "memory": {"lines": found.memory_lines, "tokens": found.memory_tokens, "over_budget": found.over_budget},
        "last_daily": found.last_daily or None,
        "worksheet": found.worksheet,
        "left_out": found.left_out,
        "off": found.is_off,
        "next_reason": step.reason,
        "next": step.command,
    }
    lines = [*_describe(workspace, found), f"Next, {_offer(workspace, step)}"]
    lines += [f"Then {_offer(workspace, step)}" for step in later]
    return Reply(data, lines)


def _describe(workspace: Workspace, found: Status) -> Iterator[str]:
    yield f"{workspace.root} (host: {workspace.host.name})"
    if found.is_off:
        yield "Capture and delivery are off here, by `off` or SELF_EVOLVE_DISABLE."
    if found.is_empty:
        yield "There are no entries yet."
    else:
        kinds = ", ".join(counted(count, kind) for kind, count in found.entries.items()) or "no active entries"
        yield f"{kinds}; {found.archived} archived; {counted(found.rules, 'rule')}, {found.ready} more ready"
        yield f"last daily: {found.last_daily or 'never'}; {counted(found.worksheet, 'worksheet item')} waiting"
    if found.left_out:
        yield f"A session's start has no room for {found.left_out} of your rules; `daily` names them."
    size = f"MEMORY.md: {found.memory_lines} lines, about {found.memory_tokens:,} tokens"
    if found.over_budget:
        yield f"{size}, over budget"
    elif found.memory_lines:
        yield size


def _offer(workspace: Workspace, step: NextStep) -> str:
    return f"{step.reason}: {command(*step.command, *workspace.option)}"
