"""Past sessions as events, for the commands that only look: `check try`, `import` and `habits`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from ..base.errors import Refusal
from .events import Event
from .host import Host
from .rows import Tally
from .transcripts import Transcript, find_transcripts, first_event, read_transcript


@dataclass
class PastSession:
    """One session and its subagents, in time order."""

    host: Host
    id: str
    folder: str  # where it began
    events: list[Event] = field(default_factory=list)


def past_sessions(paths: list[str], wanted: Callable[[str], bool] | None = None) -> Iterator[PastSession]:
    """The sessions in these files and folders, or else in the hosts' homes, that began in a wanted folder.

    They come oldest first. What a fork repeats of its parent is left out, and so are chats that others read.
    """
    origins: set[str] = set()
    for first, transcripts in _by_session(find_transcripts(paths)):
        if wanted and not transcripts[0].is_database and not wanted(first.cwd):
            continue
        for session in _read(transcripts, origins):
            if not wanted or wanted(session.folder):
                session.events.sort(key=lambda event: event.at)
                yield session


def _by_session(transcripts: list[Transcript]) -> list[tuple[Event, list[Transcript]]]:
    """A subagent's rows are in a file of their own."""
    begun = [(first, transcript) for transcript in transcripts if (first := first_event(transcript))]
    begun.sort(key=lambda pair: (pair[0].at, os.path.getmtime(pair[1].path)))
    groups: dict[str, tuple[Event, list[Transcript]]] = {}
    for first, transcript in begun:
        groups.setdefault(first.session, (first, []))[1].append(transcript)
    return list(groups.values())


def _read(transcripts: list[Transcript], origins: set[str]) -> list[PastSession]:
    sessions: dict[str, PastSession] = {}
    for transcript in transcripts:
        for event in _events(transcript):
            if event.public or event.origin in origins:
                continue
            if event.origin:
                origins.add(event.origin)
            if event.session not in sessions:
                sessions[event.session] = PastSession(transcript.host, event.session, event.cwd)
            sessions[event.session].events.append(event)
    return list(sessions.values())


def _events(transcript: Transcript) -> Iterator[Event]:
    with suppress(OSError, Refusal):  # `harvest` names what cannot be read
        for events in read_transcript(transcript, {}, Tally()):
            yield from events
