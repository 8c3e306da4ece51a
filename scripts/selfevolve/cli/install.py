"""`install`: show the changes, ask, make them, check the result, and offer to learn from past sessions."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..base.assets import command
from ..base.errors import Refusal
from ..install import schedule
from ..install.doctor import BROKEN, LAST_JOB, examine
from ..install.installer import carry_out, detect, plan_install
from ..install.plan import Plan
from ..install.receipt import Receipt
from ..install.target import Choices, Target
from ..install.targets import AGENTS, TARGETS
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
    receipt = Receipt.load()
    targets = named_targets(args) or detect()
    plans = plan_install(receipt, targets, _choices(args, workspace, targets), workspace.today)
    reply = settle(args, receipt, plans)
    if reply.data["done"] and reply.data["changes"] and not reply.code:
        return _checked(reply, workspace)
    return reply


def named_targets(args: Namespace) -> list[Target]:
    return [TARGETS[name] for name in dict.fromkeys(args.host or ())]


def settle(args: Namespace, receipt: Receipt, plans: list[Plan]) -> Reply:
    """Carry out the plans unless this is a dry run or the user says no."""
    asking = not (args.yes or args.dry_run) and any(plan.changes for plan in plans)
    if asking and not _agrees("\n".join([*_describe(plans), "Make these changes?"])):
        return Reply({"done": False}, ["Nothing was changed."], 1)
    if not args.dry_run:
        carry_out(receipt, plans)
    changes = [{"part": plan.title, "stage": each.stage, "what": each.what} for plan in plans for each in plan.changes]
    problems = [problem for plan in plans for problem in plan.problems]
    data = {
        "done": not args.dry_run,
        "changes": changes,
        "problems": problems,
        "steps": [step for plan in plans for step in plan.steps],
        "notes": [note for plan in plans for note in plan.notes],
    }
    lines = _describe(plans, with_changes=not asking)
    if not (changes or problems):
        lines.append("Nothing to change.")
    elif problems and not args.dry_run:
        lines.append("Not all of it could be done.")
    elif not args.dry_run:
        lines.append("Done.")
    return Reply(data, lines, int(bool(problems)))


def _choices(args: Namespace, workspace: Workspace, targets: list[Target]) -> Choices:
    store = ""
    if workspace.kind == "named":
        store = workspace.root
    elif args.share:
        store = targets[0].stores(Choices())[0]
    at = ""
    if args.at is not None:
        at = schedule.checked_time(args.at)
    return Choices(
        store=store,
        share=args.share or bool(args.workspace),
        mcp=args.mcp,
        consent=args.accept_plugin or not args.yes,
        schedule=not args.no_schedule,
        at=at,
        agent=args.agent or "",
    )


def _describe(plans: list[Plan], with_changes: bool = True) -> list[str]:
    lines = []
    for plan in plans:
        items = [change.what for change in plan.changes if with_changes]
        items += [f"note: {note}" for note in plan.notes]
        items += [f"PROBLEM: {problem}" for problem in plan.problems]
        items += [f"YOUR STEP: {step}" for step in plan.steps]
        if items:
            lines.append(plan.title)
            lines += [f"  - {item}" for item in items]
    return lines


def _agrees(question: str) -> bool:
    write(f"{question} [y/N]", sys.stderr)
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
