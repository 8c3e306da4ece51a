"""`off`: stop capture and delivery in this project."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..store.switch import switch_off
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    root = workspace.project_root or workspace.cwd
    if not args.dry_run:
        switch_off(root)
    line = f"off: nothing is captured or delivered in {root} or below it. What is stored stays; `on` turns it back on."
    return Reply({"off": True, "folder": root}, [line])
