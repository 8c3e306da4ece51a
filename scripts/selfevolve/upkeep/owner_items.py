"""The worksheet's questions about the owner's own word, which nothing sets aside in silence."""

from __future__ import annotations

from collections.abc import Iterator

from ..base.redact import redact
from ..entries.gate import lead_of, obstacles
from ..entries.ledgers import Ledgers
from ..entries.overruling import overruled_pairs
from ..memory import standing
from ..store.entry import Entry
from ..store.workspace import MEMORY
from .entry_items import is_idle, update_command, worthiest_first
from .item import Item, quote, reference
from .repeats import linked_to

_LINE_START = 60  # characters that tell one line of MEMORY.md from the others


def opposites(ledgers: Ledgers, entries: list[Entry]) -> Iterator[Item]:
    for stands, set_aside in overruled_pairs(entries):
        text = ledgers.workspace.say(
            "These say the opposite, so the second is set aside. Is it gone for good? {stands} / {set_aside}",
            stands=quote(stands.advice),
            set_aside=quote(set_aside.advice),
        )
        drop = update_command(ledgers, set_aside, "--status", "deprecated")
        restore = update_command(ledgers, set_aside, "--status", "pending")
        yield Item("opposite", stands.tag + set_aside.tag, text, drop, set_aside.scope, restore)


def idle_words(ledgers: Ledgers, active: list[Entry]) -> Iterator[Item]:
    """What the owner said is never archived for being idle, so the owner is asked whether it still holds."""
    for entry in worthiest_first(entry for entry in active if entry.is_owners_word):
        if is_idle(ledgers, entry) and _could_be_kept(ledgers, entry):
            text = ledgers.workspace.say(
                "Ask the user whether to keep this, from {day}, as a standing rule: {advice}",
                day=entry.last_seen,
                advice=quote(entry.advice or entry.summary),
            )
            keep = ("promote", reference(ledgers, entry), "--user-asked")
            drop = update_command(ledgers, entry, "--status", "deprecated")
            yield Item("stale", f"keep {entry.tag}", text, keep, entry.scope, drop, needs_user=True)


def _could_be_kept(ledgers: Ledgers, entry: Entry) -> bool:
    """Once for each key, and only if `promote` would take it. An imported rule stands in the owner's own file."""
    linked = linked_to(ledgers, entry)
    if lead_of(linked) is not entry or any(other.promoted_on or other.status == "promoted" for other in linked):
        return False
    return entry.in_force and not entry.imported_from and not obstacles(entry, from_summary=True)


def without_room(ledgers: Ledgers, left_out: list[standing.Item]) -> Iterator[Item]:
    for rule in left_out:
        words = rule.text.partition("\n")[0].lstrip("-* ")
        text = ledgers.workspace.say(
            "Sessions have no room left for this rule. Ask the user whether it may go: {rule}",
            rule=quote(words.rpartition(" (key: ")[0] or words),
        )
        entries = ledgers.named(rule.key)
        start = words[:_LINE_START]
        if entries:
            drop = ("update", *(reference(ledgers, entry) for entry in entries), "--status", "deprecated")
            yield Item("budget", rule.key, text, drop, entries[0].scope, needs_user=True)
        elif not rule.key and redact(words).startswith(start) and ledgers.transaction.text(MEMORY).count(start) == 1:
            yield Item("budget", words, text, ("remember", "--replaces", start), needs_user=True)
