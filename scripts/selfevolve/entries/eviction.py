"""Which entries leave a ledger, and why."""

from __future__ import annotations

from ..base.dates import days_between
from ..base.settings import Settings
from ..store.entry import CAPTURED, Entry

KEEP = "keep"
EXEMPT = "exempt"
ARCHIVE = "archive"
_DORMANT = "dormant"
_NEVER = ""


class Decision:
    """`archive` names where the entry goes if it must, and is '' if it never may."""

    __slots__ = ("archive", "entry", "idle", "reason", "score", "verdict")

    def __init__(self, entry: Entry, today: str, settings: Settings, used: str = "") -> None:
        """`used` is the last day on which the entry was delivered or opened, if that is not yet written in it."""
        self.entry = entry
        self.idle = 0
        if entry.last_seen:
            self.idle = max(0, days_between(max(entry.last_seen, entry.last_used, used), today))
        self.score: float = entry.worth * 0.5 ** (self.idle / settings.half_life_days)
        self.verdict, self.archive, self.reason = _verdict(entry, self.idle, self.score, settings)


def fit(decisions: list[Decision], lines: int, capacity: int, settings: Settings) -> None:
    """While one ledger of `lines` lines would stay over capacity, archive its lowest idle scores too.

    Proven advice goes last. Were it never to go, it alone would outgrow the ledger within a year.
    """
    lines -= sum(decision.entry.size for decision in decisions if decision.verdict == ARCHIVE)
    movable = [decision for decision in decisions if decision.verdict != ARCHIVE and decision.archive]
    idle = [decision for decision in movable if decision.idle > settings.grace_days]
    for decision in sorted(idle, key=lambda decision: (decision.verdict == EXEMPT, decision.score)):
        if lines <= capacity:
            break
        decision.verdict = ARCHIVE
        decision.reason = f"lowest score in a ledger over {capacity} lines"
        lines -= decision.entry.size


def _verdict(entry: Entry, idle: int, score: float, settings: Settings) -> tuple[str, str, str]:
    """The verdict, the archive and the reason. The first rule that fits decides."""
    if entry.status == "promoted":
        return ARCHIVE, "promoted", "promoted; its rule lives on"
    if _is_proven(entry):
        return EXEMPT, _last_resort(entry), "advice seen in two or more tasks"
    if entry.closed:
        return _closed_verdict(entry, idle, settings)
    exemption = _exemption(entry)
    if exemption:
        return EXEMPT, _NEVER, exemption
    if score < settings.archive_below and idle > settings.grace_days:
        return ARCHIVE, _DORMANT, f"score under {settings.archive_below} after {idle} idle days"
    return KEEP, _DORMANT, f"open, idle for {idle} days"


def _is_proven(entry: Entry) -> bool:
    if len(entry.sightings) < 2 or entry.status == "wont_fix" or entry.retired:
        return False
    return bool(entry.action) and len(entry.tasks) >= 2


def _last_resort(entry: Entry) -> str:
    if entry.priority == "critical" or entry.kind == "feature" or entry.is_owners_word:
        return _NEVER
    return _DORMANT


def _closed_verdict(entry: Entry, idle: int, settings: Settings) -> tuple[str, str, str]:
    archive = "resolved"
    if entry.status == "superseded":
        archive = "superseded"
    if idle > settings.closed_days:
        return ARCHIVE, archive, f"{entry.status} and idle for {idle} days"
    return KEEP, archive, f"{entry.status}, idle for {idle} of {settings.closed_days} days"


def _exemption(entry: Entry) -> str:
    if entry.recurrence >= 2 and (entry.action or entry.source != CAPTURED):
        return "it recurs"
    if entry.priority == "critical":
        return "critical"
    if entry.kind == "feature":
        return "a feature request"
    if entry.is_owners_word:
        return "the owner's word, which only the owner sets aside"
    if not entry.last_seen:
        return "no readable date (write Last-Seen as YYYY-MM-DD)"
    return ""
