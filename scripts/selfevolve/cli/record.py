"""`record`: from flags, or a batch of JSON lines."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from ..base.errors import Refusal
from ..base.redact import MASK
from ..base.text import excerpt
from ..entries.record import MAX_BATCH, Recorded, record
from ..entries.report import KINDS, Report
from ..store.entry import Entry
from ..store.labels import WHERE, WHY
from ..store.workspace import Workspace
from .fields import add_fields, given_fields
from .reply import Reply, add_dry_run, first, read_input


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kind", nargs="?", choices=KINDS)
    add_fields(parser)
    parser.add_argument("--category", help="correction or preference if the user said so; else insight, best_practice")
    parser.add_argument("--task", help="names the task outside a host session; the default is the date")
    parser.add_argument("--resolved", action="store_true", default=None, help="the fix was seen to work")
    parser.add_argument("--supersedes", metavar="ID", help="the entry that this one replaces")
    parser.add_argument("--stdin", action="store_true", help="read one JSON object a line; flags are their defaults")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if not args.kind and not args.stdin:
        raise Refusal(f"say what to record: {', '.join(KINDS)} or --stdin")
    given = given_fields(args, "kind", "category", "task", "resolved", "supersedes")
    if args.stdin:
        reports = _read_batch(workspace, given)
    else:
        reports = [Report(workspace, given)]
    remarks = _remarks(workspace, reports)
    results = record(workspace, reports, args.dry_run)
    data = {**results[-1].as_json(), "adopted": workspace.adopted}
    if args.stdin:
        data["results"] = [result.as_json() for result in results]
    lines = [line for result in results for line in _describe(result)]
    return Reply(data, [*first(lines, 30, "--json has all"), *remarks])


def _read_batch(workspace: Workspace, defaults: dict[str, object]) -> list[Report]:
    lines = [(number, line) for number, line in enumerate(read_input().split("\n"), 1) if line.strip()]
    if not 0 < len(lines) <= MAX_BATCH:
        raise Refusal(f"the input has {len(lines):,} lines; send 1 to {MAX_BATCH:,}, one JSON object on each")
    reports = []
    for number, line in lines:
        try:
            reports.append(Report(workspace, {**defaults, **_read_row(line)}))
        except Refusal as refusal:
            raise Refusal(f"line {number}: {refusal}; nothing was recorded") from None
    return reports


def _read_row(line: str) -> dict[str, object]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"not valid JSON ({getattr(error, 'msg', error)})") from None
    if not isinstance(row, dict):
        raise Refusal("not a JSON object")
    return row


def _describe(result: Recorded) -> list[str]:
    entry = result.entry
    if entry is None:
        return [f"{result.outcome} {result.id}", *map(_similar_line, result.similar)]
    lines = [f"{result.outcome} {result.id} key={result.key} seen={entry.recurrence}", *_doubts(entry)]
    if "`" in entry.summary + entry.action:
        from ..checks.lessons import free_bans

        lines += [f"  {line}" for line in free_bans(entry)]
    if result.unstored:
        lines.append(f"  kept the entry's own {', '.join(result.unstored)}; `update {result.id}` changes that")
    for other in result.overruled:
        lines.append(f"  it overrules {other.name}, which says the opposite: {excerpt(other.action, 120)}")
        lines.append(f"  if both should stand: update {other.name} --status pending")
    similar = [(score, other) for score, other in result.similar if other not in result.overruled]
    lines += map(_similar_line, similar)
    for _, other in similar[:1]:
        lines.append(f"  if it is the same lesson: update {result.id} {other.name} --key {other.key or result.key}")
    return lines


def _similar_line(match: tuple[float, Entry]) -> str:
    _, other = match
    return f"  similar: {other.name} {other.key} {excerpt(other.summary, 80)}"


def _doubts(entry: Entry) -> list[str]:
    """What stands in the way of the entry's advice, each with the command that settles it."""
    lines = []
    if entry.earlier_advice:
        lines.append(f"  advice differs from: {excerpt(entry.earlier_advice[-1], 200)}")
        lines.append(f"  no new rule until you settle it: update {entry.name} --keep newer|earlier")
    if entry.overruled_by:
        lines.append(f"  it is not delivered, since {entry.overruled_by} says the opposite")
        lines.append(f"  if the user agrees that both should stand: update {entry.name} --status pending")
    seen_again = len(entry.sightings) > 1 and not entry.sightings[-1].fixed
    if seen_again and entry.confirmed and entry.action and not entry.by_owner:
        lines.append(f"  seen again after its fix; if that fix failed, replace it: update {entry.name} --action …")
    return lines


def _remarks(workspace: Workspace, reports: list[Report]) -> list[str]:
    settings = workspace.settings
    lines = _new_tags(reports, "where", [*WHERE, *settings.where_tags])
    lines += _new_tags(reports, "why", [*WHY, *settings.why_tags])
    if any(MASK in text for report in reports for text in (*report.values.values(), *report.examples)):
        lines.append(f"What looked like a secret was stored as {MASK}.")
    if not workspace.adopted:
        lines.append("Hooks pass over this store until it is adopted; if the user trusts it: env_detect.py --init")
    return lines


def _new_tags(reports: list[Report], name: str, known: list[str]) -> list[str]:
    """Any tag is accepted, but one that is neither built in nor configured may be a slip."""
    new = {report.values.get(name, "other") for report in reports} - set(known)
    if not new:
        return []
    return [f"new {name} tag {', '.join(sorted(new))}; the usual ones: {', '.join(known)}"]
