"""Choosing the lessons that nobody asked for: the right ones, or none.

A lesson's evidence is how unlikely it is to share these words with the request by chance. It must pass a bar that
rises with the number of lessons and the lengths of the request and the lesson, since each gives chance another try.
"""

from __future__ import annotations

import math

from ..store.entry import Entry
from .database import among
from .feedback import MOST_FAVOUR, favour
from .index import Index
from .lexicon import Synonyms, is_ordinary, says_something, synonyms_of, usual_share
from .matching import Condition, best_rows, frequencies, in_scope, summed, totals
from .requests import CURIOSITY, HELP, TASK, is_long, purpose_of, requests_in
from .sources import ENTRIES
from .tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

# What a shared word is worth in each field.
OCCASION = 1.0
EXAMPLE = 0.75
SUMMARY = 0.75
ACTION = 0.2  # it names the remedy, which a request seldom does
ACTION_ALONE = 0.6  # in a lesson that states no occasion
SYNONYM = 0.9

PRIOR = 60  # how many lessons the word lists count for, against the store's own frequencies
FLOOR = 0.6  # a word this unsurprising is no evidence
DECAY = 0.9  # each further shared word counts less, so that many weak ones do not outweigh a telling one
UNCOVERED = 0.8  # evidence is multiplied by this plus the share of the occasion that the request covers
ORDINARY = 0.75  # if only ordinary words and synonyms are shared, and they are under half of the occasion
LONE = 0.5  # in a request with hardly a word of computer or office work, one shared word may have another sense

BAR = 3.35
PER_LESSONS = 0.45
USUAL_WORDS = 8
PER_WORDS = 0.5
DOUBTS = {TASK: 1.0, HELP: 2.3, CURIOSITY: 3.0}
USUAL_LESSON = 20  # terms
PER_LESSON_WORDS = 0.8
IN_A_PASTE = 2.2
RUNNER_UP = 0.55

_CANDIDATES = 20
_LEAST_CANDIDATES = 8
_FEW = 4  # terms; an occasion with fewer is not one to speak of
_LEAST = 0.5  # of evidence, for a word to be sought or to count as a second one


class _Request:
    def __init__(self, text: str, in_a_paste: bool) -> None:
        self.terms = set(terms(text))
        self.synonyms = synonyms_of(self.terms)
        self.sought = self.terms.union(*(phrase for group in self.synonyms for phrase in group.others))
        length = sum(map(says_something, self.terms))
        self.doubt: float = DOUBTS[purpose_of(text)] * max(1, length / USUAL_WORDS) ** PER_WORDS
        if in_a_paste:
            self.doubt *= IN_A_PASTE


class _Reading:
    """A lesson, with at most one of its examples, so that words scattered over several do not add up."""

    def __init__(self, held: dict[str, float], occasions: list[str]) -> None:
        self.held = held  # the sought terms that it has, each with the worth of its best field
        self.occasions = occasions

    def covered_by(self, used: set[str]) -> float:
        return max(len(used & occasion) / max(_FEW, len(occasion)) for occasion in map(_words, self.occasions))


class _Scale:
    """What each word of a request is worth, and how much a lesson needs, in a store with these frequencies."""

    def __init__(self, request: _Request, counts: dict[str, int], total: int) -> None:
        known = request.terms & counts.keys()
        self.weights = {term: _weight(counts[term], total, usual_share(term)) for term in known}
        self.synonyms: list[tuple[Synonyms, float]] = []
        for group in request.synonyms:
            present = [phrase for phrase in group.others if all(term in counts for term in phrase)]
            if present:
                count = sum(min(counts[term] for term in phrase) for phrase in present)
                weight = SYNONYM * _weight(count, total, group.usual_share())
                self.synonyms.append((Synonyms(group.asked, present), weight))
        self.unusual = {term for term in known if not is_ordinary(term)}
        self.is_about_work = len(request.synonyms) > 1
        self.bar = request.doubt * (BAR + PER_LESSONS * math.log(1 + total / 15))

    def telling(self) -> set[str]:
        """The terms worth searching for."""
        found = {term for term, weight in self.weights.items() if weight > _LEAST}
        for group, weight in self.synonyms:
            if weight > _LEAST:
                found.update(phrase[0] for phrase in group.others)
        return found

    def margin(self, reading: _Reading) -> float:
        """A lesson's evidence over the bar."""
        shared, used = self._shared(reading.held)
        evidence = sum(value * DECAY**rank for rank, value in enumerate(sorted(shared, reverse=True)))
        if evidence * (UNCOVERED + 1) * MOST_FAVOUR < self.bar:
            return 0  # as for most candidates, which are spared the rest
        covered = reading.covered_by(used)
        evidence *= UNCOVERED + covered
        if covered < 1 / 2 and not any(reading.held.get(term, 0) > ACTION for term in self.unusual):
            evidence *= ORDINARY
        if not self.is_about_work and sum(value > _LEAST for value in shared) < 2:
            evidence *= LONE
        return evidence / self.bar

    def _shared(self, held: dict[str, float]) -> tuple[list[float], set[str]]:
        """The worth of each word or synonym that both have, and the terms that this uses up."""
        used = self.weights.keys() & held.keys()
        shared = [self.weights[term] * held[term] for term in used]
        for group, weight in self.synonyms:
            found = [phrase for phrase in group.others if phrase[0] in held and phrase[0] not in used]
            found = [phrase for phrase in found if all(term in held for term in phrase)]
            if found and used.isdisjoint(group.asked):
                shared.append(weight * max(held[phrase[0]] for phrase in found))
                used.update(group.asked, *found)
        return shared, used


class _Match:
    def __init__(self, index: Index, entry: Entry, margin: float) -> None:
        self.index = index
        self.entry = entry
        self.margin = margin * favour(entry)


def relevant(indexes: list[Index], prompt: str, limit: int, skip: Collection[str]) -> list[Entry]:
    """The lessons that pass, best first. One that was already shown still counts as the best match."""
    total, _ = totals(indexes)
    if not total:
        return []
    requests = [_Request(text, is_long(prompt)) for text in requests_in(prompt)]
    sought = set().union(*(request.sought for request in requests))
    found = [frequencies(index, sought) for index in indexes]
    scales = [_Scale(request, summed(found), total) for request in requests]
    matches = []
    for index, counts in zip(indexes, found):
        matches += _matches(index, counts, scales)
    chosen = _chosen(_without_copies(indexes, matches), skip)[:limit]
    for match in chosen:
        if match.entry.files:
            from .gone import note_gone_files

            note_gone_files(match.index.workspace, match.entry)
    return [match.entry for match in chosen]


def _weight(count: int, total: int, usual: float) -> float:
    """The lesson being judged is left out of the count, and no store makes an ordinary word a rare one."""
    share = (max(0, count - 1) + PRIOR * usual) / (total + PRIOR)
    return max(0.0, -math.log(max(share, usual / 2)) - FLOOR)


def _matches(index: Index, counts: dict[str, int], scales: list[_Scale]) -> list[_Match]:
    """The lessons of one index that might pass, if feedback favours them."""
    advising = Condition("advises") & in_scope(index)
    each = max(_LEAST_CANDIDATES, _CANDIDATES // len(scales))
    rows: set[int] = set()
    for scale in scales:
        telling = {term: counts[term] for term in scale.telling() & counts.keys()}
        rows.update(best_rows(index, telling, each, advising))
    margins = {}
    sought = set(counts)
    for row, fields in index.db.execute(f"SELECT id, terms FROM chunks WHERE {among(rows)}"):
        margin = max(scale.margin(reading) for reading in _readings(fields, sought) for scale in scales)
        if margin * MOST_FAVOUR >= 1:
            margins[row] = margin / _doubt_of_length(fields)
    return [_Match(index, entry, margins[entry.row]) for entry in index.at_rows(margins)]


def _readings(fields: str, sought: set[str]) -> list[_Reading]:
    occasion, summary, action, examples, _ = fields.split("\t")
    action_worth = ACTION
    if len(occasion.split()) < _FEW:
        # With no Apply-When, tags or key to speak of, the summary says when it applies.
        occasion += f" {summary}"
        action_worth = ACTION_ALONE
    held: dict[str, float] = {}
    for field, worth in ((action, action_worth), (summary, SUMMARY), (occasion, OCCASION)):
        held.update(dict.fromkeys(sought.intersection(field.split()), worth))
    readings = [_Reading(held, [occasion])]
    for example in examples.splitlines():
        with_example = {term: max(EXAMPLE, held.get(term, 0)) for term in sought.intersection(example.split())}
        # One word of an example is only a topic, unless the lesson's own fields share another.
        if with_example and len({**held, **with_example}) >= min(2, len(example.split())):
            readings.append(_Reading({**held, **with_example}, [occasion, example]))
    return readings


def _doubt_of_length(fields: str) -> float:
    """A long lesson shares more words with any request. A Chinese word gives about two pairs of characters."""
    occasion, summary, *_ = fields.split("\t")
    words = _words(f"{occasion} {summary}")
    length = len(words) - sum(not word.isascii() for word in words) // 2
    return math.pow(max(1, length / USUAL_LESSON), PER_LESSON_WORDS)


def _words(field: str) -> set[str]:
    """A single Chinese character is a part of the pairs beside it."""
    return {term for term in field.split() if len(term) > 1}


def _without_copies(indexes: list[Index], matches: list[_Match]) -> list[_Match]:
    """Once a note's lesson has been made an entry, the entry speaks for it, even if it was withdrawn since."""
    if all(match.entry.id for match in matches):
        return matches
    imported = {tag for index in indexes for tag in index.imported_tags()}
    recorded = {match.entry.advice for match in matches if match.entry.id}
    return [
        match
        for match in matches
        if match.entry.id or not (match.entry.tag in imported or match.entry.advice in recorded)
    ]


def _chosen(matches: list[_Match], skip: Collection[str]) -> list[_Match]:
    """Entries that share a key are one lesson, and the newest with advice speaks for it."""
    matches.sort(key=lambda match: (round(match.margin, 9), match.entry.last_seen, match.entry.tag), reverse=True)
    lessons: dict[str, list[_Match]] = {}
    for match in matches:
        if match.margin >= max(1, RUNNER_UP * matches[0].margin):
            entry = match.entry
            lessons.setdefault(entry.key.lower() or f"{entry.summary} {entry.action}", []).append(match)
    speakers = []
    shown = []
    for same in lessons.values():
        speaker = max(same, key=lambda match: (bool(match.entry.action), match.entry.last_seen))
        speakers.append(speaker)
        if any(match.entry.tag in skip for match in same):
            shown.append(speaker)
    return [match for match in speakers if match not in shown and not _is_outdated(match, speakers)]


def _is_outdated(match: _Match, matches: list[_Match]) -> bool:
    newer = [other for other in matches if other.index is match.index and other.entry.last_seen > match.entry.last_seen]
    if not newer or match.index.group != ENTRIES:
        return False
    from .outdated import outdates

    return any(outdates(match.index, other.entry, match.entry) for other in newer)
