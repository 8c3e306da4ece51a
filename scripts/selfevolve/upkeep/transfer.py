"""Handing entries over from one store to another.

Each store has its own transaction. Entries arrive before they leave, and arriving twice changes nothing, so a move
that was killed is finished by running it again.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..entries.ledgers import Ledgers
from ..entries.rules import archive_unheld, drop_rules, rules_in, save_rules, shrink_block, standing_rule
from ..store.entry import Entry
from ..store.rule_block import is_permanent
from ..store.sharing import birth_of
from ..store.transaction import Transaction, line_end
from ..store.workspace import GLOBAL
from ..sync.entry_merge import merge_entry
from ..sync.version import Version


@dataclass
class Moving:
    """An entry on its way, with its text and its rule as they stand in the store that it leaves."""

    entry: Entry
    text: str
    rule: str
    scope: str  # in the store that takes it

    @property
    def stays_too(self) -> bool:
        """What holds everywhere must not be lost to the other projects."""
        return self.entry.scope == GLOBAL


def departure(ledgers: Ledgers, entry: Entry, scope: str) -> Moving:
    text = ledgers.text(entry).replace("\r\n", "\n")
    return Moving(Entry.from_facts(entry.facts()), text, standing_rule(ledgers, entry), scope)


def arrive(ledgers: Ledgers, entries: list[Moving]) -> None:
    present = {_identity(entry): entry for entry in ledgers.entries()}
    rule_files = set()
    for moving in entries:
        if moving.entry.is_json:
            add_lines(ledgers.transaction, f"{ledgers.workspace.lessons}/lessons.jsonl", [moving.text.strip()])
            continue
        entry = _add_or_merge(ledgers, moving, present)
        if moving.rule and entry.promoted_on:
            rule_files.add(_place_rule(ledgers, entry, moving.rule))
        ledgers.transaction.notes.append(f"took in {entry.name}")
    for file in sorted(rule_files):
        shrink_block(ledgers, file)


def _identity(entry: Entry) -> object:
    return birth_of(entry) or (entry.tag, entry.summary, entry.action, entry.note, entry.first_seen)


def _add_or_merge(ledgers: Ledgers, moving: Moving, present: dict[object, Entry]) -> Entry:
    arriving = moving.entry
    same_key = ledgers.with_key(arriving.key) if arriving.key and not arriving.retired else []
    twins = [entry for entry in same_key if entry.scope == moving.scope and entry.row]
    known = present.get(_identity(arriving)) or next(iter(twins), None)
    if known is None:
        path = arriving.path if arriving.archived else ledgers.workspace.ledger(arriving.kind)
        return ledgers.add(path, moving.text)
    ours = Version(ledgers.text(known).replace("\r\n", "\n"), known.path)
    merged = merge_entry(None, ours, Version(moving.text, known.path))
    ending = line_end(ledgers.transaction.read(known.path) or b"").decode()
    had_rule = standing_rule(ledgers, known)
    file = known.promoted
    ledgers.rewrite(known, (merged.body + ours.trailer).replace("\n", ending))
    if had_rule and not known.promoted_on and not is_permanent(had_rule):
        # The two disagree, and the worksheet will ask.
        archive_unheld(ledgers, drop_rules(ledgers, file, known.key))
    return known


def _place_rule(ledgers: Ledgers, entry: Entry, rule: str) -> str:
    file = entry.promoted
    if not _is_host_file(file):
        file = ledgers.workspace.rules_file(entry.scope)
    if not standing_rule(ledgers, entry):
        ledgers.set_fields(entry, {"promoted": file})
        save_rules(ledgers, file, [*rules_in(ledgers, file), rule])
    return entry.promoted


def leave(ledgers: Ledgers, entries: list[Moving], keep_host_rules: bool = False) -> None:
    """An entry that has changed since it was read stays, and goes with the next run."""
    for moving in entries:
        for entry in ledgers.named(f"@{moving.entry.tag}"):
            if ledgers.text(entry).replace("\r\n", "\n") != moving.text:
                continue
            if moving.rule and not (keep_host_rules and _is_host_file(entry.promoted)):
                dropped = drop_rules(ledgers, entry.promoted, entry.key)
                archive_unheld(ledgers, [rule for rule in dropped if rule != moving.rule])
            ledgers.move(entry, "")
            ledgers.transaction.notes.append(f"handed over {entry.name}")


def _is_host_file(name: str) -> bool:
    """Such a file is the same one whichever store names it."""
    return ":" in name


def add_lines(transaction: Transaction, name: str, lines: list[str]) -> None:
    known = set(transaction.text(name).splitlines())
    new = [line for line in lines if line not in known]
    if new:
        transaction.append(name, "".join(f"{line}\n" for line in new))
