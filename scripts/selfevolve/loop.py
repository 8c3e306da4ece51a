"""The Python API: the learning loop around any agent framework's own run of a task."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from .base.errors import Refusal
from .checks import asking, manage
from .checks.lessons import draft
from .checks.ruling import Ruling
from .checks.trial import try_checks
from .entries.record import record
from .entries.report import Report
from .skills import review
from .skills.briefing import Briefing, brief
from .skills.feedback import give_feedback
from .skills.finding import list_skills, load_skill
from .skills.learning import record_episode
from .skills.screening import Limits
from .skills.task_input import read_task
from .store.check_format import make_check
from .store.locate import locate
from .store.workspace import Workspace
from .upkeep import stats

__all__ = ["Advice", "Briefing", "Limits", "Loop", "Outcome", "Refusal"]


class Outcome(NamedTuple):
    id: str  # of the episode
    lessons: list[dict[str, str]]  # id, key, action, and outcome: added, merged or restored
    rejected: list[dict[str, str]]  # action and reason
    patterns: list[dict[str, Any]]  # the episode's own, if it has labels
    drafts: list[dict[str, Any]]  # skills that now have a draft or a patch to review
    feedback: list[dict[str, Any]]
    problems: list[str]  # what went wrong without stopping the rest, such as the model failing


class Advice(NamedTuple):
    """What the checks say of an action."""

    effect: str  # '' for nothing, or remind, block or ask
    text: str  # for the agent; with ask, for the person
    keys: list[str]  # of the lessons that spoke

    @property
    def allowed(self) -> bool:
        """Whether the action may go ahead without anyone's word."""
        return self.effect in ("", "remind")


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

    def before_action(
        self,
        task_id: str,
        *,
        command: str = "",
        path: str = "",
        content: str = "",
        tool: str = "",
        arguments: Mapping[str, Any] | None = None,
    ) -> Advice:
        """Ask before running a shell `command`, writing `content` to `path`, or calling another `tool`.

        `task_id` is the same throughout one task. An action that is allowed counts as done.
        """
        _require(str, task_id=task_id, command=command, path=path, content=content, tool=tool)
        _require(Mapping, arguments=arguments or {})
        if not task_id or not (command or path or tool):
            raise Refusal("give a task_id, and one of command, path and tool")
        store = self._store()
        event = asking.call_event(store, command, path, content, tool, dict(arguments or {}))
        return _advice(asking.before_action(store, task_id, event))

    def before_finish(self, task_id: str, reply: str = "") -> Advice:
        """Ask whether the agent may end its turn with this reply."""
        _require(str, task_id=task_id, reply=reply)
        return _advice(asking.before_finish(self._store(), task_id, reply))

    def record(self, lesson: Mapping[str, Any]) -> dict[str, Any]:
        """`lesson` is a line of `record --stdin`, so it may have a `check`."""
        _require(Mapping, lesson=lesson)
        store = self._store()
        (recorded,) = record(store, [Report(store, lesson)])
        return recorded.as_json()

    def try_check(self, check: Mapping[str, Any]) -> dict[str, Any]:
        """Where a draft check would have fired in this project's past sessions."""
        _require(Mapping, check=check)
        (trial,) = try_checks(self._store(), [draft(make_check(dict(check)))], [])
        return trial.as_json()

    def add_check(self, key: str, check: Mapping[str, Any], replace: bool = False) -> list[dict[str, Any]]:
        """Give a lesson a check. Returns all that it now has."""
        _require(str, key=key)
        _require(Mapping, check=check)
        lesson = manage.add_check(self._store(), key, dict(check), replace)
        return [held.check.as_json() for held in lesson.checks]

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


def _advice(ruling: Ruling) -> Advice:
    return Advice(ruling.effect, ruling.text, list(ruling.keys))


def _require(kind: type, **arguments: object) -> None:
    for name, value in arguments.items():
        if not isinstance(value, kind):
            raise Refusal(f"{name} must be {kind.__name__}, not {type(value).__name__}")
