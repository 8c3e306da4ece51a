import os
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samples import LEARNINGS, entry, ledger
from selfevolve.base.digest import checksum
from selfevolve.base.files import backdate
from selfevolve.cli.app import main
from selfevolve.search.index import consult, discard_indexes, refresh_after_write
from selfevolve.search.owner import owner_lessons
from selfevolve.search.recall import recall
from selfevolve.search.similar import nearest
from selfevolve.search.sources import ENTRIES
from selfevolve.store import ledger as ledger_format
from support import SCRIPTS


@pytest.fixture
def store(home):
    home.write(LEARNINGS, ledger(*(entry(n, summary=f"Walrus number {n} eats fish{n % 7}.") for n in range(200))))
    home.write("memory/2027-03-01.md", "- Fed the walrus fish3.\n")
    return home


def answer(home, query="walrus fish3"):
    return recall(home.workspace(), query, form="json").text


def test_a_hand_edit_of_the_same_size_and_time_shows_at_once(store):
    path = store.store / LEARNINGS
    answer(store)
    before = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Walrus number 17 ", b"Beluga number 17 "))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "Beluga number 17" in answer(store, "beluga")


def test_a_write_leaves_the_next_reader_nothing_to_read_again(home, monkeypatch):
    assert main(["record", "learning", "--summary", "Walruses eat clams."]) == 0
    monkeypatch.delattr("selfevolve.search.refresh.read_document")
    assert "clams" in answer(home)


def test_a_lesson_reads_the_same_whatever_the_order_of_its_keys(home):
    home.write("memory/lessons/a.jsonl", '{"id": "w1", "solution": "Feed it.", "title": "Hungry walrus"}')
    assert "Hungry walrus → Feed it." in answer(home)


def test_lines_follow_an_insertion_and_a_deleted_file_is_gone(store):
    answer(store)
    store.write("memory/2027-03-01.md", "# Monday\n\n- Rain.\n- Fed the walrus fish3.\n")
    assert [result.line for result in recall(store.workspace(), "fed").results] == [4]
    (store.store / "memory/2027-03-01.md").unlink()
    assert recall(store.workspace(), "fed").results == []


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: b"junk" * 999, lambda data: data[: len(data) // 2], lambda data: data[:4096] * 40],
)
def test_a_damaged_index_changes_no_answer(store, damage):
    before = answer(store)
    for path in store.store.glob(".learnings/.state/*.index"):
        path.write_bytes(damage(path.read_bytes()))
    assert answer(store) == before


def test_an_index_kept_through_edits_answers_as_a_new_one(store):
    answer(store)
    store.write(LEARNINGS, entry(900, summary="A walrus hid fish3.") + store.read(LEARNINGS).replace("fish5", "fish3"))
    kept = answer(store)
    for path in store.store.glob(".learnings/.state/*.index"):
        path.unlink()
    assert answer(store) == kept


def test_a_store_whose_state_cannot_be_written_still_answers(store):
    # Root ignores modes, so a file stands where the folder would be made.
    store.write(".learnings/.state", "")
    assert "Fed the walrus" in answer(store, "fed")


def test_a_locked_index_does_not_hold_up_a_hook(store):
    answer(store)
    holder = sqlite3.connect(store.store / ".learnings/.state/entries.index", isolation_level=None)
    holder.execute("BEGIN EXCLUSIVE")
    assert len(consult(store.workspace(), ENTRIES, lambda index: index.entries(), patience=5)) == 200
    holder.close()


def test_indexing_that_ran_out_of_time_is_finished_by_the_next_call(store):
    assert consult(store.workspace(), ENTRIES, lambda index: index.entries(), patience=1e-9) == []
    assert len(consult(store.workspace(), ENTRIES, lambda index: index.entries())) == 200


def test_readers_that_race_to_build_the_index_agree(store):
    with ThreadPoolExecutor(6) as pool:
        assert set(pool.map(lambda _: store.ok("recall", "walrus fish3", "--json"), range(6))) == {answer(store) + "\n"}


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_first_build_shows_progress_only_on_a_terminal(home):
    home.write("memory/2027-03-01.md", "".join(f"- note {n}\n" for n in range(2500)))
    assert home.run("recall", "note").stderr == ""
    (home.store / ".learnings/.state/notes.index").unlink()
    screen, terminal = os.openpty()
    command = [home.python, str(SCRIPTS / "evolve.py"), "recall", "note"]
    subprocess.run(command, env=home.env, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    os.close(terminal)
    assert b"Indexing: 2,000 read" in os.read(screen, 1000)
    os.close(screen)


def test_a_reworded_repeat_is_nearest_and_a_stranger_is_not_near(store):
    repeat = entry(901, summary="The calendar token expired during a batch.", action="Refresh it first.")
    store.write(LEARNINGS, store.read(LEARNINGS) + repeat + entry(902, summary="The calendar showed the wrong week."))

    def near(text):
        return [found.id[-3:] for _, found in consult(store.workspace(), ENTRIES, lambda index: nearest(index, text))]

    assert near("Batch failed: expired calendar tokens")[0] == "901"
    assert near("Printer out of paper") == []


_APPENDED = [
    entry(900),
    entry(901, summary="Seal."),
    "- A loose walrus note here.\n",
    "## Notes\n",
    "```\n",
    "more\n",
    "\n",
]


def test_a_ledger_that_grows_is_indexed_as_if_it_were_read_whole(home):
    def indexed(index):
        entries = [(found.line, found.facts()["tag"]) for found in index.entries()]
        return entries, index.spans(LEARNINGS), index.file_facts(LEARNINGS), list(index.file(LEARNINGS).loose.lines)

    @settings(max_examples=30)
    @given(st.lists(st.sampled_from(_APPENDED), min_size=1, max_size=5))
    def check(parts):
        text = "# Learnings\n\n- An opening note of some length.\n\n" + "".join(map(entry, range(4)))
        for part in ["", *parts]:
            text += part
            home.write(LEARNINGS, text)
            grown = consult(home.workspace(), ENTRIES, indexed)
        discard_indexes(home.workspace())
        assert consult(home.workspace(), ENTRIES, indexed) == grown

    check()


def test_an_append_splits_only_the_end_of_the_ledger(store, monkeypatch):
    answer(store)
    sizes = []
    split = ledger_format.split
    monkeypatch.setattr(ledger_format, "split", lambda data: sizes.append(len(data)) or split(data))
    store.write(LEARNINGS, store.read(LEARNINGS) + entry(900, summary="A narwhal came."))
    assert "narwhal" in answer(store, "narwhal")
    assert 0 < max(sizes) < 4 * len(entry(900))


def test_after_its_own_append_a_writer_reads_only_the_end(store, monkeypatch):
    path = store.store / LEARNINGS
    backdate(path)
    backdate(store.store / "memory/2027-03-01.md")
    answer(store)
    with path.open("ab") as file:
        file.write(entry(900, summary="A narwhal came.").encode())
    backdate(path)
    monkeypatch.delattr("selfevolve.search.refresh.read_document")
    refresh_after_write(store.workspace(), {LEARNINGS: path.stat().st_size})
    assert "narwhal" in recall(store.workspace(), "narwhal", kinds=["learning"]).text
    facts = consult(store.workspace(), ENTRIES, lambda index: index.file_facts(LEARNINGS))
    assert facts == (checksum(path.read_bytes()), path.read_bytes().count(b"\n"))


def test_the_owners_lessons_come_newest_first_and_follow_a_change(home):
    home.in_process = True
    rows = [
        {"category": "preference", "key": name, "summary": "Said.", "action": f"Keep the {name} shut."}
        for name in ("gate", "door")
    ]
    home.record(*rows, {"summary": "Not the owner's.", "action": "Guess at it."})
    home.record({**rows[0], "key": "hatch", "action": "Paint the hatch."}, cwd=home.project())
    assert [lesson.key for lesson in owner_lessons(home.workspace())] == ["door", "gate"]
    home.ok("update", "door", "--status", "deprecated")
    assert [lesson.key for lesson in owner_lessons(home.workspace())] == ["gate"]
