import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samples import ERRORS, LEARNINGS, ago, entry, ledger
from selfevolve.base.dates import shift
from selfevolve.cli.app import main
from selfevolve.entries.ledgers import Ledgers, read_ledgers

THREE = ledger(entry(1), entry(2, idle=99), entry(3))
DORMANT = ".learnings/archive/dormant-2027.md"


@pytest.fixture(autouse=True)
def in_process(home):
    home.in_process = True


def test_undo_restores_the_state_just_before_the_write(home):
    home.record({"summary": "First."})
    edited = home.read(LEARNINGS) + "My own note.\n"
    home.write(LEARNINGS, edited)
    home.record({"summary": "Second."})
    assert home.read(LEARNINGS).startswith(edited)
    home.ok("undo")
    assert home.read(LEARNINGS) == edited
    assert [(change["reason"], change["undone"]) for change in home.json("history")["changes"]] == [
        ("undo 2", False),
        ("record", True),
        ("record", False),
    ]
    assert "already undone" in home.refused("undo", "2")


def test_undo_keeps_later_edits(home):
    home.write(LEARNINGS, THREE)
    home.ok("evict")
    home.write(LEARNINGS, home.read(LEARNINGS).replace("# Learnings", "# Mine\n\nIntro."))
    home.ok("update", "LRN-20260101-003", "--status", "resolved")
    home.write(LEARNINGS, home.read(LEARNINGS).replace("number 3", "the third"))
    home.ok("undo", "1")
    home.ok("undo", "2")
    assert home.markdown() == {
        LEARNINGS: THREE.replace("# Learnings", "# Mine\n\nIntro.").replace("number 3", "the third").encode()
    }


def test_undo_refuses_when_the_same_lines_changed(home):
    home.write(LEARNINGS, THREE)
    home.ok("update", "LRN-20260101-001", "--status", "resolved")
    home.ok("update", "LRN-20260101-001", "--status", "wont_fix")
    assert "changed since" in home.refused("undo", "1")


def test_undo_restores_an_entry_whose_archive_git_has_cleaned_away(home):
    home.write(LEARNINGS, THREE)
    home.ok("evict")
    (home.store / DORMANT).unlink()
    home.ok("undo")
    assert home.markdown() == {LEARNINGS: THREE.encode()}


def test_undo_doubles_nothing_that_git_has_put_back(home):
    home.write(LEARNINGS, THREE)
    home.write(DORMANT, ledger(entry(9)))
    before = home.markdown()
    home.ok("evict")
    home.write(LEARNINGS, THREE)
    home.ok("undo")
    assert home.markdown() == before


def test_undo_says_so_when_all_is_back_already(home):
    home.write(LEARNINGS, THREE)
    home.ok("evict")
    home.write(LEARNINGS, THREE)
    (home.store / DORMANT).unlink()
    assert "already as they were" in home.refused("undo")


def test_undo_doubles_no_entry_that_came_back_from_the_archive_or_was_edited_there(home):
    home.write(LEARNINGS, THREE)
    home.ok("evict")
    archive = home.read(DORMANT)
    home.write(DORMANT, archive.replace("number 2", "the second"))
    assert "changed since" in home.refused("undo")
    home.write(DORMANT, archive)
    home.ok("update", "LRN-20260101-002", "--status", "pending", "--priority", "critical")
    assert "changed since" in home.refused("undo", "1")


@pytest.mark.parametrize(("written", "checked_out"), [("\n", "\r\n"), ("\r\n", "\n")])
def test_undo_works_after_a_checkout_has_changed_the_line_ends(home, written, checked_out):
    home.write(LEARNINGS, THREE.replace("\n", written))
    home.ok("update", "LRN-20260101-001", "--status", "resolved")
    home.write(LEARNINGS, home.read(LEARNINGS).replace(written, checked_out))
    home.ok("undo")
    assert home.read(LEARNINGS) == THREE.replace("\n", checked_out)


def test_undo_takes_back_a_check_and_an_example(home):
    home.record({"summary": "Pushed to main.", "action": "Open a pull request.", "key": "git.push"})
    before = home.markdown()
    check = {"on": "command", "command": ["git push"]}
    home.record({"summary": "Again.", "key": "git.push", "task": "b", "check": check, "examples": ["ship it"]})
    assert "git push" in home.read(LEARNINGS) and "ship it" in home.read(LEARNINGS)
    home.ok("undo")
    assert home.markdown() == before


def test_history_keeps_another_projects_details_out(home):
    merger, shop = home.project("merger"), home.project("shop")
    home.record({"summary": "Walrus.", "action": "Never mention the walrus.", "key": "a.b"}, cwd=merger)
    home.ok("promote", "a.b", "--user-asked", cwd=merger)
    home.ok("feedback", "a.b", "helped", "--note", "kept the walrus quiet", cwd=merger)
    seen = home.ok("history", "--json", cwd=shop)
    assert "walrus" not in seen and "merger" not in seen and "another project" in seen
    assert "merger" in home.ok("history", cwd=merger) and "merger" in home.ok("history")


KEYS = st.sampled_from(["k.a", "k.b", "k.c"])
ADVICE = st.sampled_from(["Do it one way.", "Do it the other way."])
COMMANDS = st.one_of(
    st.tuples(KEYS, ADVICE).map(
        lambda c: [
            "record",
            "error",
            "--key",
            c[0],
            "--summary",
            "S.",
            "--action",
            c[1],
            "--resolved",
            "--where",
            "auth",
        ]
    ),
    KEYS.map(lambda key: ["record", "learning", "--summary", f"Replaces {key}.", "--supersedes", key]),
    KEYS.map(lambda key: ["promote", key, "--user-asked"]),
    KEYS.map(lambda key: ["update", key, "--keep", "earlier"]),
    KEYS.map(lambda key: ["update", key, "--status", "pending"]),
    st.sampled_from([["evict"], ["daily"], ["janitor"]]),
)


@settings(max_examples=8)
@given(st.lists(st.tuples(COMMANDS, st.sampled_from([0, 1, 40]), st.booleans()), min_size=5, max_size=12))
def test_no_sequence_of_commands_loses_an_entry(home, steps):
    shutil.rmtree(home.store)
    home.write(
        LEARNINGS,
        ledger(entry(1, fields=["Pattern-Key: k.a"]), entry(2), f"## Group\n### {ago(1)} Deeper\n- Pattern-Key: k.b\n"),
    )
    home.write(ERRORS, f"- [{ago(2)}] A dated line.\n- [{ago(3)}] Another, unfinished")
    day, workspace = ago(0), home.workspace()
    for words, days, then_undo in steps:
        day, files = shift(day, days), home.markdown()
        before = {found.tag for found in read_ledgers(workspace, Ledgers.entries)}
        main([*words, "--today", day])
        after = [found.tag for found in read_ledgers(workspace, Ledgers.entries)]
        assert before <= set(after) and len(after) == len(set(after)) <= len(before) + (words[0] == "record")
        if then_undo and home.markdown() != files:
            assert main(["undo"]) == 0 and home.markdown() == files
