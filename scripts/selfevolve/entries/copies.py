"""Telling that two entries are one. Git merges file by file, so an entry that moved can end up in two files."""

from __future__ import annotations

from ..store.entry import Entry
from ..store.sharing import birth_of, was_recorded


def copies(entries: list[Entry]) -> list[list[Entry]]:
    """The entries in their order, each together with its copies. People reuse IDs, so an ID alone proves nothing."""
    groups: list[list[Entry]] = []
    by_birth: dict[str, list[Entry]] = {}
    by_words: dict[tuple[str, str, str], list[Entry]] = {}
    for entry in entries:
        birth = birth_of(entry)
        words = (entry.tag, entry.summary, entry.first_seen)
        group = by_birth.get(birth) or _if_moved(entry, by_words.get(words, []))
        if not group:
            groups.append(group)
        group.append(entry)
        by_words[words] = group
        if birth:
            by_birth[birth] = group
    return groups


def distinct(entries: list[Entry]) -> list[Entry]:
    """For counting one key: each entry once, and once a task that two clones put in entries of their own."""
    if len({entry.path for entry in entries}) == 1 and len({entry.id for entry in entries}) == len(entries):
        return entries  # the usual case, in which there can be neither
    found = [_as_one(group) for group in copies(entries)]
    twins = [entry for entry in found if was_recorded(entry) and not entry.retired]
    tasks = [task for entry in twins for task in entry.tasks]
    if len({entry.path for entry in twins}) < 2 or len(set(tasks)) == len(tasks):
        return found
    return [_as_one(twins), *(entry for entry in found if entry not in twins)]


def recurrence_of(group: list[Entry]) -> int:
    """For versions of one entry: each task once, and the recurrences that no Seen line accounts for once."""
    highest = max(entry.recurrence for entry in group)
    sighted = [entry for entry in group if entry.sightings]
    if not sighted:
        return highest
    fullest = max(sighted, key=lambda entry: (entry.recurrence - len(entry.tasks), entry.unlisted_until))
    sightings = [sighting for entry in sighted for sighting in entry.sightings]
    others = {sighting.task for sighting in sightings if not fullest.has_counted(sighting.task, sighting.day)}
    return max(highest, fullest.recurrence + len(others))


def _if_moved(entry: Entry, alike: list[Entry]) -> list[Entry]:
    """The entries with its heading, summary and first day, if it can be a copy of them; else a new group."""
    for other in alike:
        # With neither an ID nor a date, a heading may well be used again for another lesson.
        told_apart = not (entry.id or entry.first_seen) and (other.action, other.note) != (entry.action, entry.note)
        if other.path == entry.path or told_apart:
            return []
    return alike


def _as_one(group: list[Entry]) -> Entry:
    if len(group) == 1:
        return group[0]
    lead = max(group, key=lambda entry: (entry.retired, entry.recurrence, entry.last_seen, not entry.archived))
    whole = Entry.from_facts(lead.facts())
    sightings = {str(sighting): sighting for entry in (lead, *group) for sighting in entry.sightings}
    whole.sightings = list(sightings.values())
    whole.recurrence = recurrence_of(group)
    whole.last_seen = max(entry.last_seen for entry in group)
    return whole
