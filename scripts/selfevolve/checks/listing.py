"""The checks of a store, kept in a form from which a hook reads only those that an event could fire.

The first line has every trigger in use. Each later line is a check, with its own triggers between tabs.
"""

from __future__ import annotations

from ..search.extracts import extracts_in_view, made_from
from ..store.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..search.index import Index
    from ..store.entry import Entry
    from .lesson_check import LessonCheck

_NAME = "checks-2"  # raise the number when the lines change


class Listing:
    """The checks of every store in view."""

    def __init__(self, texts: list[tuple[Workspace, str]]) -> None:
        self._texts = texts
        self.triggers = {trigger for _, text in texts if text for trigger in text[: text.index("\n")].split("\t")}

    def triggered_by(self, triggers: set[str]) -> list[LessonCheck]:
        """Those in scope that have one of the triggers."""
        needles = [f"\t{trigger}\t" for trigger in triggers & self.triggers]
        if not needles:
            return []
        from .lesson_check import LessonCheck

        found: dict[str, LessonCheck] = {}
        for store, text in self._texts:
            for start in sorted({start for needle in needles for start in _lines_with(text, needle)}):
                held = LessonCheck.from_line(text[start : text.index("\n", start)])
                held.store = store
                if held.scope in store.scopes:
                    found.setdefault(held.id, held)
        return list(found.values())


def load_listing(workspace: Workspace, patience: float = 0) -> Listing:
    return Listing(extracts_in_view(workspace, _NAME, _build, patience))


def _build(index: Index) -> str:
    lessons = index.with_checks()
    if not lessons:
        return ""
    # Most changes to a ledger touch no lesson that has a check.
    source = str([(entry.facts(), lines) for entry, lines in lessons])
    return made_from(index.workspace, f"{_NAME}-last", source, lambda: _text_of(lessons))


def _text_of(lessons: list[tuple[Entry, list[str]]]) -> str:
    from .lessons import listing_text

    return listing_text(lessons)


def _lines_with(text: str, needle: str) -> list[int]:
    """Where each check's line that holds the needle starts."""
    starts = []
    at = text.find(needle, text.find("\n"))
    while at >= 0:
        starts.append(text.rfind("\n", 0, at) + 1)
        at = text.find(needle, at + 1)
    return starts
