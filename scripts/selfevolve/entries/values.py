"""Checking and cleaning what an agent wants stored. All input to `record` and `update` passes here."""

from __future__ import annotations

from ..base.digest import digest
from ..base.errors import Refusal
from ..base.text import clean, one_line, words
from ..search.tokens import terms
from ..store.labels import PRIORITIES, read_priority

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

MAX_CHARS = 100_000
MAX_EXAMPLES = 12
MAX_EXAMPLE_CHARS = 300
PROSE = ("summary", "details", "error", "context", "action")
_LINES = ("apply_when", "tags", "files", "see_also", "episodes", "scope", "supersedes", "imported_from")
_TAGS = ("where", "why")
_WORDS = ("area", "category", "source")
FIELDS = (*PROSE, *_LINES, *_WORDS, *_TAGS, "key", "priority", "vfm")


def check_values(given: Mapping[str, object], allowed: Collection[str] = FIELDS) -> dict[str, str]:
    """Redacted text for each field that was given. Raises Refusal for anything that cannot be stored as meant."""
    values = {}
    for name, value in given.items():
        if name not in allowed:
            raise Refusal(f"{name[:40]!r} is not a field; use {', '.join(allowed)}, examples")
        text = _text(name, value)
        if text:
            values[name] = _checked(name, text)
    return values


def check_examples(given: object) -> list[str]:
    """Future requests that a lesson is meant for, each redacted and on one line."""
    if isinstance(given, str):
        given = [given]
    if not isinstance(given, (list, tuple)):
        raise Refusal(f"examples must be a list of texts, not {type(given).__name__}")
    if len(given) > MAX_EXAMPLES:
        raise Refusal(f"there are {len(given)} examples; give at most {MAX_EXAMPLES}")
    texts = [_text("example", example) for example in given]
    examples = [_checked("example", text) for text in texts if text]
    if any(len(example) > MAX_EXAMPLE_CHARS for example in examples):
        raise Refusal(f"an example has over {MAX_EXAMPLE_CHARS} characters; write it as one short request")
    return list(dict.fromkeys(examples))


def derive_key(summary: str, action: str = "", area: str = "") -> str:
    """A readable key. Its digest keeps texts that only look alike, such as opposite advice, under separate keys."""
    telling = [word[:12] for word in words(summary[:300]) if terms(word)]
    topic = "-".join(telling[:3]) or "note"
    key = f"{topic}-{digest(one_line(f'{summary} {action}').lower())[:6]}"
    prefix = "".join(filter(str.isalnum, area))[:20]
    if prefix:
        return f"{prefix}.{key}"
    return key


def _text(name: str, value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, list) and name in _LINES and all(isinstance(item, str) for item in value):
        value = ", ".join(value)
    if name == "vfm" and type(value) in (int, float):
        value = f"{value:g}"
    if not isinstance(value, str):
        raise Refusal(f"{name} must be text, not {type(value).__name__}")
    if len(value) > MAX_CHARS:
        limit = f"the limit is {MAX_CHARS:,}, so keep the part that matters"
        raise Refusal(f"{name} has {len(value):,} characters; {limit}")
    return clean(value)


def _checked(name: str, text: str) -> str:
    if _is_placeholder(text):
        raise Refusal(f"{name} is still the placeholder {text}; write the real text")
    if name in PROSE:
        return text
    text = one_line(text)
    if name == "vfm":
        return _vfm(text)
    if name == "priority":
        return _priority(text)
    if name == "key":
        return _made_of(name, text, "._-:/+@ ", 120)
    if name in _TAGS:
        return _made_of(name, text.lower().replace(" ", "_"), "._-", 40)
    if name in _WORDS:
        return _made_of(name, text.lower().replace(" ", "_"), "._-/+,", 40)
    return text


def _is_placeholder(text: str) -> bool:
    if text.startswith("<") and text.endswith(">") and " " in text:
        return text[1:-1].replace(" ", "").isalpha()
    return text in ("...", "…")


def _vfm(text: str) -> str:
    if not (text.isdecimal() and len(text) <= 3 and int(text) <= 100):
        raise Refusal(f"vfm {text[:20]} is not a whole number from 0 to 100")
    return text


def _priority(text: str) -> str:
    priority = read_priority(text)
    if priority not in PRIORITIES:
        raise Refusal(f"priority {text[:20]!r} is not one of {', '.join(PRIORITIES)}")
    return priority


def _made_of(name: str, text: str, marks: str, limit: int) -> str:
    is_plain = all(char.isalnum() or char in marks for char in text)
    if len(text) > limit or not is_plain or not any(map(str.isalnum, text)):
        raise Refusal(f"{name} {text[:60]!r} must be up to {limit} letters, digits and {marks.strip()}")
    return text
