"""What an entry says: the facts that policy, search and delivery work from."""

from __future__ import annotations

from .workspace import ENTRY_ARCHIVE, GLOBAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

CAPTURED = "captured"  # the Source of an entry that hooks made from tool output
LESSON = "lesson"  # the kind of an entry that is a line of a JSON lessons file
OWNER_CATEGORIES = ("correction", "preference")
OWNER_SOURCES = ("user", "user_feedback", "user_correction")
HARMFUL_VOTES = 2
ID_LETTERS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # of which `record` draws an ID's suffix
ID_SUFFIX_LENGTH = 4
_VFM_BY_PRIORITY = {"low": 30, "medium": 50, "high": 70, "critical": 90}
_FOR_EVICTION = (
    *("path", "size", "tag", "id", "kind", "status", "priority", "vfm", "source", "by_owner"),
    *("recurrence", "last_seen", "last_used"),
)


class Sighting:
    """One task meeting a key."""

    __slots__ = ("day", "fixed", "task")

    def __init__(self, day: str, task: str, fixed: bool = False) -> None:
        self.day = day
        self.task = task
        self.fixed = fixed

    def __str__(self) -> str:
        """As it stands in a Seen line."""
        if self.fixed:
            return f"{self.day} task={self.task} fixed"
        return f"{self.day} task={self.task}"


class Entry:
    """Absent text is '', and days are ISO strings.

    It is no dataclass, since hooks cannot afford that import: make an `Entry()` and set what differs.
    """

    # Where it stands.
    path = ""  # of its file, relative to the store
    line = 0
    row = 0  # in the index; 0 until it has been written
    size = 0  # in lines
    tag = ""  # a digest of heading and summary; it names an entry whose ID is missing or shared

    # What it says.
    id = ""
    kind = "learning"  # or error, feature, lesson
    title = ""
    summary = ""
    action = ""
    holds_several = False  # it is a day's list of lessons, which search delivers one by one
    also_said: Sequence[str] = ()  # the owner's other wordings of `action`, which still hold
    note = ""  # the start of its prose, if it has no action; in a free-form entry that is where the lesson is
    apply_when = ""
    checks: Sequence[str] = ()  # each Check line, as `check_format` reads it
    examples: Sequence[str] = ()  # future requests that it is meant for
    files: Sequence[str] = ()

    # How it is filed.
    key = ""
    status = "pending"
    priority = ""
    area = ""
    tags = ""
    where = ""
    why = ""
    vfm = 0
    scope = GLOBAL
    source = ""
    by_owner = False  # the owner said it, when it was recorded or since
    imported_from = ""  # the place in another lesson file that it was made from

    # Its evidence.
    recurrence = 1
    first_seen = ""
    last_seen = ""
    last_used = ""
    dated_by_group = False  # its days are those of a heading above it
    sightings: Sequence[Sighting] = ()  # the first and the latest; `recurrence` counts them all
    unlisted_until = ""  # sightings up to this day may be counted in `recurrence` without being listed
    marked_confirmed = False
    helped = 0
    harmful = 0

    # What stands in the way of its advice.
    earlier_advice: Sequence[str] = ()  # advice that differs from `action`, until `update` settles it
    rewrite = ""  # why its rule must be rewritten
    overruled_by = ""  # a newer entry that says the opposite, until `update` settles it

    # Its rule.
    promoted = ""  # the file that holds it
    same_rule_as = ""  # the key under which an equal rule stands, so that it needs no line of its own
    promoted_on = ""
    promoted_at = 0.0  # seconds since 1970; 0 if only the day is known
    promoted_after = 0  # how many of `sightings` came before the promotion

    @classmethod
    def from_facts(cls, facts: dict[str, Any]) -> Entry:
        """The inverse of `facts`."""
        entry = cls()
        vars(entry).update(facts)
        if "sightings" in facts:
            entry.sightings = [Sighting(*row) for row in facts["sightings"]]
        return entry

    def facts(self) -> dict[str, Any]:
        """The fields that differ from their defaults, fit for JSON."""
        facts = {name: value for name, value in vars(self).items() if value and value != getattr(Entry, name)}
        if self.sightings:
            facts["sightings"] = [(sighting.day, sighting.task, sighting.fixed) for sighting in self.sightings]
        return facts

    def brief_facts(self) -> dict[str, Any]:
        """Enough of `facts` to decide on eviction, which must read every entry."""
        needed = set(_FOR_EVICTION)
        if len(self.sightings) > 1:
            needed.add("sightings")
        if self.by_owner and not self.action:
            needed.add("title")
        facts = {name: value for name, value in self.facts().items() if name in needed}
        if self.action:
            facts["action"] = "-"  # only that it has one
        return facts

    def become(self, other: Entry) -> None:
        """Take on what a rewritten text says, and stay in place."""
        other.row = self.row
        other.line = self.line
        vars(self).clear()
        vars(self).update(vars(other))

    @property
    def is_json(self) -> bool:
        return self.path.lower().endswith(".jsonl")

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
    def does_harm(self) -> bool:
        return votes_show_harm(self.helped, self.harmful)

    @property
    def in_force(self) -> bool:
        """Whether its advice may be put before an agent unasked, and its checks hold."""
        if self.kind == "feature" or self.status == "wont_fix":
            return False
        return not (self.retired or self.does_harm or self.overruled_by)

    @property
    def advice(self) -> str:
        """What to do. A learning that is nothing but a summary may be its own advice; an error's is the mistake."""
        if self.action or self.note or self.kind in ("error", "feature") or self.source == CAPTURED:
            return self.action
        return self.summary

    @property
    def is_owners_word(self) -> bool:
        """A standing instruction. A correction without advice only says what once went wrong."""
        return self.by_owner and (bool(self.action) or self.title.lower() == "preference")

    @property
    def worth(self) -> int:
        return self.vfm or _VFM_BY_PRIORITY.get(self.priority, 50)

    @property
    def tasks(self) -> set[str]:
        """The listed tasks. Without Seen lines, each of the first and last days stands for a task."""
        if self.sightings:
            return {sighting.task for sighting in self.sightings}
        return {self.first_seen, self.last_seen} - {""}

    @property
    def confirmed(self) -> bool:
        if self.by_owner or self.marked_confirmed or self.status in ("resolved", "promoted"):
            return True
        return any(sighting.fixed for sighting in self.sightings)

    def has_counted(self, task: str, day: str) -> bool:
        """For callers that replay the past: whether this sighting is in `recurrence` already."""
        return day <= self.unlisted_until or any(sighting.task == task for sighting in self.sightings)


def votes_show_harm(helped: int, harmful: int) -> bool:
    """The one threshold for harm, for lessons and skills alike."""
    return harmful >= HARMFUL_VOTES and harmful > helped
