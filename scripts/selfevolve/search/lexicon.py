"""Look-ups in the word lists. They are searched as text, since stemming them whole would outlast a hook."""

from __future__ import annotations

from functools import lru_cache

from .synonyms import GROUPS
from .tokens import is_cjk, opening_of, terms
from .words import CODING, CODING_OFTEN, EVERYWHERE, OFTEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Phrase = tuple[str, ...]  # the terms that a text must hold to hold a word

# Roughly the share of all requests that hold a term of each sort.
_CHARACTER = 0.3
_PAIR = 0.04
_RARE = 0.006
_SYNONYM = 0.009
_LISTED = {EVERYWHERE: 0.35, CODING_OFTEN: 0.15, OFTEN: 0.1, CODING: 0.02}


def _spaced(text: str) -> str:
    """With a space on both sides of every word."""
    return text.replace("\n", " \n ")


_SHARES = {_spaced(words): share for words, share in _LISTED.items()}
_GROUPS = _spaced(GROUPS)


class Synonyms:
    """One group of words that stand for one another: the terms of it that a request has, and its other words."""

    def __init__(self, asked: set[str], others: list[Phrase]) -> None:
        self.asked = asked
        self.others = others

    def usual_share(self) -> float:
        return max(_SYNONYM, min(map(usual_share, self.asked)))


@lru_cache(maxsize=4096)
def usual_share(term: str) -> float:
    if len(term) == 1 or (len(term) == 2 and term.isdigit()):
        return _CHARACTER
    for words, share in _SHARES.items():
        if any(phrase == (term,) for phrase, _ in _beginning_with(term, words)):
            return share
    if is_cjk(term[0]) or term.isdigit():
        return _PAIR
    return _RARE


def is_ordinary(term: str) -> bool:
    return usual_share(term) not in (_RARE, _PAIR)


def says_something(term: str) -> bool:
    return usual_share(term) < _CHARACTER


def synonyms_of(asked: set[str]) -> list[Synonyms]:
    """Each group that these terms touch."""
    touched: dict[int, set[str]] = {}  # by where the group's line starts
    for term in asked:
        for phrase, position in _beginning_with(term, _GROUPS):
            if asked.issuperset(phrase):
                touched.setdefault(_GROUPS.rfind("\n", 0, position), set()).update(phrase)
    groups = []
    for start in sorted(touched):
        line = _GROUPS[start : _GROUPS.find("\n", start + 1)]
        others = [phrase for phrase in map(_phrase, line.split()) if not asked.issuperset(phrase)]
        groups.append(Synonyms(touched[start], others))
    return groups


def _beginning_with(term: str, text: str) -> Iterator[tuple[Phrase, int]]:
    """The words of a list whose first term this is, each with its position."""
    start = f" {opening_of(term)}"
    position = text.find(start)
    while position >= 0:
        phrase = _phrase(text[position + 1 : text.find(" ", position + 1)])
        if phrase[0] == term:
            yield phrase, position
        position = text.find(start, position + 1)


@lru_cache(maxsize=4096)
def _phrase(word: str) -> Phrase:
    if word.isascii():
        return tuple(terms(word.replace("-", " "))) or (word,)
    return tuple(first + second for first, second in zip(word, word[1:])) or (word,)
