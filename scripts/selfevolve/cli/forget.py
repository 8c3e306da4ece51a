"""`forget`: delete an entry for good."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.redact import redact
from ..store.workspace import Workspace
from ..upkeep.forget import forget
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="an ID, key, @tag or FILE:LINE; this cannot be undone")
    parser.add_argument("--whole", action="store_true", help="also text that follows a separator inside the entry")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    gone = forget(workspace, args.id, args.dry_run, args.whole)
    quoted = [f"still quoted in {', '.join(gone.still_quoted_in)}; edit by hand"] if gone.still_quoted_in else []
    lines = ["This would be deleted:", redact(gone.text).strip()] if args.dry_run else [f"forgot {gone.name}"]
    return Reply({"forgotten": gone.name, "still_quoted_in": gone.still_quoted_in}, [*lines, *quoted])
