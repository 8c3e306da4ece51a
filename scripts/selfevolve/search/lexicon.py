"""Look-ups in the word lists. They are searched as text, since stemming them whole would outlast a hook."""

from __future__ import annotations

from functools import lru_cache

from .synonyms import GROUPS
from .tokens import is_cjk, terms
from .words import EVERYWHERE, NAMES, OFTEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    Phrase = tuple[str, ...]

_EVERYWHERE, _OFTEN, _NAMES, _GROUPS = (text.replace("\n", " \n ") for text in (EVERYWHERE, OFTEN, NAMES, GROUPS))
SHARES = {"everywhere": 0.35, "often": 0.08, "character": 0.3, "pair": 0.04, "rare": 0.006}


@lru_cache(maxsize=4096)
def usual_share(term: str) -> float:
    """Roughly the share of all short texts that hold the term."""
    if len(term) == 1 or (len(term) == 2 and term.isdigit()):
        return SHARES["character"]
    for name, text in (("everywhere", _EVERYWHERE), ("often", _OFTEN)):
        if _lists(text, term):
            return SHARES[name]
    return SHARES["pair" if is_cjk(term[0]) or term.isdigit() else "rare"]


@lru_cache(maxsize=4096)
def is_name(term: str) -> bool:
    return _lists(_NAMES, term)


def related(asked: set[str]) -> list[tuple[set[str], list[Phrase]]]:
    """For each group of synonyms that these terms touch: the terms that do, and the group's other phrases."""
    touched: dict[int, set[str]] = {}
    for term in asked:
        for phrase, at in _beginning_with(term, _GROUPS):
            if asked.issuperset(phrase):
                touched.setdefault(_GROUPS.rfind("\n", 0, at), set()).update(phrase)
    groups = [(touched[start], _GROUPS[start : _GROUPS.find("\n", start + 1)].split()) for start in sorted(touched)]
    return [(own, [other for other in map(_phrase, words) if not asked.issuperset(other)]) for own, words in groups]


def _lists(text: str, term: str) -> bool:
    return any(phrase == (term,) for phrase, _ in _beginning_with(term, text))


def _beginning_with(term: str, text: str) -> Iterator[tuple[Phrase, int]]:
    start = " " + (term[:-1] if len(term) > 3 and term[-1] in "ie" else term)
    at = text.find(start)
    while at >= 0:
        phrase = _phrase(text[at + 1 : text.find(" ", at + 1)])
        if phrase[0] == term:
            yield phrase, at
        at = text.find(start, at + 1)


@lru_cache(maxsize=4096)
def _phrase(word: str) -> Phrase:
    """The terms that a text must hold to hold the word."""
    if not word.isascii():
        return tuple(a + b for a, b in zip(word, word[1:])) or (word,)
    return tuple(terms(word.replace("-", " "))) or (word,)
