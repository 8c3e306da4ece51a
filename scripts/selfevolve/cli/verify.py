"""`verify`: the evidence for a key, and what is missing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..entries.gate import Evidence
from ..entries.verify import UnknownKey, evidence_json, verify, verify_all
from ..store.workspace import GLOBAL, Workspace
from .reply import Reply, first

_MOST = {"recurrence": 30, "tasks": 30, "confirmed": 25, "pathology": 15}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", nargs="?", help="a Pattern-Key; exit 1 if it does not pass")
    parser.add_argument("--all", action="store_true", help="every key, strongest first")


def run(args: Namespace, workspace: Workspace) -> Reply:
    if bool(args.key) == args.all:
        raise Refusal("give one KEY, or --all")
    if args.all:
        return _all(verify_all(workspace), args.json)
    try:
        evidence = verify(workspace, args.key)
    except UnknownKey as unknown:
        nothing = {"confidence": 0, "recurrence": 0, "tasks": 0, "passed": False, "missing": ["an entry with this key"]}
        return Reply({"key": args.key, **nothing, "near": unknown.near}, [str(unknown)], 1)
    factors = ", ".join(f"{name} {points}/{_MOST[name]}" for name, points in evidence.factors.items())
    return Reply(
        evidence_json(evidence), [_verdict(evidence), f"  {factors}; VFM {evidence.vfm}"], int(not evidence.passed)
    )


def _all(found: list[Evidence], as_json: bool) -> Reply:
    waiting = [evidence for evidence in found if not evidence.promoted]
    ready = sum(evidence.passed for evidence in waiting)
    total = f"{len(found)} keys: {ready} ready to promote, {len(found) - len(waiting)} promoted"
    rows = [evidence_json(evidence) for evidence in found] if as_json else []
    return Reply({"keys": rows}, [*first([_verdict(evidence) for evidence in waiting], 15, "--json has all"), total])


def _verdict(evidence: Evidence) -> str:
    name = evidence.key if evidence.scope == GLOBAL else f"{evidence.key} ({evidence.lead.name}, {evidence.scope})"
    state = "passes" if evidence.passed else f"needs {'; '.join(evidence.missing)}"
    return f"{name}: confidence {evidence.confidence}, {'already promoted' if evidence.promoted else state}"
