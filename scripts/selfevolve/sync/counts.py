"""Merging counts. What both sides did counts once, as when a commit was picked, squashed or applied twice."""

from __future__ import annotations

from typing import Iterable, NamedTuple

from ..entries.copies import recurrence_of
from ..store.entry import Entry

VOTES = ("helped", "harmful")


class Votes(NamedTuple):
    """One side's count of one kind of vote, and the marks that its latest votes of any kind have left."""

    total: int
    marks: Iterable[str]


def merge_votes(kind: str, base: Votes, ours: Votes, theirs: Votes) -> int:
    cast_on_both = (set(ours.marks) & set(theirs.marks)) - set(base.marks)
    counted_twice = [mark for mark in cast_on_both if mark.startswith(f"{kind}-")]
    return max(0, ours.total + theirs.total - base.total - len(counted_twice))


def merge_recurrence(base: Entry, ours: Entry, theirs: Entry) -> int:
    if not (ours.sightings and theirs.sightings):
        return _merge_unlisted(base, ours, theirs)
    added_on_both = (ours.tasks & theirs.tasks) - base.tasks
    if added_on_both and (_has_unlisted_news(base, ours) or _has_unlisted_news(base, theirs)):
        # The sides share some history, and lines have gone that could tell how much.
        return recurrence_of([ours, theirs])
    undone_on_both = _undone(base, ours) & _undone(base, theirs)
    return max(1, ours.recurrence + theirs.recurrence - base.recurrence - len(added_on_both) + len(undone_on_both))


def _merge_unlisted(base: Entry, ours: Entry, theirs: Entry) -> int:
    """A count kept by hand has only its day to tell two sightings from one."""
    same_sighting = ours.recurrence == theirs.recurrence and ours.last_seen == theirs.last_seen != base.last_seen
    if same_sighting:
        return ours.recurrence
    return max(1, ours.recurrence + theirs.recurrence - base.recurrence)


def _has_unlisted_news(base: Entry, side: Entry) -> bool:
    """Whether it has counted new sightings whose lines the cap has taken already."""
    is_capped = bool(side.unlisted_until)
    return is_capped and side.recurrence - base.recurrence > len(side.tasks - base.tasks)


def _undone(base: Entry, side: Entry) -> set[str]:
    """The tasks that it no longer counts. One whose line only the cap took is still counted."""
    return {sighting.task for sighting in base.sightings if not side.has_counted(sighting.task, sighting.day)}
