"""Adopting an old ledger: WHERE and WHY are proposed all at once. They count at the gate, so a guess is asked."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from ..entries.ledgers import Ledgers, edit_ledgers
from ..store.entry import Entry
from ..store.entry_writer import set_field
from ..store.upkeep_state import UpkeepState
from ..store.workspace import Workspace
from .item import Item, quote, reference
from .tags import UNKNOWN, Tags, is_tagged, tags_of

_FEWEST = 5  # fewer are no old ledger, and not worth a question
_MOST = 150


def tags_items(ledgers: Ledgers, state: UpkeepState) -> Iterator[Item]:
    proposed = _proposed(ledgers, state)
    if len(proposed) < _FEWEST:
        return
    say = ledgers.workspace.say
    lines = [say("These tags are guesses. Correct any with `update ID --where TAG --why TAG`, then accept the rest.")]
    for entry, tags in sorted(proposed.items(), key=lambda pair: pair[1]):
        lines.append(f"{tags}: {reference(ledgers, entry)} {quote(entry.summary, 60)}")
    yield Item("tags", "", "\n".join(lines), ("daily", "--accept-tags"))


def accept_tags(workspace: Workspace, dry_run: bool = False) -> int:
    """Returns how many entries were tagged."""
    state = UpkeepState(workspace)
    return edit_ledgers(workspace, "accept tags", lambda ledgers: _write_tags(ledgers, state), dry_run)


def _write_tags(ledgers: Ledgers, state: UpkeepState) -> int:
    proposed = _proposed(ledgers, state)
    for entry, tags in proposed.items():
        text = set_field(ledgers.text(entry), "where", tags.where)
        ledgers.rewrite(entry, set_field(text, "why", tags.why))
        ledgers.transaction.notes.append(f"tagged {entry.name}")
    return len(proposed)


def _proposed(ledgers: Ledgers, state: UpkeepState) -> dict[Entry, Tags]:
    lacking = (entry for entry in ledgers.entries() if _lacks_tags(entry) and state.shows(entry.scope))
    guesses = ((entry, tags_of(entry)) for entry in lacking)
    return dict(islice(((entry, tags) for entry, tags in guesses if tags != UNKNOWN), _MOST))


def _lacks_tags(entry: Entry) -> bool:
    return not (is_tagged(entry) or entry.archived or entry.retired or entry.kind == "feature")
