"""`bundle`: the five scripts, each as one file that needs no other."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..install.bundle import bundle
from ..install.copies import skill_files
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="where to write them; made if it is missing")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    paths = bundle(os.path.abspath(os.path.expanduser(args.folder)), skill_files(), args.dry_run)
    return Reply({"files": paths}, paths)
