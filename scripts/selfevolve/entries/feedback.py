"""Word that a lesson helped or did harm."""

from __future__ import annotations

import os

from ..store.entry import Entry
from ..store.layout import Layout
from .ledgers import Ledgers
from .rules import rule_is_permanent, withdraw

_MARKS_KEPT = 10


def vote(ledgers: Ledgers, entry: Entry, outcome: str) -> None:
    """`outcome` is "helped", which confirms the lesson, or "harmful", which in the end deprecates it."""
    if not entry.is_json:
        _mark_vote(ledgers, entry, outcome)
    if outcome == "helped":
        ledgers.set_fields(entry, {"helped": entry.helped + 1})
        if not entry.confirmed and not entry.is_json:
            ledgers.set_fields(entry, {"confirmed": "yes"})
        return
    ledgers.set_fields(entry, {"harmful": entry.harmful + 1})
    # Only the owner takes back what the owner asked for.
    if entry.does_harm and not entry.retired and not rule_is_permanent(ledgers, entry):
        withdraw(ledgers, entry, "it did harm")
        ledgers.set_fields(entry, {"status": "deprecated"})


def _mark_vote(ledgers: Ledgers, entry: Entry, outcome: str) -> None:
    """By its mark a merge tells one vote that came twice from two votes."""
    marks = Layout(ledgers.text(entry)).value("vote_marks").replace(",", " ").split()
    marks.append(f"{outcome}-{os.urandom(3).hex()}")
    ledgers.set_fields(entry, {"vote_marks": ", ".join(marks[-_MARKS_KEPT:])})
