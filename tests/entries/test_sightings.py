"""An entry lists only so many sightings, and counts them all."""

import pytest

from clones import Clone, merge_both_ways
from samples import ERRORS, TODAY, ago, proven, sighting
from selfevolve.entries.copies import copies, recurrence_of
from selfevolve.entries.ledgers import Ledgers, read_ledgers
from selfevolve.store.entry_reader import read_entry
from selfevolve.store.sharing import is_forgotten, tombstone
from selfevolve.store.sightings import MAX_LISTED


def only(home):
    (found,) = read_ledgers(home.workspace(), Ledgers.entries)
    return found


def test_the_first_and_the_latest_are_listed_and_all_are_counted_once(home):
    tasks = [f"t{number}" for number in range(70)]
    home.record(*(sighting(task, resolved=task == "t1") for task in tasks * 2))
    found = only(home)
    assert [listed.task for listed in found.sightings] == ["t0", *tasks[1 - MAX_LISTED :]]
    assert (found.recurrence, home.json("verify", "mcp.token")["tasks"]) == (70, 70)
    assert found.marked_confirmed
    assert found.has_counted("t5", ago(0))
    assert not found.has_counted("later", ago(-1))


def test_the_cap_keeps_what_came_after_the_promotion_apart(home):
    home.record(*proven(tasks=[f"t{number}" for number in range(MAX_LISTED)]))
    home.ok("promote", "mcp.token")
    home.on(ago(-1)).record(*proven(tasks="xyz"))
    found = only(home)
    assert [listed.task for listed in found.sightings[found.promoted_after :]] == ["x", "y", "z"]


def test_a_remark_on_a_sighting_is_never_dropped(home):
    home.record(*proven())
    home.write(ERRORS, home.read(ERRORS).replace("task=b fixed", "task=b fixed (the big outage)"))
    home.record(*proven(tasks=[f"t{number}" for number in range(40)]))
    assert "the big outage" in home.read(ERRORS)


def test_capped_counts_add_up_through_git(home):
    one = Clone(home, "one")
    for number in range(MAX_LISTED + 2):
        one.record("k", f"t{number}")
    one.commit()
    two = Clone(home, "two", of=one)
    for clone, tasks in ((one, "abcs"), (two, "xys")):
        for task in tasks:
            clone.on("2027-01-05").record("k", task)
    merge_both_ways(one, two)
    assert [found.recurrence for found in one.entries()] == [MAX_LISTED + 2 + 6]


def test_an_old_copy_adds_nothing_to_the_count(home):
    home.record(*proven(tasks=[f"t{number}" for number in range(20)]))
    old = only(home)
    home.on(ago(-1)).record(*proven(tasks=[f"u{number}" for number in range(40)]))
    assert recurrence_of([old, only(home)]) == 60


def written(heading, summary, action, path=ERRORS, seen=TODAY):
    return read_entry(f"## {heading}\n- Summary: {summary}\n- Fix: {action}\n- Seen: {seen}\n", path)


@pytest.mark.parametrize("identifier", ["[ERR-20270310-001]", "[ERR-20270310-1430]", "Upload"])
@pytest.mark.parametrize("path", [ERRORS, ".learnings/archive/dormant-2027.md"])
def test_entries_that_only_share_a_name_are_neither_fused_nor_forgotten_together(identifier, path):
    first = written(identifier, "It hung.", "Retry it.")
    forgotten = set(tombstone(first).split())
    for other in (
        written(identifier, "It lied.", "Check it.", path),
        written(identifier, "It hung.", "Wait.", path, ago(9)),
    ):
        assert len(copies([first, other])) == 2
        assert not is_forgotten(other, forgotten)
    assert is_forgotten(written(identifier, "It hung.", "Retry it.", path), forgotten)


def test_a_recorded_entry_is_known_through_any_edit():
    first = written("[ERR-20270310-7K3M]", "It hung.", "Retry it.")
    edited = written("[ERR-20270310-7K3M]", "It stalled.", "Wait.", ".learnings/archive/dormant-2027.md")
    assert len(copies([first, edited])) == 1
    assert is_forgotten(edited, set(tombstone(first).split()))


def test_an_entry_does_not_grow_with_advice_that_always_differs(home):
    results = home.record(*(sighting(number, action=f"Try way {number}.") for number in range(40)))["results"]
    assert (len(only(home).earlier_advice), only(home).recurrence) == (10, 40)
    assert results[-1]["unstored"] == ["action"]
