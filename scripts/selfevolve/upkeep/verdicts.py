"""Whether a rule works, judged by what agents did in the tasks in which it applied."""

from __future__ import annotations

from ..base.dates import days_between
from ..base.settings import Settings

WORKING = "working"
FAILING = "failing"
UNTESTED = "untested"
MIN_OCCASIONS = 3
MIN_RELAPSES = 2
TOLERATED_SHARE = 0.1  # else a rule that is kept for a year would fail by two slips


def verdict(occasions: int, relapses: int, complaints: int = 0, observable: bool = True) -> str:
    """All count tasks since the rule began. Complaints are the relapses that someone recorded.

    A rule is `observable` if a script can see it broken. Otherwise the lack of relapses proves nothing.
    """
    if complaints >= MIN_RELAPSES:
        return FAILING
    if relapses > TOLERATED_SHARE * occasions:
        if relapses >= MIN_RELAPSES:
            return FAILING
        return UNTESTED
    if observable and occasions >= MIN_OCCASIONS:
        return WORKING
    return UNTESTED


def is_due_for_review(judged: str, promoted_on: str, today: str, settings: Settings) -> bool:
    """Silence is no proof that a rule is obsolete, so it is only ever put up for review."""
    return judged == UNTESTED and days_between(promoted_on, today) >= settings.review_days
