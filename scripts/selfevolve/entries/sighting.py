"""Adding one more sighting to a known entry."""

from __future__ import annotations

from ..base.text import one_line
from ..store.entry import OWNER_CATEGORIES, OWNER_SOURCES, Entry
from ..store.entry_reader import read_sighting
from ..store.entry_writer import add_field, set_field, set_section, set_value
from ..store.escape import unescape_block, unescape_line
from ..store.layout import Layout
from .ledgers import Ledgers
from .values import PROSE
from .wording import denies_fix, same_advice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .record import Report

_NOT_COPIED = ("summary", "action", "key", "category", "source", "supersedes")


def add_sighting(ledgers: Ledgers, entry: Entry, report: Report) -> list[str]:
    """Count the report's task once, and keep what it adds. Returns the fields that it could not keep."""
    action = report.values.get("action", "")
    differs = bool(action and entry.action and not same_advice(action, entry.action))
    text, unstored = _fill(ledgers.text(entry), entry, report, differs)
    text = _confirm(_count(text, entry, report), entry, report)
    if entry.action and not (action or report.fixed) and denies_fix(report.values["summary"], entry.summary):
        text = set_field(text, "rewrite", f"{report.day}: {one_line(report.values['summary'], 200)}")
    if differs or (action and not entry.action):
        text = add_field(text, "earlier_advice", entry.action) if differs else text
        text = set_section(text, "action", entry.kind, action)
    ledgers.rewrite(entry, text)
    ledgers.restore(entry)
    if differs and entry.promoted_on:
        from .promote import rule_is_permanent, withdraw

        # The old rule and the newer advice must never reach the agent together. Only the owner's P0 outranks it.
        if not rule_is_permanent(ledgers, entry):
            withdraw(ledgers, entry, "its advice is in dispute")
    return unstored


def _count(text: str, entry: Entry, report: Report) -> str:
    if not entry.seen:
        # The days that stood for its tasks become Seen lines, or the first such line would replace them.
        for day in sorted(entry.tasks):
            text = add_field(text, "seen", f"{day} task={day}")
    sightings = [read_sighting(value) for value in Layout(text).values("seen")]
    same = next((at for at, (_, task, _) in enumerate(sightings) if task == report.task), None)
    text = set_field(text, "recurrence", str(entry.recurrence + (same is None)))
    if report.day > entry.last_seen or "last_seen" not in Layout(text).fields:
        text = set_field(text, "last_seen", max(entry.last_seen, report.day))
    if same is None:
        return add_field(text, "seen", report.sighting)
    day, task, fixed = sightings[same]
    return set_field(text, "seen", f"{day} task={task} fixed", same) if report.fixed and not fixed else text


def _confirm(text: str, entry: Entry, report: Report) -> str:
    if report.fixed and not entry.closed and entry.status != "promoted" and not entry.rewrite:
        return set_field(text, "status", "resolved")
    by_owner = report.values.get("category") in OWNER_CATEGORIES or report.values.get("source") in OWNER_SOURCES
    return set_field(text, "confirmed", "yes") if by_owner and not entry.confirmed else text


def _fill(text: str, entry: Entry, report: Report, new_advice: bool) -> tuple[str, list[str]]:
    layout, unstored = Layout(text), [] if same_advice(report.values["summary"], entry.summary) else ["summary"]
    for name, value in report.values.items():
        if name in _NOT_COPIED:
            continue
        present = unescape_block(layout.section(name)) if name in PROSE else unescape_line(layout.value(name))
        if not present or (new_advice and name == "apply_when"):
            text = set_value(text, name, entry.kind, value)
        elif one_line(present) != one_line(value):
            unstored.append(name)
    return text, unstored
