"""Which entries leave a ledger, and why."""

from __future__ import annotations

from ..base.dates import days_between
from ..base.settings import Settings
from ..store.entry import CAPTURED, Entry


class Decision:
    """`verdict` is keep, exempt or archive; `shelf` names its archive, and is '' if it must never go to one."""

    __slots__ = ("entry", "idle", "reason", "score", "shelf", "verdict")

    def __init__(self, entry: Entry, today: str, settings: Settings, used: str = "") -> None:
        self.entry = entry
        self.idle = max(0, days_between(max(entry.last_seen, entry.last_used, used), today)) if entry.last_seen else 0
        self.score: float = entry.worth * 0.5 ** (self.idle / settings.half_life_days)
        self.verdict, self.shelf, self.reason = self._decide(entry, settings)

    def _decide(self, entry: Entry, settings: Settings) -> tuple[str, str, str]:
        if entry.status == "promoted":
            return "archive", "promoted", "promoted; its rule lives on"
        if entry.seen and entry.action and len(entry.tasks) >= 2 and entry.status != "wont_fix" and not entry.retired:
            spared = entry.priority == "critical" or entry.kind == "feature"
            return "exempt", "" if spared else "dormant", "advice seen in two or more tasks"
        if entry.closed:
            shelf = "superseded" if entry.status == "superseded" else "resolved"
            if self.idle > settings.closed_days:
                return "archive", shelf, f"{entry.status} and idle for {self.idle} days"
            return "keep", shelf, f"{entry.status}, idle for {self.idle} of {settings.closed_days} days"
        exemption = _exemption(entry)
        if exemption:
            return "exempt", "", exemption
        if self.score < settings.archive_below and self.idle > settings.grace_days:
            return "archive", "dormant", f"score under {settings.archive_below} after {self.idle} idle days"
        return "keep", "dormant", f"open, idle for {self.idle} days"


def _exemption(entry: Entry) -> str:
    if entry.recurrence >= 2 and (entry.action or entry.source != CAPTURED):
        return "it recurs"
    if entry.priority == "critical":
        return "critical"
    if entry.kind == "feature":
        return "a feature request"
    return "" if entry.last_seen else "no readable date (write Last-Seen as YYYY-MM-DD)"


def fit(decisions: list[Decision], lines: int, capacity: int, settings: Settings) -> None:
    """While one ledger of `lines` lines would stay over capacity, archive its lowest idle scores too.

    Proven advice goes last. Were it never to go, it alone would outgrow the ledger within a year.
    """
    lines -= sum(decision.entry.size for decision in decisions if decision.verdict == "archive")
    movable = (decision for decision in decisions if decision.verdict != "archive" and decision.shelf)
    idle = [decision for decision in movable if decision.idle > settings.grace_days]
    for decision in sorted(idle, key=lambda decision: (decision.verdict == "exempt", decision.score)):
        if lines <= capacity:
            break
        decision.verdict, decision.reason = "archive", f"lowest score in a ledger over {capacity} lines"
        lines -= decision.entry.size
