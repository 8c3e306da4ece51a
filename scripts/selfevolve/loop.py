"""The Python API: the learning loop around any agent framework's own run of a task."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .base.errors import Refusal
from .skills import review
from .skills.briefing import Briefing, brief
from .skills.feedback import give_feedback
from .skills.finding import list_skills, load_skill
from .skills.learning import record_episode
from .skills.lesson_guard import Limits
from .skills.task_input import read_task
from .store.locate import locate
from .store.workspace import Workspace
from .upkeep import stats

__all__ = ["Briefing", "Limits", "Loop", "Outcome", "Refusal"]


class Outcome(NamedTuple):
    id: str  # of the episode
    lessons: list[dict[str, str]]  # id, key, action, and outcome: added, merged or restored
    rejected: list[dict[str, str]]  # action and reason
    patterns: list[dict[str, Any]]  # the episode's own, if it has labels
    drafts: list[dict[str, Any]]  # skills that now have a draft or a patch to review
    feedback: list[dict[str, Any]]
    problems: list[str]  # what went wrong without stopping the rest, such as the model failing


class Loop:
    """Call `before_run` before a task and `after_run` after it. Bad input raises `Refusal` and changes nothing.

    It holds no state, so threads and processes may share one store, or one Loop.
    `workspace` is a store's folder, made when first written to; None finds one as the commands do.
    `llm` is any function from a prompt to a reply. `project` is the folder whose git project gives the scope,
    by default the current one.
    """

    def __init__(
        self,
        workspace: str | os.PathLike[str] | None = None,
        llm: Callable[[str], str] | None = None,
        *,
        project: str | os.PathLike[str] | None = None,
        limits: Limits | None = None,
    ) -> None:
        self._named = None
        if workspace is not None:
            self._named = os.path.abspath(os.path.expanduser(workspace))
        self._folder = os.path.abspath(os.path.expanduser(project or "."))
        self._llm = llm
        self._limits = limits
        if not os.path.isdir(self._folder):
            raise Refusal(f"the project {self._folder} is not a folder; check the path")

    def before_run(
        self, task: str | Mapping[str, Any], *, limit: int = 5, budget: int = 2000, form: str = "markdown"
    ) -> Briefing:
        """`task` is a description, or has `description` and any of `domain`, `type` and `tags`.

        The prompt has at most `limit` lessons and `budget` characters, as markdown, xml or json.
        """
        _require(int, limit=limit, budget=budget)
        return brief(self._store(), read_task(task), limit, budget, form)

    def after_run(self, episode: Mapping[str, Any]) -> Outcome:
        """`episode` has `task` and `status`, and any of `steps`, `corrections`, `result`, `used` and `feedback`."""
        return Outcome(**record_episode(self._store(), episode, self._llm, self._limits).as_json())

    def load_skill(self, name: str) -> str:
        """An approved skill's SKILL.md."""
        _require(str, name=name)
        return load_skill(self._store(), name)[1]

    def skills(self) -> list[dict[str, Any]]:
        """Every skill in view, with its status."""
        return [skill.as_json() for skill in list_skills(self._store())]

    def approve(self, name: str, with_patch: bool = False) -> dict[str, Any]:
        """The same as `skills approve`. It stands for a person's review, so do not hand it to the agent."""
        _require(str, name=name)
        return review.approve(self._store(), name, with_patch).skill.as_json()

    def feedback(self, name: str, outcome: str, note: str = "") -> dict[str, Any]:
        """Say that a lesson or a skill "helped" or was "harmful"."""
        _require(str, name=name, outcome=outcome, note=note)
        return give_feedback(self._store(), name, outcome, note).as_json()

    def stats(self) -> dict[str, Any]:
        return stats.gather(self._store())

    def _store(self) -> Workspace:
        """Found anew for each call, since days pass and settings change."""
        return locate(self._named, cwd=self._folder)


def _require(kind: type, **arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, kind):
            raise Refusal(f"{name} must be {kind.__name__}, not {type(value).__name__}")
