"""`daily`: unattended upkeep, and the worksheet."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..base.errors import Refusal, describe
from ..store.locate import every_store
from ..store.upkeep_state import DISMISSED_DAYS
from ..store.workspace import Workspace
from ..upkeep import worksheet
from ..upkeep.daily import daily, finish
from ..upkeep.item import Item
from ..upkeep.outcome import Day, Week
from ..upkeep.summary import summary
from ..upkeep.tagging import accept_tags
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every adopted store; one that fails does not stop the rest")
    parser.add_argument(
        "--done",
        action="store_true",
        help=f"act on the worksheet's answers, and dismiss the rest of its items for {DISMISSED_DAYS} days",
    )
    parser.add_argument(
        "--accept-tags", action="store_true", help="write the WHERE and WHY that the worksheet proposed"
    )
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.accept_tags and (args.done or args.all):
        raise Refusal("--accept-tags goes alone; run it first, and the other option afterwards")
    if args.accept_tags:
        count = accept_tags(workspace, args.dry_run)
        return Reply({"tagged": count}, [workspace.say("Entries tagged: {count}.", count=count)])
    if args.done:
        return _done(workspace, args.dry_run)
    if args.all:
        return _every_store(workspace, args.dry_run)
    return day_reply(daily(workspace, args.dry_run))


def day_reply(day: Day) -> Reply:
    sheet = worksheet.render(day.workspace, day.items)
    if not sheet and not day.obstacle:
        sheet = [day.workspace.say("The worksheet is empty.")]
    return _reply(day, sheet)


def _done(workspace: Workspace, dry_run: bool) -> Reply:
    count, day = finish(workspace, dry_run)
    if day.obstacle:
        reply = _reply(day, [])
        count = 0
    else:
        reply = _reply(day, [workspace.say("The worksheet is done for today.")])
    return Reply({**reply.data, "dismissed": count}, reply.lines[1:], reply.code)


def _every_store(workspace: Workspace, dry_run: bool) -> Reply:
    stores = list(every_store(workspace.today))
    if workspace.kind == "named":
        stores = [store for store in stores if store.root != workspace.root] + [workspace]
    if not stores:
        return Reply({"stores": []}, ["There is no store yet; run `env_detect.py --init`."])
    replies = [_unattended(store, dry_run) for store in stores]
    lines = [line for reply in replies for line in reply.lines]
    return Reply({"stores": [reply.data for reply in replies]}, lines, max(reply.code for reply in replies))


def _unattended(store: Workspace, dry_run: bool) -> Reply:
    try:
        day = daily(store, dry_run)
        return _reply(day, [store.say("Worksheet items waiting for the agent: {count}.", count=len(day.items))])
    except (Refusal, OSError) as error:
        return Reply({"workspace": store.root, "error": describe(error)}, [f"{store.root}: {describe(error)}"], 1)


def _reply(day: Day, closing: list[str]) -> Reply:
    workspace = day.workspace
    lines = summary(day)
    data = {
        "workspace": workspace.root,
        "skipped": day.obstacle or None,
        "summary": lines,
        "promoted": [entry.key for entry in day.promoted],
        "expired": len(day.expired),
        "weekly": day.week and _week_json(day.week),
        "worksheet": [_item_json(workspace, item) for item in day.items],
    }
    audit_failed = bool(day.week and day.week.audit_failures)
    return Reply(data, [f"{workspace.today} {workspace.root}", *lines, *closing], int(audit_failed))


def _week_json(week: Week) -> dict[str, Any]:
    return {
        "narrative": week.narrative,
        "errors": week.errors,
        "archived": [entry.name for entry in week.archived],
        "diaries_moved": week.diaries_moved,
    }


def _item_json(workspace: Workspace, item: Item) -> dict[str, str]:
    data = {"kind": item.kind, "text": item.text, "command": worksheet.shell_line(workspace, item.command)}
    if item.otherwise:
        data["otherwise"] = worksheet.shell_line(workspace, item.otherwise)
    return data
