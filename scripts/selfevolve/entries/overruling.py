"""One lesson taking the place of another: because the agent says so, or because it says the opposite."""

from __future__ import annotations

from ..search.opposition import contradicts
from ..store.entry import CAPTURED, LESSON, Entry
from ..store.entry_writer import remove_field, see_also, set_field
from ..store.workspace import ENTRY_ARCHIVE
from .ledgers import Ledgers
from .rules import rule_is_permanent, withdraw

_BOTH_STAND = " (both stand)"  # in See Also, after the name of an entry that only seemed to say the opposite


def supersede(ledgers: Ledgers, entry: Entry, successor: str) -> None:
    withdraw(ledgers, entry, f"{successor} supersedes it")
    ledgers.set_fields(entry, {"status": "superseded", "superseded_by": successor})
    if not entry.is_json:
        ledgers.move(entry, f"{ENTRY_ARCHIVE}/superseded-{ledgers.workspace.today[:4]}.md")
    ledgers.transaction.notes.append(f"superseded {entry.name}")


def settle_opposites(ledgers: Ledgers, newer: Entry, others: list[Entry], owners_word: bool = False) -> list[Entry]:
    """Set aside each of `others` that says the opposite, and return those. The owner's word outranks an agent's."""
    owners_word = owners_word or newer.by_owner
    opposites = [other for other in dict.fromkeys(others) if _are_opposites(ledgers, newer, other)]
    for other in opposites:
        if not owners_word and other.in_force and (other.by_owner or rule_is_permanent(ledgers, other)):
            _overrule(ledgers, newer, other)
            return []
    if any(other.name == newer.overruled_by for other in opposites):
        ledgers.rewrite(newer, remove_field(ledgers.text(newer), "overruled_by"))
    losers = [other for other in opposites if other.in_force]
    for other in losers:
        _overrule(ledgers, other, newer)
    return losers


def overruled_pairs(entries: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Each lesson that stands, with the opposite one that waits for a decision."""
    waiting = [entry for entry in entries if entry.overruled_by and not entry.retired]
    if not waiting:
        return []
    by_name = {entry.name: entry for entry in entries}
    return [(by_name[entry.overruled_by], entry) for entry in waiting if entry.overruled_by in by_name]


def lift(ledgers: Ledgers, entry: Entry) -> None:
    """Someone has judged the pair, so it is not set aside again."""
    if entry.overruled_by:
        text = see_also(ledgers.text(entry), entry.overruled_by + _BOTH_STAND)
        ledgers.rewrite(entry, remove_field(text, "overruled_by"))


def lift_lapsed(ledgers: Ledgers) -> None:
    """A lesson comes back when the one that overruled it has been forgotten or withdrawn."""
    for entry in ledgers.entries():
        if not entry.overruled_by or entry.retired:
            continue
        winners = ledgers.named(entry.overruled_by)
        if all(winner.status in ("deprecated", "wont_fix") for winner in winners):
            ledgers.rewrite(entry, remove_field(ledgers.text(entry), "overruled_by"))
            ledgers.transaction.notes.append(f"{entry.name} holds again")


def _are_opposites(ledgers: Ledgers, newer: Entry, other: Entry) -> bool:
    # A project's lesson may be an exception to a global one, which still holds everywhere else.
    if other is newer or other.scope != newer.scope or other.key.lower() == newer.key.lower():
        return False
    if newer.source == CAPTURED or newer.kind == "feature" or not other.path or other.kind == LESSON:
        return False
    if not contradicts(newer, other):
        return False
    pairs = ((newer, other), (other, newer))
    return not any(second.name + _BOTH_STAND in ledgers.text(first) for first, second in pairs)


def _overrule(ledgers: Ledgers, loser: Entry, winner: Entry) -> None:
    withdraw(ledgers, loser, f"{winner.name} says the opposite")
    ledgers.rewrite(loser, set_field(ledgers.text(loser), "overruled_by", winner.name))
    ledgers.transaction.notes.append(f"{winner.name} overrules {loser.name}")
