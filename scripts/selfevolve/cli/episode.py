"""`episode`: record one task from JSON, or look at those recorded."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from ..base.dates import parse_day
from ..base.errors import Refusal
from ..base.files import read_bytes
from ..base.text import excerpt
from ..skills.episodes import STATUSES
from ..skills.learning import describe_pattern, forget_episode, list_episodes, list_patterns, record_episode
from ..skills.model_lessons import command_model
from ..skills.task_input import label
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first, read_input


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("file", nargs="?", help='JSON such as {"task": "…", "status": "success"}; else standard input')
    what.add_argument("--list", action="store_true", help="list episodes, newest first")
    what.add_argument("--patterns", action="store_true", help="list what episodes of one signature have in common")
    what.add_argument("--forget", metavar="ID", help="delete an episode for good")
    parser.add_argument("--llm-command", metavar="COMMAND", help="reads a prompt and prints a model's reply")
    listing = parser.add_argument_group("with --list")
    listing.add_argument("--domain", default="")
    listing.add_argument("--type", default="")
    listing.add_argument("--status", choices=STATUSES)
    listing.add_argument("--since", metavar="YYYY-MM-DD")
    listing.add_argument("--limit", type=int, default=20, metavar="N")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.list:
        return _list(args, workspace)
    if args.domain or args.type or args.status or args.since:
        raise Refusal("--domain, --type, --status and --since go with --list; an episode gives its own in the JSON")
    if args.patterns:
        patterns = list_patterns(workspace)
        lines = first(list(map(describe_pattern, patterns)), 30, "--json has all")
        return Reply({"patterns": [pattern.as_json() for pattern in patterns]}, lines or ["No patterns yet."])
    if args.forget:
        forget_episode(workspace, args.forget, args.dry_run)
        return Reply({"forgotten": args.forget}, [f"forgot {args.forget}"])
    llm = command_model(args.llm_command) if args.llm_command else None
    learned = record_episode(workspace, _read(args.file), llm, dry_run=args.dry_run)
    return Reply(learned.as_json(), learned.lines())


def _read(file: str | None) -> object:
    data = read_input() if file in (None, "-") else read_bytes(str(file))
    if data is None:
        raise Refusal(f"{file} does not exist; name a JSON file, or send the episode on standard input")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"the episode is not valid JSON ({error}); send one object") from None


def _list(args: Namespace, workspace: Workspace) -> Reply:
    if args.limit < 1:
        raise Refusal("--limit must be 1 or more")
    since = parse_day(args.since, "--since") if args.since else ""
    wanted = {"domain": label(args.domain), "type": label(args.type), "status": args.status or ""}
    found, damaged = list_episodes(workspace, since, **wanted)
    shown = found[: args.limit]
    lines = [f"{e.day} {e.id} {e.status} [{', '.join(e.labels)}] {excerpt(e.description, 80)}" for e in shown]
    lines += [f"… and {len(found) - len(shown)} more (--limit)"] * (len(found) > len(shown))
    lines += [f"{place} cannot be read; mend or delete it" for place in damaged[:10]]
    return Reply(
        {"episodes": list(map(vars, shown)), "total": len(found), "damaged": damaged}, lines or ["No episodes."]
    )
