import random

import pytest

from samples import TODAY, ago
from selfevolve.store.entry import Entry
from selfevolve.upkeep.report.trend import Trend, is_mistake


def mistake(*ages, **facts):
    return Entry({"seen": [(ago(age), f"t{number}", False) for number, age in enumerate(ages)], **facts})


def trend(*entries):
    return Trend(list(entries), str(TODAY))


def history(repeats, new):
    """Each is a pair: the counts for the earlier and the later four weeks."""
    known = mistake(100, *[40] * repeats[0], *[10] * repeats[1])
    return trend(known, *(mistake(age) for age in [40] * new[0] + [10] * new[1]))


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


def test_a_young_store_gets_no_answer():
    assert trend().finding == "empty"
    assert trend(mistake(54, *[40] * 30, 3)).finding == "early"
    assert trend(mistake(55, *[40] * 30, 3)).finding == "fewer"


def test_an_agent_that_does_not_change_is_seldom_said_to():
    dice = random.Random(1)
    runs = [[mistake(*dice.sample(range(120), dice.randint(1, 12))) for _ in range(20)] for _ in range(200)]
    assert sum(trend(*run).finding in ("fewer", "more") for run in runs) <= 10


def test_weeks_are_seven_days_that_end_today():
    found = trend(mistake(84, 83, 7, 6, 0, -1), mistake(0))
    assert found.repeats == [1, *[0] * 9, 1, 2] and found.new == [*[0] * 11, 1]
    assert found.week_ends[-2:] == [ago(7), ago(0)]


def test_one_key_is_one_mistake_within_a_scope_and_a_task_counts_once():
    same = [mistake(20, key="a.b"), mistake(19, 3, key="A.B")]
    found = trend(*same, mistake(2, key="a.b", scope="example.com/shop"))
    assert (sum(found.new), sum(found.repeats), found.recent) == (2, 1, [(1, same)])


def test_repeats_that_are_only_a_count_are_not_placed_in_a_week():
    found = trend(*(Entry({"first_seen": ago(70), "last_seen": ago(2), "recurrence": 6}) for _ in range(12)))
    assert (sum(found.repeats), found.undated, found.finding) == (12, 48, "undated")


def test_praise_requests_and_retired_entries_are_not_mistakes():
    kinds = [{"title": "correction"}, {"title": "positive_signal"}, {"kind": "feature"}, {"status": "superseded"}]
    assert [is_mistake(Entry(facts)) for facts in kinds] == [True, False, False, False]
