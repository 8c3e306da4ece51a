"""Likely repeats, by TF-IDF cosine. Opposite advice looks alike too, so this only ever suggests."""

from __future__ import annotations

import math
from collections import Counter

from ..store.entry import Entry
from .index import Index, among
from .tokens import terms

_SUMMARY_WEIGHT = 2
_CANDIDATES = 12


def nearest(index: Index, summary: str, rest: str = "", limit: int = 3) -> list[tuple[float, Entry]]:
    """The entries most like a text, best first, each with its cosine."""
    counts = _counts(summary, rest)
    found, total = index.frequencies(list(counts)[:200]), index.totals()[0]
    rows = index.best_rows(found, _CANDIDATES, "facts IS NOT NULL")
    candidates = {entry: _counts(entry.summary, entry.action) for entry in index.entries(among(rows))}
    found.update(index.frequencies(list({term for other in candidates.values() for term in other} - set(found))[:900]))
    weights = {term: math.log(1 + total / count) for term, count in found.items()}
    vector = _vector(counts, weights, math.log(1 + total))
    scored = [(_cosine(vector, _vector(other, weights, 1)), entry) for entry, other in candidates.items()]
    return sorted((pair for pair in scored if pair[0] >= 0.15), key=lambda pair: -pair[0])[:limit]


def alike_pairs(entries: list[Entry], floor: float) -> list[tuple[float, Entry, Entry]]:
    """Every pair whose cosine reaches `floor`, best first. Meant for a few hundred entries."""
    counts = [_counts(entry.summary, entry.action) for entry in entries]
    spread = Counter(term for count in counts for term in count)
    weights = {term: math.log(1 + len(entries) / number) for term, number in spread.items()}
    holders: dict[str, list[tuple[int, float]]] = {}
    pairs = []
    for number, count in enumerate(counts):
        scores: dict[int, float] = {}
        for term, weight in _vector(count, weights, 0).items():
            for other, other_weight in holders.setdefault(term, []):
                scores[other] = scores.get(other, 0) + weight * other_weight
            holders[term].append((number, weight))
        pairs += [(score, entries[other], entries[number]) for other, score in scores.items() if score >= floor]
    return sorted(pairs, key=lambda pair: -pair[0])


def _counts(summary: str, rest: str) -> Counter[str]:
    return Counter(terms(summary[:1000]) * _SUMMARY_WEIGHT + terms(rest[:1000]))


def _vector(counts: Counter[str], weights: dict[str, float], usual: float) -> dict[str, float]:
    vector = {term: (1 + math.log(count)) * weights.get(term, usual) for term, count in counts.items()}
    length = math.sqrt(sum(weight * weight for weight in vector.values())) or 1
    return {term: weight / length for term, weight in vector.items()}


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(weight * other.get(term, 0) for term, weight in one.items())
