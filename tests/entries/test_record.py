import json

import pytest

from samples import ERRORS, LEARNINGS, entry, ledger, proven, sighting
from selfevolve.entries.ledgers import Ledgers, read_ledgers
from selfevolve.store.check_format import read_check


def test_one_task_counts_once_and_a_second_passes_the_gate(home):
    assert [row["outcome"] for row in home.record(*proven(tasks="aaa"))["results"]] == ["added", "merged", "merged"]
    assert home.run("vfm_verify.py", "mcp.token").returncode == 1
    home.record(sighting("b", key="MCP.Token"))
    report = home.json("verify", "mcp.token")
    assert (report["confidence"], report["recurrence"], report["tasks"], report["passed"]) == (80, 2, 2, True)
    assert home.json("verify", "mcp.tokn")["near"] == ["mcp.token"]


def test_the_hosts_session_outranks_a_named_task(home):
    home.env.update(CLAUDECODE="1", CLAUDE_CODE_SESSION_ID="f1fd1c4d-099d-4e96-9293-a3dfcd5aa913")
    assert home.record(*proven())["recurrence"] == 1


def test_an_old_entry_keeps_its_count_and_days(home):
    home.write(
        LEARNINGS,
        ledger(entry(1, idle=3, fields=["Pattern-Key: mcp.token", "Recurrence-Count: 4", "First-Seen: 2027-01-01"])),
    )
    home.record(sighting("a"))
    report = home.json("verify", "mcp.token")
    assert (report["recurrence"], report["tasks"], report["passed"]) == (5, 3, True)


def test_a_repeat_restores_from_the_archive(home):
    home.record(sighting("a"))
    home.on("2027-09-01").ok("evict")
    assert home.entries() == []
    assert home.record(sighting("b"))["outcome"] == "restored"
    assert [(row["path"], row["recurrence"]) for row in home.entries("--archived")] == [(ERRORS, 2)]


def test_opposite_advice_is_suggested_but_never_merged(home):
    first = home.record({"summary": "Indent this project with tabs.", "action": "Always indent with tabs."})
    second = home.record({"summary": "Indent this project with tabs.", "action": "Never indent with tabs."})
    assert second["outcome"] == "added" and [row["id"] for row in second["similar"]] == [first["id"]]


@pytest.mark.parametrize(
    ("keep", "kept", "dropped"), [("newer", "Log in again", "Refresh"), ("earlier", "Refresh", "Log in again")]
)
def test_differing_advice_suspends_the_rule_until_it_is_settled(home, keep, kept, dropped):
    home.record(*proven())
    home.ok("promote", "mcp.token")
    assert home.record(sighting("c", action="Log in again instead."))["conflict"]
    assert "Refresh" not in home.read("MEMORY.md") and home.entries()[0]["action"] == "Log in again instead."
    assert home.run("promote", "mcp.token").returncode == 1
    home.ok("update", "mcp.token", "--keep", keep)
    home.ok("promote", "mcp.token")
    assert kept in home.read("MEMORY.md") and dropped not in home.read("MEMORY.md") and dropped in home.read(ERRORS)


def test_superseding_in_a_full_file_loads_the_new_rule_and_not_the_old(home):
    home.write("MEMORY.md", "# Memory\n\n" + "- filler\n" * 300)
    old = home.record(*proven())["id"]
    home.ok("promote", "mcp.token")
    home.record(sighting("c", action="Use the service account.", supersedes=old))
    home.ok("promote", "mcp.token", "--user-asked")
    assert "service account" in "".join(home.read("MEMORY.md").splitlines()[:10]) and "Refresh" not in home.read(
        "MEMORY.md"
    )
    assert old in home.read(".learnings/archive/superseded-2027.md")
    assert home.json("verify", "mcp.token")["recurrence"] == 1


def test_long_text_is_kept_whole_or_the_reply_says_so(home):
    details = "A long account. " * 3000 + "The end."
    home.record(sighting("a", details=details))
    assert details in home.read(ERRORS)
    assert home.record(sighting("b", details="Other details."))["unstored"] == ["details"]
    assert "limit" in home.refused("record", "--stdin", stdin=json.dumps({"summary": "x" * 100_001}))


def test_updating_one_of_thirty_leaves_the_others_byte_for_byte(home):
    entries = [entry(number, summary=f"第 {number} 条 mixed 文字") for number in range(30)]
    home.write(LEARNINGS, ledger(*entries))
    home.ok("update", "lrn-20260101-007", "--status", "resolved")
    entries[7] = entries[7].replace("pending", "resolved")
    assert home.read(LEARNINGS) == ledger(*entries)


def test_an_ambiguous_id_is_refused_with_a_way_to_pick(home):
    home.write(LEARNINGS, ledger(entry(1, summary="First."), entry(1, summary="Second.")))
    assert "LEARNINGS.md:15 (Second.)" in home.refused("update", "LRN-20260101-001", "--status", "resolved")
    home.ok("update", "LEARNINGS.md:15", "--status", "resolved")
    assert [row["status"] for row in home.entries()] == ["pending", "resolved"]
    assert len(home.entries("--status", "fixed")) == 1 and "Second." in home.ok("show", "LEARNINGS.md:15")


def test_new_entries_follow_the_ledgers_labels(home):
    home.write(LEARNINGS, "## [LRN-20260101-001] x\n\n**状态**: pending\n")
    home.record({"summary": "先备份。", "action": "升级前先备份。"})
    assert "### 摘要\n先备份。" in home.read(LEARNINGS) and len(home.entries()) == 2


def test_a_lesson_is_one_json_line(home):
    home.write("memory/lessons/lessons.jsonl", '{"other": "schema"}')
    added = home.json(
        "record", "lesson", "--title", "Migrate first", "--solution", "Run\nmigrations.", "--tags", "db, deploy"
    )
    old, new = map(json.loads, home.read("memory/lessons/lessons.jsonl").splitlines())
    assert old == {"other": "schema"} and (new["id"], new["solution"], new["tags"]) == (
        added["id"],
        "Run\nmigrations.",
        ["db", "deploy"],
    )
    home.ok("forget", added["id"])
    assert b"Migrate first" not in home.all_bytes()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{broken", "not valid JSON"),
        ("[]", "not a JSON object"),
        ('{"summary": " "}', "summary is empty"),
        ('{"summary": 5}', "must be text"),
        ('{"summary": "x", "sumary": "y"}', "not a field"),
        ('{"summary": "x", "vfm": 101}', "0 to 100"),
        ('{"summary": "x", "examples": [5]}', "must be text"),
        ('{"summary": "x", "check": {"on": "never"}}', "check"),
        ('{"summary": "x", "kind": ["a"]}', "kind"),
        ('{"summary": "x", "key": "a) <b>"}', "letters, digits"),
        ('{"summary": "x", "resolved": "no"}', "true or false"),
        ('{"summary": "x", "action": "<what to do next time>"}', "placeholder"),
    ],
)
def test_a_bad_line_refuses_the_whole_batch(home, line, cause):
    message = home.refused("record", "--stdin", stdin=f'\ufeff{{"summary": "Fine."}}\r\n\r\n{line}\n')
    assert "line 3" in message and cause in message


def test_no_write_path_lets_a_secret_reach_the_disk(home):
    secret = "ghp_" + "Zq8x" * 9
    fields = dict.fromkeys(
        ("summary", "details", "action", "apply_when", "error", "context", "tags"), f"Use {secret} here"
    )
    home.record({**fields, "key": "a.b", "task": secret}, {**fields, "kind": "lesson"}, fields)
    home.ok("update", "a.b", "--action", f"Export TOKEN={secret} first.")
    home.ok("promote", "a.b", "--user-asked")
    home.refused("update", "a.b", "--key", secret)
    home.ok("daily")
    assert b"zq8xzq8x" not in home.all_bytes().lower()


def test_advice_of_several_lines_comes_back_from_a_dispute_as_it_was(home):
    steps = "1. Stop it.\n   - Wait.\n2. Start it."
    home.record(*({"summary": "It hangs.", "key": "k", "action": action} for action in (steps, "Reboot it.")))
    home.ok("update", "k", "--keep", "earlier")
    assert f"### Suggested Action\n{steps}\n" in home.read(".learnings/LEARNINGS.md")


def test_the_reply_names_a_fix_in_doubt_a_summary_not_kept_and_a_masked_secret(home):
    home.record({"summary": "It hangs.", "key": "k", "action": "Reboot it.", "resolved": True, "task": "a"})
    reply = home.ok("record", "learning", "--key", "k", "--summary", "No good, with password=hunter2")
    assert "after its fix" in reply and "own summary" in reply and "[REDACTED]" in reply


def test_a_key_means_this_projects_entry(home):
    for name in ("shop", "other"):
        home.record({"summary": f"In {name}.", "key": "k"}, cwd=home.project(name))
    assert "In other." in home.ok("show", "k", cwd=home.project("other"))


def test_a_json_lesson_answers_to_the_name_that_record_gave(home):
    name = home.record({"kind": "lesson", "title": "Migrate first", "solution": "Run the migrations."})["id"]
    home.ok("update", name, "--action", "Migrate, then restart.")
    assert home.json("show", name)["action"] == "Migrate, then restart."
    for _ in range(2):
        home.ok("feedback", name, "harmful")
    stored = json.loads(home.read("memory/lessons/lessons.jsonl"))
    assert (stored["solution"], stored["harmful"], stored["status"]) == ("Migrate, then restart.", 2, "deprecated")
    assert "JSON lesson" in home.refused("promote", name)


def test_checks_and_examples_are_readable_lines_that_a_repeat_adds_to(home):
    check = {"on": "edit", "adds": "<div | \\*\\*x"}
    home.record(sighting("a", check=check, examples=["sync my calendar"], imported_from="CLAUDE.md:3"))
    home.ok(
        "record",
        "error",
        "--key",
        "mcp.token",
        "--summary",
        "Again.",
        "--example",
        "book <b>it",
        "--example",
        "sync my calendar",
    )
    home.record(sighting("c", check=[check, {"on": "command", "command": ["gcal batch"]}]))
    (found,) = read_ledgers(home.workspace(), Ledgers.entries)
    assert found.examples == ["sync my calendar", "book <b>it"]
    assert [read_check(line).as_json()["on"] for line in found.checks] == ["edit", "command"]
    assert read_check(found.checks[0]).as_json()["adds"] == check["adds"]
    assert found.imported_from == "CLAUDE.md:3"


def test_an_entry_without_advice_is_pointed_out(home):
    home.record({"kind": "error", "key": "k", "summary": "It hung."}, sighting("a"))
    assert "No advice was found in 1 " in home.ok("list")
    assert "No advice" in home.ok("show", "k")
    assert "only what happened" in home.run("promote", "k", "--user-asked").stdout


def test_verify_lists_only_the_keys_that_recur(home):
    home.record(sighting("a", "once"), *proven("ready"), *proven("unconfirmed", resolved=False))
    listed = home.ok("verify", "--all").splitlines()
    assert [line.partition(":")[0] for line in listed] == ["ready", "unconfirmed", "3 keys"]
    assert len(home.json("verify", "--all")["keys"]) == 3
