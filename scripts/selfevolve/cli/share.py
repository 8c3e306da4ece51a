"""`share`: move lessons from the home store to the project's, for the team."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..base.text import counted, excerpt
from ..store.workspace import Workspace
from ..upkeep.share import share, shareable
from .reply import Reply, add_dry_run, first


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="ID", help="IDs or keys; without any, list what can be shared")
    parser.add_argument("--all", action="store_true", help="every lesson that this project has in the home store")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.all and args.names:
        raise Refusal("name the lessons or pass --all, not both")
    if not args.all and not args.names:
        return _list(workspace)
    names = args.names or [f"@{entry.tag}" for entry in shareable(workspace)]
    store, moved = share(workspace, names, args.dry_run)
    shared = [moving.entry.name for moving in moved]
    copied = [moving.entry.name for moving in moved if moving.stays_too]
    lines = [f"shared {counted(len(shared), 'lesson')} in {store.root}"]
    if copied:
        lines.append(f"also kept in the home store, since they hold everywhere: {', '.join(copied)}")
    if shared:
        lines.append("commit .learnings, MEMORY.md and .gitattributes; teammates then run `env_detect.py --init`")
    return Reply({"shared": shared, "also_kept": copied, "workspace": store.root}, lines)


def _list(workspace: Workspace) -> Reply:
    entries = shareable(workspace)
    rows = [{"id": entry.name, "pattern_key": entry.key, "action": entry.advice} for entry in entries]
    if not entries:
        return Reply({"shareable": rows}, ["This project has no lessons in the home store."])
    lines = first([f"{entry.name} {excerpt(entry.advice)}" for entry in entries], 30, "--json has all")
    return Reply({"shareable": rows}, [*lines, "Move some with `share ID...`, or all with `share --all`."])
