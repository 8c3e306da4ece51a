"""Checks tried on the project's past sessions: how often each would have fired, and on what."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from ..base.files import is_within
from ..base.text import excerpt
from ..hosts.events import AFTER, STOP, Event
from ..hosts.history import PastSession, past_sessions
from ..store.switch import switched_off
from ..store.workspace import Workspace
from .actions import Action, Checkout, actions_of, checkout_of
from .judge import Finding, judge
from .lesson_check import LessonCheck
from .progress import Progress, starts_turn
from .regexes import Regexes

MAX_SAMPLES = 8
NOISY_SHARE = 1 / 3
_SAMPLE_CHARS = 130


class Sample(NamedTuple):
    day: str
    session: str
    text: str


@dataclass
class Trial:
    """The counts are of sessions."""

    held: LessonCheck
    sessions: int = 0
    occasions: int = 0
    firings: list[Sample] = field(default_factory=list)  # the first of each session in which it fired
    too_slow: bool = False

    @property
    def fired(self) -> int:
        return len(self.firings)

    @property
    def is_noisy(self) -> bool:
        return self.fired > NOISY_SHARE * self.sessions

    @property
    def samples(self) -> list[Sample]:
        """Newest first, and spread over the whole past. Unlike ones are preferred."""
        firings = sorted(self.firings, reverse=True)
        unlike = list({sample.text: sample for sample in reversed(firings)}.values())
        if len(firings) > MAX_SAMPLES:
            firings = sorted(unlike, reverse=True)
        return firings[:: math.ceil(len(firings) / MAX_SAMPLES) or 1]

    def as_json(self) -> dict[str, Any]:
        return {
            "check": self.held.check.as_json(),
            "sessions": self.sessions,
            "occasions": self.occasions,
            "fired": self.fired,
            "samples": [sample._asdict() for sample in self.samples],
        }


def try_checks(workspace: Workspace, checks: list[LessonCheck], transcripts: list[str]) -> list[Trial]:
    """One trial for each check, in one pass. Without `transcripts`, the hosts' own are read."""
    trials = [Trial(held) for held in checks]
    regexes = Regexes(math.inf)
    for session, checkout in _sessions(workspace, transcripts):
        _try_session(trials, session, checkout, regexes)
    regexes.close()
    for trial in trials:
        trial.too_slow = (trial.held.check.adds or trial.held.check.text) in regexes.too_slow
    return trials


def _sessions(workspace: Workspace, transcripts: list[str]) -> Iterator[tuple[PastSession, Checkout]]:
    """Transcripts that are named may come from another machine, where the project had another path."""
    here = checkout_of(workspace)

    @lru_cache(maxsize=None)
    def is_ours(folder: str) -> bool:
        if switched_off(folder):
            return False
        if not os.path.isdir(folder):
            return bool(transcripts) or is_within(folder, here.root) or folder in workspace.scopes
        return here.holds(folder) or workspace.at(folder).project_id == workspace.project_id

    for session in past_sessions(transcripts, is_ours):
        if here.holds(session.folder):
            yield session, here
        else:
            yield session, checkout_of(workspace.at(session.folder))


def _try_session(trials: list[Trial], session: PastSession, checkout: Checkout, regexes: Regexes) -> None:
    checks = [trial.held for trial in trials]
    progress = Progress([])
    met: set[str] = set()
    firings: dict[str, Sample] = {}
    for event in session.events:
        if starts_turn(event):
            progress.end_turn()
        if event.kind not in (AFTER, STOP):
            continue
        waiting = [held for held in checks if held.id not in firings]
        done = progress
        if event.denied or (event.failed and not event.text):
            done = progress.copy()
        for finding in judge(waiting, event, _past_actions(event, checkout), done, regexes):
            met.add(finding.held.id)
            if finding.fires:
                firings[finding.held.id] = _sample(finding, event, session)
        if event.kind == STOP and not event.agent:
            progress.end_turn()
    for trial in trials:
        trial.sessions += 1
        trial.occasions += trial.held.id in met
        if trial.held.id in firings:
            trial.firings.append(firings[trial.held.id])


def _past_actions(event: Event, checkout: Checkout) -> list[Action]:
    """Today's files and branch tell nothing of what they were then."""
    actions = actions_of(event, checkout)
    for action in actions:
        action.branch = action.branch or "(unknown)"
        if action.edit and action.edit.old is None:
            action.edit.old = ""
    return actions


def _sample(finding: Finding, event: Event, session: PastSession) -> Sample:
    text = excerpt(finding.subject, _SAMPLE_CHARS)
    if finding.missing and event.kind == STOP:
        text = f"stopped, and had not {excerpt(finding.missing, _SAMPLE_CHARS)}"
    elif finding.missing:
        text += f" (had not {excerpt(finding.missing, _SAMPLE_CHARS)})"
    day = event.day or time.strftime("%Y-%m-%d", time.localtime(event.at))
    return Sample(day, session.id, text)
