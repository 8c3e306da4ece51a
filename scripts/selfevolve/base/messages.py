"""Our own sentences in the reader's language.

The code holds the English. `templates/messages/LANGUAGE/` is the catalogue: a JSON file for each package, from the
English sentence to its translation.
"""

from __future__ import annotations

import json
from functools import lru_cache

from .assets import template

LANGUAGES = ("en", "zh")
CATALOGUE_FILES = ("capture", "checks", "entries", "memory", "report", "search", "skills", "upkeep")
_CHINESE_SHARE = 0.1  # of the letters; commands, paths and field labels are in Latin letters in any store


def translate(language: str, sentence: str, /, **slots: object) -> str:
    """Fill the sentence's `{slots}`, in the given language."""
    if language != "en":
        sentence = catalogue(language).get(sentence, sentence)
    return sentence.format(**slots)


@lru_cache(maxsize=None)
def catalogue(language: str) -> dict[str, str]:
    sentences: dict[str, str] = {}
    for name in CATALOGUE_FILES:
        sentences.update(json.loads(template(f"messages/{language}/{name}.json")))
    return sentences


def language_of(text: str) -> str:
    """The language that a sample of someone's notes is written in."""
    if text.isascii():
        return "en"
    letters = sum(map(str.isalpha, text))
    chinese = sum("\u4e00" <= char <= "\u9fff" for char in text)
    return "zh" if chinese > _CHINESE_SHARE * letters else "en"
