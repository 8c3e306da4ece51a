"""Checking and cleaning what an agent wants stored. Every door's input to `record` and `update` passes here."""

from __future__ import annotations

import zlib

from ..base.errors import Refusal
from ..base.files import encode
from ..base.text import clean, one_line
from ..search.tokens import terms
from ..store.labels import PRIORITIES, read_priority

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

MAX_CHARS = 100_000
PROSE = ("summary", "details", "error", "context", "action")
_LINES = ("apply_when", "tags", "files", "see_also", "episodes", "scope", "supersedes")
_WORDS = ("area", "where", "why", "category", "source")
FIELDS = (*PROSE, *_LINES, *_WORDS, "key", "priority", "vfm")


def check_values(given: Mapping[str, object], allowed: Collection[str] = FIELDS) -> dict[str, str]:
    """Redacted text for each field that was given. Raises Refusal for anything that cannot be stored as meant."""
    values = {}
    for name, value in given.items():
        if name not in allowed:
            raise Refusal(f"{name[:40]!r} is not a field; use {', '.join(allowed)}")
        text = _text(name, value)
        if text:
            values[name] = _checked(name, text)
    return values


def _text(name: str, value: object) -> str:
    if isinstance(value, list) and name in _LINES and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    if name == "vfm" and type(value) in (int, float):
        value = f"{value:g}"
    if value is not None and not isinstance(value, str):
        raise Refusal(f"{name} must be text, not {type(value).__name__}")
    if value and len(value) > MAX_CHARS:
        raise Refusal(
            f"{name} has {len(value):,} characters; the limit is {MAX_CHARS:,}, so keep the part that matters"
        )
    return clean(value or "")


def _checked(name: str, text: str) -> str:
    if text in ("...", "…") or (text[0] + text[-1] == "<>" and text[1:-1].replace(" ", "").isalpha() and " " in text):
        raise Refusal(f"{name} is still the placeholder {text}; write the real text")
    if name in PROSE:
        return text
    text = one_line(text)
    if name == "vfm" and not (text.isdecimal() and len(text) <= 3 and int(text) <= 100):
        raise Refusal(f"vfm {text[:20]} is not a whole number from 0 to 100")
    if name == "priority" and read_priority(text) not in PRIORITIES:
        raise Refusal(f"priority {text[:20]!r} is not one of {', '.join(PRIORITIES)}")
    if name == "key":
        return _made_of(name, text, "._-:/+@ ", 120)
    if name in _WORDS:
        return _made_of(name, text.lower().replace(" ", "_"), "._-" if name in ("where", "why") else "._-/+,", 40)
    return read_priority(text) if name == "priority" else text


def _made_of(name: str, text: str, marks: str, limit: int) -> str:
    if len(text) > limit or not any(map(str.isalnum, text)) or not all(c.isalnum() or c in marks for c in text):
        raise Refusal(f"{name} {text[:60]!r} must be up to {limit} letters, digits and {marks.strip()}")
    return text


def derive_key(summary: str, action: str = "", area: str = "") -> str:
    """A readable key. Its digest keeps texts that only look alike, such as opposite advice, under separate keys."""
    words = "".join(char if char.isalnum() else " " for char in summary[:300].lower()).split()
    topic = "-".join([word[:12] for word in words if terms(word)][:3]) or "note"
    digest = zlib.crc32(encode(one_line(f"{summary} {action}").lower())) >> 8
    prefix = "".join(char for char in area if char.isalnum())[:20]
    return f"{prefix}{'.' if prefix else ''}{topic}-{digest:06x}"
