"""A task as a caller describes it, before or after doing it."""

from __future__ import annotations

from collections.abc import Mapping

from ..base.errors import Refusal
from ..base.text import excerpt
from ..entries.values import MAX_CHARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TASK_FIELDS = ("id", "description", "domain", "type", "taskType", "tags", "metadata")
MAX_TAGS = 20


class Task:
    """From a description alone, or an object with `description` and any of `domain`, `type` and `tags`."""

    def __init__(self, given: object) -> None:
        fields = _fields(given)
        self.description = text_of(fields, "description")
        self.domain = label(text_of(fields, "domain"))
        self.type = label(text_of(fields, "type") or text_of(fields, "taskType"))
        tags = fields["tags"].split(",") if isinstance(fields.get("tags"), str) else items_of(fields, "tags")
        if len(tags) > MAX_TAGS or not all(isinstance(tag, str) for tag in tags):
            raise Refusal(f"tags must be a list of at most {MAX_TAGS} words")
        self.tags = sorted(set(map(label, tags)) - {""})
        self.labels = list(filter(None, [self.type, self.domain, *self.tags]))
        if not self.description:
            raise Refusal("the task has no description; say in one sentence what it is")

    @classmethod
    def of_episode(cls, episode: Mapping[str, Any]) -> Task:
        """Its fields may stand in the episode itself or under `task`."""
        return cls({**episode, **_fields(episode.get("task") or {})})


def text_of(given: Mapping[str, Any], name: str) -> str:
    value = given.get(name)
    if value is not None and not isinstance(value, str):
        raise Refusal(f"{name} must be text, not {type(value).__name__}")
    if value and len(value) > MAX_CHARS:
        raise Refusal(f"{name} has {len(value):,} characters; the limit is {MAX_CHARS:,}")
    return (value or "").strip()


def items_of(given: Mapping[str, Any], name: str) -> list[Any]:
    value = given.get(name) or []
    if not isinstance(value, (list, tuple)):
        raise Refusal(f"{name} must be a list, not {type(value).__name__}")
    return list(value)


def _fields(task: object) -> Mapping[str, Any]:
    if not isinstance(task, (str, Mapping)):
        raise Refusal(f"a task must be text or an object with a description, not {type(task).__name__}")
    return {"description": task} if isinstance(task, str) else task


def label(text: str) -> str:
    """`Bug fix` and `bug_fix` are one label."""
    spaced = "".join(char if char.isalnum() or char in "+#" else " " for char in excerpt(text, 200).lower())
    return "-".join(spaced.split())[:40].rstrip("-") if text else ""
