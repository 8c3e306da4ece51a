"""`on`: start capture and delivery in this project again."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..base.files import is_within
from ..store.switch import DISABLE, is_disabled, switch_on, switched_off
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    root = workspace.project_root or workspace.cwd
    switches = switched_off(workspace.cwd)
    for folder in switches:
        covers_others = not is_within(folder, root) and is_within(root, folder)
        if covers_others and os.path.isdir(folder):
            raise Refusal(f"all of {folder} is off, and this would turn on more than {root}; run `on` in that folder")
    if switches and not args.dry_run:
        switch_on(switches)
    lines = [f"on: hooks capture and deliver in {root}"]
    if is_disabled():
        lines.append(f"{DISABLE} is set, which keeps everything off in this shell; unset it")
    return Reply({"off": is_disabled(), "folder": root}, lines)
