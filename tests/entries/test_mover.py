"""Entries on the move, byte for byte."""

import os
import random
import stat

import pytest

from samples import ERRORS, LEARNINGS, ago, entry, ledger
from selfevolve.entries.evict import evict, write_uses
from selfevolve.entries.ledgers import edit_ledgers
from selfevolve.store.transaction import Transaction
from selfevolve.store.usage import log_use

DORMANT = ".learnings/archive/dormant-2027.md"


def test_a_new_archive_has_a_title_and_the_entries_in_order(home):
    home.write(LEARNINGS, ledger(entry(1, idle=99), entry(2), entry(3, idle=99)))
    home.ok("evict")
    assert home.read(DORMANT) == "# Dormant 2027\n\n" + entry(1, idle=99) + entry(3, idle=99)
    assert home.read(LEARNINGS) == ledger(entry(2))
    assert "archived LRN-20260101-001" in home.ok("history")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("ending", "gap"), [("", 2), ("\n", 1), ("\n\n", 0), ("\n\n\n", 0)])
@pytest.mark.parametrize("held", ["Notes.", "## [LRN-20200101-001] x\nText."])
def test_one_blank_line_parts_an_arrival_from_what_was_there(home, newline, ending, gap, held):
    home.write(DORMANT, f"# Old\n\n{held}{ending}".replace("\n", newline))
    home.write(LEARNINGS, ledger(entry(1, idle=99)).rstrip().replace("\n", newline))
    home.ok("evict")
    expected = f"# Old\n\n{held}{ending}" + "\n" * gap + entry(1, idle=99).rstrip() + "\n"
    assert home.read(DORMANT) == expected.replace("\n", newline)


def test_an_arrival_follows_a_last_entry_that_was_edited_or_has_left(home):
    home.write(LEARNINGS, ledger(entry(1, fields=["Pattern-Key: one"]), entry(2).rstrip()))
    home.record({"summary": "Lesson number 1.", "key": "one"}, {"summary": "Third."})
    assert "---\n\n## [LRN-2027" in home.read(LEARNINGS)
    last = home.entries()[-1]["id"]
    home.record({"summary": "Fourth.", "supersedes": last})
    assert "\n\n\n" not in home.read(LEARNINGS)
    assert home.read(LEARNINGS).count("# Learnings") == 1
    assert len(home.entries()) == 3
    home.write(LEARNINGS, ledger(entry(1, fields=["Pattern-Key: one"]).rstrip()))
    home.record({"summary": "Lesson number 1.", "key": "one"}, {"summary": "Fifth."})
    assert "---\n\n## [LRN-2027" in home.read(LEARNINGS)


def test_deeper_entries_and_dated_lines_stay_entries_in_the_archive(home):
    deep = [f"### [L00{number}] deep\n- Last-Seen: {ago(99)}\n\n" for number in (1, 2)]
    top = f"# [L003] top\n- Last-Seen: {ago(99)}\n\n"
    line = f"- [{ago(99)}] A dated line.\n\n"
    home.write(LEARNINGS, ledger(line, *deep, entry(4, idle=99), top))
    home.ok("evict")
    moved = "## Moved here\n\n"
    assert home.read(DORMANT) == "".join(["# Dormant 2027\n\n", moved, line, moved, *deep, entry(4, idle=99), top])


def test_a_lesson_takes_the_date_above_it_along(home):
    lessons = "### The lid cracked badly\n**Rule:** Keep it shut.\n\n### The cones melted early\n**Rule:** Move them.\n"
    home.write(LEARNINGS, ledger(f"## {ago(99)}\n\n{lessons}"))
    home.ok("evict")
    found = [(row["action"], row["last_seen"], row["archived"]) for row in home.entries("--archived")]
    assert found == [("Keep it shut.", ago(99), True), ("Move them.", ago(99), True)]


@pytest.mark.parametrize(
    "arrival",
    [
        "## 1. Quote every path\n- Last-Seen: 2020-01-01\n\n### Fix\nQuote it.\n",
        "### The lid cracked badly\n**Rule:** Keep it shut.\n\n#### Metadata\n- Last-Seen: 2020-01-01\n",
        "- [2020-01-01] One line.\n\n- [2020-01-02] Another line.\n",
    ],
)
@pytest.mark.parametrize("separator", ["", "\n---\n"])
def test_an_entry_without_an_id_is_not_swallowed_by_the_one_above(home, arrival, separator):
    home.write(DORMANT, f"## [LRN-20200101-001] x\n### Summary\nOld.\n{separator}")
    home.write(LEARNINGS, ledger(arrival))
    moved = [row["summary"] for row in home.entries()]
    home.ok("evict")
    assert [row["summary"] for row in home.entries("--archived")] == ["Old.", *moved]
    assert home.read(DORMANT).count("---") == 1
    assert "\n\n\n" not in home.read(DORMANT)


@pytest.mark.parametrize("held", ["# Old\n\n<!-- open\n\n" + entry(7), entry(7) + "<!-- open\n"])
def test_an_arrival_that_would_be_hidden_is_refused(home, held):
    home.write(DORMANT, held)
    home.write(LEARNINGS, ledger(entry(1, idle=99, summary="An arrow --> here."), entry(2, idle=99)))
    assert "unclosed" in home.refused("evict")


def test_a_line_that_a_top_level_entry_would_take_in_is_not_moved(home):
    home.write(DORMANT, "# [L001] top\nText.\n")
    home.write(LEARNINGS, ledger("- [2020-01-01] One line.\n"))
    assert DORMANT in home.refused("evict")


def test_a_ledger_that_opens_with_a_blank_line_keeps_its_line_ends(home):
    home.write(LEARNINGS, ("\n" + ledger(entry(1))).replace("\n", "\r\n"))
    home.record({"summary": "New."})
    assert home.read(LEARNINGS).count("\n") == home.read(LEARNINGS).count("\r\n")


@pytest.mark.skipif(os.name == "nt", reason="no file modes")
def test_an_archive_is_as_private_as_its_ledger(home):
    home.write(LEARNINGS, ledger(entry(1, idle=99))).chmod(0o600)
    home.ok("evict")
    assert stat.S_IMODE((home.store / DORMANT).stat().st_mode) == 0o600


def test_adding_an_entry_neither_reads_nor_replaces_the_ledger(home, monkeypatch):
    monkeypatch.delattr(Transaction, "read")
    file = home.write(LEARNINGS, ledger(entry(1), entry(2)))
    before = file.stat().st_ino
    added = home.record({"summary": "New."})["id"]
    assert file.stat().st_ino == before
    assert home.read(LEARNINGS).startswith(ledger(entry(1), entry(2)) + f"## [{added}]")


def test_a_dry_run_moves_nothing(home):
    original = home.write(ERRORS, ledger(entry(1, idle=99))).read_bytes()
    assert "1 archived" in home.ok("evict", "--dry-run")
    assert home.markdown() == {ERRORS: original}


def test_only_a_later_use_of_a_live_entry_is_written_down(home):
    home.write(LEARNINGS, ledger(entry(1, idle=5), entry(2), entry(3, idle=5, fields=[f"Last-Used: {ago(-1)}"])))
    home.write(DORMANT, ledger(entry(4, idle=99)))
    before = home.markdown()
    workspace = home.workspace()
    log_use(workspace, edit_ledgers(workspace, "", lambda ledgers: [found.tag for found in ledgers.entries()]))
    edit_ledgers(workspace, "uses", write_uses)
    used = entry(1, idle=5, fields=[f"Last-Used: {ago(0)}"])
    assert home.markdown() == {**before, LEARNINGS: before[LEARNINGS].replace(entry(1, idle=5).encode(), used.encode())}


def test_a_run_under_a_wrong_clock_costs_nothing_that_was_learned(home):
    home.write(LEARNINGS, ledger(entry(1, summary="Sieve the celadon glaze."), entry(2, idle=99)))
    before = home.markdown()
    home.on("2037-03-10").ok("show", "LRN-20260101-002")
    home.ok("evict")
    assert "celadon" in home.on("2027-03-10").ok("recall", "celadon")
    home.ok("undo")
    assert home.markdown() == before
    assert [row["verdict"] for row in home.json("evict", "--dry-run")["entries"]] == ["keep", "archive"]


SHAPES = [
    "## [LRN-20200101-00{n}] x\n### Summary\nLesson {n}.\n- Last-Seen: {day}\n\n",
    "### [ERR-20200101-00{n}] Lesson {n}\n- Last-Seen: {day}\n\n---\n\n",
    "## {day} Lesson {n}\nText.\n\n",
    "## {day}\n\n### Lesson {n} came first\n**Rule:** One.\n\n### Lesson {n} came second\n**Rule:** Two.\n\n",
    "## {n}. Lesson\n- Last-Seen: {day}\n### Fix\nDo {n}.\n\n",
    "## Lesson {n} stands alone\n**Prevention:** Wait.\n- Last-Seen: {day}\n\n",
    "## Notes\n\n- [{day}] Lesson {n}.\n\n",
]


@pytest.mark.parametrize("seed", range(12))
def test_entries_of_mixed_shapes_are_all_found_after_eviction(home, seed):
    pick = random.Random(seed)
    for name in (LEARNINGS, DORMANT):
        texts = [pick.choice(SHAPES).format(n=number, day=ago(pick.choice([0, 99]))) for number in range(6)]
        home.write(name, ledger(*texts))
    before = sorted(row["summary"] for row in home.entries("--archived"))
    evict(home.workspace())
    assert sorted(row["summary"] for row in home.entries("--archived")) == before
