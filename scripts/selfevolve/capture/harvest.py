"""Feeding past transcripts through what hooks do, so that a new user has lessons on the first day."""

from __future__ import annotations

import math
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.errors import Refusal, describe
from ..base.lock import PATIENCE
from ..entries.ledgers import edit_ledgers
from ..hosts.events import AFTER, PROMPT, Event
from ..hosts.host import Host
from ..hosts.rows import Tally
from ..hosts.transcripts import Transcript, first_event, read_transcript
from ..store.locate import git_obstacle, locate, nearest_adopted
from ..store.switch import DISABLE, is_disabled, is_off, times_off, was_any_off
from ..store.tasks import task_label
from ..store.workspace import Workspace
from . import trace
from .captured import Captured, absorb
from .harvest_cursors import Cursors, stamp
from .moment import identity
from .observe import observe
from .reach import folders_reached
from .state import CaptureState

# A batch holds the lock that live hooks wait for, so it is small.
_BATCH_EVENTS = 300
_BATCH_CHARS = 8 << 20
_SECONDS_BETWEEN_SAVES = 2
_ALWAYS = (-math.inf, math.inf)


@dataclass
class Harvested:
    tally: Tally = field(default_factory=Tally)
    counts: Counter[str] = field(default_factory=Counter)  # of new trace rows by type, failed commands and signals
    problems: dict[str, None] = field(default_factory=dict)  # each once, in order
    silent: list[str] = field(default_factory=list)  # transcripts that gave no event at all
    captured: dict[str, Captured] = field(default_factory=dict)  # by the store's root


class _Routed(NamedTuple):
    store: Workspace
    host: Host
    event: Event


def harvest(
    workspace: Workspace,
    transcripts: list[Transcript],
    dry_run: bool = False,
    progress: Callable[[int], None] = lambda _: None,
) -> Harvested:
    """Each session goes to the store that its hooks would have used, unless a store was named."""
    if is_disabled():
        raise Refusal(f"{DISABLE} is set, so nothing is captured; unset it")
    run = _Run(workspace, dry_run, progress)
    unread = [transcript for transcript in transcripts if not run.cursors.is_read(transcript.path)]
    # Oldest first, so that "has not worked since" means the same as it does live.
    for transcript in sorted(unread, key=_age):
        run.read(transcript)
    return run.finish()


def _age(transcript: Transcript) -> tuple[float, float]:
    """A fork begins when its parent does, and is written later."""
    first = first_event(transcript)
    if first is None:
        return 0, 0
    return first.at, os.path.getmtime(transcript.path)


class _Run:
    def __init__(self, workspace: Workspace, dry_run: bool, progress: Callable[[int], None]) -> None:
        self.workspace = workspace
        self.dry_run = dry_run
        self.progress = progress
        self.cursors = Cursors(workspace)
        self.found = Harvested()
        self._saved_at = time.monotonic()
        self._stores: dict[tuple[str, str], Workspace] = {}  # by host and folder
        self._times_off: dict[str, list[tuple[float, float]]] = {}  # by folder
        self._was_ever_off = was_any_off()
        self._met_off = False  # in the transcript that is being read
        self._states: dict[str, CaptureState] = {}  # by root; a dry run keeps all that it learns here
        self._known: dict[tuple[str, str], set[str]] = {}  # by root and task
        self._batch: list[_Routed] = []
        self._batch_chars = 0

    def read(self, transcript: Transcript) -> None:
        path = transcript.path
        before = stamp(path)
        skipped = self.found.tally.compressed
        is_silent = not self.cursors.of(path)
        has_stores = True
        self._met_off = False
        try:
            for events in read_transcript(transcript, self.cursors.of(path), self.found.tally):
                is_silent = is_silent and not any(event.session and event.cwd for event in events)
                has_stores &= self._queue(transcript, events)
        except (OSError, Refusal) as error:
            self.found.problems[describe(error)] = None
            return
        finally:
            if self._met_off:
                self.cursors.drop_waiting_calls(path)
        if not has_stores or self.found.tally.compressed > skipped:
            self.cursors.forget(path)  # to be read again once its store exists, or zstd does
        elif is_silent:
            self.found.silent.append(path)
            self.cursors.forget(path)  # a later version may understand it
        elif not transcript.is_database:  # whose changes go to a file beside it
            self.cursors.mark_read(path, before)
        self.progress(self.found.tally.bytes)

    def finish(self) -> Harvested:
        self._flush()
        if not self.dry_run:
            self.cursors.save()
        for root, state in self._states.items():
            self.found.captured[root] = self._absorb(state)
        return self.found

    def _absorb(self, state: CaptureState) -> Captured:
        if git_obstacle(state.workspace):
            return Captured()  # the next `daily` makes the entries
        unsaved = state if self.dry_run else None
        return edit_ledgers(state.workspace, "harvest", lambda ledgers: absorb(ledgers, unsaved), self.dry_run)

    def _queue(self, transcript: Transcript, events: list[Event]) -> bool:
        """False if an event has no store to go to."""
        host = transcript.host
        for event in self._wanted(events):
            store = self._store(host, event.base or event.cwd)
            if store.root not in self._states:
                problem = f"{host.title} has no store at {store.root}; run `env_detect.py --init` from it"
                self.found.problems[problem] = None
                return False
            if not self.cursors.is_repeat(transcript.path, event) and not self._is_known(store, event):
                event.day = min(event.day, store.today)
                self._batch.append(_Routed(store, host, event))
                self._batch_chars += len(event.text) + len(event.output)
        if len(self._batch) >= _BATCH_EVENTS or self._batch_chars >= _BATCH_CHARS:
            self._flush()
            self._save_now_and_then()
        return True

    def _wanted(self, events: list[Event]) -> Iterator[Event]:
        for event in events:
            if event.kind not in (PROMPT, AFTER) or event.public or not event.session or not event.cwd:
                continue
            folders = [event.cwd, event.base or event.cwd]
            if self._was_ever_off:
                folders += folders_reached(event)
            if any(self._was_off(folder, event.at) for folder in folders):
                self._met_off = True
            else:
                yield event

    def _was_off(self, folder: str, at: float) -> bool:
        """While a folder is off, all of its past is left alone too."""
        if folder not in self._times_off:
            self._times_off[folder] = [_ALWAYS] if is_off(folder) else times_off(folder)
        return any(start <= at <= end for start, end in self._times_off[folder])

    def _store(self, host: Host, folder: str) -> Workspace:
        if (host.name, folder) not in self._stores:
            named = self.workspace.root if self.workspace.kind == "named" else None
            store = nearest_adopted(locate(named, self.workspace.today, host, folder))
            self._stores[host.name, folder] = store
            if store.exists or named:
                self._states.setdefault(store.root, CaptureState(store, dry_run=True))
        return self._stores[host.name, folder]

    def _is_known(self, store: Workspace, event: Event) -> bool:
        """Whether a hook or an earlier harvest has seen it."""
        task = task_label(event.session)
        if (store.root, task) not in self._known:
            self._known[store.root, task] = {row.get("id", "") for row in trace.read(store, task)}
        known = self._known[store.root, task]
        return bool(known) and identity(event) in known

    def _flush(self) -> None:
        for root in dict.fromkeys(routed.store.root for routed in self._batch):
            state = self._states[root]
            if not self.dry_run:
                state = CaptureState(state.workspace, PATIENCE)
            with state:
                if state.fault:
                    raise state.fault
                for routed in self._batch:
                    if routed.store.root == root:
                        observe(state, routed.event, routed.host)
            if state.fault:
                raise state.fault
            self._count(state)
        self._batch = []
        self._batch_chars = 0
        self.progress(self.found.tally.bytes)

    def _count(self, state: CaptureState) -> None:
        for rows in state.rows.values():
            for row in rows:
                self.found.counts[row["type"]] += 1
                if row["type"] == "command" and row["outcome"] == "failed":
                    self.found.counts["failed"] += 1
                if "signal" in row:
                    self.found.counts["signal"] += 1
        state.rows.clear()
        state.occasions.clear()

    def _save_now_and_then(self) -> None:
        """Only between batches, so that a cursor never passes an event which has not been stored."""
        if not self.dry_run and time.monotonic() - self._saved_at > _SECONDS_BETWEEN_SAVES:
            self.cursors.save()
            self._saved_at = time.monotonic()
