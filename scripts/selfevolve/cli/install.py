"""`install`: show the changes, ask once, make them, and check the result."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..base.assets import command
from ..base.errors import Refusal
from ..install import schedule
from ..install.doctor import BROKEN, LAST_JOB, examine
from ..install.installer import TARGETS, carry_out, detect, plan_install
from ..install.job import AGENTS
from ..install.plan import Plan
from ..install.receipt import Receipt
from ..install.target import Choices
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, write


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", action="append", choices=list(TARGETS), help="only this host; may be repeated")
    parser.add_argument("--no-schedule", action="store_true", help="leave the schedule as it is")
    parser.add_argument("--at", metavar="HH:MM", help=f"when the daily job runs ({schedule.DEFAULT_TIME} at first)")
    parser.add_argument("--agent", choices=[*AGENTS, "none"], help="this host does the worksheet daily, at model cost")
    parser.add_argument("--mcp", action="store_true", help="also register the MCP server")
    parser.add_argument("--share", action="store_true", help="all hosts use one store; --workspace DIR names it")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--accept-plugin", action="store_true", help="with --yes: your consent to the OpenClaw plugin")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    receipt = Receipt()
    targets = [TARGETS[name] for name in dict.fromkeys(args.host)] if args.host else detect()
    named = workspace.root if workspace.kind == "named" else ""
    choices = Choices(
        store=named or (targets[0].stores(Choices())[0] if args.share else ""),
        share=args.share or bool(args.workspace),
        mcp=args.mcp,
        consent=args.accept_plugin or not args.yes,
        schedule=not args.no_schedule,
        at=schedule.checked_time(args.at) if args.at is not None else "",
        agent=args.agent or "",
    )
    plans = plan_install(receipt, targets, choices, workspace.today)
    reply = settle(args, receipt, plans)
    if reply.data["done"] and reply.data["changes"] and not reply.code:
        return _checked(reply, workspace)
    return reply


def settle(args: Namespace, receipt: Receipt, plans: list[Plan]) -> Reply:
    """Carry out the plans unless this is a dry run or the user says no."""
    asking = not (args.yes or args.dry_run) and any(plan.changes for plan in plans)
    if asking and not _agrees(plans):
        return Reply({"done": False}, ["Nothing was changed."], 1)
    if not args.dry_run:
        carry_out(receipt, plans)
    made = [{"part": plan.title, "stage": each.stage, "what": each.what} for plan in plans for each in plan.changes]
    said = {kind: [text for plan in plans for text in getattr(plan, kind)] for kind in ("problems", "steps", "notes")}
    lines = _describe(plans, with_changes=not asking)
    if not args.dry_run:
        lines.append("Not all of it could be done." if said["problems"] else "Done." if made else "Nothing to change.")
    data = {"done": not args.dry_run, "changes": made, **said}
    return Reply(data, lines or ["Nothing to change."], int(bool(said["problems"])))


def _describe(plans: list[Plan], with_changes: bool = True) -> list[str]:
    lines = []
    for plan in plans:
        items = [change.what for change in plan.changes if with_changes]
        for label, texts in (("note", plan.notes), ("PROBLEM", plan.problems), ("YOUR STEP", plan.steps)):
            items += [f"{label}: {text}" for text in texts]
        lines += [plan.title, *(f"  - {item}" for item in items)] if items else []
    return lines


def _agrees(plans: list[Plan]) -> bool:
    write("\n".join([*_describe(plans), "Make these changes? [y/N]"]), sys.stderr)
    answer = sys.stdin.buffer.readline()
    if not answer:
        raise Refusal("there is nobody to ask, and nothing was changed; pass --yes to agree")
    return answer.strip().lower() in (b"y", b"yes")


def _checked(reply: Reply, workspace: Workspace) -> Reply:
    findings = [finding for finding in examine(workspace) if finding.stage != LAST_JOB]
    broken = [finding.line() for finding in findings if finding.status == BROKEN]
    verdict = broken or [f"Doctor found nothing broken in {len(findings)} checks."]
    offer = f"To learn from your past sessions now: {command('harvest')}"
    return Reply({**reply.data, "problems": broken}, [*reply.lines, *verdict, offer], int(bool(broken)))
