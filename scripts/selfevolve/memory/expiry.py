"""Which lines of hot memory have outlived their tags."""

from __future__ import annotations

from ..base.dates import days_between
from ..base.settings import Settings
from ..store.notes import Block, Notes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


class Expired:
    """A tagged block and the lines of it that go."""

    def __init__(self, block: Block, lines: list[int]) -> None:
        self.block = block
        self.lines = lines


def has_expired(block: Block, today: str, settings: Settings) -> bool:
    lifetime = {"P1": settings.p1_days, "P2": settings.p2_days}.get(block.priority)
    return bool(lifetime and block.day and days_between(block.day, today) > lifetime)


def find_expired(notes: Notes, today: str, settings: Settings) -> list[Expired]:
    def outlives(block: Block) -> bool:
        live = block.priority == "P0" or (block.day and not has_expired(block, today, settings))
        return bool(live or block.kind == "managed")

    def visit(block: Block) -> list[Expired]:
        if has_expired(block, today, settings):
            staying = {line for part in _holders(block, outlives) for line in range(part.start, part.end)}
            if block.start not in staying:
                inner = [found for part in _holders(block, outlives) for found in visit(part)]
                return [Expired(block, [at for at in range(block.start, block.end) if at not in staying]), *inner]
        return [found for child in block.children for found in visit(child)]

    return visit(notes.root)


def _holders(block: Block, outlives: Callable[[Block], bool]) -> list[Block]:
    """The parts of an expired block that stay. A bullet stays whole for one child, which would be orphaned."""
    if block.kind != "section" or outlives(block):
        return [block] if any(map(outlives, block.walk())) else []
    return [part for child in block.children for part in _holders(child, outlives)]
