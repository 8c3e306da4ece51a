"""`weekly`: the daily steps and the reflection, whether or not it is due."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..store.workspace import Workspace
from ..upkeep.daily import daily
from .daily import day_reply
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    return day_reply(daily(workspace, args.dry_run, reflect=True))
