"""When each mistake or lesson was met. Entries that share a key and a scope count as one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..entries.copies import distinct
from ..entries.gate import lead_of
from ..store.entry import Entry, Sighting


class Period(NamedTuple):
    """Both days are included."""

    first: str
    last: str

    def holds(self, day: str) -> bool:
        return self.first <= day <= self.last


@dataclass
class Timeline:
    entries: list[Entry]
    lead: Entry
    sightings: list[Sighting]  # one for each listed task, oldest first

    @cached_property
    def recurrence(self) -> int:
        return sum(entry.recurrence for entry in distinct(self.entries))

    def times_in(self, period: Period) -> int:
        return sum(period.holds(sighting.day) for sighting in self.sightings)

    def began_in(self, period: Period) -> bool:
        return period.holds(self.sightings[0].day)

    @property
    def is_fixed(self) -> bool:
        return self.sightings[-1].fixed

    def relapsed_in(self, period: Period) -> bool:
        """Whether it came back after a fix or a rule."""
        promoted_on = self.lead.promoted_on
        cured = False
        for sighting in self.sightings:
            after_rule = bool(promoted_on) and sighting.day > promoted_on
            if period.holds(sighting.day) and (cured or after_rule):
                return True
            cured = cured or sighting.fixed
        return False


def timelines(entries: Iterable[Entry], since: str = "") -> list[Timeline]:
    """Those with a sighting on or after `since`."""
    found = [Timeline(group, lead_of(group), _sightings(group)) for group in linked_groups(list(entries), since)]
    return [timeline for timeline in found if timeline.sightings]


def linked_groups(entries: list[Entry], since: str) -> list[list[Entry]]:
    """The entries of each key and scope that was seen on or after `since`. Retired entries are no evidence."""
    recent = [entry for entry in entries if entry.last_seen >= since and not entry.retired]
    keys = {entry.key.lower() for entry in recent if entry.key}
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        if entry.key.lower() in keys and not entry.retired:
            groups.setdefault((entry.key.lower(), entry.scope), []).append(entry)
    linked = [group for group in groups.values() if any(entry.last_seen >= since for entry in group)]
    return linked + [[entry] for entry in recent if not entry.key]


def _sightings(group: list[Entry]) -> list[Sighting]:
    every = [sighting for entry in group for sighting in _listed_or_implied(entry)]
    by_task: dict[str, Sighting] = {}
    for sighting in sorted(every, key=lambda sighting: sighting.day):
        by_task.setdefault(sighting.task, sighting)
    return list(by_task.values())


def _listed_or_implied(entry: Entry) -> list[Sighting]:
    """Without Seen lines, each of an entry's first and last days stands for a task."""
    sightings = list(entry.sightings) or [Sighting(day, day) for day in sorted(entry.tasks)]
    if sightings and entry.status == "resolved" and not any(sighting.fixed for sighting in sightings):
        last = sightings.pop()
        sightings.append(Sighting(last.day, last.task, fixed=True))
    return sightings


def is_mistake(entry: Entry) -> bool:
    return entry.kind != "feature" and entry.title.lower() != "positive_signal" and not entry.retired
