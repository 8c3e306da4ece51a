"""`reflect`: add the agent's own words to the week's narrative."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..store.workspace import Workspace
from ..upkeep.narrative_files import add_reflection
from .reply import Reply, add_dry_run, read_input


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "text", metavar="TEXT", help="what caused the week's mistakes and what will change; - reads stdin"
    )
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    text = args.text
    if text == "-":
        text = read_input()
    name = add_reflection(workspace, text, args.dry_run)
    return Reply({"narrative": name}, [workspace.say("Added the reflection to {path}", path=workspace.path(name))])
