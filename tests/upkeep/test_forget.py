import itertools
import json
import os
import shutil
import sys

import pytest

from agents import Claude
from samples import LEARNINGS, entry, ledger, proven
from selfevolve.base.phrases import MASK, Phrases
from selfevolve.upkeep.forget import finish_forgetting, forget

SECRET = 'zebra"fish<4821'


@pytest.fixture(autouse=True)
def in_process(home):
    home.in_process = True


def holding(home, text):
    files = (path for path in home.dir.rglob("*") if path.is_file())
    return [path.relative_to(home.dir).as_posix() for path in files if text.encode() in path.read_bytes()]


def with_two_stores(home):
    """A home store, and a project with a store of its own."""
    del home.env["SELF_EVOLVE_WORKSPACE"]
    project = home.project()
    home.ok("env", "--init")
    home.ok("env", "--init", "--project", cwd=project)
    return home.dir / ".self-evolve", project


def test_forget_leaves_no_copy_anywhere(home):
    home.record({"summary": "A neighbour before.", "kind": "error"})
    home.record(*proven(summary="The zebrafish tank leaked.", action="Seal the zebrafish tank."))
    home.record({"summary": "A neighbour after.", "kind": "error"})
    for words in (["promote", "mcp.token"], ["daily"], ["weekly"], ["recall", "tank"], ["report"]):
        home.ok(*words)
    assert home.json("forget", "mcp.token")["still_quoted_in"] == []
    assert holding(home, "zebrafish") == []
    assert len(home.entries("--archived")) == 2
    assert "cannot be undone" in home.refused("undo")


def test_earlier_wordings_and_shortened_quotations_go_too(home):
    home.record({"summary": "Dr. Alves " + "is seen on Tuesdays " * 20, "key": "a"})
    home.ok("daily")
    home.ok("update", "a", "--summary", "An appointment recurs.")
    home.ok("forget", "a")
    assert holding(home, "Alves") == []


def test_a_rule_that_was_edited_by_hand_goes_too(home):
    home.record({"summary": "A tank leaked.", "action": "Seal the tank.", "key": "a"})
    home.ok("promote", "a", "--user-asked")
    home.write("MEMORY.md", home.read("MEMORY.md").replace("the tank", "the zebrafish tank"))
    home.ok("forget", "a")
    assert holding(home, "zebrafish") == []


def test_the_changes_beside_it_can_still_be_undone(home):
    home.write(LEARNINGS, "## [LRN-001] Door\n\n### Summary\n" + "PIN is 4821 and " * 20 + "so on.\n")
    home.record({"summary": "Another.", "details": "Seen during the nightly run."})
    assert "PIN is 4821" in home.ok("forget", "LRN-001", "--dry-run")
    home.ok("forget", "LRN-001")
    assert holding(home, "4821") == []


def test_a_line_that_another_entry_shares_costs_that_entry_nothing(home):
    home.record({"summary": "Another.", "details": "Seen during the nightly run."})
    home.record({"summary": "PIN is 4821", "details": "Seen during the nightly run.", "key": "door"})
    home.ok("forget", "door")
    assert holding(home, "4821") == [] and home.json("history")["changes"][-1]["reason"] == "record"


def test_what_a_person_wrote_is_named_and_not_edited(home):
    home.record({"summary": "The zebrafish tank leaked.", "key": "a"})
    home.write("memory/2027-03-01.md", "The zebrafish tank leaked. What a day.\n")
    assert home.json("forget", "a")["still_quoted_in"] == ["memory/2027-03-01.md"]
    assert "zebrafish" in home.read("memory/2027-03-01.md")


def test_forget_asks_before_deleting_what_may_be_the_files_own_note(home):
    home.write(LEARNINGS, "## [LRN-001] Glazes\nCone 6.\n\n---\n\nRead this on Mondays.\n")
    assert "line 4" in home.refused("forget", "LRN-001")
    home.ok("forget", "LRN-001", "--whole")
    assert home.entries() == []


def test_of_two_entries_with_one_heading_and_summary_only_the_named_one_goes(home):
    home.write(LEARNINGS, ledger(entry(1, action="Do it one way."), entry(1, action="Do it another way.")))
    home.ok("forget", f"LEARNINGS.md:{home.entries()[0]['line']}")
    assert [row["action"] for row in home.entries()] == ["Do it another way."]


def test_a_json_lesson_is_forgotten(home):
    home.ok("record", "lesson", "--title", "Zebrafish", "--problem", "It leaked.", "--solution", "Seal the tank.")
    (path,) = home.store.rglob("lessons/*.jsonl")
    home.ok("forget", json.loads(path.read_text())["id"])
    assert holding(home, "Zebrafish") == []


def test_a_refused_forget_does_not_land_later(home):
    home.record({"summary": "The zebrafish tank leaked.", "key": "a"})
    (home.store / LEARNINGS).chmod(0o444)
    assert "read-only" in home.refused("forget", "a")
    (home.store / LEARNINGS).chmod(0o644)
    assert finish_forgetting(home.workspace(), "a") is None and len(home.entries()) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")
def test_after_a_kill_at_any_step_it_is_finished_or_never_began(home):
    for step in itertools.count(1):
        shutil.rmtree(home.store / ".learnings")
        home.write(LEARNINGS, ledger(entry(1), entry(2)))
        home.ok("update", "LRN-20260101-001", "--summary", "The zebrafish tank leaked.")
        if not forget_is_killed(home, step):
            break
        finish_forgetting(home.workspace())
        if len(home.entries()) == 2:
            forget(home.workspace(), "LRN-20260101-001")
        assert holding(home, "zebrafish") == [] and len(home.entries()) == 1, step
    assert step > 10


def forget_is_killed(home, step):
    child = os.fork()
    if child:
        return os.waitpid(child, 0)[1] != 0
    calls = itertools.count(1)
    sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and next(calls) == step and os._exit(7))
    try:
        forget(home.workspace(), "LRN-20260101-001")
    finally:
        os._exit(0)


def test_a_copy_in_another_store_goes_and_another_entry_with_its_key_stays(home):
    store, project = with_two_stores(home)
    home.record({"summary": "Something else.", "key": "a", "scope": "global"})
    copy = ledger(entry(1, fields=["Pattern-Key: a"]).replace("number 1", "zebrafish"))
    (project / LEARNINGS).write_text(copy)
    (store / ".learnings/ERRORS.md").write_text(copy)
    home.ok("forget", "LRN-20260101-001", cwd=project)
    assert holding(home, "zebrafish") == []
    assert [row["summary"] for row in home.entries()] == ["Something else."]


def test_a_string_is_masked_in_every_file_of_every_store(home):
    store, project = with_two_stores(home)
    home.record({"summary": f"Login is {SECRET} there.", "action": f"Use {SECRET} to log in.", "key": "a"}, cwd=project)
    home.ok("promote", "a", "--user-asked", cwd=project)
    home.ok("recall", "login", cwd=project)
    (store / "memory/2027-03-01.md").write_text(f"- told {SECRET} to Sam\n")
    state = store / ".learnings/.state/of-a-later-feature/rows.jsonl"
    state.parent.mkdir()
    state.write_text(json.dumps({"said": [f"密码 {SECRET}"], "count": 1}) + "\n")
    assert "memory/2027-03-01.md" in home.ok("forget", "--text", SECRET, "--dry-run")
    assert len(holding(home, "4821")) > 4
    assert home.json("forget", "--text", "-", stdin=SECRET + "\n")["still_quoted_in"] == []
    assert holding(home, "4821") == []
    assert json.loads(state.read_text()) == {"said": [f"密码 {MASK}"], "count": 1}
    assert f"Use {MASK} to log in." in (project / "MEMORY.md").read_text()
    assert "no store" in home.ok("forget", "--text", SECRET)


def test_a_key_that_spells_the_string_is_replaced_and_keeps_its_rule(home):
    home.record({"summary": "Login Tr0ub4dor9x fails.", "action": "Ask the owner first."})
    home.ok("promote", home.entries()[0]["id"], "--user-asked")
    (home.dir / ".config/self-evolve").mkdir(parents=True, exist_ok=True)
    (home.dir / ".config/self-evolve/job.log").write_text("promoted: Login Tr0ub4dor9x fails.\n")
    home.ok("forget", "--text", "Tr0ub4dor9x")
    assert holding(home, "0ub4dor") == []
    assert f"(key: {home.entries()[0]['pattern_key']})" in home.read("MEMORY.md")


def test_another_project_keeps_the_same_lesson_if_it_learned_it_by_itself(home):
    _, project = with_two_stores(home)
    for folder in (project, home.project("other")):
        home.record({"summary": "npm fails in this project.", "key": "a"}, cwd=folder)
    left = home.json("forget", "a", cwd=project)["still_quoted_in"]
    assert len(home.entries()) == 1 and left == [str(home.dir / ".self-evolve" / LEARNINGS)]


@pytest.mark.parametrize(("text", "cause"), [("abc", "at least"), ("20260101", "IDs, dates"), ("## [LRN", "IDs")])
def test_a_string_that_would_wreck_the_store_is_refused(home, text, cause):
    home.write(LEARNINGS, ledger(entry(1)))
    assert cause in home.refused("forget", "--text", text)


def test_a_file_that_cannot_be_changed_is_named(home):
    home.write("MEMORY.md", "- hunter2222\n").chmod(0o444)
    home.write("memory/2027-03-01.md", "- hunter2222\n")
    found = home.json("forget", "--text", "hunter2222")
    assert (found["masked_in"], found["still_quoted_in"]) == (["memory/2027-03-01.md"], ["MEMORY.md"])


def test_masking_keeps_json_valid():
    assert json.loads(Phrases(["123456", "summary"]).mask_file('{"at": 123456, "summary": "123456"}')) == {
        "at": 123456,
        "summary": MASK,
    }


def test_a_passphrase_of_short_words_leaves_the_key_that_was_made_from_it(home):
    home.record({"summary": "Otter plum kite opens the safe."})
    home.ok("forget", "--text", "Otter plum kite")
    assert b"otter" not in home.all_bytes().lower()


def test_files_that_are_only_read_are_named_and_left_alone(home):
    _, project = with_two_stores(home)
    for name in ("CLAUDE.local.md", "GEMINI.md", "CLAUDE.md"):
        (project / name).write_text("The door code is zebrafish42.\n")
    for flags in (["--dry-run"], []):
        gone = home.json("forget", "--text", "zebrafish42", *flags, cwd=project)
        assert gone["still_quoted_in"] == ["CLAUDE.local.md", "GEMINI.md"]
    assert sorted(holding(home, "zebrafish42")) == ["work/shop/CLAUDE.local.md", "work/shop/GEMINI.md"]


@pytest.mark.parametrize("quotation", ["`deploy --to zebrafish`", "deploy --to zebrafish --now"])
def test_a_captured_command_goes_with_the_lesson_that_quotes_it(home, quotation):
    agent = Claude(home, "s1")
    agent.tell("deploy --to zebrafish --now", error="Error: connection refused")
    agent.tell("deploy --to aquarium --now", error="Error: connection refused")
    assert holding(home, "zebrafish")
    home.record({"key": "k", "summary": f"Running {quotation} failed."})
    home.ok("forget", "k")
    assert holding(home, "zebrafish") == []
    assert holding(home, "aquarium")
