"""Finishing what a merge in git cannot see, since it lies between files: doubled entries, and rules out of step."""

from __future__ import annotations

import os

from ..base.files import encode, read_bytes
from ..entries.copies import copies
from ..entries.gate import lead_of, obstacles
from ..entries.ledgers import Ledgers
from ..entries.promote import reword
from ..entries.rules import archive_unheld, drop_rules, rules_in, shrink_block, standing_rule, withdraw
from ..store.entry import Entry
from ..store.notes import RULES_START
from ..store.rule_block import is_permanent, key_of
from ..store.sharing import (
    INSTRUCTION_FILES,
    LINKED,
    REPLACES,
    is_forgotten,
    is_shared,
    key_digest,
    tombstones,
    was_recorded,
)
from ..store.transaction import line_end
from ..store.workspace import GLOBAL, MEMORY, SCOPED_RULES, Workspace
from .entry_merge import merge_entry
from .ledger_merge import replaces, unmarked
from .version import Version


def reconcile(ledgers: Ledgers) -> None:
    """It changes nothing in a store that is not shared through git, or that no merge has left out of step."""
    workspace = ledgers.workspace
    if not is_shared(workspace):
        return
    forgotten = tombstones(workspace)
    _mend_entries(ledgers, forgotten)
    for file in (MEMORY, *INSTRUCTION_FILES, *workspace.files(SCOPED_RULES)):
        if encode(RULES_START) not in (read_bytes(workspace.path(file)) or b""):
            continue
        keys = [key_of(rule) for rule in rules_in(ledgers, file)]
        for key in dict.fromkeys(filter(None, keys)):
            _match_rule(ledgers, file, key, was_forgotten=key_digest(key) in forgotten)
        shrink_block(ledgers, file)


def _mend_entries(ledgers: Ledgers, forgotten: set[str]) -> None:
    """First the copies of each entry become one, and then the entries that two clones recorded for one key."""
    by_key: dict[tuple[str, str], list[Entry]] = {}
    for group in copies(ledgers.entries()):
        if any(is_forgotten(entry, forgotten) for entry in group):
            _forget(ledgers, group)
            continue
        entry = _unite(ledgers, group)
        if was_recorded(entry) and not entry.retired and LINKED not in ledgers.text(entry):
            by_key.setdefault((entry.key.lower(), entry.scope), []).append(entry)
    for twins in by_key.values():
        _unite(ledgers, twins)


def _forget(ledgers: Ledgers, group: list[Entry]) -> None:
    for entry in group:
        withdraw(ledgers, entry, "it was forgotten in another clone")
        ledgers.move(entry, "")
    ledgers.transaction.notes.append(f"removed {group[0].name}, which was forgotten in another clone")


def _unite(ledgers: Ledgers, group: list[Entry]) -> Entry:
    """One entry stays: in the ledger if any is there, unless it is retired."""
    if len(group) == 1 and REPLACES not in ledgers.text(group[0]):
        return group[0]
    found = {entry: Version(ledgers.text(entry).replace("\r\n", "\n"), entry.path) for entry in group}
    merged, *others = _not_replaced(list(found.values()))
    for other in others:
        merged = merge_entry(None, merged, other)
    keeper = min(group, key=lambda entry: (entry.archived != merged.entry.retired, not entry.retired, entry.path))
    for entry in group:
        if entry is not keeper:
            ledgers.move(entry, "")
    ending = line_end(ledgers.transaction.read(keeper.path) or b"").decode()
    ledgers.rewrite(keeper, (merged.body + found[keeper].trailer).replace("\n", ending))
    if others and not standing_rule(ledgers, keeper):
        withdraw(ledgers, keeper, "another clone withdrew it")
    ledgers.transaction.notes.append(f"made one entry of the merged versions of {keeper.name}")
    return keeper


def _not_replaced(versions: list[Version]) -> list[Version]:
    """Without those that the driver has merged into another, and without the marks that say so."""
    current = [one for one in versions if not any(replaces(one) in other.body for other in versions)]
    return [Version(unmarked(version.text), version.entry.path) for version in current]


def _match_rule(ledgers: Ledgers, file: str, key: str, was_forgotten: bool) -> None:
    """A rule stands once, and only for an entry that is promoted. One that never had an entry is the user's."""
    rules = [rule for rule in rules_in(ledgers, file) if key_of(rule) == key]
    entries = [entry for entry in ledgers.with_key(key) if _belongs(ledgers.workspace, entry, file)]
    promoted = [entry for entry in entries if entry.promoted_on and _same_file(ledgers, entry.promoted, file)]
    promoted_by_hand = any(entry.status == "promoted" and not entry.promoted_on for entry in entries)
    if promoted_by_hand or (len(rules) == 1 and promoted):
        return
    if not entries:
        if was_forgotten:
            drop_rules(ledgers, file, key)
        elif ledgers.index.with_key(key):
            _take_out(ledgers, file, key)
        return
    lead = lead_of(promoted or entries)
    permanent = any(map(is_permanent, rules))
    if permanent and obstacles(lead, from_summary=True):
        return  # the owner's rule outranks advice that is in dispute
    _take_out(ledgers, file, key)
    if promoted or permanent:
        reword(ledgers, lead, file, permanent)


def _take_out(ledgers: Ledgers, file: str, key: str) -> None:
    archive_unheld(ledgers, drop_rules(ledgers, file, key))
    ledgers.transaction.notes.append(f"took the rule {key} out of {file}, as it was out of step with its entry")


def _belongs(workspace: Workspace, entry: Entry, file: str) -> bool:
    return workspace.rules_file(entry.scope) == file or (entry.scope == GLOBAL and file in INSTRUCTION_FILES)


def _same_file(ledgers: Ledgers, one: str, other: str) -> bool:
    """CLAUDE.md may be a link to AGENTS.md."""
    return os.path.realpath(ledgers.workspace.path(one)) == os.path.realpath(ledgers.workspace.path(other))
