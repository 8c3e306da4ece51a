"""Likely repeats, by TF-IDF cosine. Opposite advice looks alike too, so this only ever suggests."""

from __future__ import annotations

import math
from collections import Counter

from ..store.entry import Entry
from .database import LEDGER_ENTRY, among
from .index import Index
from .matching import Condition, best_rows, frequencies, totals
from .tokens import terms

_SUMMARY_WEIGHT = 2
_CANDIDATES = 30
_FLOOR = 0.15
_READ = 1000  # characters of each part


def nearest(index: Index, summary: str, rest: str = "", limit: int = 3) -> list[tuple[float, Entry]]:
    """The ledger entries most like a text, best first, each with its cosine."""
    counts = _counts(summary, rest)
    found = frequencies(index, counts)
    candidates = _counts_of(index, best_rows(index, found, _CANDIDATES, Condition("form = ?", LEDGER_ENTRY)))
    found.update(frequencies(index, set().union(*candidates.values()) - found.keys()))
    total, _ = totals([index])
    weights = {term: math.log(1 + total / count) for term, count in found.items()}
    vector = _vector(counts, weights, unknown=math.log(1 + total))
    scores = {row: _cosine(vector, _vector(other, weights, unknown=1)) for row, other in candidates.items()}
    best = sorted(scores, key=lambda row: -scores[row])[:limit]
    entries = index.placed(index.at_rows(row for row in best if scores[row] >= _FLOOR))
    entries.sort(key=lambda entry: -scores[entry.row])
    return [(scores[entry.row], entry) for entry in entries]


def alike_pairs(entries: list[Entry], floor: float, with_occasion: bool = False) -> list[tuple[float, Entry, Entry]]:
    """Every pair whose cosine reaches `floor`, best first. Meant for a few hundred entries."""
    counts = []
    for entry in entries:
        summary = entry.summary
        if with_occasion:
            summary = f"{entry.apply_when} {summary}"
        counts.append(_counts(summary, entry.action))
    spread = Counter(term for count in counts for term in count)
    weights = {term: math.log(1 + len(entries) / number) for term, number in spread.items()}
    holders: dict[str, list[tuple[int, float]]] = {}  # the earlier entries with each term, and its weight in them
    pairs = []
    for number, count in enumerate(counts):
        scores: dict[int, float] = {}
        for term, weight in _vector(count, weights, unknown=0).items():
            for other, other_weight in holders.setdefault(term, []):
                scores[other] = scores.get(other, 0) + weight * other_weight
            holders[term].append((number, weight))
        pairs += [(score, entries[other], entries[number]) for other, score in scores.items() if score >= floor]
    return sorted(pairs, key=lambda pair: -pair[0])


def likeness(one: str, other: str) -> float:
    """The cosine of two texts, with every word weighed alike."""
    return _cosine(_vector(_counts("", one), {}, unknown=1), _vector(_counts("", other), {}, unknown=1))


def _counts(summary: str, rest: str) -> Counter[str]:
    return Counter(terms(summary[:_READ]) * _SUMMARY_WEIGHT + terms(rest[:_READ]))


def _counts_of(index: Index, rows: list[int]) -> dict[int, Counter[str]]:
    counts = {}
    for row, fields in index.db.execute(f"SELECT id, terms FROM chunks WHERE {among(rows)}"):
        _, summary, action, *_ = fields.split("\t")
        counts[row] = Counter(summary[:_READ].split() * _SUMMARY_WEIGHT + action[:_READ].split())
    return counts


def _vector(counts: Counter[str], weights: dict[str, float], unknown: float) -> dict[str, float]:
    vector = {term: (1 + math.log(count)) * weights.get(term, unknown) for term, count in counts.items()}
    length = math.sqrt(sum(weight * weight for weight in vector.values())) or 1
    return {term: weight / length for term, weight in vector.items()}


def _cosine(one: dict[str, float], other: dict[str, float]) -> float:
    return sum(weight * other.get(term, 0) for term, weight in one.items())
