"""The six daily steps, and the weekly ones when they are due, as one change that one `undo` reverses."""

from __future__ import annotations

import os

from ..base.dates import shift
from ..base.errors import Refusal
from ..capture.captured import absorb
from ..capture.retention import prune
from ..entries.evict import write_uses
from ..entries.ledgers import Ledgers, edit_ledgers
from ..entries.promote import promote_passing
from ..entries.rules import rule_is_permanent
from ..memory import standing
from ..memory.diaries import read_diaries
from ..memory.janitor import expire
from ..store.entry import CAPTURED
from ..store.locate import git_obstacle
from ..store.upkeep_state import UpkeepState
from ..store.workspace import Workspace
from ..sync.reconcile import reconcile
from . import weekly, worksheet
from .forget import finish_forgetting
from .outcome import Day
from .repeats import give_keys
from .rules import rule_records
from .summary import append_to_diary

_DIARY_WINDOW = 14  # days


def daily(workspace: Workspace, dry_run: bool = False, reflect: bool = False) -> Day:
    """`reflect` runs the weekly steps even if they are not due."""
    state = UpkeepState(workspace)
    day = _run(state, dry_run, reflect)
    if not dry_run and not day.obstacle:
        _remember(state, day)
    return day


def finish(workspace: Workspace, dry_run: bool = False) -> tuple[int, Day]:
    """Dismiss the worksheet and act on its answers. Returns how many items that was; further ones wait a day."""
    state = UpkeepState(workspace)
    unattended = bool(os.environ.get("SELF_EVOLVE_JOB"))
    # The scheduled job's agent must not dismiss a question that the user has never seen.
    passed_over = [item for item in state.waiting if not (unattended and item in state.for_user)]
    state.dismiss(passed_over)
    day = _run(state, dry_run, reflect=False)
    still_open = [item for item in day.items if unattended and item.needs_user]
    state.postpone([item.id for item in day.items if item not in still_open])
    day.items = still_open
    if not dry_run and not day.obstacle:
        _remember(state, day)
    return len(passed_over), day


def _run(state: UpkeepState, dry_run: bool, reflect: bool) -> Day:
    workspace = state.workspace
    if not os.path.isdir(workspace.root):
        raise Refusal(
            f"there is no store at {workspace.root}; run `env_detect.py --init`, or name one with --workspace"
        )
    obstacle = git_obstacle(workspace)
    if obstacle:
        return Day(workspace, obstacle)
    if not dry_run:
        finish_forgetting(workspace)
    reason = "daily"
    if reflect:
        reason = "weekly"
    left_out = standing.left_out(workspace)
    return edit_ledgers(workspace, reason, lambda ledgers: _plan(ledgers, state, left_out, reflect, dry_run), dry_run)


def _plan(ledgers: Ledgers, state: UpkeepState, left_out: list[standing.Item], reflect: bool, dry_run: bool) -> Day:
    workspace = ledgers.workspace
    day = Day(workspace, doubts_clock=state.doubts_clock)
    reconcile(ledgers)
    since = min(state.last_run or workspace.today, shift(workspace.today, -_DIARY_WINDOW))
    notes, day.problems = read_diaries(workspace, since)
    captured = absorb(ledgers)
    day.captured = captured.added + captured.updated
    day.keyed = give_keys(ledgers)
    write_uses(ledgers)
    _promote(ledgers, state, day)
    if not day.doubts_clock:
        day.expired = expire(ledgers.transaction)

    findings = worksheet.Findings(notes, rule_records(ledgers), [], left_out)
    reflect = reflect or weekly.is_due(workspace)
    if not (reflect and state.last_run == workspace.today):  # else the weekly steps write that very narrative
        weekly.complete_narrative(ledgers, findings.rules, state.last_run)
    if reflect:
        day.week = weekly.reflect(ledgers, findings.rules, archive=not day.doubts_clock, dry_run=dry_run)
        findings.drafted.extend(day.week.drafted)
    day.items = worksheet.collect(ledgers, findings, state)

    seen_today = [entry for entry in ledgers.entries() if entry.last_seen == workspace.today]
    day.recorded = sorted((entry for entry in seen_today if entry.source != CAPTURED), key=lambda entry: entry.name)
    append_to_diary(ledgers.transaction, day)
    return day


def _promote(ledgers: Ledgers, state: UpkeepState, day: Day) -> None:
    for promotion in promote_passing(ledgers):
        if promotion.missing:
            day.without_room.append(promotion.entry)
        else:
            day.promoted.append(promotion.entry)
    rules = [entry for entry in ledgers.entries() if entry.promoted_on]
    day.permanent = [entry for entry in rules if rule_is_permanent(ledgers, entry)]
    day.asked = [entry for entry in day.permanent if entry.tag not in state.announced]


def _remember(state: UpkeepState, day: Day) -> None:
    state.announced = [entry.tag for entry in day.permanent]
    waiting = {item.id: item.scope for item in day.items}
    state.for_user = sorted({*state.for_user, *(item.id for item in day.items if item.needs_user)})
    for_agent = [item for item in day.items if not item.needs_user]
    state.finish_run(waiting, "\n".join(worksheet.render(day.workspace, for_agent)))
    # Pruning is the one step that `undo` cannot reverse.
    if not day.doubts_clock:
        prune(day.workspace)
