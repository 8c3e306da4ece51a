"""Past sessions as events, for the commands that only look: `check try`, `import` and `habits`."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from ..base.errors import Refusal
from .events import Event
from .host import OPENCLAW, Host
from .openclaw_database import read_database
from .transcripts import Tally, find_transcripts, read_lines


@dataclass
class PastSession:
    """One session and its subagents, in time order."""

    host: Host
    id: str
    folder: str  # where it began
    events: list[Event] = field(default_factory=list)


def past_sessions(paths: list[str], wanted: Callable[[str], bool] | None = None) -> Iterator[PastSession]:
    """The sessions in these files and folders, or else in the hosts' homes, that began in a wanted folder."""
    sessions: dict[str, PastSession] = {}
    for host, path in sorted(find_transcripts(paths), key=lambda source: os.path.getmtime(source[1])):
        with suppress(OSError, Refusal):
            rows = read_database(path, {}, Tally()) if host is OPENCLAW else read_lines(path, host, {}, Tally())
            for events in rows:
                for event in events:
                    sessions.setdefault(event.session, PastSession(host, event.session, event.cwd)).events.append(event)
    for session in sessions.values():
        if wanted is None or wanted(session.folder):
            session.events.sort(key=lambda event: event.at)
            yield session
