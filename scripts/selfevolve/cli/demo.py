"""`demo`: the whole pipeline on a sample, leaving nothing behind."""

from __future__ import annotations

import os
import tempfile
from argparse import ArgumentParser, Namespace

from ..base.assets import command
from ..demo import play
from ..store.workspace import Workspace
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the common options."""


def run(args: Namespace, workspace: Workspace) -> Reply:
    with tempfile.TemporaryDirectory(prefix="self-evolve-demo-") as folder:
        story = list(play(os.path.realpath(folder), workspace.today))
    lines = ["The real scripts and hooks, with a scripted agent, in a scratch folder.", *story]
    lines += ["", f"To set it up for your own agent: {command('install')}"]
    return Reply({"lines": lines}, lines)
