"""The gate for lessons that nobody asked for: the right ones, or none.

A lesson's evidence is how unlikely it is to share these words with the request by chance. It must pass a bar that
rises with the number of lessons, since each gives chance another try.
"""

from __future__ import annotations

import math

from ..store.entry import Entry
from .database import among
from .feedback import MOST_FAVOUR, favour
from .index import Index
from .lexicon import is_name, related, usual_share
from .matching import Condition, best_rows, frequencies, in_scope, summed, totals
from .requests import CURIOSITY, HELP, TASK, purpose_of, requests_in
from .tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

FIELDS = (1.0, 0.85, 0.55)  # occasion, summary, action
SYNONYM = 0.9
NAME = 0.7  # for the name of a product or language
PRIOR = 60  # how many lessons the word lists count for, against the store's own frequencies
FLOOR = 0.8  # a word this unsurprising is no evidence
GROUP_SHARE = 0.015
DECAY = 0.9  # each further shared word counts less, so that many weak ones do not outweigh a telling one
LONE = 0.75  # one shared word is a topic, and seldom an occasion
LONE_ELSEWHERE = 0.5  # in a request with hardly a word of computer or office work, it may have another sense
BAR, PER_LESSONS = 2.5, 0.45
DOUBTS = {TASK: 1.0, HELP: 1.8, CURIOSITY: 3.0}
UNCOVERED = 0.8
RUNNER_UP = 0.55
_CANDIDATES = 20
_FEW = 4
_LEAST = 0.5  # of evidence, for a word to count as a second one


class _Request:
    def __init__(self, text: str) -> None:
        self.terms = set(terms(text))
        self.groups = related(self.terms)
        self.sought = self.terms.union(*(phrase for _, phrases in self.groups for phrase in phrases))
        self.doubt = DOUBTS[purpose_of(text)]


class _Lesson:
    """`held` gives each sought term that it holds the weight of its best field."""

    def __init__(self, fields: str, sought: set[str]) -> None:
        occasion, summary, action, _, _ = map(str.split, fields.split("\t"))
        # With no Apply-When, tags or key to speak of, the summary says when it applies.
        occasion += summary if len(occasion) < _FEW else []
        parts = reversed(list(zip(FIELDS, (occasion, summary, action))))
        self.held = {
            term: weight * (NAME if is_name(term) else 1)
            for weight, part in parts
            for term in sought.intersection(part)
        }
        self.occasion = {term for term in occasion if len(term) > 1}


class _Scale:
    """What each word of a request is worth, and how much a lesson needs, in a store with these frequencies."""

    def __init__(self, request: _Request, counts: dict[str, int], total: int) -> None:
        self.weights = {
            term: _weight(counts[term], total, usual_share(term)) for term in request.terms if term in counts
        }
        self.groups = []
        for own, phrases in request.groups:
            present = [phrase for phrase in phrases if all(map(counts.__contains__, phrase))]
            count = sum(min(map(counts.__getitem__, phrase)) for phrase in present)
            share = max(GROUP_SHARE, min(map(usual_share, own)) / 2)
            self.groups.append((own, present, SYNONYM * _weight(count, total, share)))
        self.lone = LONE if len(request.groups) > 1 else LONE_ELSEWHERE
        self.bar = request.doubt * (BAR + PER_LESSONS * math.log(1 + total / 15))

    def telling(self) -> set[str]:
        """The terms worth searching for."""
        synonyms = {phrase[0] for _, phrases, weight in self.groups if weight > _LEAST for phrase in phrases}
        return synonyms.union(term for term, weight in self.weights.items() if weight > _LEAST)

    def margin(self, lesson: _Lesson) -> float:
        """A lesson's evidence over the bar. It grows with the share of its occasion that the request covers."""
        held = lesson.held
        used = self.weights.keys() & held.keys()
        shared = [self.weights[term] * held[term] for term in used]
        for own, phrases, weight in self.groups:
            found = [p for p in phrases if p[0] in held and p[0] not in used and all(map(held.__contains__, p))]
            if found and used.isdisjoint(own):
                shared.append(weight * max(held[phrase[0]] for phrase in found))
                used.update(own, *found)
        shared.sort(reverse=True)
        evidence = sum(value * DECAY**at for at, value in enumerate(shared))
        evidence *= UNCOVERED + len(used & lesson.occasion) / max(_FEW, len(lesson.occasion))
        return evidence * (1 if len(shared) > 1 and shared[1] > _LEAST else self.lone) / self.bar


def relevant(indexes: list[Index], prompt: str, limit: int, skip: Collection[str]) -> list[Entry]:
    """The lessons that pass, best first. One that was already shown still counts as the best match."""
    requests = [_Request(text) for text in requests_in(prompt)]
    sought = set().union(*(request.sought for request in requests))
    found = [frequencies(index, sought) for index in indexes]
    counts = summed(found)
    total, _ = totals(indexes)
    scales = [_Scale(request, counts, total) for request in requests]
    scored = []
    for index, known in zip(indexes, found):
        searches = [{term: known[term] for term in scale.telling() & known.keys()} for scale in scales]
        for row, fields in _candidates(index, searches):
            lesson = _Lesson(fields, sought)
            margin = max(scale.margin(lesson) for scale in scales)
            scored += [(margin, index, row)] if margin * MOST_FAVOUR >= 1 else []
    return _chosen(scored, limit, skip)


def _weight(count: int, total: int, usual: float) -> float:
    """The lesson being judged is left out of the count, and no store makes an ordinary word a rare one."""
    share = (max(0, count - 1) + PRIOR * usual) / (total + PRIOR)
    return max(0.0, -math.log(max(share, usual / 2)) - FLOOR)


def _candidates(index: Index, searches: list[dict[str, int]]) -> list[tuple[int, str]]:
    each = max(8, _CANDIDATES // len(searches))
    rows = {row for found in searches for row in best_rows(index, found, each, Condition("advises") & in_scope(index))}
    return index.db.execute(f"SELECT id, terms FROM chunks WHERE {among(rows)}").fetchall()


def _chosen(scored: list[tuple[float, Index, int]], limit: int, skip: Collection[str]) -> list[Entry]:
    entries = [(margin, index.at_rows([row])[0]) for margin, index, row in scored]
    ranked = [(margin * favour(entry), entry) for margin, entry in entries]
    ranked.sort(key=lambda pair: (round(pair[0], 9), pair[1].last_seen, pair[1].tag), reverse=True)
    # Entries that share a key are one lesson.
    lessons: dict[str, list[Entry]] = {}
    for margin, entry in ranked:
        if margin >= max(1, RUNNER_UP * ranked[0][0]):
            lessons.setdefault(entry.key.lower() or entry.summary, []).append(entry)
    fresh = [same for same in lessons.values() if not any(entry.tag in skip for entry in same)]
    return [max(same, key=lambda entry: (bool(entry.action), entry.last_seen)) for same in fresh[:limit]]
