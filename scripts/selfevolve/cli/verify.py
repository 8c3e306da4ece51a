"""`verify`: the evidence for a key, and what is missing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..entries.gate import MOST_POINTS, Evidence, rule_proposals
from ..entries.verify import UnknownKey, evidence_json, verify, verify_all
from ..store.workspace import GLOBAL, Workspace
from .reply import Reply, first


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", nargs="?", help="a Pattern-Key; exit 1 if it does not pass")
    parser.add_argument("--all", action="store_true", help="the keys that recur, strongest first")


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
    factors = ", ".join(f"{name} {points}/{MOST_POINTS[name]}" for name, points in evidence.factors.items())
    lines = [_verdict(evidence), f"  {factors}; VFM {evidence.vfm}"]
    return Reply(evidence_json(evidence), lines, int(not evidence.passed))


def _all(found: list[Evidence], as_json: bool) -> Reply:
    if as_json:
        return Reply({"keys": [evidence_json(evidence) for evidence in found]}, [])
    waiting = [evidence for evidence in found if not evidence.promoted]
    ready = [evidence for evidence in waiting if evidence.passed]
    # An agent reads this every day, and a key that was seen once or long ago asks nothing of it.
    verdicts = [_verdict(evidence) for evidence in ready + rule_proposals(waiting)]
    total = f"{len(found)} keys: {len(ready)} ready to promote, {len(found) - len(waiting)} promoted"
    if len(verdicts) < len(waiting):
        total += f", {len(waiting) - len(verdicts)} not repeated lately (--json has all)"
    return Reply({}, [*first(verdicts, 15, "--json has all"), total])


def _verdict(evidence: Evidence) -> str:
    name = evidence.key
    if evidence.scope != GLOBAL:
        name += f" ({evidence.lead.name}, {evidence.scope})"
    return f"{name}: confidence {evidence.confidence}, {_state(evidence)}"


def _state(evidence: Evidence) -> str:
    if evidence.promoted:
        return "already promoted"
    if evidence.passed:
        return "passes"
    return f"needs {'; '.join(evidence.missing)}"
