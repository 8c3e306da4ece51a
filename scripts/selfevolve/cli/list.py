"""`list`: entries in file order."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.dates import parse_day
from ..base.redact import redact
from ..base.text import excerpt
from ..entries.ledgers import Ledgers, read_ledgers
from ..store.entry import Entry
from ..store.labels import PREFIXES, PRIORITIES, read_status
from ..store.workspace import Workspace
from .reply import Reply, first

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FILTERS = ("kind", "status", "priority", "area", "key", "where", "why", "scope")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--archived", action="store_true", help="add the archives")
    parser.add_argument("--kind", choices=PREFIXES)
    parser.add_argument("--status", type=read_status)
    parser.add_argument("--priority", choices=PRIORITIES)
    for name in _FILTERS[3:]:
        parser.add_argument(f"--{name}")
    parser.add_argument("--since", type=lambda text: parse_day(text, "--since"), metavar="YYYY-MM-DD")
    parser.add_argument("--limit", type=int, default=50, help="lines of text to print (50); --json has all")


def run(args: Namespace, workspace: Workspace) -> Reply:
    wanted = {name: getattr(args, name).lower() for name in _FILTERS if getattr(args, name)}
    entries = [
        entry
        for entry in read_ledgers(workspace, Ledgers.entries)
        if (args.archived or not entry.archived)
        and entry.last_seen >= (args.since or "")
        and all(getattr(entry, name).lower() == value for name, value in wanted.items())
    ]
    if args.json:
        return Reply({"entries": [entry_json(entry) for entry in entries]}, [])
    lines = [_line(entry) if number < args.limit else "" for number, entry in enumerate(entries)]
    return Reply({}, first(lines, max(0, args.limit), "raise --limit") or ["No entries."])


def _line(entry: Entry) -> str:
    facts = (entry.name, entry.status, entry.last_seen, f"x{entry.recurrence}", entry.key, excerpt(entry.summary, 80))
    return " ".join(filter(None, facts))


def entry_json(entry: Entry) -> dict[str, Any]:
    plain = ("id", "kind", "status", "priority", "area", "where", "why", "scope", "first_seen", "last_seen", "path")
    return {
        **{name: getattr(entry, name) or None for name in plain},
        "name": entry.name,
        "line": entry.line,
        "pattern_key": entry.key or None,
        "recurrence": entry.recurrence,
        "summary": redact(entry.summary) or None,
        "action": redact(entry.action) or None,
        "archived": entry.archived,
    }
