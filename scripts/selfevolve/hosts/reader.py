"""What the hosts' transcript readers have in common."""

from __future__ import annotations

from .events import Event
from .interface import Host

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_MAX_WAITING_CALLS = 200


class Reader:
    """Turns one transcript's rows, in order, into events. A tool call is one AFTER event, whether or not it ran."""

    patterns: tuple[str, ...] = ()  # of the files, within the host's home
    signature = b""  # in the first row of each

    def __init__(self, host: Host, path: str, memory: dict[str, Any]) -> None:
        """`memory` is JSON, and is all that a later reader needs to go on from here."""
        self.host = host
        self.path = path
        self.session: dict[str, Any] = memory.setdefault("session", {})
        self.calls: dict[str, Any] = memory.setdefault("calls", {})
        self.last_reply: Event | None = None  # for a host that does not say which reply ends a turn

    def is_worth_parsing(self, line: bytes) -> bool:
        """Most rows are bookkeeping, and searching a row costs far less than parsing it."""
        return True

    def events(self, row: dict[str, Any]) -> Iterator[Event]:
        raise NotImplementedError

    def take_stop(self) -> list[Event]:
        """The last reply did end its turn, if a prompt or the end of the file comes next."""
        stop = self.last_reply
        self.last_reply = None
        return [stop] if stop else []

    def expect(self, call: str, facts: dict[str, Any]) -> None:
        """Remember a call until its result comes, which for some it never does."""
        self.calls[call] = facts
        if len(self.calls) > _MAX_WAITING_CALLS:
            del self.calls[next(iter(self.calls))]
