"""Feeding past transcripts through what hooks do, so that a new user has lessons on the first day."""

from __future__ import annotations

import json
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from ..base.errors import Refusal, describe
from ..base.files import read_text
from ..base.lock import PATIENCE
from ..base.logs import read_facts
from ..base.redact import redact
from ..entries.ledgers import edit_ledgers
from ..hosts.events import COMMAND, EDIT, Event
from ..hosts.host import OPENCLAW, Host
from ..hosts.transcripts import Tally, read_lines
from ..store.workspace import Workspace
from . import trace
from .captured import Captured, absorb
from .observe import identity, observe, store_for
from .state import CaptureState, replace

CURSORS = "harvest.json"
# A batch holds the lock that live hooks wait for, so it is small.
_BATCH_EVENTS, _BATCH_CHARS = 300, 8 << 20
_SECONDS_BETWEEN_SAVES = 2


class Harvest:
    """One run. Each session goes to the store that its hooks would have used, unless a store was named."""

    def __init__(self, workspace: Workspace, dry_run: bool, progress: Callable[[int], None]) -> None:
        self.workspace, self.dry_run, self.progress = workspace, dry_run, progress
        self.tally = Tally()
        self.counts: Counter[str] = Counter()  # of new rows by type, and of failures and signals
        self.problems: dict[str, None] = {}
        self.captured: dict[str, Captured] = {}  # by the store's root
        self._cursors = read_facts(read_text(workspace.state(CURSORS)))
        self._saved_at = time.monotonic()
        self._routes: dict[tuple[str, str], Workspace] = {}
        self._states: dict[str, CaptureState] = {}  # the last of each store; a dry run keeps to one
        self._known: tuple[tuple[str, str], set[str]] = (("", ""), set())
        self._batch: list[tuple[Workspace, Host, Event]] = []
        self._batch_chars = 0

    def run(self, sources: list[tuple[Host, str]]) -> None:
        """Oldest first, so that "has not worked since" means the same as it does live."""
        for host, path in sorted(sources, key=lambda source: (os.path.getmtime(source[1]), source[1])):
            self._read(host, os.path.realpath(path))
        self._flush(last=True)
        for root, state in self._states.items():
            self.captured[root] = self._absorb(state)

    def _absorb(self, state: CaptureState) -> Captured:
        unsaved = state if self.dry_run else None
        return edit_ledgers(state.workspace, "harvest", lambda ledgers: absorb(ledgers, unsaved), self.dry_run)

    def _read(self, host: Host, path: str) -> None:
        cursor, complete, skipped = self._cursors.setdefault(path, {}), True, self.tally.compressed
        for events in self._events(host, path, cursor):
            for event in events:
                complete = self._queue(host, event) and complete
            if len(self._batch) >= _BATCH_EVENTS or self._batch_chars >= _BATCH_CHARS:
                self._flush()
        if not complete or self.tally.compressed > skipped:
            del self._cursors[path]  # to be read again once its store exists, or zstd does
        self.progress(self.tally.bytes)

    def _events(self, host: Host, path: str, cursor: dict[str, Any]) -> Iterator[list[Event]]:
        try:
            if host is OPENCLAW:
                from ..hosts.openclaw_database import read_database

                yield from read_database(path, cursor, self.tally)
            else:
                yield from read_lines(path, host, cursor, self.tally)
        except (OSError, Refusal) as error:
            self.problems[describe(error)] = None

    def _queue(self, host: Host, event: Event) -> bool:
        never_ran = event.action == COMMAND and event.status is None and not event.background
        if never_ran or event.public or not event.session or not event.cwd:
            return True
        store = self._store(host, event.base or event.cwd)
        if store.root not in self._states:
            self.problems[f"{host.title} has no store at {store.root}; run `env_detect.py --init` from it"] = None
            return False
        event.day = min(event.day, store.today)
        self._batch.append((store, host, event))
        self._batch_chars += len(event.text) + len(event.output)
        return True

    def _store(self, host: Host, folder: str) -> Workspace:
        if (host.name, folder) not in self._routes:
            named = self.workspace.root if self.workspace.kind == "named" else None
            store = self._routes[host.name, folder] = store_for(folder, host, named, self.workspace.today)
            if store.exists or named:
                self._states.setdefault(store.root, CaptureState(store, dry_run=True))
        return self._routes[host.name, folder]

    def _flush(self, last: bool = False) -> None:
        for root in {store.root for store, _, _ in self._batch}:
            kept = self._states[root]
            with kept if self.dry_run else CaptureState(kept.workspace, PATIENCE) as state:
                for store, host, event in self._batch:
                    if store.root == root and not state.fault and self._is_new(state, event):
                        observe(state, event, host)
            if state.fault:
                raise state.fault
            self._count(state)
        self._batch, self._batch_chars = [], 0
        if not self.dry_run and (last or time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES):
            self._save_cursors()
        self.progress(self.tally.bytes)

    def _is_new(self, state: CaptureState, event: Event) -> bool:
        """Whether neither a hook nor an earlier harvest has seen it."""
        task = (state.workspace.root, state.session(event.session, event.agent).task)
        if task != self._known[0]:
            rows = trace.read(state.workspace, task[1]) + state.rows.get(task[1], [])
            self._known = (task, {row.get("id", "") for row in rows})
        return event.action == EDIT or identity(event) not in self._known[1]

    def _count(self, state: CaptureState) -> None:
        for row in (row for rows in state.rows.values() for row in rows):
            self.counts.update([row["type"], row.get("outcome", ""), "signal" if "signal" in row else ""])
        state.rows.clear()
        state.occasions.clear()

    def _save_cursors(self) -> None:
        """Only between batches, so that a cursor never passes an event which has not been stored."""
        present = {path: _redacted(cursor) for path, cursor in self._cursors.items() if os.path.exists(path)}
        if self.workspace.exists and present:
            self.workspace.make_state()
            replace(self.workspace.state(CURSORS), json.dumps(present))
        self._saved_at = time.monotonic()


def _redacted(value: object, within_calls: bool = False) -> object:
    """A cursor holds the commands whose results are still to come."""
    if isinstance(value, dict):
        return {name: _redacted(part, within_calls or name == "waiting") for name, part in value.items()}
    if isinstance(value, list):
        return [_redacted(part, within_calls) for part in value]
    return redact(value) if within_calls and isinstance(value, str) else value
