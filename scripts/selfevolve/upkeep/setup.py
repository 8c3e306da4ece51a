"""Setting up a store. No file that exists is touched."""

from __future__ import annotations

import os

from ..base.assets import template
from ..capture.state import inherit
from ..hosts.homes import adopt
from ..store.locate import home_of
from ..store.transaction import Transaction, transact
from ..store.workspace import LEDGERS, MEMORY, Workspace


def initialise(workspace: Workspace, dry_run: bool = False) -> list[str]:
    """Create what is missing and adopt the store. Returns the names of the new files."""
    wanted = {MEMORY: MEMORY, **{workspace.ledger(kind): name for kind, name in LEDGERS.items()}}

    def plan(transaction: Transaction) -> list[str]:
        missing = [name for name in wanted if not os.path.lexists(workspace.path(name))]
        for name in missing:
            transaction.write(name, template(wanted[name]))
        return missing

    if not dry_run:
        adopt(workspace.root)  # first, since only an adopted store is written through its links
    created = transact(workspace, "init", plan, dry_run)
    if not dry_run:
        os.makedirs(workspace.path(workspace.diaries), exist_ok=True)
        workspace.make_state()
        workspace.note_project()
        home = home_of(workspace)
        if home:
            inherit(workspace, home)
    return created
