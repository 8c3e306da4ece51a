"""A year of daily use keeps everything within its caps, and loses nothing."""

from datetime import timedelta

import pytest

from samples import ERRORS, LEARNINGS
from selfevolve.entries.ledgers import Ledgers, read_ledgers
from selfevolve.store import journal
from selfevolve.store.rule_block import read_rules
from simulation import call, live, size


def assert_within_capacity(home, day):
    """Only what is within its 14 days of grace may keep a ledger over capacity after eviction."""
    entries = read_ledgers(home.workspace(), Ledgers.entries)
    for name, capacity in ((LEARNINGS, 500), (ERRORS, 300)):
        lines = home.read(name).count("\n")
        oldest = min((max(entry.last_seen, entry.last_used) for entry in entries if entry.path == name), default="")
        assert lines <= capacity or (oldest >= str(day - timedelta(14)) and lines <= 1.5 * capacity)


@pytest.mark.slow
def test_a_year_of_daily_use(home):
    state, days = home.store / ".learnings/.state", []
    for day, lessons in live(home, 365):  # noqa: B007
        days.append(day)
        memory = home.read("MEMORY.md")
        assert memory.count("\n") <= 200 and sum(len(rule) + 1 for rule in read_rules(memory)) <= 3000
        if (home.store / f"memory/narratives/{day}.md").exists():
            assert_within_capacity(home, day)
    assert size(state) < 10 << 20 and len(journal.numbers(home.workspace())) <= journal.MAX_CHANGES
    assert len(list((home.store / "memory").glob("*.md"))) <= 38
    stored = call(home, "list", "--archived")["entries"]
    assert {row["pattern_key"]: row["action"] for row in stored if row["action"]} == lessons
    assert len({row["id"] for row in stored}) == len(stored) == len({(r["pattern_key"], r["scope"]) for r in stored})
    everything = b"".join(home.markdown().values()).decode()
    assert all(everything.count(f"] Note of {day}.") == 1 for day in days)
    oldest = next(key for key in lessons if ".once" in key)
    assert lessons[oldest] in call(home, "recall", oldest)["results"][0]["text"]
