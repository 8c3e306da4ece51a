"""`history`: the changes that were made, newest first."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..store.history import history
from ..store.workspace import Workspace
from .reply import Reply, first


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, default=10, help="how many changes (10)")


def run(args: Namespace, workspace: Workspace) -> Reply:
    changes = history(workspace)[: max(0, args.limit)]
    lines = []
    for change in changes:
        state = " (undone)" if change["undone"] else ""
        files = ", ".join(first(change["files"], 4, "files"))
        lines.append(f"{change['id']} {change['day']} {change['reason']}{state}: {files}".rstrip(": "))
        lines += [f"    {note}" for note in first(change["notes"], 5, "--json has all")]
    return Reply({"changes": changes}, lines or ["No changes yet."])
