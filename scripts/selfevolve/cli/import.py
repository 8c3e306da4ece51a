"""`import`: make entries of the rules that are already in your files, and see which the agent has been breaking."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from ..base.errors import Refusal
from ..base.text import counted, excerpt
from ..store.workspace import Workspace
from ..upkeep import importing
from ..upkeep.import_breaches import Breaches, Record, past_breaches
from ..upkeep.import_rules import Drift, Rule
from .reply import Reply, add_dry_run, first, read_input, write

_RULE_CHARS = 320
_MAX_LINES = 40
_HOW_TO_KEEP = (
    "Keep those that an agent could break, with a check wherever a script could see the breach.",
    "Send `import --stdin` a line for each, with any fields of `record`:",
    '  {"rule": "ID", "key": "git.no-main", "check": {"on": "command", "command": ["git push"], "branch": ["main"]}}',
    "`import --keep ID…` takes rules as they stand. Then `import --done` passes over the rest and goes on.",
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files or folders; by default all that are found")
    parser.add_argument("--limit", type=int, default=importing.BATCH, help=f"rules in a batch ({importing.BATCH})")
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--keep", nargs="+", metavar="ID", help="make entries of these rules as they stand")
    step.add_argument(
        "--stdin", action="store_true", help="keep rules given as JSON lines: `rule` and `record`'s fields"
    )
    step.add_argument("--done", action="store_true", help="pass over the rest of the batch, and list the next")
    step.add_argument("--again", action="store_true", help="offer the rules that were passed over once more")
    step.add_argument("--breaches", action="store_true", help="show which imported rules past sessions broke")
    step.add_argument("--follow", metavar="ENTRY", help="give an entry the wording that its rule has now")
    step.add_argument("--unlink", metavar="ENTRY", help="keep an entry whatever becomes of its rule")
    parser.add_argument("--transcripts", action="append", default=[], metavar="PATH", help="count in these sessions")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.keep or args.stdin:
        return _keep(args, workspace)
    if args.follow:
        entry = importing.follow(workspace, args.follow, args.dry_run)
        lines = [f"{entry.name} now says: {excerpt(entry.advice, _RULE_CHARS)}"]
        if entry.checks:
            lines.append(f"Its checks are as they were; `check list {entry.name}` shows them.")
        return Reply({"id": entry.name, "action": entry.action}, lines)
    if args.unlink:
        entry = importing.unlink(workspace, args.unlink, args.dry_run)
        return Reply({"id": entry.name}, [f"{entry.name} no longer depends on its file."])
    if args.breaches:
        record = past_breaches(workspace, args.transcripts)
        none = ["No imported rule has a check whose breach a script can see; `check add KEY` gives it one."]
        return Reply(_record_json(record), _record_lines(record) or none)
    return _list(args, workspace)


def _list(args: Namespace, workspace: Workspace) -> Reply:
    batch = importing.next_batch(workspace, args.paths, args.limit, args.done, args.again, args.dry_run)
    for reason in batch.skipped:
        write(f"self-evolve: not read: {reason}", sys.stderr)
    data = {
        "rules": [_rule_json(rule) for rule in batch.rules],
        "waiting": batch.waiting,
        "changed": [_drift_json(drift) for drift in batch.drifts],
    }
    lines = first([_drift_line(drift) for drift in batch.drifts], _MAX_LINES, "--json has all")
    if batch.rules:
        lines.append(f"{len(batch.rules)} of {counted(batch.waiting, 'rule')} with no entry yet:")
        return Reply(data, [*lines, *map(_rule_line, batch.rules), *_HOW_TO_KEEP])
    record = past_breaches(workspace, args.transcripts)
    return Reply({**data, **_record_json(record)}, [*lines, "No rule is waiting.", *_record_lines(record)])


def _keep(args: Namespace, workspace: Workspace) -> Reply:
    if args.paths:
        raise Refusal("name the files when you list their rules, and only the rules when you keep them")
    choices = [{"rule": identifier} for identifier in args.keep or ()] or _read_choices()
    results = importing.keep(workspace, choices, args.dry_run)
    record = past_breaches(workspace, args.transcripts, only=[result.id for result in results])
    lines = [f"{result.outcome} {result.id} key={result.key}" for result in results]
    lines = first(lines, _MAX_LINES, "--json has all")
    unchecked = len(results) - len(record.rules)
    if unchecked and not args.dry_run:
        lines.append(f"{unchecked} of them can only remind. `check add KEY` lets a script see a breach.")
    data = {"results": [result.as_json() for result in results], **_record_json(record)}
    return Reply(data, lines + _record_lines(record))


def _read_choices() -> list[dict[str, Any]]:
    choices = []
    for number, line in enumerate(read_input().split("\n"), 1):
        if not line.strip():
            continue
        try:
            choice = json.loads(line)
        except (ValueError, RecursionError):
            choice = None
        if not isinstance(choice, dict):
            raise Refusal(f"line {number} is not a JSON object; nothing was imported")
        choices.append(choice)
    if not choices:
        raise Refusal('the input is empty; send a line such as {"rule": "ID"} for each rule to keep')
    return choices


def _rule_text(rule: Rule) -> str:
    stated = rule.stated
    if stated.action:
        return f"{excerpt(stated.summary)} → {excerpt(stated.action, _RULE_CHARS)}"
    return excerpt(stated.summary, _RULE_CHARS)


def _rule_line(rule: Rule) -> str:
    if rule.stated.topic:
        return f"{rule.id} {rule.origin.place} ({excerpt(rule.stated.topic, 40)}) {_rule_text(rule)}"
    return f"{rule.id} {rule.origin.place} {_rule_text(rule)}"


def _rule_json(rule: Rule) -> dict[str, Any]:
    return {
        "rule": rule.id,
        "path": rule.origin.name,
        "line": rule.origin.line,
        "topic": excerpt(rule.stated.topic),
        "text": _rule_text(rule),
    }


def _drift_line(drift: Drift) -> str:
    name = drift.entry.name
    if drift.reworded:
        news = f"{drift.reworded.origin.place} now says: {_rule_text(drift.reworded)}"
        return f"{name}: {news} (`import --follow {name}` or `--unlink`)"
    news = f"{drift.origin.name} no longer says: {excerpt(drift.entry.advice)}"
    return f"{name}: {news} (`update {name} --status deprecated` or `import --unlink {name}`)"


def _drift_json(drift: Drift) -> dict[str, Any]:
    return {"id": drift.entry.name, "path": drift.origin.name, "now": drift.reworded and _rule_json(drift.reworded)}


def _record_lines(record: Record) -> list[str]:
    if not record.rules:
        return []
    if not record.sessions:
        return ["No past session of this project was found, so breaches will be counted from now on."]
    broken = [breaches for breaches in record.rules if breaches.samples]
    rules = counted(len(record.rules), "checked rule")
    lines = [f"In {counted(record.sessions, 'past session')}, the agent broke {len(broken)} of {rules}."]
    lines += first([_breach_line(breaches) for breaches in broken], _MAX_LINES, "--json has all")
    if broken:
        lines.append("Read the samples with `check try KEY`, narrow any check that fires wrongly, and tell the user.")
    return lines


def _breach_line(breaches: Breaches) -> str:
    count = counted(len(breaches.samples), "session")
    if breaches.since_written < len(breaches.samples):
        count += f", {breaches.since_written} since the line was last changed on {breaches.written_on}"
    latest = breaches.samples[0]
    rule = f"{breaches.entry.key} ({breaches.origin.place}): {excerpt(breaches.entry.advice)}"
    return f"- {rule}\n  broken in {count}; latest {latest.day}: {excerpt(latest.text)}"


def _record_json(record: Record) -> dict[str, Any]:
    return {"sessions": record.sessions, "breaches": [_breach_json(breaches) for breaches in record.rules]}


def _breach_json(breaches: Breaches) -> dict[str, Any]:
    return {
        "id": breaches.entry.name,
        "key": breaches.entry.key,
        "path": breaches.origin.name,
        "line": breaches.origin.line,
        "broken": len(breaches.samples),
        "written_on": breaches.written_on or None,
        "since_written": breaches.since_written,
        "samples": [sample._asdict() for sample in breaches.samples[:3]],
    }
