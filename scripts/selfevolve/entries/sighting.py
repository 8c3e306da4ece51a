"""Adding one more sighting to a known entry."""

from __future__ import annotations

from ..base.errors import Refusal
from ..base.text import one_line
from ..store.entry import Entry
from ..store.entry_writer import add_field, set_field, set_section, set_value, set_values
from ..store.escape import unescape_block, unescape_line
from ..store.labels import BY_OWNER, NO_CHECKS
from ..store.layout import Layout
from ..store.sightings import with_sighting
from .ledgers import Ledgers
from .report import MAX_CHECKS, Report
from .values import MAX_EXAMPLES, PROSE
from .wording import denies_fix, same_advice

_NOT_COPIED = ("summary", "action", "key", "category", "source", "supersedes")


def add_sighting(ledgers: Ledgers, entry: Entry, report: Report) -> list[str]:
    """Count the report's task once, and keep what it adds. Returns the fields that it could not keep."""
    new_advice = bool(report.action and entry.action) and not same_advice(report.action, entry.action)
    unstored = _fill(ledgers, entry, report, new_advice)
    if new_advice:
        from .new_advice import take_advice

        if not take_advice(ledgers, entry, report):
            unstored.append("action")
    text = ledgers.text(entry)
    if report.action and not entry.action:
        text = set_section(text, "action", entry.kind, report.action)
    met = ledgers.tasks_met(entry)
    if report.task not in met or report.task in entry.tasks:
        text = with_sighting(text, entry, report.sighting)
        met.add(report.task)
    ledgers.rewrite(entry, _with_status(text, entry, report, ledgers.workspace.today))
    ledgers.restore(entry)
    return unstored


def _fill(ledgers: Ledgers, entry: Entry, report: Report, new_advice: bool) -> list[str]:
    """Give the entry the fields that it lacks, and name those that it has with other text."""
    text = ledgers.text(entry)
    layout = Layout(text)
    unstored = []
    if not same_advice(report.values["summary"], entry.summary):
        unstored.append("summary")
    for name, value in report.values.items():
        present = _present(layout, name)
        if name in _NOT_COPIED or one_line(present) == one_line(value):
            continue
        if name == "apply_when" and new_advice:
            continue  # it goes with the advice
        if present or (name == "apply_when" and entry.promoted_on):  # a rule must go on matching its entry
            unstored.append(name)
        else:
            text = set_value(text, name, entry.kind, value)
    ledgers.rewrite(entry, _with_lists(text, entry, report))
    return unstored


def _present(layout: Layout, name: str) -> str:
    if name in PROSE:
        return unescape_block(layout.section(name))
    return unescape_line(layout.value(name))


def _with_lists(text: str, entry: Entry, report: Report) -> str:
    if not set(report.checks) <= set(entry.checks):
        checks = [line for line in dict.fromkeys([*entry.checks, *report.checks]) if line != NO_CHECKS]
        if len(checks) > MAX_CHECKS:
            raise Refusal(f"{entry.name} would have over {MAX_CHECKS} checks; record the others under another key")
        text = set_values(text, "checks", checks)
    room = max(0, MAX_EXAMPLES - len(entry.examples))
    for example in [example for example in report.examples if example not in entry.examples][:room]:
        text = add_field(text, "examples", example)
    return text


def _with_status(text: str, entry: Entry, report: Report, today: str) -> str:
    summary = report.values["summary"]
    if report.fixed and not entry.closed and entry.status != "promoted" and not entry.rewrite:
        text = set_field(text, "status", "resolved")
    if report.by_owner and not entry.by_owner:
        text = set_field(text, "confirmed", BY_OWNER)
    if entry.action and not (report.action or report.fixed or report.by_owner) and denies_fix(summary, entry.summary):
        text = set_field(text, "rewrite", f"{report.day}: {one_line(summary, 200)}")
    if max(report.day, entry.last_seen, entry.last_used) < today:
        text = set_field(text, "last_used", today)  # what is learned from old sessions has not been idle since then
    return text
