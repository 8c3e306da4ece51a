"""`install`: show the changes, ask, make them, check the result, and offer to learn from past sessions."""

from __future__ import annotations

import os
import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from ..base.assets import PYTHON, command
from ..base.text import counted
from ..capture.survey import survey_disk
from ..hosts.transcripts import find_transcripts
from ..install import one_memory, schedule
from ..install.doctor import BROKEN, LAST_JOB, PRIVACY, examine
from ..install.installer import detect, installed, plan_install
from ..install.receipt import Receipt
from ..install.target import Choices, Target
from ..install.targets import AGENTS, TARGETS
from ..store.workspace import Workspace
from . import harvest
from .install_dialogue import agrees, can_offer, settle
from .reply import Reply, add_dry_run, write


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", action="append", choices=list(TARGETS), help="only this host; may be repeated")
    parser.add_argument("--no-schedule", action="store_true", help="leave the schedule as it is")
    parser.add_argument("--at", metavar="HH:MM", help=f"when the daily job runs ({schedule.DEFAULT_TIME} at first)")
    parser.add_argument("--agent", choices=[*AGENTS, "none"], help="this host does the worksheet daily, at model cost")
    parser.add_argument("--mcp", action="store_true", help="also register the MCP server")
    parser.add_argument("--share", action="store_true", help="all hosts use one store; --workspace DIR names it")
    parser.add_argument("--one-memory", action="store_true", help="the coding hosts use one store; lessons move there")
    parser.add_argument("--harvest", action="store_true", help="then learn from past sessions, without asking")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--accept-plugin", action="store_true", help="with --yes: your consent to the OpenClaw plugin")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    receipt = Receipt.load()
    targets = named_targets(args) or detect()
    choices = _choices(args, workspace, targets)
    everywhere = list(dict.fromkeys([*targets, *installed(receipt)]))
    roots = one_memory.separate_stores(everywhere)
    can_unite = len(roots) > 1 and not choices.store
    if can_unite and _wants_one_memory(args, receipt, everywhere):
        choices = replace(choices, one_memory=one_memory.fullest(roots, workspace.today))
        # Each host's sandbox must be told of the new store.
        targets = list(dict.fromkeys([*targets, *one_memory.coding(everywhere)]))
    plans = plan_install(receipt, targets, choices, workspace.today)
    if can_unite and not choices.one_memory and any(plan.changes for plan in plans):
        plans[0].notes.append(
            f"each coding host keeps its own memory; for one in all: {command('install', '--one-memory')}"
        )
    reply = settle(args, receipt, plans)
    if reply.code or not reply.data["done"] or not (reply.data["changes"] or args.harvest):
        return reply
    reply = _checked(reply, workspace)
    if reply.code:
        return reply
    return _with_first_steps(reply, args, workspace, targets)


def named_targets(args: Namespace) -> list[Target]:
    return [TARGETS[name] for name in dict.fromkeys(args.host or ())]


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


def _wants_one_memory(args: Namespace, receipt: Receipt, targets: list[Target]) -> bool:
    if args.one_memory:
        return True
    hosts = one_memory.coding(targets)
    has_new_host = any(target.name not in receipt.skills for target in hosts)
    titles = " and ".join(target.title for target in hosts)
    return has_new_host and can_offer(args) and agrees(f"Keep one memory for {titles}?", by_default=True)


def _checked(reply: Reply, workspace: Workspace) -> Reply:
    findings = [finding for finding in examine(workspace) if finding.stage != LAST_JOB]
    broken = [finding.line() for finding in findings if finding.status == BROKEN]
    verdict = broken or [f"Doctor found nothing broken in {len(findings)} checks."]
    leaks = [finding.line() for finding in findings if finding.stage == PRIVACY]
    return Reply({**reply.data, "problems": broken}, [*reply.lines, *verdict, *leaks], int(bool(broken)))


def _with_first_steps(reply: Reply, args: Namespace, workspace: Workspace, targets: list[Target]) -> Reply:
    hosts = [target.host for target in targets]
    paths = [transcript.path for transcript in find_transcripts([]) if transcript.host in hosts]
    data = dict(reply.data)
    lines = list(reply.lines)
    wants_harvest = args.harvest
    is_asked = bool(paths) and not args.harvest and can_offer(args)
    if is_asked:
        write("\n".join(lines))
        lines.clear()
        wants_harvest = agrees(
            f"Learn from your past sessions ({counted(len(paths), 'transcript')}) now?", by_default=True
        )
    if paths and wants_harvest:
        learned = harvest.run(Namespace(paths=paths, host=None, dry_run=False), workspace)
        data["harvest"] = learned.data
        lines += learned.lines
    # Somebody who has just said no does not want them read.
    if paths and (wants_harvest or not is_asked):
        survey = survey_disk(workspace, paths)
        data["habits"] = survey.as_json()
        lines += ["", *survey.lines(), ""]
    # The host's permission rules name its own copy, and the clone may be deleted.
    script = os.path.join(targets[0].skill, "scripts", "evolve.py").replace(os.sep, "/")
    evolve = shlex.join([PYTHON, script])
    if paths and not wants_harvest:
        lines.append(f"To learn from your past sessions now: {evolve} harvest")
    lines.append(f"Next, to have the rules in your own files held too, ask your agent to run: {evolve} import")
    return Reply(data, lines)
