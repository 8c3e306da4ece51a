"""Asking an index which chunks hold some terms. The callers score them."""

from __future__ import annotations

from ..base.files import printable
from .index import Index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

_POSTINGS = 1000  # how many matches one query may rank
_COMMON_TERMS = 20
_MATCHING = "FROM words CROSS JOIN chunks ON id = words.rowid WHERE words MATCH ? AND NOT retired AND"


class Condition:
    """An SQL condition on `chunks`, with the values of its parameters."""

    def __init__(self, text: str, *values: object) -> None:
        self.text = text
        self.values = values

    def __and__(self, other: Condition) -> Condition:
        return Condition(f"{self.text} AND {other.text}", *self.values, *other.values)


def one_of(column: str, values: Collection[object]) -> Condition:
    return Condition(f"{column} IN ({','.join('?' for _ in values)})", *values)


def in_scope(index: Index) -> Condition:
    return one_of("scope", [printable(scope) for scope in index.workspace.scopes])


def frequencies(index: Index, terms: Iterable[str]) -> dict[str, int]:
    """How many chunks hold each term, for the terms that some chunk does."""
    # Terms are only letters and digits, and older SQLite takes at most 999 parameters.
    listed = "','".join(terms)
    return dict(index.db.execute(f"SELECT term, chunks FROM vocabulary WHERE term IN ('{listed}') AND chunks"))


def summed(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    """The frequencies of several indexes, as those of one."""
    total: dict[str, int] = {}
    for found in counts:
        for term, count in found.items():
            total[term] = total.get(term, 0) + count
    return total


def totals(indexes: Iterable[Index]) -> tuple[int, int]:
    """How many chunks there are, and how many terms they have in all."""
    rows = [index.db.execute("SELECT chunks, terms FROM totals").fetchone() for index in indexes]
    return sum(chunks for chunks, _ in rows), sum(terms for _, terms in rows)


def best_rows(index: Index, counts: dict[str, int], limit: int, condition: Condition) -> list[int]:
    """The chunks that best match the rarest of these terms. Common terms cost most and decide least."""
    rare = []
    common = []
    postings = 0
    for term in sorted(counts, key=lambda term: (counts[term], term)):
        postings += counts[term]
        if postings <= _POSTINGS:
            rare.append(f'"{term}"')
        else:
            common.append(f'"{term}"')
    rows = []
    if rare:
        rows += _ranked(index, " OR ".join(rare), limit, condition)
    if common:
        # Ranking reads every chunk that holds a term; taking the latest that hold several does not.
        terms = rare + common
        for count in sorted({min(len(terms), count) for count in (6, 3, 2)}, reverse=True):
            rows += _latest(index, " AND ".join(terms[:count]), limit // 2, condition)
        if len(set(rows)) < limit:
            rows += _latest(index, " OR ".join(common[:_COMMON_TERMS]), limit, condition)
    return list(dict.fromkeys(rows))


def _ranked(index: Index, query: str, limit: int, condition: Condition) -> list[int]:
    """Ties for the last place go to the newest, and never to the order in which chunks were indexed."""
    statement = f"SELECT -rank, day, text, file, id {_MATCHING} {condition.text} ORDER BY rank"
    cursor = index.db.execute(statement, (query, *condition.values))
    found: list[tuple[float, str, str, bytes, int]] = []
    last_score = 0.0
    for score, day, text, file, row in cursor:
        if len(found) >= limit and score < last_score:
            break
        found.append((score, day, text, file, row))
        last_score = score
    cursor.close()
    found.sort(reverse=True)
    return [row for *_, row in found[:limit]]


def _latest(index: Index, query: str, limit: int, condition: Condition) -> list[int]:
    statement = f"SELECT id {_MATCHING} {condition.text} ORDER BY words.rowid DESC LIMIT {limit}"
    return [row for (row,) in index.db.execute(statement, (query, *condition.values))]
