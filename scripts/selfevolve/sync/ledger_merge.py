"""Merging a ledger or an archive entry by entry."""

from __future__ import annotations

import re
import zlib
from typing import Callable, Hashable, Protocol

from ..base.errors import Refusal
from ..base.files import decode, encode
from ..base.line_merge import lines_of, merge_lines
from ..store import ledger
from ..store.entry import Entry
from ..store.sharing import LINKED, REPLACES, birth_of, was_recorded
from .entry_merge import Version, merge_entry, merged_ids

_SLOT = "\ud800"  # opens a line that stands for an entry; no file decodes to it
_SURE: list[Callable[[Version], Hashable]] = [
    lambda version: version.body,
    lambda version: birth_of(version.entry),
    lambda version: (version.entry.tag, version.entry.summary),
]
# Good enough to tell what became of an entry of the base, but two clones may each give a new entry the same ID.
_LIKELY: list[Callable[[Version], Hashable]] = [
    lambda version: version.entry.id and (version.entry.id, version.entry.first_seen),
    lambda version: version.body.partition("\n")[0],
]


class Elsewhere(Protocol):
    """The rest of the store, as the base or one side has it."""

    def others(self) -> list[Version]:
        """The entries of the other ledgers and archives."""

    def forgot(self, entry: Entry) -> bool: ...


def versions(text: str, path: str) -> list[Version]:
    data = encode(text)
    return [Version(decode(data[start:end]), path) for start, end in ledger.split(data)]


def replaces(stale: Version) -> str:
    """The line by which a merged entry names the copy in another file that it has taken in."""
    return f"  <!-- {REPLACES} {zlib.crc32(encode(stale.body.replace(chr(13), ''))):08x} -->"


def unmarked(text: str) -> str:
    return re.sub(rf"  <!-- {REPLACES} \w+ -->\r?\n", "", text)


class _Side:
    """One version of the file: its entries by slot, and its outline, in which each entry is one line."""

    def __init__(self, text: str, path: str, elsewhere: Elsewhere, parsed: dict[str, Version]) -> None:
        self.elsewhere = elsewhere
        self.parts: list[str | Version] = []
        self.slots: dict[Version, str] = {}
        data, position = encode(text), 0
        for start, end in ledger.split(data):
            entry = decode(data[start:end])
            # Most entries are the same in all three, and are parsed once.
            if entry not in parsed or parsed[entry] in self.slots:
                parsed[entry] = Version(entry, path)
            self.parts += [*lines_of(decode(data[position:start])), parsed[entry]]
            self.slots[parsed[entry]] = ""
            position = end
        self.parts += lines_of(decode(data[position:]))

    def unplaced(self) -> list[Version]:
        return [version for version, slot in self.slots.items() if not slot]

    def outline(self) -> list[str]:
        return [part if isinstance(part, str) else self.slots[part] for part in self.parts]


def merge_ledger(texts: list[str], path: str, elsewhere: list[Elsewhere]) -> tuple[str, list[Entry]]:
    """Both lists hold the base, ours and theirs. Returns the text, and the entries whose advice is now in dispute."""
    parsed: dict[str, Version] = {}
    base, ours, theirs = sides = [_Side(text, path, rest, parsed) for text, rest in zip(texts, elsewhere)]
    _assign_slots(base, ours, theirs)
    old, one, other = ({slot: version for version, slot in side.slots.items()} for side in sides)
    moved_in = _match([one[s] for s in one if s in other and s not in old], base.elsewhere.others, _SURE)
    merged = {}
    for slot in sorted({*one, *other}):
        if slot in one and slot in other:
            merged[slot] = _merge(old.get(slot) or moved_in.get(one[slot]), one[slot], other[slot])
        elif kept := _one_sided(old.get(slot), one.get(slot) or other[slot], theirs if slot in one else ours):
            merged[slot] = kept
    _fold(merged, {*one} - {*other}, {*other} - {*one}, old, base.elsewhere)
    # An entry that one side took out, but that stays, counts as added by the other.
    outline = [line for line in base.outline() if line not in merged or (line in one and line in other)]
    text = _render(merge_lines(outline, ours.outline(), theirs.outline()), merged)
    if len(ledger.split(encode(text))) != len(merged):
        raise Refusal(f"the entries of {path} would run together if merged; merge this file by hand")
    known = {advice for side in sides for version in side.slots for advice in version.entry.earlier_advice}
    return text, [version.entry for version in merged.values() if {*version.entry.earlier_advice} - known]


def _assign_slots(base: _Side, ours: _Side, theirs: _Side) -> None:
    """Give the versions of one entry the same slot. Slots of new entries sort by their first day."""
    base.slots = {version: f"{_SLOT}{at}\n" for at, version in enumerate(base.slots)}
    for side in (ours, theirs):
        for version, old in _match(side.unplaced(), lambda: list(base.slots), _SURE + _LIKELY).items():
            side.slots[version] = base.slots[old]
    twins = _match(ours.unplaced(), theirs.unplaced, _SURE)
    paired = set(twins.values())
    new = [[(ours, one), *([(theirs, twins[one])] if one in twins else [])] for one in ours.unplaced()]
    new += [[(theirs, other)] for other in theirs.unplaced() if other not in paired]
    new.sort(key=lambda group: min((version.entry.first_seen, version.body) for _, version in group))
    for number, group in enumerate(new):
        for side, version in group:
            side.slots[version] = f"{_SLOT}new {number:09}\n"


def _match(
    wanted: list[Version], offered: Callable[[], list[Version]], traits: list[Callable[[Version], Hashable]]
) -> dict[Version, Version]:
    """Pair versions off by each trait in turn. `offered` may be dear, so it is called only if something is wanted."""
    pairs: dict[Version, Version] = {}
    free = offered() if wanted else []
    for trait in traits:
        taken = set(pairs.values())
        waiting: dict[Hashable, list[Version]] = {}
        for version in reversed(free):
            if version not in taken and trait(version):
                waiting.setdefault(trait(version), []).append(version)
        for version in wanted:
            if version not in pairs and waiting.get(trait(version)):
                pairs[version] = waiting[trait(version)].pop()
    return pairs


def _merge(base: Version | None, ours: Version, theirs: Version) -> Version:
    return ours if ours is theirs else merge_entry(base, ours, theirs)


def _one_sided(base: Version | None, present: Version, lacking: _Side) -> Version | None:
    """An entry that only one side has here: it is new, or the other side moved or removed it."""
    if base is None:
        return present
    if base.body == present.body or lacking.elsewhere.forgot(base.entry):
        return None
    moved = _match([base], lacking.elsewhere.others, _SURE).get(base)
    if moved is None:
        return present
    merged = merge_entry(base, present, moved)
    return Version(f"{merged.body}{replaces(moved)}\n{merged.trailer}", present.entry.path)


def _fold(
    merged: dict[str, Version], ours: set[str], theirs: set[str], old: dict[str, Version], base: Elsewhere
) -> None:
    """Make one entry of two that the sides recorded for one key, as `record` would have on one machine."""
    by_key: list[dict[tuple[str, str], list[str]]] = [{}, {}]
    for slots, found in zip((ours, theirs), by_key):
        for slot in slots & {*merged}:
            entry = merged[slot].entry
            if was_recorded(entry) and not entry.retired and LINKED not in merged[slot].body:
                found.setdefault((entry.key.lower(), entry.scope), []).append(slot)
    pairs = [sorted(slots + by_key[1][key]) for key, slots in by_key[0].items() if key in by_key[1]]
    for first, second in (pair for pair in pairs if len(pair) == 2):
        one, other = merged[first], merged[second]
        if first not in old and second not in old and not _match([one, other], base.others, _SURE):
            merged[first] = merge_entry(None, one, merged.pop(second))
    _fold_again(merged, (ours | theirs) & {*old} & {*merged})


def _fold_again(merged: dict[str, Version], outlived: set[str]) -> None:
    """A third clone went on with an entry that the other two had folded."""
    keepers = {name: slot for slot, version in merged.items() for name in merged_ids(version.body)}
    for slot in sorted(outlived):
        keeper = keepers.get(merged[slot].entry.id, slot)
        if keeper != slot and keeper in merged:
            merged[keeper] = merge_entry(None, merged[keeper], merged.pop(slot))


def _render(outline: list[str], merged: dict[str, Version]) -> str:
    waiting = dict(merged)
    parts = [waiting.pop(line).text if line in waiting else line for line in outline]
    return "".join(part for part in parts if not part.startswith(_SLOT))
