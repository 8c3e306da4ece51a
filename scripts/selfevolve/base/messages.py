"""Our own sentences in the reader's language.

The code holds the English. `templates/messages/LANGUAGE/` is the catalogue: a JSON file for each package, from the
English sentence to its translation.
"""

from __future__ import annotations

import json
from functools import lru_cache

from .assets import template

CATALOGUE_FILES = ("capture", "checks", "entries", "memory", "report", "search", "skills", "upkeep")
# Headings, fields, comments, tables and code are in Latin letters in a store of any language.
_NOT_PROSE = ("#", "**", "<", "|", "`", "$", "    ")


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
    characters = sum("\u4e00" <= char <= "\u9fff" for char in text)
    words = sum(len(line.split()) for line in text.splitlines() if _is_english_prose(line))
    if characters > words:
        return "zh"
    return "en"


def _is_english_prose(line: str) -> bool:
    is_field = line.startswith("- ") and ": " in line[:24]
    return line.isascii() and not is_field and not line.startswith(_NOT_PROSE)
