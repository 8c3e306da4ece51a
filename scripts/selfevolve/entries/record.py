"""Recording: a new entry, or one more sighting of a known key."""

from __future__ import annotations

import json
import os

from ..base.errors import Refusal
from ..search.similar import nearest
from ..store.entry import Entry
from ..store.entry_reader import is_project_scope
from ..store.entry_writer import new_entry
from ..store.labels import PREFIXES
from ..store.layout import Layout
from ..store.locate import home_of
from ..store.tasks import current_task
from ..store.workspace import GLOBAL, Workspace
from .gate import lead_of
from .ledgers import Ledgers, edit_ledgers, read_ledgers
from .values import FIELDS, check_values, derive_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

KINDS = (*PREFIXES, "lesson")
MAX_BATCH = 100_000
_LESSON_NAMES = {"title": "summary", "problem": "details", "solution": "action"}
_ID_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_SUGGESTIONS_PER_BATCH = 50


class Report:
    """One thing to record, checked and redacted. Callers that replay the past may set day, task and scope."""

    def __init__(self, workspace: Workspace, given: Mapping[str, Any]) -> None:
        fields = {_LESSON_NAMES.get(name, name): value for name, value in given.items() if value is not None}
        self.kind: str = fields.pop("kind", "learning")
        self.fixed: bool = fields.pop("resolved", False)
        self.task = current_task(workspace, str(fields.pop("task", "")))
        self.day = workspace.today
        self.values = check_values(fields, FIELDS)
        self.scope = scope_named(workspace, self.values.pop("scope", ""))
        if self.kind not in KINDS:
            raise Refusal(f"kind {str(self.kind)[:40]!r} is not one of {', '.join(KINDS)}")
        if not isinstance(self.fixed, bool):
            raise Refusal("resolved must be true or false, without quotes")
        if "summary" not in self.values:
            raise Refusal("the summary is empty; say in one sentence what happened")

    @property
    def sighting(self) -> str:
        return f"{self.day} task={self.task}{' fixed' if self.fixed else ''}"


class Recorded:
    def __init__(self, identifier: str, key: str, outcome: str, entry: Entry | None = None) -> None:
        self.id = identifier
        self.key = key
        self.outcome = outcome  # added, merged or restored
        self.entry = entry
        self.similar: list[tuple[float, Entry]] = []
        self.unstored: list[str] = []  # fields of a sighting that the entry already had, with other text

    def as_json(self) -> dict[str, Any]:
        entry = self.entry
        similar = [
            {"id": other.name, "key": other.key or None, "summary": other.summary, "score": round(score, 2)}
            for score, other in self.similar
        ]
        about = {"recurrence": entry.recurrence, "conflict": bool(entry.earlier_advice)} if entry else {}
        return {
            "id": self.id,
            "outcome": self.outcome,
            "key": self.key,
            "similar": similar,
            **about,
            "unstored": self.unstored,
        }


def scope_named(workspace: Workspace, name: str) -> str:
    """`global`, `project` (the current one), a project's identity, or '' for the default."""
    if name == "project" and workspace.project is None:
        raise Refusal(f"{workspace.cwd} is not in a git project; run from one, or use --scope global")
    if name not in ("", "project", GLOBAL) and not is_project_scope(name):
        raise Refusal(f"scope {name!r} is not global, project, a remote such as host/owner/name, or a full path")
    return workspace.scope if name in ("", "project") else name


def record(workspace: Workspace, reports: list[Report], dry_run: bool = False) -> list[Recorded]:
    """Record all of the reports or none."""
    workspace = _store_for(workspace, reports)

    def plan(ledgers: Ledgers) -> list[Recorded]:
        results = [record_in(ledgers, report) for report in reports]
        for report, result in list(zip(reports, results))[:_SUGGESTIONS_PER_BATCH]:
            if result.outcome == "added":
                found = nearest(ledgers.index, report.values["summary"], report.values.get("action", ""))
                visible = (*workspace.scopes, report.scope)
                result.similar = [
                    pair for pair in found if pair[1].scope in visible and "supersedes" not in report.values
                ]
        return results

    results = edit_ledgers(workspace, "record", plan, dry_run)
    if not dry_run:
        workspace.note_remote()
    return results


def _store_for(workspace: Workspace, reports: list[Report]) -> Workspace:
    """A repeat of a lesson that a project has from the home store is counted there."""
    home, keys = home_of(workspace), {report.values.get("key", "") for report in reports}
    if not home or "" in keys or any("supersedes" in report.values for report in reports):
        return workspace
    if keys_known(home, keys) != keys or keys_known(workspace, keys):
        return workspace
    for report in reports:
        report.scope = home.scope
    return home


def keys_known(workspace: Workspace, keys: set[str]) -> set[str]:
    return read_ledgers(
        workspace, lambda ledgers: {key for key in keys if entries_in_view(ledgers, key, workspace.scope)}
    )


def record_in(ledgers: Ledgers, report: Report) -> Recorded:
    if report.kind == "lesson":
        return _add_lesson(ledgers, report)
    values = report.values
    old = ledgers.find(values["supersedes"]) if "supersedes" in values else None
    key = (
        values.get("key")
        or (old and old.key)
        or derive_key(values["summary"], values.get("action", ""), values.get("area", ""))
    )
    known = [entry for entry in entries_in_view(ledgers, key, report.scope) if entry is not old]
    result = _sight(ledgers, lead_of(known), report) if known else _add(ledgers, key, report)
    if old:
        from .update import supersede

        supersede(ledgers, old, result.id)
    ledgers.transaction.notes.append(f"{result.outcome} {result.id}")
    return result


def entries_in_view(ledgers: Ledgers, key: str, scope: str) -> list[Entry]:
    """The entries with this key that a sighting in `scope` belongs to: its own, else the global ones."""
    entries, workspace = ledgers.with_key(key), ledgers.workspace
    own = workspace.scopes[1:] if scope in workspace.scopes[1:] else (scope,)
    return [entry for entry in entries if entry.scope in own] or [entry for entry in entries if entry.scope == GLOBAL]


def _sight(ledgers: Ledgers, entry: Entry, report: Report) -> Recorded:
    from .sighting import add_sighting

    result = Recorded(entry.name, entry.key, "restored" if entry.archived else "merged", entry)
    result.unstored = add_sighting(ledgers, entry, report)
    return result


def _add(ledgers: Ledgers, key: str, report: Report) -> Recorded:
    values = {name: text for name, text in report.values.items() if name not in ("category", "key", "supersedes")}
    values = {
        "logged": _timestamp(report.day),
        "priority": "medium",
        "status": "resolved" if report.fixed else "pending",
        "key": key,
        **values,
        "scope": report.scope,
        "recurrence": "1",
        "first_seen": report.day,
        "last_seen": report.day,
        "seen": report.sighting,
    }
    path = ledgers.workspace.ledger(report.kind)
    default_title = "insight" if report.kind == "learning" else key
    identifier = _new_id(ledgers, PREFIXES[report.kind], report.day)
    title = report.values.get("category", default_title)
    entry = ledgers.add(path, new_entry(identifier, title, report.kind, values, _is_chinese(ledgers, path)))
    return Recorded(identifier, key, "added", entry)


def _is_chinese(ledgers: Ledgers, path: str) -> bool:
    """New entries follow the labels of the last one in their ledger."""
    last = ledgers.last_text(path)
    return not last.isascii() and Layout(last).chinese


def _timestamp(day: str) -> str:
    from datetime import datetime

    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return now if now.startswith(day) else day


def _new_id(ledgers: Ledgers, prefix: str, day: str) -> str:
    while True:
        identifier = f"{prefix}-{day.replace('-', '')}-{''.join(_ID_LETTERS[byte % 32] for byte in os.urandom(4))}"
        if ledgers.claim(identifier):
            return identifier


def _add_lesson(ledgers: Ledgers, report: Report) -> Recorded:
    values = dict(report.values)
    lesson = {
        "id": _new_id(ledgers, "LSN", report.day),
        "date": report.day,
        "category": values.pop("category", "general"),
        **{name: values.pop(field, "") for name, field in _LESSON_NAMES.items()},
        "tags": [tag.strip() for tag in values.pop("tags", "").split(",") if tag.strip()],
        **values,
        **({} if report.scope in ("", GLOBAL) else {"scope": report.scope}),
    }
    ledgers.append_later(f"{ledgers.workspace.lessons}/lessons.jsonl", json.dumps(lesson, ensure_ascii=False) + "\n")
    ledgers.transaction.notes.append(f"added {lesson['id']}")
    return Recorded(str(lesson["id"]), "", "added")
