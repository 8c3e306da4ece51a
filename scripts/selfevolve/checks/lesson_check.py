"""One check of one lesson, and its line in a listing: its triggers between tabs, and then its fields as JSON."""

from __future__ import annotations

import json

from ..store.check_format import Check
from ..store.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# Where a check comes from.
WRITTEN = "written"  # a Check line
WORDING = "wording"  # the lesson forbids a quoted command
FILES = "files"  # the lesson names files
MENTION = "mention"  # the lesson only speaks of a command, so it is shown beside it


class LessonCheck:
    """A check, with what is needed of its lesson to act on it."""

    def __init__(self, check: Check, origin: str) -> None:
        self.check = check
        self.origin = origin
        self.id = ""  # the same for as long as the lesson's key and the check's moment are
        self.key = ""  # the lesson's key, or else its name
        self.tag = ""
        self.scope = ""
        self.advice = ""
        self.judged = False  # a firing is a breach of the lesson, and not just a moment to recall it
        self.advised: list[str] = []  # the commands that the lesson says to run
        self.needles: list[str] = []  # its regular expression cannot match a text that has none of these
        self.store: Workspace | None = None

    def to_line(self, triggers: Iterable[str]) -> str:
        about = [self.id, self.key, self.tag, self.scope, self.advice, self.judged, self.advised, self.needles]
        fields = json.dumps([self.check.as_json(), self.origin, about])
        return "\t" + "\t".join(triggers) + f"\t{fields}\n"

    @classmethod
    def from_line(cls, line: str) -> LessonCheck:
        fields, origin, about = json.loads(line.rpartition("\t")[2])
        held = cls(Check(fields), origin)
        held.id, held.key, held.tag, held.scope, held.advice, held.judged, held.advised, held.needles = about
        return held
