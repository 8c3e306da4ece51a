"""Telling that two pieces of advice are one, in other words."""

from __future__ import annotations

from ..search.opposition import opposed
from ..search.tokens import terms

_SAME_WORDS = 0.6  # Dice's coefficient


def says_the_same(one: str, other: str) -> bool:
    first = set(terms(one))
    second = set(terms(other))
    shared = 2 * len(first & second)
    return shared > _SAME_WORDS * (len(first) + len(second)) and not opposed(one, other)
