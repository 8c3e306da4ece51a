"""`evict`: score the ledgers and archive what has decayed."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..entries.evict import evict
from ..entries.eviction import Decision
from ..store.locate import locate
from ..store.workspace import LEDGERS, Workspace
from .reply import Reply, add_dry_run, first


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", help="one ledger; the default is all three")
    parser.add_argument("--verbose", action="store_true", help="print every decision")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    workspace, only = _ledger(workspace, args.file) if args.file else (workspace, "")
    if not args.dry_run:
        from ..entries.audit import audit, failures

        failed = failures(audit(workspace))
        if failed:
            return Reply({"entries": [], "audit": failed}, ["The audit failed, so nothing moved:", *failed], 1)
    decisions = evict(workspace, only, args.dry_run)
    if args.json:
        rows = [
            {
                "id": d.entry.id or None,
                "name": d.entry.name,
                "score": round(d.score, 2),
                "verdict": d.verdict,
                "reason": d.reason,
            }
            for d in decisions
        ]
        return Reply({"entries": rows}, [])
    verdicts = [decision.verdict for decision in decisions]
    lines = [_line(decision) for decision in decisions if args.verbose or decision.verdict == "archive"]
    total = f"{verdicts.count('archive')} archived, {verdicts.count('keep')} kept, {verdicts.count('exempt')} exempt"
    return Reply({}, [*(lines if args.verbose else first(lines, 20, "--verbose has all")), total])


def _line(decision: Decision) -> str:
    return f"{decision.verdict} {decision.entry.name} (score {decision.score:.1f}): {decision.reason}"


def _ledger(workspace: Workspace, file: str) -> tuple[Workspace, str]:
    """A ledger by its path, which may be in another store unless one was named, or by its bare name."""
    folder, name = os.path.split(os.path.abspath(file))
    if os.path.isfile(file) and os.path.basename(folder) == ".learnings" and workspace.kind != "named":
        workspace = locate(os.path.dirname(folder), workspace.today)
    path = os.path.realpath(file if os.path.exists(file) else workspace.path(f".learnings/{name}"))
    for ledger in map(workspace.ledger, LEDGERS):
        if os.path.realpath(workspace.path(ledger)) == path and os.path.exists(path):
            return workspace, ledger
    raise Refusal(f"{file} is not a ledger of {workspace.root}; name .learnings/{' or '.join(LEDGERS.values())}")
