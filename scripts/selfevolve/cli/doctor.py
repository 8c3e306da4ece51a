"""`doctor`: check the installation; exit 1 if a stage is broken or waits for the user."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..install.doctor import BROKEN, WAITING, examine
from ..store.workspace import Workspace
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(args: Namespace, workspace: Workspace) -> Reply:
    findings = examine(workspace)
    passed = not any(finding.status in (BROKEN, WAITING) for finding in findings)
    data = {"passed": passed, "checks": [finding._asdict() for finding in findings]}
    return Reply(data, [finding.line() for finding in findings], int(not passed))
