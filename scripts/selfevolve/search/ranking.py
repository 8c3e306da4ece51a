"""Search: SQLite proposes candidates, and BM25 with their neighbours, files and dates puts them in order."""

from __future__ import annotations

import math

from ..base.dates import shift
from ..base.files import decode, printable
from .feedback import favour
from .index import WIDTH, Index, among
from .periods import WRITTEN_UP_WITHIN, Period
from .sources import ENTRIES
from .tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping, Sequence

    from ..store.entry import Entry

K1, B = 0.9, 0.25
NEIGHBOURS = {-2: 0.15, -1: 0.4, 1: 0.25, 2: 0.15}
LEAD_IN = 1.5  # for the passage before, if it is a question or a heading
FILE_WEIGHT = 0.3
PERIOD_WEIGHT = 4.0
SUBJECT_WEIGHT = 0.3  # for a passage that opens with a word of the query
LENGTH_WEIGHT = 0.1
QUESTION = 0.9
_CANDIDATES = 40
_LONG = 8  # times the usual length; entries among short passages would otherwise never win


class Filter:
    """What a result must be. Empty means any."""

    def __init__(self, kinds: Sequence[str] = (), area: str = "", since: str = "", until: str = "") -> None:
        tests = {"area = ?": printable(area.lower()), "day >= ?": since, "day BETWEEN '0' AND ?": until}
        self._conditions = [test for test, value in tests.items() if value]
        self._conditions += [f"kind IN ({','.join('?' * len(kinds))})"] if kinds else []
        self._values = [*filter(None, tests.values()), *kinds]

    def within(self, index: Index) -> tuple[str, list[str]]:
        """An SQL condition on `pieces`, and its values."""
        in_scope, scopes = index.in_scope()
        return " AND ".join([*self._conditions, in_scope]), [*self._values, *scopes]


class Hit:
    def __init__(self, index: Index, row: int, path: bytes, kind: str, day: str, fields: str, text: str) -> None:
        self.index = index
        self.row = row
        self.path = decode(path)
        self.kind = kind
        self.day = day
        # An entry's occasion, summary and action count twice.
        self.words = fields.split() + fields.rpartition("\t")[0].split()
        self.text = text
        self.position = index.position(self.path, row)
        self.score = 0.0
        self.entry: Entry | None = None
        self.counts: dict[str, int] = {}
        self.around: dict[int, Hit] = {}

    @property
    def line(self) -> int:
        return self.index.layout(self.path)[self.position * WIDTH + 2]

    @property
    def leads_in(self) -> bool:
        return self.text.startswith("#") or "?" in self.text or "？" in self.text


def search(indexes: list[Index], query: str, limit: int, wanted: Filter) -> list[Hit]:
    """The best pieces of all the indexes, as one collection; of equals, the newest first."""
    asked = set(terms(query))
    found = [index.frequencies(asked) for index in indexes]
    pieces, words = map(sum, zip(*(index.totals() for index in indexes)))
    counts = {term: sum(frequencies.get(term, 0) for frequencies in found) for term in asked}
    weights = {term: math.log(1 + (pieces - count + 0.5) / (count + 0.5)) for term, count in counts.items() if count}
    period = Period(query, indexes[0].workspace.today)
    hits = [hit for pair in zip(indexes, found) for hit in _candidates(*pair, max(_CANDIDATES, limit), wanted, period)]
    _score(hits, weights, max(1, words) / max(1, pieces), period)
    hits.sort(key=lambda hit: (hit.path, hit.position))
    return sorted(hits, key=lambda hit: (round(hit.score, 9), hit.day), reverse=True)[:limit]


def _candidates(index: Index, frequencies: dict[str, int], limit: int, wanted: Filter, period: Period) -> list[Hit]:
    condition, values = wanted.within(index)
    rows = index.best_rows(frequencies, limit, condition, *values)
    if period.first:
        condition += " AND day BETWEEN ? AND ?"
        days = (period.first, shift(period.last, WRITTEN_UP_WITHIN))
        rows += index.best_rows(frequencies, limit // 2, condition, *values, *days) or _written_in(
            index, period, wanted
        )
    hits = _load(index, rows, frequencies)
    if index.shelf != ENTRIES:
        return _with_neighbours(index, hits, frequencies)
    for entry in index.unplaced(among(hits)):
        hits[entry.row].entry = entry
    return list(hits.values())


def _written_in(index: Index, period: Period, wanted: Filter) -> list[int]:
    """For a query such as "what happened yesterday", whose words say nothing."""
    condition, values = wanted.within(index)
    query = f"SELECT id FROM pieces WHERE facts IS NULL AND day BETWEEN ? AND ? AND {condition} LIMIT {_CANDIDATES}"
    return [row for (row,) in index.db.execute(query, (period.first, period.last, *values))]


def _with_neighbours(index: Index, hits: dict[int, Hit], asked: dict[str, int]) -> list[Hit]:
    """A passage that has no word of the query is a result only if it follows a question or heading that has."""
    proposed = set(hits)
    hits.update(_load(index, {row for hit in hits.values() for row in _neighbours(hit).values()} - proposed, asked))
    results = []
    for hit in hits.values():
        hit.around = {offset: hits[row] for offset, row in _neighbours(hit).items() if row in hits}
        before = hit.around.get(-1)
        if hit.row in proposed or hit.counts or (before and before.counts and before.leads_in):
            results.append(hit)
    return results


def _load(index: Index, rows: Collection[int], asked: dict[str, int]) -> dict[int, Hit]:
    hits = {}
    for row, *facts in index.db.execute(f"SELECT id, file, kind, day, terms, text FROM pieces WHERE {among(rows)}"):
        hits[row] = hit = Hit(index, row, *facts)
        hit.counts = {term: hit.words.count(term) for term in asked.keys() & hit.words}
    return hits


def _neighbours(hit: Hit) -> dict[int, int]:
    rows, at = hit.index.rows(hit.path), hit.position
    return {offset: rows[at + offset] for offset in NEIGHBOURS if 0 <= at + offset < len(rows)}


def _score(hits: list[Hit], weights: dict[str, float], usual_length: float, period: Period) -> None:
    # Entries share a ledger by chance, so each stands for a file of its own.
    places = [hit.path if hit.index.shelf != ENTRIES else hit for hit in hits]
    in_place: dict[object, dict[str, int]] = {}
    for place, hit in zip(places, hits):
        counts = in_place.setdefault(place, {})
        for term, count in hit.counts.items():
            counts[term] = counts.get(term, 0) + count
    file_scores = {place: _bm25(counts, weights, 1.5) for place, counts in in_place.items()}
    for place, hit in zip(places, hits):
        score = _bm25(_with_context(hit), weights, 1 - B + B * min(len(hit.words) / usual_length, _LONG))
        score += FILE_WEIGHT * file_scores[place] + PERIOD_WEIGHT * period.closeness(hit.day)
        hit.score = score * _promise(hit, weights)


def _with_context(hit: Hit) -> dict[str, float]:
    mixed: dict[str, float] = dict(hit.counts)
    for offset, other in hit.around.items():
        weight = NEIGHBOURS[offset] * (LEAD_IN if offset == -1 and other.leads_in else 1)
        for term, count in other.counts.items():
            mixed[term] = mixed.get(term, 0) + count * weight
    return mixed


def _promise(hit: Hit, weights: dict[str, float]) -> float:
    """How likely a piece of this shape is to hold an answer."""
    subject = SUBJECT_WEIGHT if hit.entry or (hit.words and hit.words[0] in weights) else 0
    shape = QUESTION if hit.text.endswith(("?", "？")) else 1
    length = math.pow(1 + min(len(hit.words), 100), LENGTH_WEIGHT)
    return (1 + subject) * shape * length * (favour(hit.entry) if hit.entry else 1)


def _bm25(counts: Mapping[str, float], weights: dict[str, float], length: float) -> float:
    return sum(weights[term] * count * (K1 + 1) / (count + K1 * length) for term, count in counts.items())
