"""`bundle`: the five scripts, each as one file that needs no other; or the skill as a folder to publish."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..install.bundle import bundle, export_skill
from ..install.copies import skill_files
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where to write them; made if it is missing")
    parser.add_argument("--skill", action="store_true", help="write DIR/self-evolve, a folder for ClawHub, instead")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    folder = os.path.abspath(os.path.expanduser(args.folder))
    if args.skill:
        paths = [export_skill(folder, skill_files(), args.dry_run)]
    else:
        paths = bundle(folder, skill_files(), args.dry_run)
    return Reply({"files": paths}, paths)
