"""Search: SQLite proposes candidates, and BM25 with their neighbours, files and dates puts them in order."""

from __future__ import annotations

import math

from ..base.dates import shift
from ..base.files import decode, printable
from .database import among
from .feedback import favour
from .index import Index
from .matching import Condition, best_rows, frequencies, in_scope, one_of, summed, totals
from .periods import WRITTEN_UP_WITHIN, Period, period_in
from .sources import ENTRIES
from .tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ..store.entry import Entry

K1 = 0.9
B = 0.25
NEIGHBOURS = {-2: 0.15, -1: 0.4, 1: 0.25, 2: 0.15}
LEAD_IN = 1.5  # for the passage before, if it is a question or a heading
FILE_WEIGHT = 0.3
FILE_LENGTH = 1.5
PERIOD_WEIGHT = 4.0
SUBJECT = 1.3  # for an entry, or a passage that opens with a word of the query
LENGTH_WEIGHT = 0.1
QUESTION = 0.9
_CANDIDATES = 40
_LONG = 8  # times the usual length; entries among short passages would otherwise never win


class Filter:
    """What a result must be. Empty means any."""

    def __init__(self, kinds: Sequence[str] = (), area: str = "", since: str = "", until: str = "") -> None:
        self.kinds = kinds
        self.area = area
        self.since = since
        self.until = until

    def within(self, index: Index) -> Condition:
        condition = in_scope(index)
        if self.kinds:
            condition &= one_of("kind", self.kinds)
        if self.area:
            condition &= Condition("area = ?", printable(self.area.lower()))
        if self.since:
            condition &= Condition("day >= ?", self.since)
        if self.until:
            condition &= _between("0", self.until)
        return condition


class Hit:
    def __init__(self, index: Index, row: int, path: str, fields: str) -> None:
        self.index = index
        self.row = row
        self.path = path
        self.layout, self.position = index.locate(path, row)
        self.line = self.layout.lines[self.position]
        # An entry's own fields count twice, and the rest of its text once.
        self.own_words = fields.rpartition("\t")[0].split()
        self.words = fields.split() + self.own_words
        self.kind = ""
        self.day = ""
        self.text = ""
        self.answer = ""
        self.entry: Entry | None = None
        self.counts: dict[str, int] = {}  # of the query's terms
        self.around: dict[int, Hit] = {}  # by offset
        self.score = 0.0

    @property
    def leads_in(self) -> bool:
        return self.text.startswith("#") or "?" in self.text or "？" in self.text

    def neighbours(self) -> dict[int, int]:
        """The rows beside it, by offset."""
        rows = self.layout.rows
        return {
            offset: rows[self.position + offset] for offset in NEIGHBOURS if 0 <= self.position + offset < len(rows)
        }


def search(indexes: list[Index], query: str, limit: int, wanted: Filter) -> list[Hit]:
    """The best chunks of all the indexes, as one collection; of equals, the newest first."""
    asked = set(terms(query))
    found = [frequencies(index, asked) for index in indexes]
    chunks, words = totals(indexes)
    weights = {term: math.log(1 + (chunks - count + 0.5) / (count + 0.5)) for term, count in summed(found).items()}
    period = period_in(query, indexes[0].workspace.today)
    hits = []
    for index, counts in zip(indexes, found):
        rows = _proposed(index, counts, max(_CANDIDATES, limit), wanted, period)
        hits += _candidates(index, rows, counts)
    _score(hits, weights, max(1, words) / max(1, chunks), period)
    hits.sort(key=lambda hit: (hit.path, hit.line))
    hits.sort(key=lambda hit: (round(hit.score, 9), hit.day), reverse=True)
    return _distinct(hits, limit)


def _proposed(index: Index, counts: dict[str, int], limit: int, wanted: Filter, period: Period) -> list[int]:
    condition = wanted.within(index)
    rows = best_rows(index, counts, limit, condition)
    if not period.first:
        return rows
    written_up = _between(period.first, shift(period.last, WRITTEN_UP_WITHIN))
    in_period = best_rows(index, counts, limit // 2, condition & written_up)
    return rows + (in_period or _passages(index, condition & _between(period.first, period.last)))


def _between(first: str, last: str) -> Condition:
    return Condition("day BETWEEN ? AND ?", first, last)


def _passages(index: Index, condition: Condition) -> list[int]:
    """For a query such as "what happened yesterday", whose words say nothing."""
    query = f"SELECT id FROM chunks WHERE facts IS NULL AND {condition.text} LIMIT {_CANDIDATES}"
    return [row for (row,) in index.db.execute(query, condition.values)]


def _candidates(index: Index, rows: list[int], asked: dict[str, int]) -> list[Hit]:
    hits = _load(index, rows, asked)
    if index.group != ENTRIES:
        return _with_neighbours(index, hits, asked)
    for entry in index.at_rows(hits):
        entry.line = hits[entry.row].line
        hits[entry.row].entry = entry
    return list(hits.values())


def _with_neighbours(index: Index, hits: dict[int, Hit], asked: dict[str, int]) -> list[Hit]:
    """A passage that has no word of the query is a result only if it follows a question or heading that has."""
    proposed = set(hits)
    beside = {row for hit in hits.values() for row in hit.neighbours().values()}
    hits.update(_load(index, beside - proposed, asked))
    results = []
    for hit in hits.values():
        hit.around = {offset: hits[row] for offset, row in hit.neighbours().items() if row in hits}
        before = hit.around.get(-1)
        if hit.row in proposed or hit.counts or (before and before.counts and before.leads_in):
            results.append(hit)
    return results


def _load(index: Index, rows: Iterable[int], asked: dict[str, int]) -> dict[int, Hit]:
    hits = {}
    query = f"SELECT id, file, terms, kind, day, text, answer FROM chunks WHERE {among(rows)}"
    for row, file, fields, kind, day, text, answer in index.db.execute(query):
        hit = Hit(index, row, decode(file), fields)
        hit.kind = kind
        hit.day = day
        hit.text = text
        hit.answer = answer
        hit.counts = {term: hit.words.count(term) for term in asked.keys() & hit.words}
        hits[row] = hit
    return hits


def _distinct(hits: list[Hit], limit: int) -> list[Hit]:
    """Without the passages that a better result shows as part of its answer."""
    kept: list[Hit] = []
    answers: dict[str, list[Hit]] = {}
    for hit in hits:
        shown = hit.answer or hit.text
        if any(other.line < hit.line and shown in other.answer for other in answers.get(hit.path, ())):
            continue
        kept.append(hit)
        if hit.answer:
            answers.setdefault(hit.path, []).append(hit)
        if len(kept) == limit:
            break
    return kept


def _score(hits: list[Hit], weights: dict[str, float], usual_length: float, period: Period) -> None:
    for together in _by_file(hits):
        file_score = _bm25(summed(hit.counts for hit in together), weights, FILE_LENGTH)
        for hit in together:
            length = 1 - B + B * min(len(hit.words) / usual_length, _LONG)
            score = _bm25(_with_context(hit), weights, length)
            score += FILE_WEIGHT * file_score
            score += PERIOD_WEIGHT * period.closeness(hit.day)
            hit.score = score * _promise(hit, weights)


def _by_file(hits: list[Hit]) -> Iterable[list[Hit]]:
    """Entries share a ledger by chance, so each stands for a file of its own."""
    files: dict[str, list[Hit]] = {}
    for hit in hits:
        if hit.index.group == ENTRIES:
            yield [hit]
        else:
            files.setdefault(hit.path, []).append(hit)
    yield from files.values()


def _with_context(hit: Hit) -> dict[str, float]:
    mixed: dict[str, float] = dict(hit.counts)
    for offset, other in hit.around.items():
        weight = NEIGHBOURS[offset]
        if offset == -1 and other.leads_in:
            weight *= LEAD_IN
        for term, count in other.counts.items():
            mixed[term] = mixed.get(term, 0) + count * weight
    return mixed


def _promise(hit: Hit, weights: dict[str, float]) -> float:
    """How likely a chunk of this shape is to hold an answer."""
    promise = math.pow(1 + min(len(hit.words), 100), LENGTH_WEIGHT)
    if hit.entry:
        return promise * SUBJECT * favour(hit.entry)
    if hit.words and hit.words[0] in weights:
        promise *= SUBJECT
    if hit.text.endswith(("?", "？")):
        promise *= QUESTION
    return promise


def _bm25(counts: Mapping[str, float], weights: dict[str, float], length: float) -> float:
    return sum(weights[term] * count * (K1 + 1) / (count + K1 * length) for term, count in counts.items())
