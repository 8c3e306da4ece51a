"""`stats`: counts of lessons, episodes, skills and their use."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..store.workspace import Workspace
from ..upkeep.stats import describe, gather
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    """It has none of its own."""


def run(args: Namespace, workspace: Workspace) -> Reply:
    stats = gather(workspace)
    return Reply(stats, describe(stats))
