"""`env`: where the store is, and setting one up."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..store.locate import locate_at, stores_in_view
from ..store.switch import is_off
from ..store.workspace import LEDGERS, MEMORY, Workspace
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
    host = workspace.host.name
    if args.project:
        workspace = locate_at(workspace.project_root or workspace.cwd, workspace.today)
    awaits_adoption = workspace.exists and not workspace.adopted
    created: list[str] = []
    shared: list[str] = []
    if args.init:
        from ..sync.git_setup import share
        from ..upkeep.setup import initialise

        created = initialise(workspace, args.dry_run)
        shared = share(workspace, args.dry_run)
    missing = _missing(workspace)
    diary = workspace.path(f"{workspace.diaries}/{workspace.today}.md")
    data = {
        "host": host,
        "workspace": workspace.root,
        "kind": workspace.kind,
        "adopted": workspace.adopted,
        "scope": workspace.scope or None,
        "off": is_off(workspace.cwd),
        "diary": diary,
        "created": created,
        "missing": missing,
        "git": shared,
    }
    lines = [f"host: {host}", f"workspace: {workspace.root} ({workspace.kind} store)", f"diary: {diary}"]
    if args.init:
        lines += _what_was_done(created, shared, awaits_adoption)
    else:
        lines += _what_to_do(missing, awaits_adoption)
    lines += [f"also recalled: {store.root}" for store in stores_in_view(workspace)[1:]]
    if data["off"]:
        lines.append("off: hooks neither capture nor deliver here")
    return Reply(data, lines)


def _missing(workspace: Workspace) -> list[str]:
    names = [MEMORY, *map(workspace.ledger, LEDGERS)]
    return [name for name in names if not os.path.exists(workspace.path(name))]


def _what_was_done(created: list[str], shared: list[str], adopted: bool) -> list[str]:
    lines = []
    if created:
        lines.append(f"created: {', '.join(created)}")
    if shared:
        lines.append(f"git merges this store entry by entry; set: {', '.join(shared)}")
    if adopted:
        lines.append("adopted: hooks now deliver this store's lessons and MEMORY.md")
    return lines


def _what_to_do(missing: list[str], awaits_adoption: bool) -> list[str]:
    if awaits_adoption:
        return ["not adopted; it may have come with a clone, so ask the user before env_detect.py --init"]
    if missing:
        return [f"missing: {', '.join(missing)}; run env_detect.py --init"]
    return []
