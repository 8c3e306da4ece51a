"""`recall`: search all memory."""

from __future__ import annotations

import re
import sys
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..search.recall import BUDGET_EACH, KINDS, recall
from ..search.render import FORMS
from ..store.workspace import Workspace
from .reply import Reply, write


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="plain text, in any language")
    parser.add_argument("--limit", type=int, default=10, help="most results (10)")
    parser.add_argument("--kind", action="append", choices=KINDS, help="may be given more than once")
    parser.add_argument("--area", default="")
    parser.add_argument("--since", default="", metavar="YYYY-MM-DD")
    parser.add_argument("--until", default="", metavar="YYYY-MM-DD")
    parser.add_argument("--budget", type=int, metavar="CHARS", help=f"most characters ({BUDGET_EACH} times the limit)")
    parser.add_argument("--format", choices=FORMS, default=FORMS[0])
    # argparse takes what this matches for a value and not an unknown option, so `--force-with-lease` can be a query.
    parser._negative_number_matcher = re.compile("-")


def run(args: Namespace, workspace: Workspace) -> Reply:
    for word in args.query if len(args.query) > 1 else ():
        if word.startswith("--"):
            raise Refusal(f"{word!r} is not an option; to search for it, put the whole query in quotes")
    form = "json" if args.json else args.format
    filters = {name: getattr(args, name) for name in ("area", "since", "until", "budget")}
    found = recall(workspace, " ".join(args.query), args.limit, kinds=args.kind or (), form=form, **filters)
    for reason in found.skipped:
        write(f"self-evolve: not searched: {reason}", sys.stderr)
    data = {"results": [result.data() for result in found.results]}
    return Reply(data, [found.text or "Nothing found. The search is by words, so try others."])
