"""`update`: change entries."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..entries.update import SETTABLE_STATUSES, update
from ..store.workspace import Workspace
from .fields import add_fields, given_fields
from .list import entry_json
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="IDs, keys, @tags or FILE:LINE; one --key links repeats")
    add_fields(parser)
    parser.add_argument("--status", help=f"{', '.join(SETTABLE_STATUSES)}; setting one withdraws the entry's rule")
    parser.add_argument("--keep", choices=("newer", "earlier"), default="", help="settle conflicting advice")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    entries = update(workspace, args.ids, given_fields(args, "status"), args.keep, args.dry_run)
    lines = []
    for entry, lost_rule in entries.items():
        line = f"updated {entry.name} ({entry.status})"
        if lost_rule:
            line += "; its rule is withdrawn"
        lines.append(line)
    return Reply({"entries": [entry_json(entry) for entry in entries]}, lines)
