"""`list`: entries in file order."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.dates import parse_day
from ..base.redact import redact
from ..base.text import excerpt
from ..entries.ledgers import Ledgers, read_ledgers
from ..entries.verify import visible
from ..store.entry import CAPTURED, Entry
from ..store.labels import PREFIXES, PRIORITIES, read_status
from ..store.locate import stores_in_view
from ..store.workspace import Workspace
from .reply import Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_CHOICE_FILTERS = ("kind", "status", "priority")
_TEXT_FILTERS = ("area", "key", "where", "why", "scope")
_PLAIN_FIELDS = ("id", "kind", "status", "priority", "area", "where", "why", "scope", "first_seen", "last_seen", "path")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--archived", action="store_true", help="add the archives")
    parser.add_argument("--kind", choices=PREFIXES)
    parser.add_argument("--status", type=read_status)
    parser.add_argument("--priority", choices=PRIORITIES)
    for name in _TEXT_FILTERS:
        parser.add_argument(f"--{name}")
    parser.add_argument("--since", type=lambda text: parse_day(text, "--since"), metavar="YYYY-MM-DD")
    parser.add_argument("--limit", type=int, default=50, help="lines of text to print (50); --json has all")


def run(args: Namespace, workspace: Workspace) -> Reply:
    entries = _chosen(read_ledgers(workspace, Ledgers.entries), args)
    if args.json:
        return Reply({"entries": [entry_json(entry) for entry in entries]}, [])
    if args.scope:
        return Reply({}, _lines(entries, args.limit))
    in_sight = visible(workspace, entries)
    lines = _lines(in_sight, args.limit)
    if len(in_sight) < len(entries):
        lines.append(f"Other projects have {len(entries) - len(in_sight)} more; `list` outside any project shows them.")
    return Reply({}, lines + _elsewhere(workspace, args))


def _elsewhere(workspace: Workspace, args: Namespace) -> list[str]:
    """A global lesson that was recorded in a project is in the home store, and would seem lost."""
    lines = []
    for store in stores_in_view(workspace)[1:]:
        entries = visible(store, _chosen(read_ledgers(store, Ledgers.entries), args))
        if entries:
            lines.append(f"{store.root} has {len(entries)} more for here; give it as --workspace to list them.")
    return lines


def _lines(entries: list[Entry], limit: int) -> list[str]:
    if not entries:
        return ["No entries."]
    shown = entries[: max(0, limit)]
    lines = [_line(entry) for entry in shown]
    if len(shown) < len(entries):
        lines.append(f"… and {len(entries) - len(shown)} more (raise --limit)")
    lacking = sum(map(lacks_advice, entries))
    if lacking:
        lines.append(f"No advice was found in {lacking} of these; `update ID --action TEXT` gives it.")
    return lines


def lacks_advice(entry: Entry) -> bool:
    """Whether an entry that could guide the agent has nothing that says what to do."""
    return entry.in_force and not entry.advice and entry.source != CAPTURED


def entry_json(entry: Entry) -> dict[str, Any]:
    data: dict[str, Any] = {name: getattr(entry, name) or None for name in _PLAIN_FIELDS}
    data["name"] = entry.name
    data["line"] = entry.line
    data["pattern_key"] = entry.key or None
    data["recurrence"] = entry.recurrence
    data["summary"] = redact(entry.summary) or None
    data["action"] = redact(entry.action) or None
    data["archived"] = entry.archived
    return data


def _chosen(entries: list[Entry], args: Namespace) -> list[Entry]:
    if not args.archived:
        entries = [entry for entry in entries if not entry.archived]
    if args.since:
        entries = [entry for entry in entries if entry.last_seen >= args.since]
    for name in (*_CHOICE_FILTERS, *_TEXT_FILTERS):
        wanted = getattr(args, name)
        if wanted:
            entries = [entry for entry in entries if getattr(entry, name).lower() == wanted.lower()]
    return entries


def _line(entry: Entry) -> str:
    facts = [entry.name, entry.status, entry.last_seen, f"x{entry.recurrence}", entry.key, excerpt(entry.summary, 80)]
    if lacks_advice(entry):
        facts.append("(no advice)")
    return " ".join(filter(None, facts))
