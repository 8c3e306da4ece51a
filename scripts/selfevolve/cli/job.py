"""`job`: what the schedule runs."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..base.errors import Busy
from ..install.job import AGENTS, run_job
from ..store.workspace import Workspace
from .reply import Reply, write


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", choices=list(AGENTS), help="have this host, headless, do each waiting worksheet")


def run(args: Namespace, workspace: Workspace) -> Reply:
    try:
        rows = run_job(workspace, args.agent)
    except Busy:
        return Reply({"steps": []}, ["The last run has not finished, so this one is skipped."])
    failed = [row for row in rows if row["error"]]
    for row in failed:
        write(f"self-evolve: {row['step']}: {row['error']}", sys.stderr)  # cron mails this
    return Reply({"steps": rows}, [f"{row['step']}: done" for row in rows if not row["error"]], int(bool(failed)))
