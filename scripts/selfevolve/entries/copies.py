"""Telling that two entries are one. Git merges file by file, so an entry that moved can end up in two files."""

from __future__ import annotations

from ..store.entry import Entry
from ..store.sharing import birth_of, was_recorded


def copies(entries: list[Entry]) -> list[list[Entry]]:
    """The entries in their order, each together with its copies. People reuse IDs, so an ID alone proves nothing."""
    groups: list[list[Entry]] = []
    by_birth: dict[str, list[Entry]] = {}
    by_tag: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        birth, tag = birth_of(entry), (entry.tag, entry.summary)
        alike = by_tag.get(tag, [])
        group = by_birth.get(birth) or (alike if alike and all(entry.path != other.path for other in alike) else [])
        groups += [] if group else [group]
        group.append(entry)
        by_tag[tag] = group
        if birth:
            by_birth[birth] = group
    return groups


def distinct(entries: list[Entry]) -> list[Entry]:
    """For counting one key: each entry once, and once a task that two clones put in entries of their own."""
    if len(entries) == 1:
        return entries
    found = [group[0] if len(group) == 1 else _as_one(group) for group in copies(entries)]
    twins = [entry for entry in found if was_recorded(entry) and not entry.retired]
    tasks = [task for entry in twins for task in entry.tasks]
    if len({entry.path for entry in twins}) < 2 or len(set(tasks)) == len(tasks):
        return found
    return [_as_one(twins), *(entry for entry in found if not was_recorded(entry) or entry.retired)]


def recurrence_of(group: list[Entry]) -> int:
    """Each task once, and the recurrences that no Seen line accounts for once."""
    sighted = [entry for entry in group if entry.seen]
    unlisted = max((entry.recurrence - len(entry.tasks) for entry in sighted), default=0)
    tasks = {task for entry in sighted for task in entry.tasks}
    return max(unlisted + len(tasks), *(entry.recurrence for entry in group))


def _as_one(group: list[Entry]) -> Entry:
    lead = max(group, key=lambda entry: (entry.retired, entry.recurrence, entry.last_seen, not entry.archived))
    seen = list(dict.fromkeys(tuple(sighting) for entry in (lead, *group) for sighting in entry.seen))
    last_seen = max(entry.last_seen for entry in group)
    return Entry({**vars(lead), "seen": seen, "recurrence": recurrence_of(group), "last_seen": last_seen})
