"""`rules`: whether each promoted rule works."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from ..base.text import excerpt
from ..entries.ledgers import read_ledgers
from ..store.locate import home_of
from ..store.workspace import Workspace
from ..upkeep.rules import Period, RuleRecord, rule_records
from ..upkeep.verdicts import FAILING, UNTESTED, WORKING
from .reply import Reply

_ORDER = (FAILING, UNTESTED, WORKING)


def add_arguments(parser: ArgumentParser) -> None:
    """It has only the common options."""


def run(args: Namespace, workspace: Workspace) -> Reply:
    home = home_of(workspace)
    inherited = (
        [record for record in read_ledgers(home, rule_records) if record.entry.scope in home.scopes] if home else []
    )
    records = sorted(read_ledgers(workspace, rule_records) + inherited, key=lambda record: _ORDER.index(record.verdict))
    lines = [line for record in records for line in _lines(record)]
    return Reply({"rules": [record.as_json() for record in records]}, lines or ["No rule has been promoted yet."])


def _lines(record: RuleRecord) -> list[str]:
    entry = record.entry
    counts = f"went wrong in {_share(record.before)} tasks before {entry.promoted_on}, {_share(record.after)} after"
    lines = [f"{record.verdict} {entry.key}: {excerpt(entry.action or entry.summary)}", f"  {counts}"]
    if record.verdict == FAILING:
        lines.append(f"  rewrite it: update {entry.name} --action … --workspace {record.workspace.root}")
    return lines + ([f"  review it: {record.review}"] if record.review else [])


def _share(period: Period) -> str:
    return f"{len(period.relapses)} of {len(period.occasions)}"
