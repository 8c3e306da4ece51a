import pytest

from selfevolve.base.settings import Settings
from selfevolve.upkeep.verdicts import is_due_for_review, verdict


@pytest.mark.parametrize(
    "occasions, relapses, expected",
    [
        (0, 0, "untested"),
        (2, 0, "untested"),
        (3, 0, "working"),
        (9, 1, "untested"),
        (2, 2, "failing"),
        (10, 1, "working"),
        (19, 2, "failing"),
        (20, 2, "working"),
    ],
)
def test_the_verdict_at_each_boundary(occasions, relapses, expected):
    assert verdict(occasions, relapses) == expected


@pytest.mark.parametrize(
    "judged, today, due",
    [("untested", "2027-03-31", False), ("untested", "2027-04-01", True), ("working", "2028-01-01", False)],
)
def test_only_an_untested_rule_comes_up_for_review(judged, today, due):
    assert is_due_for_review(judged, "2027-01-01", today, Settings()) is due


def test_complaints_outweigh_any_number_of_quiet_tasks_and_silence_proves_nothing():
    assert verdict(100, 2, complaints=2) == "failing"
    assert verdict(100, 0, observable=False) == "untested"
