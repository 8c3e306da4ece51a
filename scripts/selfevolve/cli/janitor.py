"""`janitor`: expire, measure, tag or compact MEMORY.md."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..base.text import excerpt
from ..memory.budget import Budget
from ..memory.janitor import budget_of, expire, stats
from ..store.clock import WAITING, ageing_waits
from ..store.transaction import Transaction, transact
from ..store.workspace import MEMORY, Workspace
from .reply import Reply, add_dry_run, first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SMALLEST_LIMIT = 10


def add_arguments(parser: ArgumentParser) -> None:
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--stats", action="store_true", help="only measure, and name what the host would not load")
    job.add_argument("--compact", action="store_true", help="move sections out until it fits; exit 1 if it cannot")
    job.add_argument("--tag", action="store_true", help="tag headings: the user's facts for good, dated logs to expire")
    job.add_argument("--pin", metavar="TITLE", help="keep this section for good")
    parser.add_argument("--max-lines", type=int, metavar="N", help="another line budget than the setting (200)")
    parser.add_argument("--max-chars", type=int, metavar="N", help="a tighter size budget than the host's")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    for limit in (args.max_lines, args.max_chars):
        if limit is not None and limit < _SMALLEST_LIMIT:
            raise Refusal(f"--max-lines and --max-chars must be at least {_SMALLEST_LIMIT}")
    budget = budget_of(workspace, args.max_lines or 0, args.max_chars or 0)
    absent = not os.path.exists(workspace.path(MEMORY))
    reason = "janitor"
    if args.compact:
        reason = "compact"
    read_only = args.dry_run or args.stats or absent
    data = transact(workspace, reason, lambda transaction: _plan(transaction, args, budget), read_only)
    if absent:
        advice = f"There is no {workspace.path(MEMORY)}; name the store with --workspace if it is elsewhere."
        return Reply(data, [advice])
    lines = [*_changes(data), *_size(data, args), *_not_loaded(data, args), *_advice(data, args)]
    if ageing_waits(workspace):
        lines.append(WAITING)
    return Reply(data, lines, int(args.compact and data["over_budget"]))


def _plan(transaction: Transaction, args: Namespace, budget: Budget) -> dict[str, Any]:
    before = transaction.text(MEMORY)
    data: dict[str, Any] = {"expired": []}
    if args.tag or args.pin:
        data["tagged"] = _tag(transaction, args, budget)
    elif not args.stats and not ageing_waits(transaction.workspace):
        data["expired"] = [excerpt(line) for line in expire(transaction)]
    if args.compact:
        from ..memory.compact import compact

        moves = compact(transaction, budget)
        data["moved"] = [{"title": move.title, "path": move.path, "lines": len(move.lines)} for move in moves]
        size = stats(before, budget)
        data["before"] = {name: size[name] for name in ("lines", "bytes", "tokens")}
    archived = len(data["expired"]) + len(data.get("moved", ()))
    return {**stats(transaction.text(MEMORY), budget), "archived": archived, **data}


def _tag(transaction: Transaction, args: Namespace, budget: Budget) -> list[str]:
    from ..memory.tagging import pin, tag_sections

    if args.pin:
        return pin(transaction, args.pin)
    return tag_sections(transaction, budget.lines)


def _changes(data: dict[str, Any]) -> list[str]:
    lines = first([f"expired: {line}" for line in data["expired"]], 10, "--json has all")
    lines += first([f"tagged: {line}" for line in data.get("tagged", ())], 30, "--json has all")
    for move in data.get("moved", ()):
        lines.append(f"moved: {move['title']} ({move['lines']} lines) → {move['path']}")
    return lines


def _size(data: dict[str, Any], args: Namespace) -> list[str]:
    lines = []
    if "before" in data:
        lines.append(f"before: {_measures(data['before'])}")
    limits = " and ".join(f"{limit:,} {unit}" for unit, limit in data["budget"].items())
    lines.append(f"MEMORY.md: {_measures(data)} (budget {limits})")
    if args.stats:
        lines.append("tags: " + ", ".join(f"{count} {tag}" for tag, count in data["tags"].items()))
    return lines


def _measures(size: dict[str, Any]) -> str:
    return f"{size['lines']} lines, {size['bytes']:,} bytes, about {size['tokens']:,} tokens"


def _not_loaded(data: dict[str, Any], args: Namespace) -> list[str]:
    lost = data["not_loaded"]
    if not lost:
        return []
    named = lost
    if any(row["heading"] for row in lost):
        named = [row for row in lost if row["heading"] or row is lost[0]]
    most = 3
    if args.stats:
        most = 10
    rows = [f"  {row['line']}: {row['text']}" for row in named]
    return [f"past the host's cut-off, from line {lost[0]['line']}:", *first(rows, most, "--json has all")]


def _advice(data: dict[str, Any], args: Namespace) -> list[str]:
    lines = []
    if args.compact and data["over_budget"]:
        lines.append("over budget: P0 lines, rules and what is about the user do not fit; merge them with `remember`")
    elif data["needs_compacting"]:
        lines.append("over budget: memory-janitor.py --compact --dry-run shows a remedy")
    elif data["over_budget"]:
        lines.append("It is long, but the host loads all of it.")
    if args.compact and data["moved"] and args.dry_run:
        lines.append("To keep a section where it is: memory-janitor.py --pin TITLE")
    never_expires = not data["tags"]["P1"] and not data["tags"]["P2"]
    if never_expires and (args.compact or args.stats) and (data["over_budget"] or data.get("moved")):
        lines.append("Nothing in it can expire; memory-janitor.py --tag --dry-run proposes tags.")
    return lines
