"""Merging a ledger or an archive entry by entry.

Each entry gets a slot, the same on every side. With each entry as one line, its slot, the rest of the file merges
like any text.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Dict, NamedTuple, Protocol

from ..base.digest import digest
from ..base.errors import Refusal
from ..base.files import decode, encode
from ..base.line_merge import lines_of, merge_lines
from ..store import ledger
from ..store.entry import Entry
from ..store.sharing import LINKED, REPLACES, was_recorded
from .entry_merge import merge_entry, merged_ids
from .matching import LIKELY, match
from .version import Version

_SLOT = "\ud800"  # opens a line that stands for an entry; no file decodes to it
_BySlot = Dict[str, Version]


class Elsewhere(Protocol):
    """The rest of the store, as the base or one side has it."""

    def others(self) -> list[Version]:
        """The entries of the other ledgers and archives."""

    def forgot(self, entry: Entry) -> bool: ...


class Ledger(NamedTuple):
    text: str
    elsewhere: Elsewhere


class MergedLedger(NamedTuple):
    text: str
    disputes: list[Entry]  # whose advice is in dispute since this merge


@dataclass
class _Side:
    elsewhere: Elsewhere
    parts: list[str | Version] = field(default_factory=list)
    slots: dict[Version, str] = field(default_factory=dict)  # '' until it is given one

    def unplaced(self) -> list[Version]:
        return [version for version, slot in self.slots.items() if not slot]

    def by_slot(self) -> _BySlot:
        return {slot: version for version, slot in self.slots.items()}

    def outline(self) -> list[str]:
        return [part if isinstance(part, str) else self.slots[part] for part in self.parts]


def merge_ledger(path: str, *ledgers: Ledger) -> MergedLedger:
    """`ledgers` are the base, ours and theirs."""
    parsed: dict[str, Version] = {}
    sides = [_read_side(version, path, parsed) for version in ledgers]
    base, ours, theirs = sides
    _assign_slots(base, ours, theirs)
    merged = _merge_entries(base, ours, theirs)
    _fold(merged, base, ours, theirs)
    text = _render(merged, base, ours, theirs)
    if len(ledger.split(encode(text))) != len(merged):
        raise Refusal(f"the entries of {path} would run together if merged; merge this file by hand")
    known = {advice for side in sides for version in side.slots for advice in version.entry.earlier_advice}
    disputes = [version.entry for version in merged.values() if set(version.entry.earlier_advice) - known]
    return MergedLedger(text, disputes)


def replaces(stale: Version) -> str:
    """The line by which a merged entry names the copy in another file that it has taken in."""
    mark = digest(stale.body.replace("\r", ""))
    return f"  <!-- {REPLACES} {mark} -->"


def unmarked(text: str) -> str:
    return re.sub(rf"  <!-- {REPLACES} \w+ -->\r?\n", "", text)


def _read_side(version: Ledger, path: str, parsed: dict[str, Version]) -> _Side:
    """Most entries are the same on all three sides, so `parsed` keeps them."""
    side = _Side(version.elsewhere)
    data = encode(version.text)
    position = 0
    for start, end in ledger.split(data):
        text = decode(data[start:end])
        if text not in parsed or parsed[text] in side.slots:
            parsed[text] = Version(text, path)
        side.parts += lines_of(decode(data[position:start]))
        side.parts.append(parsed[text])
        side.slots[parsed[text]] = ""
        position = end
    side.parts += lines_of(decode(data[position:]))
    return side


def _assign_slots(base: _Side, ours: _Side, theirs: _Side) -> None:
    """Slots of new entries sort by their first day."""
    base.slots = {version: f"{_SLOT}{at}\n" for at, version in enumerate(base.slots)}
    for side in (ours, theirs):
        for version, old in match(side.unplaced(), lambda: list(base.slots), LIKELY).items():
            side.slots[version] = base.slots[old]
    groups = _new_entries(ours, theirs)
    groups.sort(key=lambda group: min((version.entry.first_seen, version.body) for _, version in group))
    for number, group in enumerate(groups):
        for side, version in group:
            side.slots[version] = f"{_SLOT}new {number:09}\n"


def _new_entries(ours: _Side, theirs: _Side) -> list[list[tuple[_Side, Version]]]:
    """For each entry that the base lacks, its version on one side or on both."""
    twins = match(ours.unplaced(), theirs.unplaced)
    paired = set(twins.values())
    groups = [[(ours, version), (theirs, twin)] for version, twin in twins.items()]
    groups += [[(ours, version)] for version in ours.unplaced() if version not in twins]
    groups += [[(theirs, version)] for version in theirs.unplaced() if version not in paired]
    return groups


def _merge_entries(base: _Side, ours: _Side, theirs: _Side) -> _BySlot:
    old = base.by_slot()
    one = ours.by_slot()
    other = theirs.by_slot()
    arrived_on_both = [one[slot] for slot in one if slot in other and slot not in old]
    origins = match(arrived_on_both, base.elsewhere.others)
    merged: dict[str, Version | None] = {}
    for slot in sorted({*one, *other}):
        if slot not in other:
            merged[slot] = _one_sided(old.get(slot), one[slot], lacking=theirs)
        elif slot not in one:
            merged[slot] = _one_sided(old.get(slot), other[slot], lacking=ours)
        elif one[slot] is other[slot]:
            merged[slot] = one[slot]
        else:
            merged[slot] = merge_entry(old.get(slot) or origins.get(one[slot]), one[slot], other[slot])
    return {slot: version for slot, version in merged.items() if version}


def _one_sided(base: Version | None, present: Version, lacking: _Side) -> Version | None:
    """An entry that only one side has here: it is new, or the other side moved or removed it."""
    if base is None:
        return present
    if base.body == present.body or lacking.elsewhere.forgot(base.entry):
        return None
    moved = match([base], lacking.elsewhere.others).get(base)
    if moved is None:
        return present
    merged = merge_entry(base, present, moved)
    return Version(f"{merged.body}{replaces(moved)}\n{merged.trailer}", present.entry.path)


def _fold(merged: _BySlot, base: _Side, ours: _Side, theirs: _Side) -> None:
    """Make one entry of two that the sides recorded for one key, as `record` would have on one machine."""
    old = set(base.slots.values())
    only_ours = set(ours.slots.values()) - set(theirs.slots.values())
    only_theirs = set(theirs.slots.values()) - set(ours.slots.values())
    their_keys = _recorded_by_key(merged, only_theirs)
    for key, slots in _recorded_by_key(merged, only_ours).items():
        pair = sorted(slots + their_keys.get(key, []))
        if key not in their_keys or len(pair) != 2 or old.intersection(pair):
            continue
        first, second = pair
        if not match([merged[first], merged[second]], base.elsewhere.others):
            merged[first] = merge_entry(None, merged[first], merged.pop(second))
    _fold_again(merged, (only_ours | only_theirs) & old & set(merged))


def _recorded_by_key(merged: _BySlot, slots: set[str]) -> dict[tuple[str, str], list[str]]:
    by_key: dict[tuple[str, str], list[str]] = {}
    for slot in slots & set(merged):
        entry = merged[slot].entry
        if was_recorded(entry) and not entry.retired and LINKED not in merged[slot].body:
            by_key.setdefault((entry.key.lower(), entry.scope), []).append(slot)
    return by_key


def _fold_again(merged: _BySlot, outlived: set[str]) -> None:
    """A third clone went on with an entry that the other two had folded."""
    keepers = {name: slot for slot, version in merged.items() for name in merged_ids(version.body)}
    for slot in sorted(outlived):
        keeper = keepers.get(merged[slot].entry.id, slot)
        if keeper != slot and keeper in merged:
            merged[keeper] = merge_entry(None, merged[keeper], merged.pop(slot))


def _render(merged: _BySlot, base: _Side, ours: _Side, theirs: _Side) -> str:
    on_both = set(ours.slots.values()) & set(theirs.slots.values())
    # An entry that one side took out, but that stays, counts as added by the other.
    old_outline = [line for line in base.outline() if line not in merged or line in on_both]
    waiting = dict(merged)
    parts = []
    for line in merge_lines(old_outline, ours.outline(), theirs.outline()):
        if line in waiting:
            parts.append(waiting.pop(line).text)
        elif not line.startswith(_SLOT):
            parts.append(line)
    return "".join(parts)
