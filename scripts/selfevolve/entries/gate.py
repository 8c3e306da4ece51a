"""Confidence in a key, and the gate that a rule must pass."""

from __future__ import annotations

from ..base.dates import days_between
from ..base.settings import Settings
from ..store.entry import Entry
from .copies import distinct
from .wording import flaw


class Evidence:
    """What the entries that share one key and scope add up to."""

    def __init__(self, entries: list[Entry], today: str, settings: Settings) -> None:
        self.entries = entries
        self.lead = lead_of(entries)
        self.key = self.lead.key
        self.scope = self.lead.scope
        self.recurrence = sum(entry.recurrence for entry in entries)
        self.tasks = len({task for entry in entries for task in entry.tasks})
        self.confirmed = sum(entry.confirmed for entry in entries)
        self.vfm = max(entry.worth for entry in entries)
        self.last_seen = max(entry.last_seen for entry in entries)
        self.fresh = bool(self.last_seen) and days_between(self.last_seen, today) <= settings.fresh_days
        self.promoted = any(entry.status == "promoted" for entry in entries)
        self.factors = {
            "recurrence": min(30, 10 * self.recurrence),
            "tasks": min(30, 10 * self.tasks),
            "confirmed": 25 * self.confirmed // len(entries),
            "pathology": _pathology(entries),
        }
        self.confidence = sum(self.factors.values())
        self._lacking = self._lacking_evidence(settings)
        self.passed = not self._lacking and not obstacles(self.lead)

    @property
    def missing(self) -> list[str]:
        return self._lacking + obstacles(self.lead)

    @property
    def strength(self) -> tuple[int, int, int]:
        """Decides which rule leaves a full block."""
        return self.confidence, self.vfm, self.recurrence

    def _lacking_evidence(self, settings: Settings) -> list[str]:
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
    reasons = (
        flaw(entry, from_summary),
        entry.earlier_advice and "one piece of advice, not two that differ (update --keep newer|earlier)",
        entry.rewrite and "a rewritten action, since this one did not work (update --action)",
        entry.status == "wont_fix" and "a status other than wont_fix",
        entry.kind == "feature" and "a lesson rather than a feature request",
    )
    return [reason for reason in reasons if isinstance(reason, str) and reason]


def lead_of(entries: list[Entry]) -> Entry:
    """The entry that speaks for a key: the one with the rule, else the latest that gives advice."""
    return max(reversed(entries), key=lambda e: (bool(e.promoted_on), bool(e.action), e.last_seen, not e.archived))


def weigh(entries: list[Entry], today: str, settings: Settings) -> list[Evidence]:
    """Evidence for each key, strongest first. One project's sightings never vouch for another's rule."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    for entry in entries:
        if entry.key:
            groups.setdefault((entry.key.lower(), entry.scope), []).append(entry)
    counted = ([entry for entry in distinct(group) if not entry.retired] for group in groups.values())
    weighed = [Evidence(group, today, settings) for group in counted if group]
    return sorted(weighed, key=lambda evidence: (evidence.passed, evidence.strength), reverse=True)


def rule_proposals(weighed: list[Evidence]) -> list[Evidence]:
    """Patterns seen twice, and lately, that the gate has not yet let through."""
    waiting = [
        found for found in weighed if found.recurrence >= 2 and found.fresh and not (found.promoted or found.passed)
    ]
    return [found for found in waiting if found.lead.status != "wont_fix" and found.lead.kind != "feature"]


def _pathology(entries: list[Entry]) -> int:
    pairs = {(entry.where or "other", entry.why or "other") for entry in entries} - {("other", "other")}
    if len(pairs) <= 1:
        return 15 * len(pairs)
    return 10 if all(len(set(side)) <= 2 for side in zip(*pairs)) else 5
