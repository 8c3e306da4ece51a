"""An entry's Seen lines: one for each task, and only so many, while its count goes on."""

from __future__ import annotations

from .entry import Entry, Sighting
from .entry_reader import parse_sighting, read_entry
from .entry_writer import add_field, remove_field, set_field
from .layout import Layout

MAX_LISTED = 30


def with_sighting(text: str, entry: Entry, sighting: Sighting) -> str:
    """The text of `entry` with the sighting counted, unless its task is listed already."""
    if not entry.sightings:
        # The days that stood for its tasks become Seen lines, or the first such line would replace them.
        for day in sorted(entry.tasks):
            text = add_field(text, "seen", str(Sighting(day, day)))
    layout = Layout(text)
    listed = [parse_sighting(value) for value in layout.values("seen")]
    if sighting.day > entry.last_seen or "last_seen" not in layout.fields:
        text = set_field(text, "last_seen", max(entry.last_seen, sighting.day))
    for position, known in enumerate(listed):
        if known.task == sighting.task:
            return _with_fix(text, known, position, sighting.fixed)
    text = set_field(text, "recurrence", str(entry.recurrence + 1))
    text = add_field(text, "seen", str(sighting))
    return _capped(text, entry, [*listed, sighting])


def capped(text: str) -> str:
    """An entry's text with no more Seen lines than it may list."""
    listed = [parse_sighting(value) for value in Layout(text).values("seen")]
    return _capped(text, read_entry(text, ""), listed)


def _with_fix(text: str, known: Sighting, position: int, fixed: bool) -> str:
    if known.fixed or not fixed:
        return text
    return set_field(text, "seen", str(Sighting(known.day, known.task, True)), position)


def _capped(text: str, entry: Entry, listed: list[Sighting]) -> str:
    """The oldest lines go, but never the first, by which clones know the entry, nor one with somebody's remark."""
    if len(listed) <= MAX_LISTED:
        return text
    values = Layout(text).values("seen")
    plain = [at for at in range(1, len(listed)) if values[at] == str(listed[at])]
    leaving = sorted(plain, key=lambda at: listed[at].day)[: len(listed) - MAX_LISTED]
    if not leaving:
        return text
    text = remove_field(text, "seen", leaving)
    until = max(entry.unlisted_until, *(listed[at].day for at in leaving))
    if until != entry.unlisted_until:
        text = set_field(text, "unlisted_until", until)
    if any(listed[at].fixed for at in leaving) and not (entry.marked_confirmed or entry.by_owner):
        text = set_field(text, "confirmed", "yes")
    before_promotion = sum(at < entry.promoted_after for at in leaving)
    if before_promotion:
        text = set_field(text, "promoted_on", promotion_day(entry.promoted_on, entry.promoted_after - before_promotion))
    return text


def promotion_day(day: str, listed_before: int) -> str:
    """The value of Promoted-On."""
    return f"{day} after {listed_before} sightings"
