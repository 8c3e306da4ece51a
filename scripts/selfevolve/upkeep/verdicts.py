"""Whether a promoted rule works, judged by the tasks in which it applied."""

from __future__ import annotations

from ..base.dates import days_between
from ..base.settings import Settings

WORKING, FAILING, UNTESTED = "working", "failing", "untested"
MIN_OCCASIONS, MIN_RELAPSES = 3, 2


def verdict(occasions: int, relapses: int) -> str:
    """Both count tasks since the promotion."""
    if relapses >= MIN_RELAPSES:
        return FAILING
    return WORKING if occasions >= MIN_OCCASIONS and not relapses else UNTESTED


def is_due_for_review(judged: str, promoted_on: str, today: str, settings: Settings) -> bool:
    """Silence is no proof that a rule is obsolete, so it is only ever put up for review."""
    return judged == UNTESTED and days_between(promoted_on, today) >= settings.review_days
