"""Counting repeats: every entry gets a key, and entries that look like one lesson are offered under one key."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import nlargest
from typing import NamedTuple

from ..base.redact import redact
from ..base.text import words
from ..entries.ledgers import Ledgers
from ..entries.values import derive_key
from ..search.opposition import opposed
from ..search.similar import alike_pairs
from ..store.entry import CAPTURED, Entry
from ..store.entry_reader import read_entry
from ..store.entry_writer import joined_lists, set_field
from ..store.escape import unescape_line
from ..store.layout import Layout
from .item import Item, quote, reference

_RECENT = 200  # entries that are compared; pairs grow with the square, and older ones have had their turn
_SAME_LESSON = 0.45  # cosines
_SAME_MATTER = 0.35
_LARGEST_GROUP = 12  # keys; more cannot be judged at a glance, and the rest join on a later day
_CATEGORIES = ("best_practice", "knowledge_gap", "positive_signal", "user_correction", "user_feedback", "最佳实践")
_LONGEST_TITLE = 40


def give_keys(ledgers: Ledgers) -> list[Entry]:
    """Only entries with the very same summary and action get the same key, so this needs no judgement."""
    keyed = []
    for entry in filter(_needs_key, ledgers.entries()):
        text = set_field(ledgers.text(entry), "key", _derived_key(entry))
        if _gains_only_a_key(entry, read_entry(text, entry.path)):
            ledgers.rewrite(entry, text)
            keyed.append(entry)
    if keyed:
        ledgers.transaction.notes.append(f"gave keys to {len(keyed)} entries")
    return keyed


def _gains_only_a_key(old: Entry, new: Entry) -> bool:
    """In odd Markdown a new line can read as prose, and would then be added again on every run."""
    return bool(new.key) and (new.tag, new.action, new.note) == (old.tag, old.action, old.note)


def _needs_key(entry: Entry) -> bool:
    if entry.key or entry.archived or entry.retired or not entry.summary:
        return False
    return entry.kind != "feature" and entry.status not in ("promoted", "wont_fix")


def _derived_key(entry: Entry) -> str:
    return derive_key(redact(entry.summary), entry.action, entry.area)


class Resemblances(NamedTuple):
    """Each list of entries is oldest first."""

    groups: list[list[Entry]]  # under several keys, though they may be one lesson
    opposites: list[list[Entry]]  # pairs on one matter whose advice seems to disagree


def resemblances(ledgers: Ledgers) -> Resemblances:
    entries = [entry for entry in ledgers.entries() if _can_be_linked(entry)]
    agreeing = []
    opposites = []
    for likeness, one, other in _alike(entries):
        if not opposed(one.action, other.action):
            if likeness >= _SAME_LESSON:
                agreeing.append((one, other))
        elif _are_unjudged(ledgers, one, other):
            opposites.append(_oldest_first([one, other]))
    groups = [group for group in _groups(ledgers, agreeing) if not all(entry.archived for entry in group)]
    return Resemblances([_oldest_first(group) for group in groups], opposites)


def _alike(entries: list[Entry]) -> Iterator[tuple[float, Entry, Entry]]:
    """Pairs in one scope that do not share a key, most alike first."""
    recent = nlargest(_RECENT, entries, key=lambda entry: (entry.last_seen, entry.tag))
    same_title = [(1.0, one, other) for one, other in _pairs_by_title(recent)]
    for likeness, one, other in same_title + alike_pairs(recent, _SAME_MATTER):
        if one.scope == other.scope and not (one.key and one.key.lower() == other.key.lower()):
            yield likeness, one, other


def _are_unjudged(ledgers: Ledgers, one: Entry, other: Entry) -> bool:
    """Both still hold, and neither refers to the other, as it would once somebody had let both stand."""
    if not (one.in_force and other.in_force):
        return False
    return one.name not in ledgers.text(other) and other.name not in ledgers.text(one)


def _oldest_first(entries: list[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: (entry.first_seen, entry.path, entry.line))


def _can_be_linked(entry: Entry) -> bool:
    return not entry.retired and entry.kind != "feature" and entry.source != CAPTURED


def _pairs_by_title(entries: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
    """A heading that names the failure links its entries across languages and wordings."""
    latest: dict[tuple[str, str], Entry] = {}
    slugs = {title: _slug(title) for title in {entry.title for entry in entries}}
    for entry in entries:
        slug = slugs[entry.title]
        if slug:
            if (slug, entry.scope) in latest:
                yield latest[slug, entry.scope], entry
            latest[slug, entry.scope] = entry


def _slug(title: str) -> str:
    """The title as a key; '' if it is only a category, or one word such as the name of a tool."""
    parts = words(title)
    if "_".join(parts) in _CATEGORIES or len(title) > _LONGEST_TITLE:
        return ""
    if len(parts) > 1 or (not title.isascii() and len(title) > 3):
        return "-".join(parts)
    return ""


def _groups(ledgers: Ledgers, pairs: list[tuple[Entry, Entry]]) -> list[list[Entry]]:
    """Join the pairs, keeping together the entries that share a key already."""
    groups: dict[Entry, list[Entry]] = {}
    for one, other in pairs:
        first = groups.get(one) or linked_to(ledgers, one)
        second = groups.get(other) or linked_to(ledgers, other)
        if other not in first and _can_join(first + second):
            joined = first + second
            groups.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in groups.values()}.values())


def linked_to(ledgers: Ledgers, entry: Entry) -> list[Entry]:
    """The entries of its key and scope, itself included."""
    if not entry.key:
        return [entry]
    return [other for other in ledgers.with_key(entry.key) if other.scope == entry.scope]


def _can_join(group: list[Entry]) -> bool:
    """A key has at most one rule."""
    rules = sum(bool(entry.promoted_on) for entry in group)
    return rules <= 1 and len(_one_for_each_key(group)) <= _LARGEST_GROUP


def _one_for_each_key(group: list[Entry]) -> list[Entry]:
    return list({entry.key.lower() or entry.tag: entry for entry in group}.values())


def repeat_item(ledgers: Ledgers, group: list[Entry]) -> Item:
    """One command links the whole group."""
    lines = [ledgers.workspace.say("Are these one lesson? Leave out any whose advice disagrees.")]
    for entry in _one_for_each_key(group):
        line = f"{reference(ledgers, entry)} {quote(entry.summary, 90)}"
        if entry.action:
            line += f" → {quote(entry.action, 70)}"
        lines.append(line)
    names = [reference(ledgers, entry) for entry in group]
    command = ("update", *names, "--key", _shared_key(ledgers, group))
    return Item("repeat", "".join(entry.tag for entry in group), "\n".join(lines), command, group[0].scope)


def opposite_item(ledgers: Ledgers, older: Entry, newer: Entry) -> Item:
    """Entries that were written by hand never met `record`, which would have set one of the two aside."""
    text = ledgers.workspace.say(
        "These seem to disagree. Should only the newer hold? Newer: {newer} Earlier: {earlier}",
        newer=quote(newer.action),
        earlier=quote(older.action),
    )
    command = ("update", reference(ledgers, older), "--status", "deprecated")
    see_also = joined_lists(unescape_line(Layout(ledgers.text(older)).value("see_also")), newer.name)
    both_stand = ("update", reference(ledgers, older), "--see-also", see_also)
    return Item("opposite", newer.tag + older.tag, text, command, older.scope, both_stand)


def _shared_key(ledgers: Ledgers, group: list[Entry]) -> str:
    """A key that is in use stays, since a rule or later records name it. Else a shared heading reads best."""
    in_use = [entry for entry in group if entry.key and (entry.promoted_on or entry.key != _derived_key(entry))]
    if in_use:
        return max(in_use, key=lambda entry: (bool(entry.promoted_on), entry.recurrence)).key
    slug = _slug(group[0].title)
    if slug and all(_slug(entry.title) == slug for entry in group) and not ledgers.with_key(slug):
        return slug
    return _derived_key(group[0])
