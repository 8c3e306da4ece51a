"""`janitor`: expire, measure or compact MEMORY.md."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..base.text import excerpt
from ..memory.janitor import budget_of, expire, stats
from ..store.transaction import Transaction, transact
from ..store.workspace import MEMORY, Workspace
from .reply import Reply, add_dry_run, first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--stats", action="store_true", help="only measure, and name what the host would not load")
    parser.add_argument("--compact", action="store_true", help="move sections out until it fits; exit 1 if it cannot")
    parser.add_argument("--max-lines", type=int, metavar="N", help="another line budget than the setting (200)")
    parser.add_argument("--max-chars", type=int, metavar="N", help="a tighter size budget than the host's")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.stats and args.compact:
        raise Refusal("--stats changes nothing and --compact does; give one of them")
    if any(limit is not None and limit < 10 for limit in (args.max_lines, args.max_chars)):
        raise Refusal("--max-lines and --max-chars must be at least 10")
    budget = budget_of(workspace, args.max_lines or 0, args.max_chars or 0)

    def plan(transaction: Transaction) -> dict[str, Any]:
        before = transaction.text(MEMORY)
        data: dict[str, Any] = {"expired": [] if args.stats else [excerpt(line) for line in expire(transaction)]}
        if args.compact:
            from ..memory.compact import compact

            moves = compact(transaction, budget)
            data["moved"] = [{"title": move.title, "path": move.path, "lines": len(move.lines)} for move in moves]
            data["before"] = {name: stats(before, budget)[name] for name in ("lines", "bytes", "tokens")}
        archived = len(data["expired"]) + len(data.get("moved", ()))
        return {**stats(transaction.text(MEMORY), budget), "archived": archived, **data}

    absent = not os.path.exists(workspace.path(MEMORY))
    data = transact(workspace, "compact" if args.compact else "janitor", plan, args.dry_run or args.stats or absent)
    if absent:
        return Reply(
            data, [f"There is no {workspace.path(MEMORY)}; name the store with --workspace if it is elsewhere."]
        )
    return Reply(data, _describe(data, args), int(args.compact and data["over_budget"]))


def _describe(data: dict[str, Any], args: Namespace) -> list[str]:
    lines = first([f"expired: {line}" for line in data["expired"]], 10, "--json has all")
    lines += [f"moved: {move['title']} ({move['lines']} lines) → {move['path']}" for move in data.get("moved", ())]
    was = data.get("before")
    lines += [f"before: {was['lines']} lines, {was['bytes']:,} bytes, about {was['tokens']:,} tokens"] if was else []
    limits = " and ".join(f"{limit:,} {unit}" for unit, limit in data["budget"].items())
    lines.append(
        f"MEMORY.md: {data['lines']} lines, {data['bytes']:,} bytes, about {data['tokens']:,} tokens (budget {limits})"
    )
    if args.stats:
        lines.append("tags: " + ", ".join(f"{count} {tag}" for tag, count in data["tags"].items()))
    if data["not_loaded"]:
        lost = data["not_loaded"]
        lines.append(f"past the host's cut-off, from line {lost[0]['line']}:")
        named = (
            [row for row in lost if row["heading"] or row is lost[0]] if any(row["heading"] for row in lost) else lost
        )
        lines += first([f"  {row['line']}: {row['text']}" for row in named], 10 if args.stats else 3, "--json has all")
    if data["over_budget"]:
        kept = "P0 lines, rules and what is about the user do not fit by themselves; shorten them yourself"
        lines.append(f"over budget: {kept if args.compact else 'memory-janitor.py --compact --dry-run shows a remedy'}")
    return lines
