"""Entries of known fate for the audit.

It must share nothing with the code under test, so it repeats the documented defaults and writes its own Markdown.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

STAYING = ("keep", "exempt")
_DEFAULTS = {
    "half_life_days": 30,
    "archive_below": 25,
    "grace_days": 14,
    "closed_days": 30,
    "learnings_lines": 500,
    "errors_lines": 300,
}
_LEARNINGS = "LEARNINGS.md"
_ERRORS = "ERRORS.md"
_FEATURES = "FEATURE_REQUESTS.md"
_PREFIXES = {_LEARNINGS: "LRN", _ERRORS: "ERR", _FEATURES: "FEAT"}
_CAPACITIES = {_LEARNINGS: "learnings_lines", _ERRORS: "errors_lines"}
_LEAST_CAPACITY = 80  # the cases themselves need room, so a tiny capacity is tried as a small one

_ONE_TASK = "- Seen: {then} task=a\n"
_TWO_TASKS = _ONE_TASK + "- Seen: {then} task=b\n"
_ADVICE = "\n### Suggested Action\nCheck it first.\n"
_PROVEN = _TWO_TASKS + _ADVICE
_RESOLVED = "**Status**: resolved\n"
_WONT_FIX = "**Status**: wont_fix\n"
_CRITICAL = "**Priority**: critical\n"
_CAPTURED = "- Source: captured\n"
_OWNERS = "- Source: user_feedback\n"
_TWICE = "- Recurrence-Count: 2\n"


@dataclass(frozen=True)
class Case:
    name: str
    fate: str  # keep, exempt, or the archive that the entry must reach
    idle: int | None  # None for an entry without a date
    text: str = ""
    score: float | None = None
    ledger: str = _LEARNINGS
    used: tuple[int, ...] = ()  # how many days ago it was delivered, in the order of the log

    def markdown(self, number: int, today: date) -> str:
        then = today - timedelta(self.idle or 0)
        lines = f"## [{_PREFIXES[self.ledger]}-{number:03}] {self.name}\n"
        if self.idle is not None:
            lines += f"- Last-Seen: {then}\n"
        return f"{lines}{self.text.format(today=today, then=then)}\n---\n"


@dataclass
class Trial:
    """One scratch store."""

    cases: list[Case]
    config: dict[str, Any]
    lines: dict[str, int] = field(default_factory=dict)  # to which each ledger is padded
    archives: dict[str, str] = field(default_factory=dict)  # what they hold beforehand


def trials(config: dict[str, Any], today: date) -> list[Trial]:
    limits = {name: int(config.get(name, default)) for name, default in _DEFAULTS.items()}
    roomy = {**config, "learnings_lines": 100_000}
    found = [Trial(_verdict_cases(limits), roomy, archives=_earlier_archives(today))]

    raised = {setting: _LEAST_CAPACITY for setting in _CAPACITIES.values() if limits[setting] < _LEAST_CAPACITY}
    limits.update(raised)
    undecayed = {**config, **raised, "half_life_days": 3650, "archive_below": 1}
    full = {ledger: limits[setting] for ledger, setting in _CAPACITIES.items()}
    for crowded in _CAPACITIES:
        found.append(_capacity_trial(limits, undecayed, full, crowded, today))
    overflowing = dict.fromkeys((_LEARNINGS, _FEATURES), full[_LEARNINGS] + 200)
    found.append(Trial(_overflow_cases(limits), undecayed, overflowing))
    return found


def _earlier_archives(today: date) -> dict[str, str]:
    """One ends in the middle of a line, one is last year's, and the others do not exist yet."""
    entry = "# Archive\n\n## [LRN-20010101-001] archived long ago\n- Last-Seen: 2001-01-01\n\nSome words."
    return {
        f"archive/dormant-{today.year}.md": entry,
        f"archive/resolved-{today.year}.md": f"{entry}\n\n---\n",
        f"archive/promoted-{today.year - 1}.md": f"{entry}\n",
    }


def _verdict_cases(limits: dict[str, int]) -> list[Case]:
    """Both sides of every boundary in the eviction table."""
    half = limits["half_life_days"]
    grace = limits["grace_days"]
    closed = limits["closed_days"]
    far = max(8 * half, grace, closed) + 1
    last_kept = max(grace, math.floor(half * math.log2(100 / limits["archive_below"])))
    return [
        Case("promoted today", "promoted", 0, "**Status**: promoted\n" + _CRITICAL + _PROVEN),
        Case("advice from two tasks", "exempt", far, _RESOLVED + _PROVEN),
        Case("advice from one task", "resolved", far, _RESOLVED + _ONE_TASK + _ONE_TASK + _ADVICE),
        Case("two tasks without advice", "resolved", far, _RESOLVED + _TWO_TASKS),
        Case("two days are not two tasks", "resolved", far, _RESOLVED + "- First-Seen: 1901-01-01\n" + _ADVICE),
        Case("wont_fix with advice", "resolved", far, _WONT_FIX + _PROVEN),
        Case("resolved on its last day", "keep", closed, _RESOLVED + "- VFM: 1\n"),
        Case("resolved a day longer", "resolved", closed + 1, _RESOLVED + "- VFM: 100\n"),
        Case("wont_fix on its last day", "keep", closed, _WONT_FIX + "- VFM: 1\n"),
        Case("wont_fix a day longer", "resolved", closed + 1, _WONT_FIX + "- VFM: 100\n"),
        Case("resolved although critical and recurring", "resolved", closed + 1, _RESOLVED + _CRITICAL + _TWICE),
        Case("seen twice", "exempt", far, _TWICE),
        Case("seen once", "dormant", far, "- Recurrence-Count: 1\n"),
        Case("captured twice without advice", "dormant", far, _CAPTURED + _TWICE),
        Case("captured twice with advice", "exempt", far, _CAPTURED + _TWICE + _ADVICE),
        Case("critical", "exempt", far, _CRITICAL),
        Case("high priority", "dormant", far, "**Priority**: high\n"),
        Case("a feature request", "exempt", far, ledger=_FEATURES),
        Case("undated", "exempt", None, "- VFM: 1\n"),
        Case("worthless on its last day of grace", "keep", grace, "- VFM: 1\n"),
        Case("worthless a day longer", "dormant", grace + 1, "- VFM: 1\n"),
        Case("score on its last day", "keep", last_kept, "- VFM: 100\n"),
        Case("score a day longer", "dormant", last_kept + 1, "- VFM: 100\n"),
        Case("one half-life", "exempt", half, _CRITICAL + "- VFM: 80\n", score=40),
        Case("old but used today", "keep", far, "- Last-Used: {today}\n- VFM: 60\n", score=60),
        Case("dated in the future", "keep", -9, "- VFM: 60\n", score=60),
        Case("low priority, no VFM", "keep", 0, "**Priority**: low\n- VFM: 0\n", score=30),
        Case("medium priority, no VFM", "keep", 0, "**Priority**: medium\n", score=50),
        Case("no priority, no VFM", "keep", 0, score=50),
        Case("high priority, no VFM", "keep", 0, "**Priority**: high\n", score=70),
        Case("critical priority, no VFM", "exempt", 0, _CRITICAL, score=90),
        Case("an unknown status is open", "exempt", far, "**Status**: waiting\n" + _CRITICAL),
        Case("Chinese labels", "resolved", closed + 1, "**状态**：已解决\n**优先级**：紧急\n"),
        Case("a status inside a fence", "keep", 0, "```\n**Status**: promoted\n```\n"),
        Case("superseded", "superseded", far, "**Status**: superseded\n" + _PROVEN),
        Case("deprecated", "resolved", far, "**Status**: deprecated\n" + _PROVEN),
        Case("a finished feature request", "resolved", far, _RESOLVED, ledger=_FEATURES),
        Case("an idle error", "dormant", far, ledger=_ERRORS),
        Case("the owner's advice", "exempt", far, _OWNERS + _ADVICE),
        Case("the owner's complaint without advice", "dormant", far, _OWNERS),
        Case("old but delivered today", "keep", far, "- VFM: 60\n", score=60, used=(0,)),
        Case("delivered today, and earlier by the log", "keep", far, "- VFM: 60\n", score=60, used=(0, far)),
        Case("resolved but delivered today", "keep", far, _RESOLVED, used=(0,)),
        Case("delivered long ago", "dormant", far + 1, used=(far,)),
        Case("seen since it was delivered", "keep", 0, "- VFM: 60\n", score=60, used=(far,)),
    ]


def _capacity_trial(
    limits: dict[str, int], config: dict[str, Any], full: dict[str, int], crowded: str, today: date
) -> Trial:
    """Once a promoted entry has left it, the `crowded` ledger is a line over capacity, and the other just full."""
    grace = limits["grace_days"]
    trial = Trial([], config)
    for ledger, capacity in full.items():
        state = f"{ledger} at capacity"
        lowest_fate = "keep"
        if ledger == crowded:
            state = f"{ledger} a line over capacity"
            lowest_fate = "dormant"
            capacity += 1
        leaving = Case(f"{state}, promoted", "promoted", 0, "**Status**: promoted\n", ledger=ledger)
        trial.lines[ledger] = capacity + leaving.markdown(0, today).count("\n")
        trial.cases += [
            leaving,
            Case(f"{state}, higher score", "keep", grace + 1, "- VFM: 90\n", ledger=ledger),
            Case(f"{state}, lowest idle score", lowest_fate, grace + 1, "- VFM: 40\n", ledger=ledger),
            Case(f"{state}, still in grace", "keep", grace, "- VFM: 10\n", ledger=ledger),
            Case(f"{state}, in use", "keep", grace + 1, "- VFM: 10\n", ledger=ledger, used=(0,)),
            Case(f"{state}, proven advice", "exempt", grace + 1, "- VFM: 10\n" + _PROVEN, ledger=ledger),
        ]
    return trial


def _overflow_cases(limits: dict[str, int]) -> list[Case]:
    """For a ledger that stays over capacity whatever leaves it."""
    idle = limits["grace_days"] + 1
    return [
        Case("overflowing, proven advice", "dormant", idle, _PROVEN),
        Case("overflowing, resolved", "resolved", idle, _RESOLVED),
        Case("overflowing, proven and critical", "exempt", idle, _CRITICAL + _PROVEN),
        Case("overflowing, proven and the owner's", "exempt", idle, _OWNERS + _PROVEN),
        Case("overflowing, seen twice", "exempt", idle, _TWICE),
        Case("overflowing, a proven feature request", "exempt", idle, _PROVEN, ledger=_FEATURES),
    ]
