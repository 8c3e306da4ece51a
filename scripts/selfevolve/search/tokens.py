"""Text as search terms: stems for English, characters and their pairs for Chinese, Japanese and Korean."""

from __future__ import annotations

import re
from functools import lru_cache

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


def terms(text: str) -> list[str]:
    return [term for chunk in text.split() for term in (_remembered if len(chunk) < 40 else _chunk_terms)(chunk)]


def is_cjk(char: str) -> bool:
    return char.isalpha() and ("\u3040" <= char <= "\u9fff" or "\uac00" <= char <= "\ud7af" or char >= "\U00020000")


def _chunk_terms(chunk: str) -> list[str]:
    if chunk.isascii():
        return _ascii_terms(chunk)
    import unicodedata
    from itertools import groupby

    found: list[str] = []
    for cjk, chars in groupby(unicodedata.normalize("NFKC", chunk), is_cjk):
        run = "".join(chars)
        if cjk:
            found += [char for char in run if char not in _STOP_CHARACTERS]
            found += [a + b for a, b in zip(run, run[1:]) if a not in _STOP_CHARACTERS and b not in _STOP_CHARACTERS]
            continue
        plain = (char for char in unicodedata.normalize("NFD", run) if not unicodedata.combining(char))
        for word in "".join(char if char.isascii() or char.isalnum() else " " for char in plain).split():
            found += _ascii_terms(word) if word.isascii() else re.findall(r"[^\W_]+", word.casefold())
    return found


_remembered = lru_cache(maxsize=1 << 17)(_chunk_terms)


def _ascii_terms(chunk: str) -> list[str]:
    """An identifier is found whole and by its parts: `getValues`, `left-pad` and `max_size` each give three terms."""
    found, chunk = [], chunk.strip(_AROUND_WORDS)
    for name in [chunk] if chunk.isalnum() else re.findall(r"[A-Za-z0-9]+(?:[-_.][A-Za-z0-9]+)*", chunk):
        plain = name.isalnum() and (name.islower() or name.isupper() or name.istitle() or name.isdigit())
        parts = [name] if plain else re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z0-9]+", name)
        words = parts if len(parts) == 1 else ["".join(parts), *parts]
        found += [stem(word[:_LONGEST]) for word in map(str.lower, words) if word not in STOP]
    return found
