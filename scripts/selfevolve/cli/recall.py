"""`recall`: search all memory."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..search.recall import BUDGET_EACH, KINDS, recall
from ..search.render import FORMS
from ..store.workspace import Workspace
from .reply import Reply, write


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="*", metavar="QUERY", help="plain text, in any language")
    parser.add_argument("--limit", type=int, default=10, help="most results (10)")
    parser.add_argument("--kind", action="append", choices=KINDS, help="may be given more than once")
    parser.add_argument("--area", default="")
    parser.add_argument("--since", default="", metavar="YYYY-MM-DD")
    parser.add_argument("--until", default="", metavar="YYYY-MM-DD")
    parser.add_argument("--budget", type=int, metavar="CHARS", help=f"most characters ({BUDGET_EACH} times the limit)")
    parser.add_argument("--format", choices=FORMS, default=FORMS[0])
    parser.set_defaults(unknown_words=[])  # so that `--force-with-lease` can be a query


def run(args: Namespace, workspace: Workspace) -> Reply:
    found = recall(
        workspace,
        _query(args),
        args.limit,
        kinds=args.kind or (),
        area=args.area,
        since=args.since,
        until=args.until,
        budget=args.budget,
        form="json" if args.json else args.format,
    )
    for reason in found.skipped:
        write(f"self-evolve: not searched: {reason}", sys.stderr)
    data = {"results": [result.data() for result in found.results]}
    return Reply(data, [found.text or "Nothing found. The search is by words, so try others."])


def _query(args: Namespace) -> str:
    """Beside other words, an unknown option is more likely a slip than something to search for."""
    words = [*args.query, *args.unknown_words]
    for word in args.unknown_words:
        if word.startswith("--") and len(words) > 1:
            raise Refusal(f"{word!r} is not an option; to search for it, put the whole query in quotes")
    return " ".join(words)
