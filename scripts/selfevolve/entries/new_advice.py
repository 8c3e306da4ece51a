"""What becomes of an entry, and of its rule, when a sighting gives advice in other words."""

from __future__ import annotations

from ..search.opposition import opposed, reverses
from ..store.entry import Entry
from ..store.entry_writer import add_field, add_once, remove_field, set_field, set_section, set_values
from .ledgers import Ledgers
from .promote import reword
from .report import Report
from .rules import restate, rule_is_permanent, withdraw
from .wording import flaw_in, same_advice

_MOST_WORDINGS = 5
_MOST_DISPUTED = 10  # more is refused until someone has settled these


def take_advice(ledgers: Ledgers, entry: Entry, report: Report) -> bool:
    """Returns whether the report's advice was kept. The owner's latest words lead, and no one else's replace them."""
    if report.by_owner and flaw_in(report.action):
        return False
    if report.by_owner and reverses(entry.action, report.action):
        _change_mind(ledgers, entry, report)
        return True
    if report.by_owner:
        _retell(ledgers, entry, report)
        return True
    if len(entry.earlier_advice) >= _MOST_DISPUTED:
        return False
    if not entry.by_owner:
        _dispute(ledgers, entry, report)
        return True
    if opposed(entry.action, report.action):
        # The owner's advice stays in force, and the worksheet asks.
        ledgers.rewrite(entry, add_once(ledgers.text(entry), "earlier_advice", report.action))
        return True
    return False


def _retell(ledgers: Ledgers, entry: Entry, report: Report) -> None:
    others = [words for words in entry.also_said if not same_advice(words, report.action)]
    text = set_values(ledgers.text(entry), "also_said", [*others[: _MOST_WORDINGS - 1], entry.action])
    restate(ledgers, entry, _with_advice(text, entry, report))


def _change_mind(ledgers: Ledgers, entry: Entry, report: Report) -> None:
    """The old words, and the checks that held them, stay in the entry but no longer count."""
    had_rule = bool(entry.promoted_on)
    file = entry.promoted
    permanent = rule_is_permanent(ledgers, entry)
    withdraw(ledgers, entry, "the owner now says the opposite")
    text = ledgers.text(entry)
    for name in ("also_said", "earlier_advice", "rewrite"):
        text = remove_field(text, name)
    for wording in (*entry.earlier_advice, *entry.also_said, entry.action):
        text = add_once(text, "dropped_advice", wording)
    for line in entry.checks:
        if line not in report.checks:
            text = add_once(text, "earlier_value", f"Check was {line}")
    text = set_values(text, "checks", report.checks)
    ledgers.rewrite(entry, _with_advice(text, entry, report))
    if had_rule:
        reword(ledgers, entry, file, permanent)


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


def _with_advice(text: str, entry: Entry, report: Report) -> str:
    if "apply_when" in report.values:
        text = set_field(text, "apply_when", report.values["apply_when"])
    return set_section(text, "action", entry.kind, report.action)
