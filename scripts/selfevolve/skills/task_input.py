"""A task as a caller describes it, before or after doing it."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..base.errors import Refusal
from ..base.text import excerpt, words
from ..entries.values import MAX_CHARS

TASK_FIELDS = ("id", "description", "domain", "type", "taskType", "tags", "metadata")
MAX_TAGS = 20


class Task(NamedTuple):
    description: str
    domain: str
    type: str
    tags: list[str]


def read_task(given: object) -> Task:
    """From a description alone, or an object with `description` and any of `domain`, `type` and `tags`."""
    fields = task_fields(given)
    description = text_of(fields, "description")
    if not description:
        raise Refusal("the task has no description; say in one sentence what it is")
    kind = text_of(fields, "type") or text_of(fields, "taskType")
    return Task(description, label(text_of(fields, "domain")), label(kind), _tags(fields))


def task_fields(task: object) -> Mapping[str, Any]:
    if isinstance(task, str):
        return {"description": task}
    if not isinstance(task, Mapping):
        raise Refusal(f"a task must be text or an object with a description, not {type(task).__name__}")
    return task


def text_of(given: Mapping[str, Any], name: str) -> str:
    value = given.get(name)
    if value is None:
        return ""
    if not isinstance(value, str):
        raise Refusal(f"{name} must be text, not {type(value).__name__}")
    if len(value) > MAX_CHARS:
        raise Refusal(f"{name} has {len(value):,} characters; the limit is {MAX_CHARS:,}")
    return value.strip()


def items_of(given: Mapping[str, Any], name: str) -> list[Any]:
    value = given.get(name) or []
    if not isinstance(value, (list, tuple)):
        raise Refusal(f"{name} must be a list, not {type(value).__name__}")
    return list(value)


def label(text: str) -> str:
    """`Bug fix` and `bug_fix` are one label."""
    plain = unicodedata.normalize("NFKC", excerpt(text, 200))
    return "-".join(words(plain, keep="+#"))[:40].rstrip("-")


def _tags(fields: Mapping[str, Any]) -> list[str]:
    if isinstance(fields.get("tags"), str):
        tags = fields["tags"].split(",")
    else:
        tags = items_of(fields, "tags")
    if len(tags) > MAX_TAGS or not all(isinstance(tag, str) for tag in tags):
        raise Refusal(f"tags must be a list of at most {MAX_TAGS} words")
    return sorted(set(map(label, tags)) - {""})
