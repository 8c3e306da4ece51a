"""Thresholds and extra tags from `.learnings/config.json`."""

from __future__ import annotations

import json

from .errors import Refusal
from .files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

_LANGUAGES = ("auto", "en", "zh")


class Settings:
    """Each attribute is a setting, with its default."""

    min_confidence = 70
    min_recurrences = 2
    min_tasks = 2
    min_vfm = 50
    fresh_days = 30
    rule_block_chars = 3000
    review_days = 90
    half_life_days = 30
    archive_below = 25
    grace_days = 14
    closed_days = 30
    learnings_lines = 500
    errors_lines = 300
    p1_days = 90
    p2_days = 30
    memory_lines = 200
    diary_days = 30
    guard = True
    language = "auto"
    where_tags: Sequence[str] = ()
    why_tags: Sequence[str] = ()
    lesson_paths: Sequence[str] = ()

    def nonsense(self) -> list[str]:
        """What is well-formed but makes no sense."""
        ranges = {name: _range(name) for name, value in vars(self).items() if type(value) is int}
        found = [
            f"{name} must be from {low} to {high}"
            for name, (low, high) in ranges.items()
            if not low <= getattr(self, name) <= high
        ]
        if self.p2_days > self.p1_days:
            found.append("p2_days must not exceed p1_days")
        return found


def _range(name: str) -> tuple[int, int]:
    if name.endswith("_days"):
        return 1, 3650
    return (20, 1_000_000) if name.endswith(("_lines", "_chars")) else (1, 100)


def read_object(path: str) -> dict[str, Any]:
    """The JSON object in a file; empty if the file is absent or blank."""
    try:
        value = json.loads(read_text(path).strip() or "{}")
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{path} is not valid JSON ({error}); mend or delete it") from None
    if not isinstance(value, dict):
        raise Refusal(f"{path} must hold one JSON object; mend or delete it")
    return value


def load_settings(path: str) -> Settings:
    settings = Settings()
    for name, value in read_object(path).items():
        default = getattr(Settings, name, None)
        if not isinstance(default, (int, str, tuple)) or name.startswith("_"):
            raise Refusal(f"{path}: {name!r} is not a setting; references/policy.md lists them")
        if type(default) is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        wanted = _wanted(default, value)
        if wanted:
            raise Refusal(f"{path}: {name} is {json.dumps(value)[:40]}; write {wanted}")
        setattr(settings, name, value)
    return settings


def _wanted(default: object, value: object) -> str:
    if isinstance(default, tuple):
        return "" if isinstance(value, list) and all(isinstance(tag, str) for tag in value) else "a list of strings"
    if isinstance(default, str):
        return "" if value in _LANGUAGES else f"one of {', '.join(_LANGUAGES)}"
    if type(value) is type(default):
        return ""
    return "true or false" if isinstance(default, bool) else "a whole number without quotes"
