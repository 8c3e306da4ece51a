"""`feedback`: a lesson or a skill helped, or did harm."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..skills.feedback import OUTCOMES, give_feedback
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("name", help="an entry's ID or key, or a skill's name")
    parser.add_argument("outcome", choices=OUTCOMES)
    parser.add_argument("--note", default="", metavar="TEXT", help="why; `history` shows it")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    feedback = give_feedback(workspace, args.name, args.outcome, args.note, args.dry_run)
    return Reply(feedback.as_json(), [str(feedback)])
