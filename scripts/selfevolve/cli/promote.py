"""`promote`: write a rule."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.text import excerpt
from ..entries.promote import promote
from ..memory.standing import left_out
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", help="a key or an entry's ID; exit 1 if it does not pass the gate")
    parser.add_argument(
        "--to", default="", metavar="FILE", help="AGENTS.md, CLAUDE.md, SOUL.md, … instead of MEMORY.md"
    )
    parser.add_argument("--user-asked", action="store_true", help="the owner said to remember it: a P0 rule, no gate")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    result = promote(workspace, args.key, args.to, args.user_asked, args.dry_run)
    entry = result.entry
    data = {"id": entry.name, "key": entry.key, "promoted": not result.missing, "missing": result.missing}
    if result.missing:
        return Reply(data, [f"{entry.key} is not promoted; it needs {'; '.join(result.missing)}"], 1)
    lines = [f"promoted to {result.workspace.path(result.file)}", result.rule]
    lines += [f"the block was full, so {key} went back to its ledger" for key in result.displaced]
    lines += [f"it overrules {other.name}, which says the opposite" for other in result.overruled]
    if args.user_asked and not args.dry_run:
        lines += _without_room(workspace)
    return Reply({**data, "file": result.file, "rule": result.rule, "displaced": result.displaced}, lines)


def _without_room(workspace: Workspace) -> list[str]:
    dropped = left_out(workspace)
    if not dropped:
        return []
    return [
        f"Tell the user: a session's start has no room for {len(dropped)} of their rules, so these are not loaded:",
        *first([f"  {excerpt(item.text)}" for item in dropped], 5, "`daily` lists them"),
        "Shorten some with `update KEY --action`, or drop some with `update KEY --status deprecated`.",
    ]
