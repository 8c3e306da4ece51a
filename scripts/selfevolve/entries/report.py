"""One thing to record, checked and redacted. The command line, MCP, `Loop` and capture all make these."""

from __future__ import annotations

from ..base.errors import Refusal
from ..store.entry import LESSON, OWNER_CATEGORIES, OWNER_SOURCES, Sighting
from ..store.entry_reader import is_project_scope
from ..store.labels import PREFIXES
from ..store.tasks import current_task
from ..store.workspace import GLOBAL, Workspace
from .values import FIELDS, check_examples, check_values, derive_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

KINDS = (*PREFIXES, LESSON)
MAX_CHECKS = 50
LESSON_NAMES = {"title": "summary", "problem": "details", "solution": "action"}


class Report:
    """Raises Refusal for what cannot be stored as meant. Callers that replay the past may set day, task and scope."""

    def __init__(self, workspace: Workspace, given: Mapping[str, Any]) -> None:
        fields = {LESSON_NAMES.get(name, name): value for name, value in given.items() if value is not None}
        self.kind = _kind(fields.pop("kind", "learning"))
        self.fixed = _truth(fields.pop("resolved", False))
        self.task = current_task(workspace, str(fields.pop("task", "")))
        self.day = workspace.today
        self.checks = _check_lines(fields.pop("check", []))
        self.examples = check_examples(fields.pop("examples", []))
        self.values = check_values(fields, FIELDS)
        self.named_scope = self.values.pop("scope", "")
        self.scope = scope_named(workspace, self.named_scope)
        if "summary" not in self.values:
            raise Refusal("the summary is empty; say in one sentence what happened")

    @property
    def key(self) -> str:
        return self.values.get("key") or derive_key(self.values["summary"], self.action, self.values.get("area", ""))

    @property
    def action(self) -> str:
        return self.values.get("action", "")

    @property
    def by_owner(self) -> bool:
        return self.values.get("category") in OWNER_CATEGORIES or self.values.get("source") in OWNER_SOURCES

    @property
    def sighting(self) -> Sighting:
        return Sighting(self.day, self.task, self.fixed)


def scope_named(workspace: Workspace, name: str) -> str:
    """`global`, `project` (the current one), a project's identity, or '' for the default."""
    if name == "project" and not workspace.project_root:
        raise Refusal(f"{workspace.cwd} is not in a project; run from one, or use --scope global")
    if name in ("", "project"):
        return workspace.scope
    if name != GLOBAL and not is_project_scope(name):
        raise Refusal(f"scope {name!r} is not global, project, a remote such as host/owner/name, or a full path")
    return name


def _kind(given: object) -> str:
    if given not in KINDS:
        raise Refusal(f"kind {str(given)[:40]!r} is not one of {', '.join(KINDS)}")
    return str(given)


def _truth(given: object) -> bool:
    if not isinstance(given, bool):
        raise Refusal("resolved must be true or false, without quotes")
    return given


def _check_lines(given: object) -> list[str]:
    if given == []:
        return []
    if isinstance(given, (list, tuple)) and len(given) > MAX_CHECKS:
        raise Refusal(f"there are {len(given)} checks; give at most {MAX_CHECKS}")
    from ..store.check_format import lines_for

    return lines_for(given)
