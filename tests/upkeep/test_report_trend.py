import random

import pytest

from samples import TODAY, ago
from selfevolve.base.messages import catalogue
from selfevolve.upkeep.report.trend import ANSWERS, REASONS, Mistake, measure


def mistake(*ages):
    return Mistake([ago(age) for age in ages])


def trend(*mistakes, worked=()):
    return measure(mistakes, map(ago, worked), str(TODAY))


def ages(counts):
    """`counts` are for the earlier and the later four weeks."""
    return [40] * counts[0] + [10] * counts[1]


def history(repeats, new, sessions=(0, 0)):
    return trend(mistake(100, *ages(repeats)), *map(mistake, ages(new)), worked=ages(sessions))


@pytest.mark.parametrize(
    "repeats, new, finding",
    [
        ((20, 0), (5, 0), "quiet"),
        ((8, 1), (5, 5), "sparse"),
        ((14, 6), (5, 5), "level"),
        ((10, 10), (5, 5), "level"),
        ((15, 5), (5, 5), "fewer"),
        ((5, 15), (5, 5), "more"),
        ((30, 6), (10, 2), "workload"),
        ((0, 20), (0, 9), "workload"),
        ((10, 40), (35, 5), "offset"),
        ((40, 10), (5, 35), "offset"),
        ((22, 6), (100, 110), "fewer"),
    ],
)
def test_the_answer_claims_no_more_than_the_counts_show(repeats, new, finding):
    assert history(repeats, new).finding == finding


@pytest.mark.parametrize(
    "repeats, sessions, finding",
    [
        ((40, 10), (80, 20), "level"),
        ((20, 20), (20, 80), "fewer"),
        ((20, 20), (80, 20), "more"),
        ((20, 0), (30, 30), "fewer"),
    ],
)
def test_where_sessions_are_counted_it_judges_by_the_rate(repeats, sessions, finding):
    assert history(repeats, (0, 0), sessions).finding == finding


def test_a_young_store_gets_no_answer():
    assert trend().finding == "empty"
    assert trend(mistake(54, *[40] * 30, 3)).finding == "early"
    assert trend(mistake(55, *[40] * 30, 3)).finding == "fewer"


def test_an_agent_that_does_not_change_is_seldom_said_to():
    dice = random.Random(1)
    runs = [[mistake(*dice.sample(range(120), dice.randint(1, 12))) for _ in range(20)] for _ in range(200)]
    assert sum(trend(*run).finding in ("fewer", "more") for run in runs) <= 10


def test_weeks_are_seven_days_that_end_today():
    weeks = trend(mistake(84, 83, 7, 6, 0, -1), mistake(0)).weeks
    assert [week.repeats for week in weeks] == [1, *[0] * 9, 1, 2]
    assert [week.new for week in weeks] == [*[0] * 11, 1]
    assert [week.end for week in weeks[-2:]] == [ago(7), ago(0)]


def test_repeats_that_are_only_a_count_are_not_placed_in_a_week():
    found = trend(*(Mistake([ago(70), ago(2)], undated=4) for _ in range(12)))
    assert (found.after.repeats, found.undated, found.finding) == (12, 48, "undated")


def test_every_finding_has_a_translation():
    assert {*ANSWERS.values(), *REASONS.values()} <= set(catalogue("zh"))
