"""Entries that belong together: likely repeats, and clusters that could become a skill."""

from __future__ import annotations

from ..search.similar import alike_pairs
from ..store.entry import Entry

_RECENT = 400  # pairs grow with the square, and older entries have had their turn
_REPEAT, _RELATED = 0.45, 0.18
CLUSTER_SIZE = 3


def likely_repeats(entries: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Pairs that may be one lesson but do not share a key, most alike first."""
    pairs = [(one, other) for _, one, other in alike_pairs(_recent(entries), _REPEAT) if one.scope == other.scope]
    return [(one, other) for one, other in pairs if not one.key or one.key.lower() != other.key.lower()]


def find_clusters(entries: list[Entry]) -> list[list[Entry]]:
    """Groups of three or more in one scope that share an area or WHERE×WHY and are alike in text; largest first."""
    groups: dict[Entry, list[Entry]] = {}
    for _, one, other in alike_pairs(_recent(entries), _RELATED, with_occasion=True):
        first, second = groups.setdefault(one, [one]), groups.setdefault(other, [other])
        # Every member must share the topic, or a chain of pairs would join unrelated entries.
        if first is not second and topic_of(first + second):
            first += second
            groups.update(dict.fromkeys(second, first))
    distinct = {id(group): group for group in groups.values() if len(group) >= CLUSTER_SIZE}
    return sorted((sorted(group, key=_age) for group in distinct.values()), key=len, reverse=True)


def topic_of(entries: list[Entry]) -> str:
    """The area or WHERE×WHY that all of the entries share; '' if there is none."""
    if len({entry.scope for entry in entries}) > 1:
        return ""
    areas, pairs = {entry.area for entry in entries}, {f"{entry.where}×{entry.why}" for entry in entries}
    if len(areas) == 1 and entries[0].area:
        return entries[0].area
    return pairs.pop() if len(pairs) == 1 and not pairs & {"×", "other×other"} else ""


def _recent(entries: list[Entry]) -> list[Entry]:
    return sorted((entry for entry in entries if not entry.retired and entry.kind != "feature"), key=_age)[-_RECENT:]


def _age(entry: Entry) -> tuple[str, str]:
    return entry.last_seen, entry.tag
