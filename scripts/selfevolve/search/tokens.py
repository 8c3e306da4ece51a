"""Text as search terms: stems for English, characters and their pairs for Chinese, Japanese and Korean."""

from __future__ import annotations

import re
from functools import lru_cache

from ..base.text import words
from .stem import stem

STOP = frozenset(
    """a about above after again against all also am an and any are aren as at be because been before being below
    between both but by can cannot could couldn d did didn do does doesn doing don down during each either else ever
    few for from further get gets getting got had hadn has hasn have haven having he her here hers herself him himself
    his how i if in into is isn it its itself just ll m may me might more most much must my myself no nor not now of
    off oh ok okay on once only or other our ours ourselves out over own please re really s same shall she should
    shouldn so some such t than that the their theirs them themselves then there these they this those through to too
    under until up upon us ve very was wasn we were weren what when where whether which while who whom whose why will
    with within would wouldn yeah yes yet you your yours yourself""".split()
)
_STOP_CHARACTERS = "的了吗呢吧啊呀嘛着"
_AROUND_WORDS = ".,;:!?()`\"'"  # stripping these spares most texts compiling a pattern
_LONGEST = 64
_REMEMBERED_LENGTH = 40
_NAME = r"[A-Za-z0-9]+(?:[-_.][A-Za-z0-9]+)*"
_PART_OF_A_NAME = r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+"


def terms(text: str) -> list[str]:
    found = []
    for word in text.split():
        if len(word) < _REMEMBERED_LENGTH:
            found += _remembered(word)
        else:
            found += _word_terms(word)
    return found


def opening_of(term: str) -> str:
    """What a word with this term nearly always starts with. Looking for it is far quicker than stemming a text."""
    if len(term) > 3 and term[-1] in "ie":
        return term[:-1]  # the stemmer may have put that letter there
    return term


def is_cjk(char: str) -> bool:
    return char.isalpha() and ("\u3040" <= char <= "\u9fff" or "\uac00" <= char <= "\ud7af" or char >= "\U00020000")


def _word_terms(word: str) -> list[str]:
    """A word is whatever stands between spaces, which in Chinese is a whole sentence."""
    if word.isascii():
        return _ascii_terms(word)
    import unicodedata
    from itertools import groupby

    found = []
    for in_cjk, chars in groupby(unicodedata.normalize("NFKC", word), is_cjk):
        run = "".join(chars)
        if in_cjk:
            found += _cjk_terms(run)
        else:
            unaccented = [char for char in unicodedata.normalize("NFD", run) if not unicodedata.combining(char)]
            found += _alphabet_terms(unaccented)
    return found


_remembered = lru_cache(maxsize=1 << 17)(_word_terms)


def _cjk_terms(run: str) -> list[str]:
    pairs = [first + second for first, second in zip(run, run[1:])]
    return [term for term in (*run, *pairs) if term[0] not in _STOP_CHARACTERS and term[-1] not in _STOP_CHARACTERS]


def _alphabet_terms(chars: list[str]) -> list[str]:
    found = []
    for word in "".join(char if char.isascii() or char.isalnum() else " " for char in chars).split():
        if word.isascii():
            found += _ascii_terms(word)
        else:
            found += words(word.casefold())
    return found


def _ascii_terms(word: str) -> list[str]:
    """An identifier is found whole and by its parts: `getValues`, `left-pad` and `max_size` each give three terms."""
    word = word.strip(_AROUND_WORDS)
    names = [word]
    if not word.isalnum():
        names = re.findall(_NAME, word)
    forms = [form.lower() for name in names for form in _forms_of(name)]
    return [stem(form[:_LONGEST]) for form in forms if form not in STOP]


def _forms_of(name: str) -> list[str]:
    if name.isalnum() and (name.islower() or name.isupper() or name.istitle() or name.isdigit()):
        return [name]
    parts = re.findall(_PART_OF_A_NAME, name)
    if len(parts) == 1:
        return parts
    return ["".join(parts), *parts]
