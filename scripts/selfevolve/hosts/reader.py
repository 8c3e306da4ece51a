"""What the hosts' transcript readers have in common."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .events import Event

_MAX_WAITING_CALLS = 200


class Reader:
    """Turns one transcript's rows, in order, into events. A tool call is one AFTER event, whether or not it ran."""

    patterns: tuple[str, ...] = ()  # of the files, within the host's home
    worth_parsing = b""  # a pattern; most rows are bookkeeping, and searching costs far less than parsing

    def __init__(self, memory: dict[str, Any]) -> None:
        """`memory` is JSON, and is all that a later reader needs to go on from here."""
        self.session: dict[str, Any] = memory.setdefault("session", {})
        self.calls: dict[str, Any] = memory.setdefault("waiting", {})

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        raise NotImplementedError

    def expect(self, call: str, facts: dict[str, Any]) -> None:
        """Remember a call until its result comes, which for some it never does."""
        self.calls[call] = facts
        if len(self.calls) > _MAX_WAITING_CALLS:
            del self.calls[next(iter(self.calls))]
