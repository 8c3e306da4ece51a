"""Checks, examples, votes and capped sightings through git, with commits that are picked or repeated."""

import pytest

from clones import Clone, merge_both_ways
from selfevolve.entries.feedback import vote
from selfevolve.entries.stores import edit_entry
from selfevolve.store.sightings import MAX_LISTED
from selfevolve.sync.entry_merge import merge_entry
from selfevolve.sync.version import Version


@pytest.fixture
def one(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    first = Clone(home, "one")
    first.record("old", "t0")
    return first.commit()


def fork(clone):
    return Clone(clone.home, "two", of=clone.commit())


def cast(clone, outcome):
    edit_entry(clone.workspace, "old", "feedback", lambda ledgers, entry: vote(ledgers, entry, outcome))


def version(count, tasks, more=""):
    seen = "".join(f"- Seen: 2027-01-{day:02} task=t{day}\n" for day in tasks)
    return Version(f"## [LRN-20270101-7K3M] x\n\n### Metadata\n- Recurrence-Count: {count}\n{more}{seen}", "")


def test_a_commit_that_is_picked_twice_and_then_merged_counts_once(one):
    two = fork(one)
    one.record("old", "t1")
    cast(one, "helped")
    picked = one.commit().git("rev-parse", "HEAD").strip()
    two.record("old", "t2")
    two.commit().git("fetch", "-q", one.dir, "main")
    for _ in range(2):
        two.git("cherry-pick", "--keep-redundant-commits", picked)
    (entry,) = merge_both_ways(one, two).entries()
    assert (entry.recurrence, entry.helped) == (3, 1)


def test_a_vote_in_each_clone_makes_two(one):
    two = fork(one)
    cast(one, "harmful")
    cast(two, "harmful")
    assert merge_both_ways(one, two).entries()[0].harmful == 2


def test_checks_and_examples_merge_as_sets(one):
    pattern = r"print\(<\w+> && a|b"
    one.record("old", "t0", check={"on": "command", "command": ["make clean"]}, examples=["first"])
    two = fork(one)
    edit_entry(one.workspace, "old", "check", lambda ledgers, entry: ledgers.set_fields(entry, {"checks": ["none"]}))
    one.record("old", "t1", examples=["ours", "both"])
    two.record("old", "t2", check={"on": "edit", "adds": pattern}, examples=["both", "theirs <b>"])
    added = two.entries()[0].checks[-1]
    (entry,) = merge_both_ways(one, two).entries()
    assert (entry.checks, sorted(entry.examples)) == ([added], ["both", "first", "ours", "theirs <b>"])


def test_capped_sightings_keep_their_count_and_their_cap(one):
    two = fork(one)
    one.record_many("old", [f"a{number}" for number in range(40)])
    two.on("2027-01-05").record_many("old", [f"b{number}" for number in range(35)])
    (entry,) = merge_both_ways(one, two).entries()
    assert (entry.recurrence, len(entry.sightings), entry.sightings[0].task) == (76, MAX_LISTED, "t0")


def test_a_picked_commit_counts_once_although_the_cap_took_its_lines(one):
    two = fork(one)
    one.record_many("old", [f"a{number}" for number in range(40)])
    two.write(".learnings/LEARNINGS.md", one.read())
    two.on("2027-01-05").record("old", "later")
    assert merge_both_ways(one, two).entries()[0].recurrence == 42


def test_a_sighting_that_both_undid_is_taken_off_once():
    merged = merge_entry(version(3, [1, 2, 3]), version(2, [1, 2]), version(3, [1, 2, 4]))
    assert (merged.entry.recurrence, merged.entry.tasks) == (3, {"t1", "t2", "t4"})


def test_a_count_kept_by_hand_that_both_raised_on_one_day_is_one_sighting():
    ours, theirs = (version(3, [], f"- Last-Seen: 2027-01-09\n- Tags: {tag}\n") for tag in "ab")
    assert merge_entry(version(2, [], "- Last-Seen: 2027-01-02\n"), ours, theirs).entry.recurrence == 3
