"""`uninstall`: the reverse of `install`, with the same flags."""

from __future__ import annotations

from argparse import Namespace

from ..install.installer import plan_uninstall
from ..install.receipt import Receipt
from ..install.targets import TARGETS
from ..store.workspace import Workspace
from .install import add_arguments, named_targets
from .install_dialogue import settle
from .reply import Reply

__all__ = ["add_arguments", "run"]


def run(args: Namespace, workspace: Workspace) -> Reply:
    receipt = Receipt.load()
    targets = named_targets(args) or list(TARGETS.values())
    return settle(args, receipt, plan_uninstall(receipt, targets, not args.no_schedule, workspace.today))
