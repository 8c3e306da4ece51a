"""Making a new ledger entry or JSON lesson from a report."""

from __future__ import annotations

import json
import os
from datetime import datetime

from ..store.entry import ID_LETTERS, ID_SUFFIX_LENGTH, Entry
from ..store.entry_writer import new_entry, set_values
from ..store.labels import PREFIXES
from ..store.layout import Layout
from ..store.workspace import GLOBAL
from .ledgers import Ledgers
from .report import LESSON_NAMES, Report

_NOT_FIELDS = ("category", "key", "supersedes")


def add_entry(ledgers: Ledgers, key: str, report: Report) -> Entry:
    path = ledgers.workspace.ledger(report.kind)
    identifier = _new_id(ledgers, PREFIXES[report.kind], report.day)
    values = _values(key, report, ledgers.workspace.today)
    text = new_entry(identifier, _title(key, report), report.kind, values, _is_chinese(ledgers, path))
    if report.examples:
        text = set_values(text, "examples", report.examples)
    if report.checks:
        text = set_values(text, "checks", report.checks)
    return ledgers.add(path, text)


def add_lesson(ledgers: Ledgers, report: Report) -> str:
    """Returns the new lesson's ID."""
    values = dict(report.values)
    identifier = _new_id(ledgers, "LSN", report.day)
    lesson: dict[str, object] = {"id": identifier, "date": report.day, "category": values.pop("category", "general")}
    for name, field in LESSON_NAMES.items():
        lesson[name] = values.pop(field, "")
    lesson["tags"] = [tag.strip() for tag in values.pop("tags", "").split(",") if tag.strip()]
    lesson.update(values)
    if report.examples:
        lesson["examples"] = report.examples
    if report.checks:
        lesson["checks"] = report.checks
    if report.scope not in ("", GLOBAL):
        lesson["scope"] = report.scope
    ledgers.append_later(f"{ledgers.workspace.lessons}/lessons.jsonl", json.dumps(lesson, ensure_ascii=False) + "\n")
    return identifier


def _title(key: str, report: Report) -> str:
    if "category" in report.values:
        return report.values["category"]
    if report.kind == "learning":
        return "insight"
    return key


def _values(key: str, report: Report, today: str) -> dict[str, str]:
    values = {"logged": _timestamp(report.day), "priority": "medium", "status": "pending", "key": key}
    if report.fixed:
        values["status"] = "resolved"
    values.update({name: text for name, text in report.values.items() if name not in _NOT_FIELDS})
    values["scope"] = report.scope
    values["recurrence"] = "1"
    values["first_seen"] = report.day
    values["last_seen"] = report.day
    if report.day < today:
        values["last_used"] = today  # what is learned from old sessions has not been idle since then
    values["seen"] = str(report.sighting)
    return values


def _is_chinese(ledgers: Ledgers, path: str) -> bool:
    """New entries follow the labels of the last one in their ledger."""
    last = ledgers.last_text(path)
    return not last.isascii() and Layout(last).chinese


def _timestamp(day: str) -> str:
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    if now.startswith(day):
        return now
    return day


def _new_id(ledgers: Ledgers, prefix: str, day: str) -> str:
    while True:
        suffix = "".join(ID_LETTERS[byte % len(ID_LETTERS)] for byte in os.urandom(ID_SUFFIX_LENGTH))
        identifier = f"{prefix}-{day.replace('-', '')}-{suffix}"
        if not suffix.isdigit() and ledgers.claim(identifier):  # digits alone would look like a time of day
            return identifier
