"""Telling which versions, on two sides of a merge, are of the same entry."""

from __future__ import annotations

from typing import Callable, Hashable, Sequence

from ..store.sharing import birth_of
from .version import Version

Trait = Callable[[Version], Hashable]

SURE: Sequence[Trait] = (
    lambda version: version.body,
    lambda version: birth_of(version.entry),
    lambda version: (version.entry.tag, version.entry.summary),
)
# Good enough to tell what became of an entry of the base, but two clones may each give a new entry the same ID.
LIKELY: Sequence[Trait] = (
    *SURE,
    lambda version: version.entry.id and version.entry.key and (version.entry.id, version.entry.key),
    lambda version: version.entry.id and (version.entry.id, version.entry.first_seen),
    lambda version: version.body.partition("\n")[0],
)


def match(
    wanted: list[Version], offered: Callable[[], list[Version]], traits: Sequence[Trait] = SURE
) -> dict[Version, Version]:
    """Pair versions off by each trait in turn. `offered` may be dear, so it is called only if something is wanted."""
    if not wanted:
        return {}
    pairs: dict[Version, Version] = {}
    free = offered()
    for trait in traits:
        taken = set(pairs.values())
        waiting: dict[Hashable, list[Version]] = {}
        for version in reversed(free):
            if version not in taken and trait(version):
                waiting.setdefault(trait(version), []).append(version)
        for version in wanted:
            if version not in pairs and waiting.get(trait(version)):
                pairs[version] = waiting[trait(version)].pop()
    return pairs
