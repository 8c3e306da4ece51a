"""`report`: one HTML page on whether the agent is getting better."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ..store.workspace import Workspace
from ..upkeep.report import trend
from ..upkeep.report.page import lead
from ..upkeep.report.write import write_report
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--output", default="", metavar="FILE", help="default: .learnings/.state/report.html")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    path, facts = write_report(workspace, args.output, args.dry_run)
    answer = trend.answer(workspace, facts.trend)
    reason = trend.reason(workspace, facts.trend)
    data = {
        "path": path,
        "finding": facts.trend.finding,
        "answer": workspace.say("{answer}. {reason}", answer=answer, reason=reason),
        "weeks": [asdict(week) for week in facts.trend.weeks],
    }
    found = lead(facts)
    return Reply(data, [workspace.say("{answer}. {reason}", answer=found.headline, reason=found.detail), path])
