"""`uninstall`: the reverse of `install`, with the same flags."""

from __future__ import annotations

from argparse import Namespace

from ..install.installer import TARGETS, plan_uninstall
from ..install.receipt import Receipt
from ..store.workspace import Workspace
from .install import add_arguments, settle
from .reply import Reply

__all__ = ["add_arguments", "run"]


def run(args: Namespace, workspace: Workspace) -> Reply:
    receipt = Receipt()
    targets = [TARGETS[name] for name in dict.fromkeys(args.host or TARGETS)]
    return settle(args, receipt, plan_uninstall(receipt, targets, not args.no_schedule, workspace.today))
