"""`report`: one HTML page on whether the agent is getting better."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..store.workspace import Workspace
from ..upkeep.report.trend import ANSWERS
from ..upkeep.report.write import write_report
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--output", default="", metavar="FILE", help="default: .learnings/.state/report.html")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    path, trend = write_report(workspace, args.output, args.dry_run)
    answer = f"{ANSWERS[trend.finding]}. {trend.reason}"
    weeks = [dict(zip(("end", "new", "repeats"), week)) for week in zip(trend.week_ends, trend.new, trend.repeats)]
    return Reply({"path": path, "finding": trend.finding, "answer": answer, "weeks": weeks}, [answer, path])
