"""`env`: where the store is, and setting one up."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..store.locate import home_of, locate_at
from ..store.workspace import LEDGERS, MEMORY, Workspace
from ..upkeep.setup import initialise
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--init", action="store_true", help="create the missing files, adopt the store, and set up merging in git"
    )
    parser.add_argument("--project", action="store_true", help="with --init: give the current project its own store")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.project and (not args.init or args.workspace):
        raise Refusal("--project goes with --init and without --workspace")
    host = workspace.host
    if args.project:
        workspace = locate_at(workspace.project.root if workspace.project else workspace.cwd, workspace.today)
    found_here = workspace.exists and not workspace.adopted
    created = initialise(workspace, args.dry_run) if args.init else []
    shared = _share(workspace, args.dry_run) if args.init else []
    missing = [name for name in (MEMORY, *map(workspace.ledger, LEDGERS)) if not os.path.exists(workspace.path(name))]
    data = {
        "host": host.name,
        "workspace": workspace.root,
        "kind": workspace.kind,
        "adopted": workspace.adopted,
        "scope": workspace.scope or None,
        "diary": workspace.path(f"{workspace.diaries}/{workspace.today}.md"),
        "created": created,
        "missing": missing,
        "git": shared,
    }
    lines = [f"host: {host.name}", f"workspace: {workspace.root} ({workspace.kind} store)", f"diary: {data['diary']}"]
    lines += [f"created: {', '.join(created)}"] if created else []
    lines += [f"git merges this store entry by entry; set: {', '.join(shared)}"] if shared else []
    if found_here and args.init:
        lines.append("adopted: hooks now deliver this store's lessons and MEMORY.md")
    elif found_here:
        lines.append("not adopted; it may have come with a clone, so ask the user before env_detect.py --init")
    elif missing and not args.init:
        lines.append(f"missing: {', '.join(missing)}; run env_detect.py --init")
    home = home_of(workspace)
    lines += [f"also recalled: {home.root}; `list` and `update` reach it with --workspace"] if home else []
    return Reply(data, lines)


def _share(workspace: Workspace, dry_run: bool) -> list[str]:
    from ..sync.git_setup import share

    return share(workspace, dry_run)
