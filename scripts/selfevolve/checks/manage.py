"""Adding, changing, removing and listing the checks of lessons."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..base.errors import Refusal
from ..entries.ledgers import Ledgers
from ..entries.stores import edit_entry
from ..search.command_wording import command_lines
from ..search.index import consult
from ..search.sources import ENTRIES
from ..store.check_format import Check, lines_for, make_check
from ..store.entry import Entry
from ..store.locate import stores_in_view
from ..store.workspace import Workspace
from .lesson_check import MENTION, WRITTEN, LessonCheck
from .lessons import NONE, checks_of, unreadable_checks


class CheckedLesson(NamedTuple):
    entry: Entry
    checks: list[LessonCheck]
    problems: list[str]  # with Check lines that cannot be read


def checked_lesson(entry: Entry, lines: list[str]) -> CheckedLesson:
    """`lines` are its `command_lines`. A lesson that is only shown beside a command has no check to speak of."""
    checks = [held for held in checks_of(entry, lines) if held.origin != MENTION]
    return CheckedLesson(entry, checks, unreadable_checks(entry))


def lessons_with_checks(workspace: Workspace) -> list[CheckedLesson]:
    """Those that hold here, from every store in view."""
    found = []
    for store in stores_in_view(workspace):
        if not store.exists:
            continue
        for entry, lines in consult(store, ENTRIES, lambda index: index.with_checks()):
            if entry.scope in store.scopes and entry.in_force:
                found.append(checked_lesson(entry, lines))
    return [lesson for lesson in found if lesson.checks or lesson.problems]


def lesson_named(workspace: Workspace, name: str) -> CheckedLesson:
    return edit_entry(workspace, name, "", _read_lesson, dry_run=True)


def add_check(
    workspace: Workspace, name: str, fields: object, replace: bool = False, dry_run: bool = False
) -> CheckedLesson:
    """One that differs from an earlier check only in its effect takes that one's place."""
    check = make_check(fields)

    def with_new(lesson: CheckedLesson) -> list[Check]:
        written = [held.check for held in lesson.checks if held.origin == WRITTEN and not replace]
        return [*(other for other in written if _moment(other) != _moment(check)), check]

    return _rewrite(workspace, name, "check add", with_new, dry_run)


def set_effect(workspace: Workspace, name: str, effect: str, number: int = 0, dry_run: bool = False) -> CheckedLesson:
    """Of the lesson's check with this number, or else of its written checks, or else of its free ones.

    Free ones are written down.
    """

    def with_effect(lesson: CheckedLesson) -> list[Check]:
        chosen = _chosen(lesson, number)
        chosen = [held for held in chosen if held.origin == WRITTEN] or chosen
        checks = []
        for held in lesson.checks:
            if held in chosen:
                checks.append(make_check({**held.check.as_json(), "effect": effect}))
            else:
                checks.append(held.check)
        return checks

    return _rewrite(workspace, name, "check add", with_effect, dry_run)


def remove_checks(workspace: Workspace, name: str, number: int = 0, dry_run: bool = False) -> CheckedLesson:
    """The lesson stays. What is removed does not come back as a free check."""

    def without(lesson: CheckedLesson) -> list[Check]:
        if lesson.problems and not number:
            return []
        chosen = _chosen(lesson, number)
        return [held.check for held in lesson.checks if held not in chosen]

    return _rewrite(workspace, name, "check remove", without, dry_run, only_these=True)


def _rewrite(
    workspace: Workspace,
    name: str,
    reason: str,
    change: Callable[[CheckedLesson], list[Check]],
    dry_run: bool,
    only_these: bool = False,
) -> CheckedLesson:
    def plan(ledgers: Ledgers, entry: Entry) -> CheckedLesson:
        if not entry.in_force:
            raise Refusal(f"{entry.name} is not in force, so no check of it holds; see `show {entry.name}`")
        before = _read_lesson(ledgers, entry)
        if before.problems and not only_these:
            raise Refusal(f"{entry.name} has a Check line that cannot be read; `check remove {name}` clears it")
        lines = lines_for([check.as_json() for check in change(before)])
        if only_these or NONE in entry.checks:
            lines.append(NONE)
        ledgers.set_fields(entry, {"checks": lines})
        return _read_lesson(ledgers, entry)

    return edit_entry(workspace, name, f"{reason} {name}", plan, dry_run)


def _read_lesson(ledgers: Ledgers, entry: Entry) -> CheckedLesson:
    return checked_lesson(entry, command_lines(entry, ledgers.text(entry)))


def _chosen(lesson: CheckedLesson, number: int) -> list[LessonCheck]:
    name = lesson.entry.key or lesson.entry.name
    if not lesson.checks:
        raise Refusal(f"{name} has no check; add one with `check add {name} --on …`")
    if not 0 <= number <= len(lesson.checks):
        raise Refusal(f"{name} has no check number {number}; see `check list {name}`")
    if number:
        return [lesson.checks[number - 1]]
    return lesson.checks


def _moment(check: Check) -> dict[str, object]:
    return {**check.as_json(), "effect": ""}
