"""`episode`: record one task from JSON, or look at those recorded."""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace

from ..base.dates import parse_day
from ..base.errors import Refusal
from ..base.files import read_bytes
from ..base.text import counted, excerpt
from ..skills.episodes import STATUSES, Episode
from ..skills.learning import describe_pattern, record_episode
from ..skills.model import command_model
from ..skills.past_episodes import forget_episode, forget_session_episodes, list_episodes, list_patterns
from ..skills.task_input import label
from ..store.workspace import Workspace
from .reply import Reply, add_dry_run, first, read_input


def add_arguments(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("file", nargs="?", help='JSON such as {"task": "…", "status": "success"}; else standard input')
    what.add_argument("--list", action="store_true", help="list episodes, newest first")
    what.add_argument("--patterns", action="store_true", help="list what episodes of one signature have in common")
    what.add_argument("--forget", metavar="ID", help="delete an episode for good")
    what.add_argument("--forget-sessions", action="store_true", help="delete those made from hooked sessions")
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
        return _patterns(workspace)
    if args.forget:
        forget_episode(workspace, args.forget, args.dry_run)
        return Reply({"forgotten": args.forget}, [f"forgot {args.forget}"])
    if args.forget_sessions:
        count = forget_session_episodes(workspace, args.dry_run)
        return Reply({"forgotten": count}, [f"forgot {counted(count, 'episode')}"])
    llm = None
    if args.llm_command:
        llm = command_model(args.llm_command)
    learned = record_episode(workspace, _read(args.file or "-"), llm, dry_run=args.dry_run)
    return Reply(learned.as_json(), learned.lines())


def _read(file: str) -> object:
    data: str | bytes | None
    if file == "-":
        data = read_input()
    else:
        data = read_bytes(file)
    if data is None:
        raise Refusal(f"{file} does not exist; name a JSON file, or send the episode on standard input")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"the episode is not valid JSON ({error}); send one object") from None


def _list(args: Namespace, workspace: Workspace) -> Reply:
    if args.limit < 1:
        raise Refusal("--limit must be 1 or more")
    since = ""
    if args.since:
        since = parse_day(args.since, "--since")
    found, damaged = list_episodes(workspace, since, label(args.domain), label(args.type), args.status or "")
    lines = first(list(map(_row, found)), args.limit, "--limit")
    lines += _unreadable(damaged)
    shown = [episode.as_json() for episode in found[: args.limit]]
    return Reply({"episodes": shown, "total": len(found), "damaged": damaged}, lines or ["No episodes."])


def _patterns(workspace: Workspace) -> Reply:
    patterns, damaged = list_patterns(workspace)
    lines = first(list(map(describe_pattern, patterns)), 30, "--json has all")
    lines += _unreadable(damaged)
    shown = [pattern.as_json() for pattern in patterns]
    return Reply({"patterns": shown, "damaged": damaged}, lines or ["No patterns yet."])


def _unreadable(places: list[str]) -> list[str]:
    return [f"{place} cannot be read; mend or delete it" for place in places[:10]]


def _row(episode: Episode) -> str:
    labels = ", ".join(episode.labels)
    return f"{episode.day} {episode.id} {episode.status} [{labels}] {excerpt(episode.description, 80)}"
