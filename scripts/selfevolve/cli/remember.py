"""`remember`: add a line to MEMORY.md."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ..memory.remember import LIFETIMES, remember
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="", help="one fact, in one sentence")
    parser.add_argument(
        "--keep",
        type=str.upper,
        choices=LIFETIMES,
        default="P1",
        help="P0 for good, P1 for 90 days (the default), P2 for 30",
    )
    parser.add_argument("--section", default="", metavar="TITLE", help="the heading to put it under; made if missing")
    parser.add_argument(
        "--replaces",
        action="append",
        default=[],
        metavar="TEXT",
        help="part of a line that moves to the archive; repeat it to merge several lines",
    )
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    result = remember(workspace, args.text, args.keep, args.section, args.replaces, args.dry_run)
    lines = [f"archived: {line}" for line in result.retired]
    if result.line:
        lines.append(f"MEMORY.md: {result.line}")
    return Reply(asdict(result), lines)
