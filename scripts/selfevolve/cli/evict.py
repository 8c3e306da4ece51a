"""`evict`: score the ledgers and archive what has decayed."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..entries.decisions import forecast
from ..entries.eviction import ARCHIVE, EXEMPT, KEEP, Decision
from ..store.locate import locate
from ..store.workspace import LEDGERS, Workspace
from .reply import Reply, add_dry_run, first


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", help="one ledger; the default is all three")
    parser.add_argument("--verbose", action="store_true", help="print every decision")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    only = ""
    if args.file:
        workspace, only = _ledger(workspace, args.file)
    if args.dry_run:
        return _reply(forecast(workspace, only), args)
    from ..entries.audit import audit, failures
    from ..entries.evict import evict
    from ..store.clock import WAITING, ageing_waits

    if ageing_waits(workspace):
        return Reply({"entries": []}, [WAITING])
    failed = failures(audit(workspace))
    if failed:
        return Reply({"entries": [], "audit": failed}, ["The audit failed, so nothing moved:", *failed], 1)
    return _reply(evict(workspace, only), args)


def _reply(decisions: list[Decision], args: Namespace) -> Reply:
    if args.json:
        return Reply({"entries": [_row(decision) for decision in decisions]}, [])
    return Reply({}, [*_lines(decisions, args.verbose), _total(decisions)])


def _row(decision: Decision) -> dict[str, object]:
    return {
        "id": decision.entry.id or None,
        "name": decision.entry.name,
        "score": round(decision.score, 2),
        "verdict": decision.verdict,
        "reason": decision.reason,
    }


def _lines(decisions: list[Decision], verbose: bool) -> list[str]:
    if verbose:
        return [_line(decision) for decision in decisions]
    archived = [_line(decision) for decision in decisions if decision.verdict == ARCHIVE]
    return first(archived, 20, "--verbose has all")


def _line(decision: Decision) -> str:
    return f"{decision.verdict} {decision.entry.name} (score {decision.score:.1f}): {decision.reason}"


def _total(decisions: list[Decision]) -> str:
    verdicts = [decision.verdict for decision in decisions]
    return f"{verdicts.count(ARCHIVE)} archived, {verdicts.count(KEEP)} kept, {verdicts.count(EXEMPT)} exempt"


def _ledger(workspace: Workspace, file: str) -> tuple[Workspace, str]:
    """A ledger by its path, which may be in another store unless one was named, or by its bare name."""
    folder, name = os.path.split(os.path.abspath(file))
    if os.path.isfile(file) and os.path.basename(folder) == ".learnings" and workspace.kind != "named":
        workspace = locate(os.path.dirname(folder), workspace.today)
    path = file
    if not os.path.exists(path):
        path = workspace.path(f".learnings/{name}")
    for ledger in map(workspace.ledger, LEDGERS):
        if os.path.exists(path) and os.path.realpath(workspace.path(ledger)) == os.path.realpath(path):
            return workspace, ledger
    raise Refusal(f"{file} is not a ledger of {workspace.root}; name .learnings/{' or '.join(LEDGERS.values())}")
