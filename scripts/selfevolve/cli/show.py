"""`show`: one entry as it is written."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.redact import redact
from ..entries.ledgers import Ledgers, read_ledgers
from ..store.entry import Entry
from ..store.locate import home_of
from ..store.usage import log_use
from ..store.workspace import Workspace
from .list import entry_json
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="an ID, key, @tag or FILE:LINE")


def run(args: Namespace, workspace: Workspace) -> Reply:
    def open_entry(ledgers: Ledgers) -> tuple[Entry, str]:
        entry = ledgers.find(args.id)
        return entry, redact(ledgers.text(entry)).replace("\r\n", "\n").strip()

    # Recall in a project also finds the home store's entries, so their IDs must open too.
    home = home_of(workspace)
    if home and not read_ledgers(workspace, lambda ledgers: ledgers.named(args.id)):
        workspace = home
    entry, text = read_ledgers(workspace, open_entry)
    log_use(workspace, [entry.tag])
    return Reply({**entry_json(entry), "text": text}, [f"{entry.path}:{entry.line}", text])
