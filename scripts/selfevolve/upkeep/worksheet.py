"""What upkeep cannot settle without judgement, each with the command that settles it."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from ..base.dates import days_between
from ..base.files import encode
from ..base.redact import redact
from ..base.text import excerpt
from ..entries.clusters import likely_repeats
from ..entries.gate import Evidence, rule_proposals, weigh
from ..entries.ledgers import Ledgers
from ..entries.values import derive_key
from ..memory.diaries import Note
from ..search.similar import nearest
from ..store.entry import CAPTURED, Entry
from ..store.upkeep_state import UpkeepState
from ..store.workspace import GLOBAL

ACTION = "<what to do next time>"
PER_KIND = 3
_ALREADY_RECORDED = 0.4
_NOTES_CHECKED = 100


class Item:
    """`subject` is what it is about, in words that stay the same from day to day."""

    def __init__(self, kind: str, subject: str, text: str, *command: str) -> None:
        self.kind = kind
        self.id = f"{zlib.crc32(encode(f'{kind} {subject}')):08x}"
        self.text = text
        self.command = command
        self.scope = GLOBAL

    def within(self, scope: str) -> Item:
        self.scope = scope or GLOBAL
        return self


def pick(sources: Iterable[Iterable[Item]], state: UpkeepState) -> list[Item]:
    """A few of each kind, so that the sheet stays short; the rest come up as these are dealt with."""
    due = (
        (item for item in source if item.id not in state.dismissed and state.shows(item.scope)) for source in sources
    )
    return [item for source in due for item in islice(source, PER_KIND)]


def from_diaries(ledgers: Ledgers, notes: list[Note]) -> Iterator[Item]:
    troubled = {note.text: note for note in notes if note.tells_of_trouble}
    for note in list(troubled.values())[::-1][:_NOTES_CHECKED]:
        score, entry = next(iter(nearest(ledgers.index, note.text)), (0.0, None))
        command = ["record", "error", "--summary", excerpt(note.text, 200), "--task", note.day, "--today", note.day]
        if not entry or score < _ALREADY_RECORDED:
            yield Item("diary", note.text, f"{note.path} tells of trouble.", *command, "--action", ACTION)
        elif entry.key and all(other.last_seen < note.day for other in ledgers.with_key(entry.key)):
            text = f"{note.path} may repeat {quote(entry)}"
            yield Item("diary", note.text, text, *command, "--key", entry.key).within(entry.scope)


class Survey:
    """The items that the entries themselves give rise to."""

    def __init__(self, ledgers: Ledgers) -> None:
        self.workspace = ledgers.workspace
        self.entries = [entry for entry in ledgers.entries() if not entry.retired]
        self.active = sorted((e for e in self.entries if not e.archived), key=lambda entry: (-entry.worth, entry.tag))
        self._ids = Counter(entry.id.upper() for entry in ledgers.entries())
        self._paired: set[Entry] = set()
        self._sightings: Counter[str] = Counter()
        for entry in self.entries:
            self._sightings[entry.key.lower()] += entry.recurrence

    def sources(self) -> list[Iterator[Item]]:
        return [self.disputes(), self.without_advice(), self.repeats(), self.proposals(), self.stale(), self.keyless()]

    def name(self, entry: Entry) -> str:
        """A name that is unambiguous and survives other edits."""
        return entry.id if entry.id and self._ids[entry.id.upper()] == 1 else f"{entry.id}@{entry.tag}"

    def update(self, kind: str, entry: Entry, detail: str, text: str, *options: str) -> Item:
        return Item(kind, entry.tag + detail, text, "update", self.name(entry), *options).within(entry.scope)

    def disputes(self) -> Iterator[Item]:
        for entry in self.entries:
            if entry.earlier_advice:
                text = f'{entry.name} newer: "{excerpt(entry.action)}" earlier: "{excerpt(entry.earlier_advice[-1])}"'
                yield self.update("conflict", entry, entry.action, text, "--keep", "newer")
            elif entry.rewrite:
                text = f'{entry.name} keeps happening despite its advice: "{excerpt(entry.action)}"'
                yield self.update("rewrite", entry, entry.rewrite, text, "--action", ACTION)

    def without_advice(self) -> Iterator[Item]:
        for entry in sorted(self.active, key=lambda entry: -entry.recurrence):
            if entry.source == CAPTURED and not entry.action and entry.status != "wont_fix":
                text = f"{quote(entry)} was captured {entry.recurrence}× and has no advice."
                yield self.update("advice", entry, "", text, "--action", ACTION)

    def repeats(self) -> Iterator[Item]:
        """An entry is in one pair at a time, since two commands would give it two keys."""
        paired = self._paired
        for one, other in likely_repeats(self.entries):
            settled = (one.archived and other.archived) or (one.promoted_on and other.promoted_on)
            if not settled and paired.isdisjoint((one, other)):
                paired.update((one, other))
                keys = [entry.key.lower() for entry in (one, other) if entry.key]
                key = max(keys, key=self._sightings.__getitem__, default="") or _key_for(one)
                command = ("update", self.name(one), self.name(other), "--key", key)
                item = Item("repeat", one.tag + other.tag, f"Same lesson? {quote(one)} / {quote(other)}", *command)
                yield item.within(other.scope if one.scope == GLOBAL else one.scope)

    def proposals(self) -> Iterator[Item]:
        today, settings = self.workspace.today, self.workspace.settings
        for found in rule_proposals(weigh(self.entries, today, settings)):
            command = _remedy(found)
            if command and (found.lead.action or found.lead.source != CAPTURED):
                text = f"{quote(found.lead)} was seen {found.recurrence}×; a rule needs {'; '.join(found.missing)}."
                names = map(self.name, found.entries[:10])
                yield Item("rule", f"{found.key} {found.recurrence}", text, "update", *names, *command).within(
                    found.scope
                )

    def stale(self) -> Iterator[Item]:
        for entry in self.active:
            idle = days_between(entry.last_seen, self.workspace.today) if entry.last_seen else 0
            if (
                not (entry.closed or entry.promoted_on or entry.status == "promoted")
                and idle > self.workspace.settings.grace_days
            ):
                text = f"{quote(entry)} has been open for {idle} days. Is it resolved, or wont_fix?"
                yield self.update("stale", entry, "", text, "--status", "resolved")

    def keyless(self) -> Iterator[Item]:
        for entry in self.active:
            if (
                not entry.key
                and entry not in self._paired
                and entry.kind != "feature"
                and entry.status not in ("promoted", "wont_fix")
            ):
                text = f"{quote(entry)} has no key, so its repeats are not counted."
                yield self.update("key", entry, "", text, "--key", _key_for(entry))


def _remedy(found: Evidence) -> list[str]:
    """The options of `update` that would supply what the gate lacks. More sightings cannot be supplied."""
    options = [] if found.lead.action else ["--action", ACTION]
    options += [] if found.factors["pathology"] else ["--where", "<a where tag>", "--why", "<a why tag>"]
    return options + (["--status", "resolved"] if found.confirmed < len(found.entries) else [])


def quote(entry: Entry) -> str:
    return f'{entry.name} "{excerpt(entry.summary, 70)}"'


def _key_for(entry: Entry) -> str:
    return derive_key(redact(entry.summary), entry.action, entry.area)
