"""Confidence in a key, and the gate that a rule must pass."""

from __future__ import annotations

from ..base.dates import days_between
from ..base.settings import Settings
from ..store.entry import Entry
from .copies import distinct
from .wording import flaw

TYPE_CHECKING = False
if TYPE_CHECKING:
    Strength = tuple[int, int, int]

MOST_POINTS = {"recurrence": 30, "tasks": 30, "confirmed": 25, "pathology": 15}
_POINTS_EACH = 10  # for a recurrence, and for a task
_UNTAGGED = "other"


class Evidence:
    """What the entries that share one key and scope add up to."""

    def __init__(self, entries: list[Entry], today: str, settings: Settings) -> None:
        self.entries = entries
        self.lead = lead_of(entries)
        self.key = self.lead.key
        self.scope = self.lead.scope
        self.recurrence = sum(entry.recurrence for entry in entries)
        self.tasks = _count_tasks(entries)
        self.confirmed = sum(entry.confirmed for entry in entries)
        self.vfm = max(entry.worth for entry in entries)
        self.last_seen = max(entry.last_seen for entry in entries)
        self.fresh = bool(self.last_seen) and days_between(self.last_seen, today) <= settings.fresh_days
        self.promoted = any(entry.status == "promoted" for entry in entries)
        self.factors = {
            "recurrence": min(MOST_POINTS["recurrence"], _POINTS_EACH * self.recurrence),
            "tasks": min(MOST_POINTS["tasks"], _POINTS_EACH * self.tasks),
            "confirmed": MOST_POINTS["confirmed"] * self.confirmed // len(entries),
            "pathology": _pathology_points(entries),
        }
        self.confidence = sum(self.factors.values())
        self.lacking = self._shortfalls(settings)  # in evidence, whatever its advice is like

    @property
    def passed(self) -> bool:
        return not self.lacking and not obstacles(self.lead)

    @property
    def missing(self) -> list[str]:
        return self.lacking + obstacles(self.lead)

    @property
    def strength(self) -> Strength:
        """Decides which rule leaves a full block."""
        return self.confidence, self.vfm, self.recurrence

    def _shortfalls(self, settings: Settings) -> list[str]:
        counts = (
            ("confidence", self.confidence, settings.min_confidence),
            ("recurrences", self.recurrence, settings.min_recurrences),
            ("tasks", self.tasks, settings.min_tasks),
            ("VFM", self.vfm, settings.min_vfm),
        )
        missing = [f"{name} {have} of {need}" for name, have, need in counts if have < need]
        if not self.confirmed:
            missing.append("a confirmed fix or the user's own word")
        if not self.fresh:
            missing.append(f"a sighting within {settings.fresh_days} days")
        return missing


def obstacles(entry: Entry, from_summary: bool = False) -> list[str]:
    """What bars a rule however strong the evidence is."""
    reasons = []
    lacking = flaw(entry, from_summary)
    if lacking:
        reasons.append(lacking)
    if entry.earlier_advice:
        reasons.append("one piece of advice, not two that differ (update --keep newer|earlier)")
    if entry.overruled_by:
        reasons.append(f"a decision between it and {entry.overruled_by}, which says the opposite (update --status)")
    if entry.rewrite:
        reasons.append("a rewritten action, since this one did not work (update --action)")
    if entry.status == "wont_fix":
        reasons.append("a status other than wont_fix")
    if entry.kind == "feature":
        reasons.append("a lesson rather than a feature request")
    return reasons


def lead_of(entries: list[Entry]) -> Entry:
    """The entry that speaks for a key: the one with the rule, else the latest that gives advice."""
    return max(reversed(entries), key=_standing)


def weigh(entries: list[Entry], today: str, settings: Settings) -> list[Evidence]:
    """Evidence for each key, strongest first. One project's sightings never vouch for another's rule."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        if entry.key:
            groups.setdefault((entry.key.lower(), entry.scope), []).append(entry)
    weighed = []
    for group in groups.values():
        counted = [entry for entry in distinct(group) if not entry.retired]
        if counted:
            weighed.append(Evidence(counted, today, settings))
    return sorted(weighed, key=lambda evidence: (not evidence.lacking, evidence.strength), reverse=True)


def rule_proposals(weighed: list[Evidence]) -> list[Evidence]:
    """Patterns seen twice, and lately, that the gate has not yet let through."""
    return [evidence for evidence in weighed if _is_proposal(evidence)]


def _is_proposal(evidence: Evidence) -> bool:
    if evidence.recurrence < 2 or not evidence.fresh or evidence.promoted:
        return False
    return evidence.lead.in_force and not evidence.passed


def _standing(entry: Entry) -> tuple[bool, bool, str, bool]:
    return bool(entry.promoted_on), bool(entry.action), entry.last_seen, not entry.archived


def _count_tasks(entries: list[Entry]) -> int:
    listed = {task for entry in entries for task in entry.tasks}
    unlisted = sum(entry.recurrence - len(entry.tasks) for entry in entries if entry.unlisted_until)
    return len(listed) + unlisted


def _pathology_points(entries: list[Entry]) -> int:
    pairs = set(map(_pathology, entries)) - {(_UNTAGGED, _UNTAGGED)}
    if not pairs:
        return 0
    if len(pairs) == 1:
        return MOST_POINTS["pathology"]
    places = {where for where, _ in pairs}
    causes = {why for _, why in pairs}
    if len(places) <= 2 and len(causes) <= 2:
        return 10
    return 5


def _pathology(entry: Entry) -> tuple[str, str]:
    """The owner's word needs no tag to say why it came, so that its second telling passes the gate."""
    where = entry.where or _UNTAGGED
    why = entry.why or _UNTAGGED
    if entry.by_owner and why == _UNTAGGED:
        why = "user_correction"
    return where, why
