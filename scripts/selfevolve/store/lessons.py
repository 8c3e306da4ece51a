"""Lessons kept as JSON lines. Other tools use other keys, so every value is kept and searched."""

from __future__ import annotations

import json

from ..base.dates import find_day
from ..base.digest import digest
from ..base.files import decode, encode, printable
from .entry import LESSON, OWNER_CATEGORIES, OWNER_SOURCES, Entry
from .entry_reader import is_project_scope
from .labels import read_status

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Each field under the keys that lesson files use for it; ours is the first.
KEYS = {
    "summary": ("title", "summary", "problem", "mistake", "claim", "note", "lesson", "text"),
    "action": ("solution", "action", "fix", "rule", "lesson", "claim", "prevention", "advice"),
    "details": ("problem", "details", "summary", "note", "context"),
    "apply_when": ("apply_when", "conditions", "trigger", "when"),
    "area": ("area", "category"),
}
_DAY_KEYS = ("date", "ts", "timestamp", "created_at", "created")
_REJECTED = ("rejected", "retracted")


def split(data: bytes) -> list[tuple[int, int]]:
    spans = []
    start = 0
    for line in data.split(b"\n"):
        if line.strip():
            spans.append((start, min(len(data), start + len(line) + 1)))
        start += len(line) + 1
    return spans


def read_lesson(line: bytes) -> dict[str, Any]:
    """A line that is not a JSON object is still somebody's note, so it is read as plain text."""
    text = decode(line).strip("\ufeff \t\r\n")
    try:
        lesson = json.loads(text)
    except (ValueError, RecursionError):
        lesson = None
    if isinstance(lesson, dict):
        return lesson
    return {"title": text}


def read_lesson_entry(line: bytes, path: str) -> Entry:
    """A line of a lessons file, as an entry that can be shown, voted on, updated and forgotten."""
    lesson = read_lesson(line)
    entry = Entry()
    entry.kind = LESSON
    entry.path = path
    entry.size = 1
    entry.id = _first(lesson, "id")
    entry.summary = _first(lesson, *KEYS["summary"]) or lesson_text(lesson)
    entry.action = _first(lesson, *KEYS["action"])
    details = _first(lesson, *KEYS["details"])
    if details != entry.summary:
        entry.note = details
    entry.tag = digest(printable(f"{entry.id} {entry.summary}"))
    entry.apply_when = _first(lesson, *KEYS["apply_when"])
    entry.checks = _texts(lesson.get("checks"))
    entry.examples = _texts(lesson.get("examples"))
    entry.files = [name.strip() for name in _first(lesson, "files").split(",") if name.strip()]
    _read_filing(entry, lesson)
    return entry


def with_value(text: str, name: str, value: object) -> str:
    """The line with a field set, under the key that it is read from."""
    lesson = read_lesson(encode(text))
    keys = KEYS.get(name, (name,))
    key = keys[0]
    if name not in ("summary", "details"):  # these two share keys, so ours are written
        key = next((other for other in keys if other in lesson), key)
    lesson[key] = value
    ending = text[len(text.rstrip("\r\n")) :]
    return printable(json.dumps(lesson, ensure_ascii=False)) + ending


def _read_filing(entry: Entry, lesson: dict[str, Any]) -> None:
    entry.area = _first(lesson, *KEYS["area"]).lower()
    entry.tags = _first(lesson, "tags")
    entry.source = _first(lesson, "source").lower()
    entry.imported_from = _first(lesson, "imported_from")
    entry.by_owner = _first(lesson, "category") in OWNER_CATEGORIES or entry.source in OWNER_SOURCES
    entry.status = read_status(_first(lesson, "status"))
    if entry.status in _REJECTED:
        entry.status = "deprecated"
    if is_project_scope(_first(lesson, "scope")):
        entry.scope = _first(lesson, "scope")
    entry.first_seen = find_day(_first(lesson, *_DAY_KEYS))
    entry.last_seen = entry.first_seen
    entry.helped = _count(lesson.get("helped"))
    entry.harmful = _count(lesson.get("harmful"))


def _first(lesson: dict[str, Any], *keys: str) -> str:
    return next(filter(None, (lesson_text(lesson.get(key)) for key in keys)), "")


def _texts(value: object) -> list[str]:
    if not isinstance(value, list):
        return []
    return [item for item in value if isinstance(item, str)]


def _count(value: object) -> int:
    if not isinstance(value, int):
        return 0
    return max(0, value)


def lesson_text(value: object) -> str:
    """What it teaches comes first, in whatever order the keys were written, since a budget cuts off the end."""
    if isinstance(value, dict):
        names = dict.fromkeys(["title", "problem", "solution", *value])
        return " · ".join(filter(None, (lesson_text(value.get(name)) for name in names if name != "date")))
    if isinstance(value, list):
        return ", ".join(map(lesson_text, value))
    if value is None:
        return ""
    return str(value)
