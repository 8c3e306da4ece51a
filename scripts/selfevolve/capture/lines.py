"""The parts of a hook's reply, as they are gathered."""

from __future__ import annotations

from ..base.errors import Refusal
from ..hosts.events import Reply
from .wrapping import wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Lines:
    def __init__(self) -> None:
        self.standing: list[str] = []
        self.context: list[str] = []
        self.denial: list[str] = []
        self.question: list[str] = []
        self.send_back: list[str] = []
        self.faults: list[Exception] = []

    def attempt(self, part: Callable[[], object]) -> None:
        """One unreadable file does not silence the rest."""
        try:
            part()
        except (OSError, Refusal) as error:
            self.faults.append(error)

    def reply(self) -> Reply:
        reply = Reply(*map(wrap, (self.standing, self.context, self.denial, self.question, self.send_back)))
        reply.faults = self.faults
        return reply
