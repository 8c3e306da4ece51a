"""`job`: what the schedule runs."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..base.errors import Busy
from ..install.job import Agent, run_job
from ..install.targets import AGENTS
from ..store.workspace import Workspace
from .reply import Reply, write


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--agent", choices=list(AGENTS), help="have this host, headless, do each waiting worksheet")


def run(args: Namespace, workspace: Workspace) -> Reply:
    agent = None
    if args.agent:
        agent = Agent(AGENTS[args.agent].host, AGENTS[args.agent].headless)
    try:
        steps = run_job(workspace, agent)
    except Busy:
        return Reply({"steps": []}, ["The last run has not finished, so this one is skipped."])
    failed = [step for step in steps if step.error]
    for step in failed:
        write(f"self-evolve: {step.step}: {step.error}", sys.stderr)  # cron mails this
    lines = [f"{step.step}: done" for step in steps if not step.error]
    return Reply({"steps": [step._asdict() for step in steps]}, lines, int(bool(failed)))
