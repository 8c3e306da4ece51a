"""`show`: one entry as it is written."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.redact import redact
from ..entries.ledgers import Ledgers, read_ledgers
from ..entries.stores import holder_of
from ..store.entry import Entry
from ..store.usage import log_use
from ..store.workspace import Workspace
from .list import entry_json, lacks_advice
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="an ID, key, @tag or FILE:LINE")


def run(args: Namespace, workspace: Workspace) -> Reply:
    def open_entry(ledgers: Ledgers) -> tuple[Entry, str]:
        entry = ledgers.find(args.id)
        return entry, redact(ledgers.text(entry)).replace("\r\n", "\n").strip()

    store = holder_of(workspace, args.id)
    entry, text = read_ledgers(store, open_entry)
    log_use(store, [entry.tag])
    lines = [f"{entry.path}:{entry.line}", text]
    if lacks_advice(entry):
        lines.append(f"No advice was found in it; `update {entry.name} --action TEXT` gives it.")
    return Reply({**entry_json(entry), "text": text}, lines)
