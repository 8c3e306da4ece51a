"""`undo`: reverse one change."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..store.history import latest_change, undo
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", type=int, help="a number from `history`; the default is the latest change")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    store = workspace
    number = args.id
    if number is None:
        store, number = latest_change(workspace)
    change = undo(store, number, args.dry_run)
    if not args.dry_run and any("/skills/" in name for name in change["files"]):
        from ..skills.review import reinstall

        reinstall(store, change["files"])
    files = ", ".join(first(change["files"], 4, "files"))
    line = f"undid {change['id']} ({change['reason']}): {files}"
    if store is not workspace:
        line += f" in {store.root}"
    return Reply({"undone": change["id"], "files": change["files"], "workspace": store.root}, [line])
