"""`record`: from flags, or a batch of JSON lines."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..base.redact import MASK
from ..base.text import excerpt
from ..entries.record import KINDS, MAX_BATCH, Recorded, Report, record
from ..store.labels import WHERE, WHY
from ..store.locate import home_of
from ..store.workspace import GLOBAL, Workspace
from .fields import add_fields, given_fields
from .reply import Reply, add_dry_run, first, read_input


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", choices=KINDS)
    add_fields(parser)
    parser.add_argument(
        "--category", help="correction or preference if the user said so; else insight, best_practice, …"
    )
    parser.add_argument("--task", help="names the task outside a host session; the default is the date")
    parser.add_argument("--resolved", action="store_true", default=None, help="the fix was seen to work")
    parser.add_argument("--supersedes", metavar="ID", help="the entry that this one replaces")
    parser.add_argument("--stdin", action="store_true", help="read one JSON object a line; flags are their defaults")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if not args.kind and not args.stdin:
        raise Refusal(f"say what to record: {', '.join(KINDS)} or --stdin")
    if args.scope == GLOBAL:
        workspace = home_of(workspace) or workspace
    given = given_fields(args, "kind", "category", "task", "resolved", "supersedes")
    reports = _read_batch(workspace, given) if args.stdin else [Report(workspace, given)]
    new_tags = _new_tags(workspace, reports)
    results = record(workspace, reports, args.dry_run)
    rows = [result.as_json() for result in results]
    lines = first([line for result in results for line in _describe(result)], 30, "--json has all")
    lines += new_tags
    if any(MASK in text for report in reports for text in report.values.values()):
        lines.append(f"What looked like a secret was stored as {MASK}.")
    if not workspace.adopted:
        lines.append("Hooks pass over this store until it is adopted; if the user trusts it: env_detect.py --init")
    return Reply({**rows[-1], "adopted": workspace.adopted, **({"results": rows} if args.stdin else {})}, lines)


def _read_batch(workspace: Workspace, defaults: dict[str, object]) -> list[Report]:
    lines = [(number, line) for number, line in enumerate(read_input().split("\n"), 1) if line.strip()]
    if not 0 < len(lines) <= MAX_BATCH:
        raise Refusal(f"the input has {len(lines):,} lines; send 1 to {MAX_BATCH:,}, one JSON object on each")
    reports = []
    for number, line in lines:
        try:
            row = json.loads(line)
            if not isinstance(row, dict):
                raise Refusal("not a JSON object")
            reports.append(Report(workspace, {**defaults, **row}))
        except (ValueError, RecursionError, Refusal) as error:
            cause = f"not valid JSON ({error.msg})" if isinstance(error, json.JSONDecodeError) else error
            raise Refusal(f"line {number}: {cause}; nothing was recorded") from None
    return reports


def _describe(result: Recorded) -> list[str]:
    entry = result.entry
    lines = [f"{result.outcome} {result.id}" + (f" key={result.key} seen={entry.recurrence}" if entry else "")]
    if entry and entry.earlier_advice:
        lines.append(f"  advice differs from: {excerpt(entry.earlier_advice[-1], 200)}")
        lines.append(f"  no rule until you settle it: update {result.id} --keep newer|earlier")
    if result.unstored:
        lines.append(f"  kept the entry's own {', '.join(result.unstored)}; `update {result.id}` changes that")
    if entry and entry.confirmed and entry.action and len(entry.seen) > 1 and not entry.seen[-1][2]:
        lines.append(f"  seen again after its fix; if that fix failed, replace it: update {result.id} --action …")
    for _, other in result.similar:
        lines.append(f"  similar: {other.name} {other.key} {excerpt(other.summary, 80)}")
    if entry and result.similar:
        other = result.similar[0][1]
        lines.append(f"  if it is the same lesson: update {result.id} {other.name} --key {other.key or result.key}")
    return lines


def _new_tags(workspace: Workspace, reports: list[Report]) -> list[str]:
    """Any tag is accepted, but one that is neither built in nor configured may be a slip."""
    settings, lines = workspace.settings, []
    for name, known in (("where", [*WHERE, *settings.where_tags]), ("why", [*WHY, *settings.why_tags])):
        new = {report.values.get(name, "other") for report in reports} - set(known)
        lines += [f"new {name} tag {', '.join(sorted(new))}; the usual ones: {', '.join(known)}"] if new else []
    return lines
