"""`show`: one entry as it is written."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.redact import redact
from ..entries.ledgers import Book, read_book
from ..store.entry import Entry
from ..store.locate import home_of
from ..store.usage import log_use
from ..store.workspace import Workspace
from .list import entry_json
from .reply import Reply


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="an ID, key, @tag or FILE:LINE")


def run(args: Namespace, workspace: Workspace) -> Reply:
    def open_entry(book: Book) -> tuple[Entry, str]:
        entry = book.find(args.id)
        return entry, redact(book.text(entry)).replace("\r\n", "\n").strip()

    # Recall in a project also finds the home store's entries, so their IDs must open too.
    home = home_of(workspace)
    if home and not read_book(workspace, lambda book: book.named(args.id)):
        workspace = home
    entry, text = read_book(workspace, open_entry)
    log_use(workspace, [entry.tag])
    return Reply({**entry_json(entry), "text": text}, [f"{entry.path}:{entry.line}", text])
