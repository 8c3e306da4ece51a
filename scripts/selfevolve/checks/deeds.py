"""What agents did at checks' moments. Verdicts are made from this log, which is in the store of the check's lesson."""

from __future__ import annotations

import time

from ..base import logs
from ..store.tasks import task_label
from ..store.workspace import Workspace
from .lesson_check import LessonCheck

KEPT = "kept"  # the moment came, and the agent did as the lesson says
BREACH = "breach"  # the agent set out to break it, and was told
MENDED = "mended"  # having been told, it did as the lesson says
OVERRIDDEN = "overridden"  # having been told, it went ahead

_FILE = "deeds.jsonl"
_MAX_BYTES = 4 << 20


class Deed:
    def __init__(self, what: str, task: str, day: str, at: float, effect: str) -> None:
        self.what = what
        self.task = task
        self.day = day
        self.at = at
        self.effect = effect  # that the check had then


def log_deed(held: LessonCheck, what: str, session: str) -> None:
    store = held.store
    assert store
    row = {
        "check": held.id,
        "what": what,
        "task": task_label(session or store.today),
        "day": store.today,
        "at": time.time(),
        "effect": held.check.effect,
    }
    store.make_state()
    logs.append(store.state(_FILE), row, _MAX_BYTES)


def deeds_by_check(store: Workspace) -> dict[str, list[Deed]]:
    """Oldest first, under the check's id."""
    deeds: dict[str, list[Deed]] = {}
    for row in logs.rows(store.state(_FILE)):
        try:
            deed = Deed(row["what"], row["task"], row["day"], row["at"], row["effect"])
            deeds.setdefault(row["check"], []).append(deed)
        except KeyError:
            continue  # a damaged line
    return deeds
