"""`mcp`: serve the Model Context Protocol on standard input and output."""

from __future__ import annotations

import gc
import os
import sys
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..hosts.host import HOSTS
from ..mcp.server import serve
from ..store.locate import locate
from ..store.workspace import Workspace
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", choices=HOSTS, help="the host that starts it, which decides the home store")


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.json:
        raise Refusal("mcp always speaks JSON; leave out --json")
    gc.set_threshold(5000)  # the high threshold of a short command would let a long-lived one hoard memory
    # Claude Code names the project, and may start a plugin's server somewhere else.
    folder = os.environ.get("CLAUDE_PROJECT_DIR") if args.host in (None, "claude-code") else None
    serve(lambda: locate(args.workspace, args.today, HOSTS.get(args.host), folder), sys.stdin.buffer, sys.stdout.buffer)
    return Reply({}, [])
