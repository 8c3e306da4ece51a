"""`mcp`: serve the Model Context Protocol on standard input and output."""

from __future__ import annotations

import gc
import os
import sys
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..hosts.host import HOSTS, Host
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
    host = HOSTS.get(args.host)
    folder = _project_folder(host)
    serve(lambda: locate(args.workspace, args.today, host, folder), sys.stdin.buffer, sys.stdout.buffer)
    return Reply({}, [])


def _project_folder(named: Host | None) -> str | None:
    """A host may start a plugin's server somewhere else, and name the project in a variable."""
    for host in HOSTS.values():
        if named in (None, host) and os.environ.get(host.project_variable):
            return os.environ[host.project_variable]
    return None
