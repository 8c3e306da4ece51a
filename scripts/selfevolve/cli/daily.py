"""`daily`: unattended upkeep, and the worksheet."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from ..base.errors import Refusal, describe
from ..store.locate import every_store
from ..store.upkeep_state import DISMISSED_DAYS, UpkeepState
from ..store.workspace import Workspace
from ..upkeep.daily import Day, daily
from .reply import Reply, add_dry_run


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help="every adopted store; one that fails does not stop the rest")
    parser.add_argument("--done", action="store_true", help=f"dismiss the worksheet's items for {DISMISSED_DAYS} days")
    add_dry_run(parser)


def run(args: Namespace, workspace: Workspace) -> Reply:
    if args.done:
        state = UpkeepState(workspace)
        count = len(state.waiting)
        if count and not args.dry_run:
            state.dismiss_waiting()
        return Reply({"dismissed": count}, [f"Worksheet done; its {count} items stay away for {DISMISSED_DAYS} days."])
    return _every_store(workspace, args.dry_run) if args.all else day_reply(daily(workspace, args.dry_run))


def _every_store(workspace: Workspace, dry_run: bool) -> Reply:
    stores = [
        store for store in every_store(workspace.today) if store.root != workspace.root or workspace.kind != "named"
    ]
    replies = []
    for store in stores + [workspace] * (workspace.kind == "named"):
        try:
            replies.append(day_reply(daily(store, dry_run), with_worksheet=False))
        except (Refusal, OSError) as error:
            replies.append(
                Reply({"workspace": store.root, "error": describe(error)}, [f"{store.root}: {describe(error)}"], 1)
            )
    lines = [line for reply in replies for line in reply.lines] or [
        "There is no store yet; run `env_detect.py --init`."
    ]
    return Reply(
        {"stores": [reply.data for reply in replies]}, lines, max((reply.code for reply in replies), default=0)
    )


def day_reply(day: Day, with_worksheet: bool = True) -> Reply:
    workspace, week = day.workspace, day.week
    data: dict[str, Any] = {
        "workspace": workspace.root,
        "summary": day.summary(),
        "promoted": [entry.key for entry in day.promoted],
        "expired": len(day.expired),
        "weekly": week and {name: getattr(week, name) for name in ("narrative", "errors", "archived", "diaries_moved")},
        "worksheet": [
            {"kind": item.kind, "text": item.text, "command": day.command(*item.command)} for item in day.items
        ],
    }
    sheet = day.worksheet() if with_worksheet else [f"{len(day.items)} worksheet items wait for the agent."]
    return Reply(
        data, [f"{workspace.today} {workspace.root}", *day.summary(), *sheet], int(bool(week and week.audit_failures))
    )
