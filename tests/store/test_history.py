import shutil

from hypothesis import given, settings
from hypothesis import strategies as st

from samples import ERRORS, LEARNINGS, ago, entry, ledger, proven
from selfevolve.base.dates import shift
from selfevolve.cli.app import main
from selfevolve.entries.ledgers import Ledgers, read_ledgers

THREE = ledger(entry(1), entry(2, idle=99), entry(3))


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
    home.ok("eviction_score.py")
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


def test_forget_leaves_no_copy_anywhere(home):
    home.record({"summary": "A neighbour before.", "kind": "error"})
    home.record(*proven(summary="The zebrafish tank leaked.", action="Seal the zebrafish tank."))
    home.record({"summary": "A neighbour after.", "kind": "error"})
    home.ok("promote", "mcp.token")
    home.ok("eviction_score.py")
    home.ok("recall", "tank")
    home.ok("report")
    home.ok("forget", "mcp.token")
    assert b"zebrafish" not in home.all_bytes()
    assert len(home.entries("--archived")) == 2
    assert "cannot be undone" in home.refused("undo")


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


@settings(max_examples=12)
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


def test_forget_finds_short_text_and_spares_the_history_of_entries_that_share_a_line(home):
    home.record({"summary": "Another.", "details": "Seen during the nightly run."})
    home.record({"summary": "PIN is 4821", "details": "Seen during the nightly run.", "key": "door"})
    home.ok("weekly")
    assert "PIN is 4821" in home.ok("forget", "door", "--dry-run")
    (narrative,) = home.json("forget", "door")["still_quoted_in"]
    (home.store / narrative).unlink()
    assert b"is 4821" not in home.all_bytes() and "record" in home.ok("history")


def test_forget_asks_before_deleting_what_may_be_the_files_own_note(home):
    home.write(".learnings/LEARNINGS.md", "## [LRN-001] Glazes\nCone 6.\n\n---\n\nRead this on Mondays.\n")
    assert "line 4" in home.refused("forget", "LRN-001")
    home.ok("forget", "LRN-001", "--whole")
    assert home.entries() == []


def test_forget_finds_copies_that_were_shortened(home):
    home.record({"summary": "Dr. Alves " + "is seen on Tuesdays " * 20, "key": "a"})
    home.ok("daily")
    (narrative,) = home.json("forget", "a")["still_quoted_in"]
    (home.store / narrative).unlink()
    assert b"Alves" not in home.all_bytes()
