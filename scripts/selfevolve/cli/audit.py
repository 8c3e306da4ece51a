"""`audit`: check eviction against entries of known fate."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from ..entries.audit import audit, failures
from ..store.workspace import Workspace
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--verbose", action="store_true", help="print every case")


def run(args: Namespace, workspace: Workspace) -> Reply:
    findings = audit(workspace)
    failed = failures(findings)
    lines = [f"ok {finding.name}: {finding.actual}" for finding in findings if args.verbose and finding.passed]
    lines += [f"FAIL {failure}" for failure in failed]
    lines.append(f"{len(findings) - len(failed)} of {len(findings)} cases hold")
    cases = [{**asdict(finding), "passed": finding.passed} for finding in findings]
    return Reply({"passed": not failed, "cases": cases}, lines, int(bool(failed)))
