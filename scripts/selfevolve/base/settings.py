"""Thresholds and extra tags from `.learnings/config.json`."""

from __future__ import annotations

import json

from .errors import Refusal
from .files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

LANGUAGES = ("en", "zh")
_LANGUAGE_CHOICES = ("auto", *LANGUAGES)
_WANTED = {
    tuple: "a list of strings",
    str: f"one of {', '.join(_LANGUAGE_CHOICES)}",
    bool: "true or false",
    int: "a whole number without quotes",
}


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
        found = []
        for name, value in vars(self).items():
            low, high = _range(name)
            if type(value) is int and not low <= value <= high:
                found.append(f"{name} must be from {low} to {high}")
        if self.p2_days > self.p1_days:
            found.append("p2_days must not exceed p1_days")
        return found


def _range(name: str) -> tuple[int, int]:
    if name.endswith("_days"):
        return 1, 3650
    if name.endswith(("_lines", "_chars")):
        return 20, 1_000_000
    return 1, 100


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
        if not _is_like(default, value):
            raise Refusal(f"{path}: {name} is {json.dumps(value)[:40]}; write {_WANTED[type(default)]}")
        setattr(settings, name, value)
    return settings


def _is_like(default: object, value: object) -> bool:
    if isinstance(default, tuple):
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    if isinstance(default, str):
        return value in _LANGUAGE_CHOICES
    return type(value) is type(default)
