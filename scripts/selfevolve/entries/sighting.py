"""Adding one more sighting to a known entry."""

from __future__ import annotations

from ..base.text import one_line
from ..store.entry import Entry
from ..store.entry_writer import add_field, remove_field, set_field, set_section, set_value, set_values
from ..store.escape import unescape_block, unescape_line
from ..store.labels import BY_OWNER, NO_CHECKS
from ..store.layout import Layout
from ..store.sightings import with_sighting
from .ledgers import Ledgers
from .opposition import opposed, reverses
from .report import Report
from .rules import restate, rule_is_permanent, withdraw
from .values import MAX_EXAMPLES, PROSE
from .wording import denies_fix, flaw_in, same_advice

_NOT_COPIED = ("summary", "action", "key", "category", "source", "supersedes")
_MOST_WORDINGS = 5


def add_sighting(ledgers: Ledgers, entry: Entry, report: Report) -> list[str]:
    """Count the report's task once, and keep what it adds. Returns the fields that it could not keep."""
    new_advice = bool(report.action and entry.action) and not same_advice(report.action, entry.action)
    unstored = _fill(ledgers, entry, report, new_advice)
    if new_advice and (report.by_owner or entry.by_owner):
        _retell(ledgers, entry, report)
    elif new_advice:
        _dispute(ledgers, entry, report)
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
        kept = [line for line in entry.checks if line != NO_CHECKS]
        text = set_values(text, "checks", dict.fromkeys([*kept, *report.checks]))
    room = max(0, MAX_EXAMPLES - len(entry.examples))
    for example in [example for example in report.examples if example not in entry.examples][:room]:
        text = add_field(text, "examples", example)
    return text


def _dispute(ledgers: Ledgers, entry: Entry, report: Report) -> None:
    """The old rule and the newer advice must never reach the agent together. Only the owner's P0 outranks it."""
    if not rule_is_permanent(ledgers, entry):
        withdraw(ledgers, entry, "its advice is in dispute")
    text = ledgers.text(entry)
    repeated = [at for at, advice in enumerate(entry.earlier_advice) if same_advice(advice, report.action)]
    if repeated:
        text = remove_field(text, "earlier_advice", repeated)
    text = add_field(text, "earlier_advice", entry.action)
    ledgers.rewrite(entry, _with_advice(text, entry, report))


def _retell(ledgers: Ledgers, entry: Entry, report: Report) -> None:
    """The owner's latest words lead, and their rule stays. No one else's words replace the owner's."""
    if not report.by_owner or flaw_in(report.action):
        _keep_beside(ledgers, entry, report.action)
    elif reverses(entry.action, report.action):
        _change_mind(ledgers, entry, report)
    else:
        others = [words for words in entry.also_said if not same_advice(words, report.action)]
        text = set_values(ledgers.text(entry), "also_said", [*others[: _MOST_WORDINGS - 1], entry.action])
        restate(ledgers, entry, _with_advice(text, entry, report))


def _keep_beside(ledgers: Ledgers, entry: Entry, advice: str) -> None:
    text = ledgers.text(entry)
    if any(same_advice(advice, known) for known in (*entry.also_said, *entry.earlier_advice)):
        return
    if opposed(entry.action, advice):
        text = add_field(text, "earlier_advice", advice)  # so that the worksheet asks
    elif len(entry.also_said) < _MOST_WORDINGS:
        text = add_field(text, "also_said", advice)
    ledgers.rewrite(entry, text)


def _change_mind(ledgers: Ledgers, entry: Entry, report: Report) -> None:
    """The old words, and the checks that held them, stay in the entry but no longer count."""
    from .promote import reword

    had_rule = bool(entry.promoted_on)
    file = entry.promoted
    permanent = rule_is_permanent(ledgers, entry)
    withdraw(ledgers, entry, "the owner now says the opposite")
    text = ledgers.text(entry)
    for name in ("also_said", "earlier_advice", "rewrite"):
        text = remove_field(text, name)
    for wording in (*entry.earlier_advice, *entry.also_said, entry.action):
        text = add_field(text, "dropped_advice", wording)
    for line in entry.checks:
        if line not in report.checks:
            text = add_field(text, "earlier_value", f"Check was {line}")
    text = set_values(text, "checks", report.checks)
    ledgers.rewrite(entry, _with_advice(_as_owners(text, entry), entry, report))
    if had_rule:
        reword(ledgers, entry, file, permanent)


def _as_owners(text: str, entry: Entry) -> str:
    if entry.by_owner:
        return text
    return set_field(text, "confirmed", BY_OWNER)


def _with_advice(text: str, entry: Entry, report: Report) -> str:
    if "apply_when" in report.values:
        text = set_field(text, "apply_when", report.values["apply_when"])
    return set_section(text, "action", entry.kind, report.action)


def _with_status(text: str, entry: Entry, report: Report, today: str) -> str:
    summary = report.values["summary"]
    if report.fixed and not entry.closed and entry.status != "promoted" and not entry.rewrite:
        text = set_field(text, "status", "resolved")
    if report.by_owner:
        text = _as_owners(text, entry)
    if entry.action and not (report.action or report.fixed or report.by_owner) and denies_fix(summary, entry.summary):
        text = set_field(text, "rewrite", f"{report.day}: {one_line(summary, 200)}")
    if max(report.day, entry.last_seen, entry.last_used) < today:
        text = set_field(text, "last_used", today)  # what is learned from old sessions has not been idle since then
    return text
