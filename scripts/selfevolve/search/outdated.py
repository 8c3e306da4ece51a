"""Keeping a lesson from being shown beside a newer one that says the opposite.

`record` settles such a pair when it can. Entries that were written by hand never met it, and wait for the worksheet.
"""

from __future__ import annotations

from ..base.files import decode, read_span
from ..store.entry import Entry
from .index import Index
from .opposition import contradicts, rejects_much_of
from .similar import likeness

_SAME_MATTER = 0.5  # the cosine of the two pieces of advice


def outdates(index: Index, newer: Entry, older: Entry) -> bool:
    """Both are of `index`. A project's lesson may be an exception to a global one, so scopes must agree."""
    if newer.scope != older.scope or not "" < older.last_seen < newer.last_seen:
        return False
    if older.promoted_on or (older.by_owner and not newer.by_owner):
        return False
    if not _disagree(newer, older):
        return False
    # An entry names the other once somebody has let both stand.
    return newer.name not in _text(index, older) and older.name not in _text(index, newer)


def _disagree(newer: Entry, older: Entry) -> bool:
    if contradicts(newer, older):
        return True
    if newer.apply_when != older.apply_when:
        return False
    return rejects_much_of(newer.action, older.action) and likeness(newer.action, older.action) >= _SAME_MATTER


def _text(index: Index, entry: Entry) -> str:
    _, start, end = index.place(entry.path, entry.row)
    return decode(read_span(index.workspace.path(entry.path), start, end))
