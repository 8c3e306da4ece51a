"""Finding and masking text that is to be forgotten, in the forms in which our files quote it."""

from __future__ import annotations

import json
from typing import Iterable

MASK = "[FORGOTTEN]"
_RECOGNISABLE = 24  # characters from its start, by which a shortened quotation is known
_TELLING = 4  # bytes of a phrase that are worth hiding


class Phrases:
    def __init__(self, phrases: Iterable[str]) -> None:
        forms = {form for phrase in phrases if phrase.strip() for form in _forms(phrase)}
        self._forms = sorted(forms, key=lambda form: (-len(form), form))
        self._bytes = "\0".join(self._forms).encode("utf-8", "replace")

    def found_in(self, text: str) -> bool:
        return self.mask(text) != text

    def could_hold(self, fragment: bytes) -> bool:
        """Whether text that was cut at an arbitrary byte may start or end inside a phrase."""
        return fragment[:_TELLING] in self._bytes or fragment[-_TELLING:] in self._bytes

    def mask(self, text: str) -> str:
        for form in self._forms:
            text = text.replace(form, MASK)
            if len(form) > _RECOGNISABLE:
                text = _mask_shortened(text, form)
        return text

    def mask_file(self, text: str) -> str:
        """JSON and JSON lines stay valid, since only their strings are masked."""
        if not self.found_in(text):
            return text
        whole = self._mask_json(text)
        if whole is not None:
            return whole
        lines = [self._mask_json(line) or self.mask(line) for line in text.split("\n")]
        return "\n".join(lines)

    def _mask_json(self, text: str) -> str | None:
        """None if the text is no JSON object or list."""
        body = text.strip("\ufeff \t\r\n")
        try:
            value = json.loads(body) if body.startswith(("{", "[")) else None
        except (ValueError, RecursionError):
            return None
        if value is None:
            return None
        masked = self._mask_value(value)
        if masked == value:
            return text
        indent = 2 if "\n" in body else None
        return text.replace(body, json.dumps(masked, ensure_ascii=body.isascii(), indent=indent))

    def _mask_value(self, value: object) -> object:
        if isinstance(value, str):
            return self.mask(value)
        if isinstance(value, list):
            return [self._mask_value(item) for item in value]
        if isinstance(value, dict):
            return {self._mask_key(key): self._mask_value(item) for key, item in value.items()}
        return value

    def _mask_key(self, key: str) -> str:
        is_field_name = key.replace("_", "").isalpha() and key.islower()
        return key if is_field_name else self.mask(key)


def _forms(phrase: str) -> set[str]:
    """As it is, on one line, inside a JSON string, and as an entry's Markdown escapes it."""
    forms = {phrase, " ".join(phrase.split()), phrase.replace("<", "&lt;")}
    return forms | {json.dumps(phrase)[1:-1], json.dumps(phrase, ensure_ascii=False)[1:-1]}


def _mask_shortened(text: str, phrase: str) -> str:
    start = text.find(phrase[:_RECOGNISABLE])
    while start >= 0:
        end = start + _RECOGNISABLE
        while end < len(text) and phrase.startswith(text[end], end - start):
            end += 1
        if end == len(text) or text.startswith(("…", "..."), end):
            text = text[:start] + MASK + text[end:]
        start = text.find(phrase[:_RECOGNISABLE], start + 1)
    return text
