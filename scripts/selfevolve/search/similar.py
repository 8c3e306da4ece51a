"""Likely repeats, by TF-IDF cosine. Opposite advice looks alike too, so this only ever suggests."""

from __future__ import annotations

import math
from collections import Counter

from ..store.entry import Entry
from .index import Index, among
from .tokens import terms

_SUMMARY_WEIGHT = 2
_CANDIDATES = 30
_FLOOR = 0.15
_READ = 1000  # characters of each part


def nearest(index: Index, summary: str, rest: str = "", limit: int = 3) -> list[tuple[float, Entry]]:
    """The entries most like a text, best first, each with its cosine."""
    counts = _counts(summary, rest)
    found, total = index.frequencies(counts), index.totals()[0]
    rows = index.best_rows(found, _CANDIDATES, "facts IS NOT NULL")
    candidates = {}
    for row, fields in index.db.execute(f"SELECT id, terms FROM pieces WHERE {among(rows)}"):
        _, its_summary, action, _ = fields.split("\t")
        candidates[row] = Counter(its_summary[:_READ].split() * _SUMMARY_WEIGHT + action[:_READ].split())
    found.update(index.frequencies(set().union(*candidates.values()) - found.keys()))
    weights = {term: math.log(1 + total / count) for term, count in found.items()}
    vector = _vector(counts, weights, math.log(1 + total))
    scores = {row: _cosine(vector, _vector(other, weights, 1)) for row, other in candidates.items()}
    best = [row for row in sorted(scores, key=lambda row: -scores[row])[:limit] if scores[row] >= _FLOOR]
    return sorted(((scores[entry.row], entry) for entry in index.entries(among(best))), key=lambda pair: -pair[0])


def alike_pairs(entries: list[Entry], floor: float, with_occasion: bool = False) -> list[tuple[float, Entry, Entry]]:
    """Every pair whose cosine reaches `floor`, best first. Meant for a few hundred entries."""
    counts = [_counts(f"{entry.apply_when * with_occasion} {entry.summary}", entry.action) for entry in entries]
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
    return Counter(terms(summary[:_READ]) * _SUMMARY_WEIGHT + terms(rest[:_READ]))


def _vector(counts: Counter[str], weights: dict[str, float], usual: float) -> dict[str, float]:
    vector = {term: (1 + math.log(count)) * weights.get(term, usual) for term, count in counts.items()}
    length = math.sqrt(sum(weight * weight for weight in vector.values())) or 1
    return {term: weight / length for term, weight in vector.items()}


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(weight * other.get(term, 0) for term, weight in one.items())
