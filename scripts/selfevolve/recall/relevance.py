"""The gate for lessons that nobody asked for: the right ones, or none.

A lesson's evidence is how unlikely it is to share these words with the request by chance. It must pass a bar that
rises with the number of lessons and the length of the request, since both give chance more tries.
"""

from __future__ import annotations

import math
import zlib

from ..store.entry import Entry
from ..store.files import decode, encode
from .feedback import MOST_FAVOUR, favour
from .index import Index, among
from .lexicon import related, usual_share
from .requests import is_curious, requests_in
from .tokens import is_cjk, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

FIELDS = (1.0, 0.7, 0.5)  # occasion, summary, action
SYNONYM = 0.6
PRIOR = 60  # how many lessons the word lists count for, against the store's own frequencies
FLOOR = 0.8  # a word this unsurprising is no evidence
BAR, PER_LESSONS, PER_TERMS = 2.0, 0.4, 0.5
CURIOUS = 1.5
LONE = 0.7  # one shared word is a topic, and seldom an occasion
RUNNER_UP = 0.6
_CANDIDATES = 24


class _Request:
    def __init__(self, text: str) -> None:
        self.terms = set(terms(text))
        self.groups = related(self.terms)
        self.sought = self.terms.union(*(phrase for _, phrases in self.groups for phrase in phrases))
        self.curious = is_curious(text)

    def bar(self, lessons: int) -> float:
        length = sum(0.3 if is_cjk(term[0]) else 1 for term in self.terms)
        bar = BAR + PER_LESSONS * math.log(max(lessons, 20)) + PER_TERMS * math.log(max(length, 4))
        return bar * (CURIOUS if self.curious else 1)

    def evidence(self, held: dict[str, float], weights: dict[str, float]) -> float:
        """`held` gives each term that the lesson holds the weight of its best field."""
        shared = {term: weights[term] * held[term] for term in self.terms & held.keys()}
        used = set(shared)
        for own, phrases in self.groups:
            found = [phrase for phrase in phrases if phrase[0] in held and phrase[0] not in used]
            found = [phrase for phrase in found if held.keys() >= set(phrase)]
            if found and used.isdisjoint(own):
                best = max(found, key=lambda phrase: (held[phrase[0]] * weights[phrase[0]], phrase))
                rarity = min(sum(map(weights.__getitem__, best)), sum(map(weights.__getitem__, own)))
                shared[best[0]] = SYNONYM * held[best[0]] * rarity
                used.update(own, best)
        return sum(shared.values()) * (LONE if sum(value > 0.5 for value in shared.values()) < 2 else 1)


def relevant(indexes: list[Index], prompt: str, limit: int, skip: Collection[str]) -> list[Entry]:
    """The lessons that pass, best first. One that was already shown still counts as the best match."""
    requests = [_Request(text) for text in requests_in(prompt)]
    sought = set().union(*(request.sought for request in requests))
    found = [index.frequencies(sought) for index in indexes]
    total = sum(index.totals()[0] for index in indexes)
    own = set().union(*(request.terms for request in requests))
    weights = {
        term: _weight(term, count, total)
        for term in sought
        if (count := sum(frequencies.get(term, 0) for frequencies in found)) or term in own
    }
    scored = []
    for index, frequencies in zip(indexes, found):
        telling = {term: count for term, count in frequencies.items() if weights[term] > 1}
        for row, held in _candidates(index, telling, sought):
            margin = max(request.evidence(held, weights) / request.bar(total) for request in requests)
            scored += [(margin, index, row)] if margin >= 1 / MOST_FAVOUR else []
    return _chosen(scored, limit, skip)


def _weight(term: str, count: int, total: int) -> float:
    share = (max(0, count - 1) + PRIOR * usual_share(term)) / (total + PRIOR)
    return max(0.0, -math.log(max(share, usual_share(term) / 3)) - FLOOR)


def _candidates(index: Index, frequencies: dict[str, int], sought: set[str]) -> list[tuple[int, dict[str, float]]]:
    condition, scopes = index.in_scope()
    rows = index.best_rows(frequencies, _CANDIDATES, f"advises AND {condition}", *scopes)
    candidates = []
    for row, text in index.db.execute(f"SELECT id, terms FROM pieces WHERE {among(rows)}"):
        fields = list(zip(FIELDS, text.split("\t")))[::-1]
        candidates.append(
            (row, {term: weight for weight, part in fields for term in sought.intersection(part.split())})
        )
    return candidates


def _chosen(scored: list[tuple[float, Index, int]], limit: int, skip: Collection[str]) -> list[Entry]:
    entries = [(margin, _entry(index, row)) for margin, index, row in scored]
    ranked = [(margin * favour(entry), entry) for margin, entry in entries]
    ranked.sort(key=lambda pair: (round(pair[0], 9), pair[1].last_seen, pair[1].tag), reverse=True)
    # Entries that share a key are one lesson.
    lessons: dict[str, list[Entry]] = {}
    for margin, entry in ranked:
        if margin >= max(1, RUNNER_UP * ranked[0][0]):
            lessons.setdefault(entry.key.lower() or entry.summary, []).append(entry)
    fresh = [same for same in lessons.values() if not any(entry.tag in skip for entry in same)]
    return [max(same, key=lambda entry: (bool(entry.action), entry.last_seen)) for same in fresh[:limit]]


def _entry(index: Index, row: int) -> Entry:
    """A line of a lessons file is no ledger entry, so it is given the form of one."""
    for entry in index.entries("id = ?", row):
        return entry
    name, day, text = index.db.execute("SELECT file, day, text FROM pieces WHERE id = ?", (row,)).fetchone()
    place = {"path": decode(name), "line": index.place(decode(name), row)[0], "tag": f"{zlib.crc32(encode(text)):08x}"}
    return Entry({"kind": "lesson", "summary": text, "last_seen": day, **place})
