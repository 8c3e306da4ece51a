"""Entries of known fate for the audit.

It must share nothing with the code under test, so it repeats the documented defaults and writes its own Markdown.
"""

from __future__ import annotations

import math
from datetime import date, timedelta

DEFAULTS = {
    "half_life_days": 30,
    "archive_below": 25,
    "grace_days": 14,
    "closed_days": 30,
    "learnings_lines": 500,
    "errors_lines": 300,
}
_ONE_TASK = "- Seen: {then} task=a\n"
_TWO_TASKS = _ONE_TASK + "- Seen: {then} task=b\n"
_ADVICE = "\n### Suggested Action\nCheck it first.\n"


class Case:
    """`fate` is keep, exempt, or the archive that the entry must reach."""

    def __init__(self, name: str, fate: str, idle: int | None, text: str = "", score: float | None = None) -> None:
        self.name = name
        self.fate = fate
        self.idle = idle
        self.text = text
        self.score = score
        self.ledger = "FEATURE_REQUESTS.md" if "feature" in name else "LEARNINGS.md"

    def markdown(self, number: int, today: date) -> str:
        prefix = {"L": "LRN", "E": "ERR", "F": "FEAT"}[self.ledger[0]]
        seen = "" if self.idle is None else f"- Last-Seen: {today - timedelta(self.idle)}\n"
        body = self.text.format(today=today, then=today - timedelta(self.idle or 0))
        return f"## [{prefix}-{number:03}] {self.name}\n{seen}{body}\n---\n"


def verdict_cases(limits: dict[str, int]) -> list[Case]:
    """Both sides of every boundary in the eviction table."""
    half, grace, closed = limits["half_life_days"], limits["grace_days"], limits["closed_days"]
    far = max(8 * half, grace, closed) + 1
    last_kept = max(grace, math.floor(half * math.log2(100 / limits["archive_below"])))
    resolved, wont_fix, captured = "**Status**: resolved\n", "**Status**: wont_fix\n", "- Source: captured\n"
    twice, critical = "- Recurrence-Count: 2\n", "**Priority**: critical\n"
    return [
        Case("promoted today", "promoted", 0, "**Status**: promoted\n" + critical + _TWO_TASKS + _ADVICE),
        Case("advice from two tasks", "exempt", far, resolved + _TWO_TASKS + _ADVICE),
        Case("advice from one task", "resolved", far, resolved + _ONE_TASK + _ONE_TASK + _ADVICE),
        Case("two tasks without advice", "resolved", far, resolved + _TWO_TASKS),
        Case("two days are not two tasks", "resolved", far, resolved + "- First-Seen: 1901-01-01\n" + _ADVICE),
        Case("wont_fix with advice", "resolved", far, wont_fix + _TWO_TASKS + _ADVICE),
        Case("resolved on its last day", "keep", closed, resolved + "- VFM: 1\n"),
        Case("resolved a day longer", "resolved", closed + 1, resolved + "- VFM: 100\n"),
        Case("wont_fix on its last day", "keep", closed, wont_fix + "- VFM: 1\n"),
        Case("wont_fix a day longer", "resolved", closed + 1, wont_fix + "- VFM: 100\n"),
        Case("resolved although critical and recurring", "resolved", closed + 1, resolved + critical + twice),
        Case("seen twice", "exempt", far, twice),
        Case("seen once", "dormant", far, "- Recurrence-Count: 1\n"),
        Case("captured twice without advice", "dormant", far, captured + twice),
        Case("captured twice with advice", "exempt", far, captured + twice + _ADVICE),
        Case("critical", "exempt", far, critical),
        Case("high priority", "dormant", far, "**Priority**: high\n"),
        Case("a feature request", "exempt", far),
        Case("undated", "exempt", None, "- VFM: 1\n"),
        Case("worthless on its last day of grace", "keep", grace, "- VFM: 1\n"),
        Case("worthless a day longer", "dormant", grace + 1, "- VFM: 1\n"),
        Case("score on its last day", "keep", last_kept, "- VFM: 100\n"),
        Case("score a day longer", "dormant", last_kept + 1, "- VFM: 100\n"),
        Case("one half-life", "exempt", half, critical + "- VFM: 80\n", score=40),
        Case("old but used today", "keep", far, "- Last-Used: {today}\n- VFM: 60\n", score=60),
        Case("dated in the future", "keep", -9, "- VFM: 60\n", score=60),
        Case("low priority, no VFM", "keep", 0, "**Priority**: low\n- VFM: 0\n", score=30),
        Case("medium priority, no VFM", "keep", 0, "**Priority**: medium\n", score=50),
        Case("no priority, no VFM", "keep", 0, score=50),
        Case("high priority, no VFM", "keep", 0, "**Priority**: high\n", score=70),
        Case("critical priority, no VFM", "exempt", 0, critical, score=90),
        Case("an unknown status is open", "exempt", far, "**Status**: waiting\n" + critical),
        Case("Chinese labels", "resolved", closed + 1, "**状态**：已解决\n**优先级**：紧急\n"),
        Case("a status inside a fence", "keep", 0, "```\n**Status**: promoted\n```\n"),
    ]


def capacity_cases(limits: dict[str, int], crowded: str) -> list[Case]:
    """For two ledgers padded to their capacity, the `crowded` one a line beyond it. Nothing decays here."""
    grace, cases = limits["grace_days"], []
    for ledger in ("LEARNINGS.md", "ERRORS.md"):
        state = f"{ledger} {'a line over' if ledger == crowded else 'at'} capacity"
        for case in (
            Case(f"{state}, higher score", "keep", grace + 1, "- VFM: 90\n"),
            Case(f"{state}, lowest idle score", "dormant" if ledger == crowded else "keep", grace + 1, "- VFM: 40\n"),
            Case(f"{state}, still in grace", "keep", grace, "- VFM: 10\n"),
            Case(f"{state}, proven advice", "exempt", grace + 1, "- VFM: 10\n" + _TWO_TASKS + _ADVICE),
        ):
            case.ledger = ledger
            cases.append(case)
    return cases


def overflow_cases(limits: dict[str, int]) -> list[Case]:
    """For a ledger that stays over capacity whatever leaves it."""
    idle, proven = limits["grace_days"] + 1, _TWO_TASKS + _ADVICE
    return [
        Case("overflowing, proven advice", "dormant", idle, proven),
        Case("overflowing, proven and critical", "exempt", idle, "**Priority**: critical\n" + proven),
        Case("overflowing, seen twice", "exempt", idle, "- Recurrence-Count: 2\n"),
    ]
