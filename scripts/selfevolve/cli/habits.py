"""`habits`: what the agent keeps getting wrong, from the transcripts on disk. It changes nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..capture.survey import survey_disk
from ..store.workspace import Workspace
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="transcripts or folders; the default is each host's")


def run(args: Namespace, workspace: Workspace) -> Reply:
    survey = survey_disk(workspace, args.paths)
    if args.paths and not survey.sessions:
        raise Refusal(f"{args.paths[0]} holds no tool calls in any host's format; name a transcript or its folder")
    return Reply(survey.as_json(), survey.lines())
