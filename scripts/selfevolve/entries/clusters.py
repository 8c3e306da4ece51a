"""Entries that belong together, and could become a skill."""

from __future__ import annotations

from heapq import nlargest

from ..base.text import words
from ..search.similar import alike_pairs
from ..search.tokens import terms
from ..store.entry import Entry

CLUSTER_SIZE = 3
_RECENT = 200  # pairs grow with the square, and older entries have had their turn
_RELATED = 0.18  # a cosine
_SHARED_ADVICE = 0.6  # of the terms of the shorter advice


def find_clusters(entries: list[Entry]) -> list[list[Entry]]:
    """Groups of three or more in one scope that share an area or WHERE×WHY and are alike in text; largest first.

    One lesson said several ways is a repeat, which wants one key and not a skill.
    """
    groups: dict[Entry, list[Entry]] = {}
    for _, one, other in alike_pairs(_recent(entries), _RELATED, with_occasion=True):
        first = groups.setdefault(one, [one])
        second = groups.setdefault(other, [other])
        # Every member must share the topic, or a chain of pairs would join unrelated entries.
        if first is not second and topic_of(first + second):
            first += second
            groups.update(dict.fromkeys(second, first))
    distinct = {id(group): group for group in groups.values()}.values()
    clusters = [
        group for group in distinct if _count_wordings(group) >= CLUSTER_SIZE and not _is_one_lesson_reworded(group)
    ]
    return sorted((sorted(cluster, key=_age) for cluster in clusters), key=len, reverse=True)


def topic_of(entries: list[Entry]) -> str:
    """The area or WHERE×WHY that all of the entries share; '' if there is none."""
    first = entries[0]
    if any(entry.scope != first.scope for entry in entries):
        return ""
    if first.area and all(entry.area == first.area for entry in entries):
        return first.area
    pathology = (first.where, first.why)
    if pathology in (("", ""), ("other", "other")):
        return ""
    if all((entry.where, entry.why) == pathology for entry in entries):
        return "×".join(pathology)
    return ""


def _count_wordings(group: list[Entry]) -> int:
    return len({tuple(words(entry.action or entry.summary)) for entry in group})


def _is_one_lesson_reworded(group: list[Entry]) -> bool:
    """Whether every entry's advice can be reached from the first through pairs that say much the same."""
    advising = [entry for entry in group if entry.action] or group
    advice = {entry: set(terms(entry.action or entry.summary)) for entry in advising}
    reached = advising[:1]
    waiting = advising[1:]
    for entry in reached:
        same = [other for other in waiting if _share_name(entry, other) or _overlap(advice[entry], advice[other])]
        reached += same
        waiting = [other for other in waiting if other not in same]
    return not waiting


def _overlap(one: set[str], other: set[str]) -> bool:
    return len(one & other) >= _SHARED_ADVICE * min(len(one), len(other))


def _share_name(one: Entry, other: Entry) -> bool:
    """A key, or a heading that names the failure and not just a category."""
    if one.key and one.key.lower() == other.key.lower():
        return True
    return one.kind == "error" and one.title == other.title and len(words(one.title)) > 1


def _recent(entries: list[Entry]) -> list[Entry]:
    live = [entry for entry in entries if not entry.retired and entry.kind != "feature"]
    return nlargest(_RECENT, live, key=_age)[::-1]


def _age(entry: Entry) -> tuple[str, str]:
    return entry.last_seen, entry.tag
