"""What an entry says: the facts that policy, search and delivery work from."""

from __future__ import annotations

from .workspace import ENTRY_ARCHIVE, GLOBAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

CAPTURED = "captured"  # the Source of an entry that hooks made from tool output
_VFM_BY_PRIORITY = {"low": 30, "medium": 50, "high": 70, "critical": 90}
OWNER_CATEGORIES = ("correction", "preference")
OWNER_SOURCES = ("user", "user_feedback", "user_correction")


class Entry:
    """Absent text is '', and days are ISO strings. `vars(entry)` holds only the facts that differ from these."""

    path = ""  # of its file, relative to the store
    line = 0
    row = 0  # in the index; 0 until it has been written
    tag = ""  # a digest of heading and summary; it names an entry whose ID is missing or shared
    size = 0  # in lines
    id = ""
    kind = "learning"
    title = ""
    status = "pending"
    priority = ""
    area = ""
    summary = ""
    action = ""
    note = ""  # the start of its prose, if it has no action; in a free-form entry that is where the lesson is
    apply_when = ""
    tags = ""
    key = ""
    where = ""
    why = ""
    vfm = 0
    scope = GLOBAL
    source = ""
    recurrence = 1
    first_seen = ""
    last_seen = ""
    last_used = ""
    seen: Sequence[Sequence[Any]] = ()  # (day, task, fixed) for each Seen line
    marked_confirmed = False
    earlier_advice: Sequence[str] = ()  # advice that differs from `action`, until `update` settles it
    rewrite = ""  # why its rule must be rewritten
    promoted = ""  # the file that holds its rule
    promoted_on = ""
    promoted_after = 0  # how many of `seen` came before the promotion
    helped = 0
    harmful = 0

    def __init__(self, facts: dict[str, Any]) -> None:
        self.__dict__ = facts

    @property
    def name(self) -> str:
        return self.id or f"@{self.tag}"

    @property
    def archived(self) -> bool:
        return self.path.startswith(ENTRY_ARCHIVE)

    @property
    def closed(self) -> bool:
        return self.status in ("resolved", "wont_fix", "deprecated", "superseded")

    @property
    def retired(self) -> bool:
        """Replaced or found harmful: it is no evidence and is never recalled."""
        return self.status in ("superseded", "deprecated")

    @property
    def worth(self) -> int:
        return self.vfm or _VFM_BY_PRIORITY.get(self.priority, 50)

    @property
    def tasks(self) -> set[str]:
        """Without Seen lines, each of the first and last days stands for a task."""
        return {task for _, task, _ in self.seen} or {self.first_seen, self.last_seen} - {""}

    @property
    def confirmed(self) -> bool:
        by_owner = self.title.lower() in OWNER_CATEGORIES or self.source in OWNER_SOURCES
        settled = self.status in ("resolved", "promoted") or self.marked_confirmed
        return settled or by_owner or any(fixed for _, _, fixed in self.seen)
