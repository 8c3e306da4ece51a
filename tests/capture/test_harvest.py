import json
import shutil
import sqlite3
import subprocess
import time
import zlib
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from agents import BAD, ERROR, GOOD, Claude
from selfevolve.base.dates import shift
from selfevolve.capture import trace
from selfevolve.capture.harvest import harvest
from selfevolve.hosts import transcripts
from selfevolve.hosts.host import CLAUDE_CODE
from selfevolve.hosts.transcripts import Transcript
from selfevolve.store.switch import switch_off, switch_on

SAMPLES = Path(__file__).parent.parent / "capture" / "data" / "hosts"


@pytest.fixture(autouse=True)
def in_process(home):
    home.in_process = True


def claude_rows(home, session, calls=((BAD, ERROR), (GOOD, None)), prefix=None):
    common = {"sessionId": session, "cwd": str(home.project()), "timestamp": "2027-03-01T12:00:00.000Z"}
    for number, (command, error) in enumerate(calls):
        call = f"{prefix or session}-{number}"
        use = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}
        result = {"tool_use_id": call, "is_error": bool(error), "content": f"Exit code 1\n{error}" if error else ""}
        for kind, block in (("assistant", use), ("user", result)):
            yield json.dumps({"type": kind, "message": {"content": [block]}, **common}) + "\n"


def put(home, name, lines):
    path = home.dir / ".claude/projects/shop" / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(lines)
    return path


def counts(home, *args):
    found = home.json("harvest", *args)
    return found["prompts"], found["commands"], found["failures"]


def test_past_sessions_give_an_entry_and_a_guard_on_the_first_day(home):
    for session in ("s1", "s2"):
        put(home, session, claude_rows(home, session))
    assert len(home.json("harvest", "--dry-run")["added"]) == 1 and not home.markdown()
    assert not list(home.store.rglob("*.json*"))
    home.ok("harvest")
    assert [(row["recurrence"], row["last_seen"][:7]) for row in home.entries()] == [(2, "2027-03")]
    assert GOOD in Claude(home, "s3").tell(BAD).denial


@pytest.mark.parametrize("host, expected", [("claude-code", (0, 5, 2)), ("codex", (0, 5, 3))])
def test_recorded_headless_runs_give_no_prompt_but_every_command_in_one_task(home, host, expected):
    assert counts(home, SAMPLES / f"{host}-transcript.jsonl", SAMPLES / f"{host}-subagent.jsonl") == expected
    assert len(list(trace.traces(home.workspace()))) == 1


@pytest.mark.parametrize("compressed", [False, True])
def test_openclaws_database_is_read(home, compressed):
    if compressed and not shutil.which("zstd", path=home.env["PATH"]):
        pytest.skip("zstd is not installed")
    path = home.dir / ".openclaw/agents/main/agent/openclaw-agent.sqlite"
    path.parent.mkdir(parents=True)
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE session_windows (session_id PRIMARY KEY, session_key)")
        database.execute("CREATE TABLE transcript_events (session_id, seq, event_json, event_zstd, created_at)")
        for row in map(json.loads, (SAMPLES / "openclaw-transcript.jsonl").read_text().splitlines()):
            text, session = json.dumps(row["event"]), row["session_id"]
            stored = (None, subprocess.check_output(["zstd"], input=text.encode())) if compressed else (text, None)
            database.execute("INSERT OR IGNORE INTO session_windows VALUES (?, ?)", (session, row["session_key"]))
            database.execute("INSERT INTO transcript_events VALUES (?, ?, ?, ?, 0)", (session, row["seq"], *stored))
    if compressed:
        usual, home.env["PATH"] = home.env["PATH"], str(home.bin)
        assert "zstd" in home.json("harvest")["problems"][0]
        home.env["PATH"] = usual
    assert [counts(home), counts(home)] == [(1, 4, 2), (0, 0, 0)]


def test_it_resumes_wherever_a_transcript_was_cut(home):
    text = "".join(claude_rows(home, "s1"))
    total = 0
    for start in range(0, len(text), 97):
        path = put(home, "s1", text[start : start + 97])
        found = harvest(home.workspace(), [Transcript(CLAUDE_CODE, str(path))])
        total += found.counts["command"]
    assert total == 2
    assert [row["type"] for row in trace.read(home.workspace(), "s1")] == ["command", "fix", "command"]


def test_nothing_counts_twice_after_hooks_a_lost_cursor_or_a_fork(home):
    call = "toolu_01ABCDEFGHJKLMNPQRS"
    Claude(home, "s1").after(BAD, f"{call}-0", 1, ERROR)
    Claude(home, "s1").after(GOOD, f"{call}-1", 0, "")
    put(home, "s1", claude_rows(home, "s1", prefix=call))
    assert counts(home) == (0, 0, 0)
    (home.store / ".learnings/.state/harvest.json").unlink()
    put(home, "fork", claude_rows(home, "fork", prefix=call))
    home.ok("harvest")
    assert home.entries() == [], "it takes two sessions"


def test_what_follows_a_denied_command_is_no_fix(home):
    put(home, "s1", (row.replace("Exit code 1", "Denied by a hook") for row in claude_rows(home, "s1")))
    assert home.json("harvest")["fixes"] == 0


def test_a_replaced_transcript_is_read_from_its_start(home):
    path = put(home, "s", claude_rows(home, "s1"))
    home.ok("harvest")
    path.write_text("".join(claude_rows(home, "s2")))
    assert counts(home) == (0, 2, 1)


def test_damaged_and_oversized_rows_hide_no_others(home, monkeypatch):
    monkeypatch.setattr(transcripts, "MAX_LINE_BYTES", 2000)
    junk = ['{"type": "user", broken\n', '["type":"user"]\n', "\n", '{"type":"user","x":"' + "x" * 9000 + '"}\n']
    path = put(home, "s1", [*junk, '{"type":"user","message":5,"timestamp":[]}\n', *claude_rows(home, "s1")])
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    found = harvest(home.workspace(), [Transcript(CLAUDE_CODE, str(path))])
    assert (found.tally.damaged, found.counts["fix"]) == (3, 1)


def test_quoting_rules_or_running_this_tool_is_no_evidence(home):
    home.record({"summary": "npm fails here", "action": "Use pnpm here.", "key": "deps.manager"})
    before = home.markdown()
    own = ("python3 scripts/evolve.py show deps.manager", f"deps.manager {ERROR}")
    for session in ("s1", "s2"):
        put(home, session, claude_rows(home, session, [own, ("echo deps.manager worked", None)]))
    home.ok("harvest")
    assert home.markdown() == before and not list(trace.occasions(home.workspace()))


def test_a_command_awaiting_its_result_is_kept_without_its_secret(home):
    put(home, "s1", list(claude_rows(home, "s1", [(GOOD, None), ("./sync --token=ghp_" + "Zq8" * 12, None)]))[:3])
    home.ok("harvest")
    assert "./sync" in home.read(".learnings/.state/harvest.json") and "Zq8" not in home.read(
        ".learnings/.state/harvest.json"
    )


def test_each_session_goes_to_the_store_of_its_host_once_there_is_one(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    for session in ("s1", "s2"):
        put(home, session, claude_rows(home, session))
    assert "no store" in home.json("harvest")["problems"][0]
    home.ok("env_detect.py", "--init")
    assert home.json("harvest")["stores"] == [str(home.dir / ".claude/memory")] and len(home.entries()) == 1


def test_a_missing_path_is_refused(home):
    assert "nowhere" in home.refused("harvest", "nowhere")


def test_a_file_that_gives_no_event_is_named_each_time(home):
    put(home, "s1", claude_rows(home, "s1"))
    path = put(home, "strange", ['{"kind": "a format of tomorrow"}\n'])
    for _ in range(2):
        found = home.json("harvest")
        assert found["silent"] == [str(path)] and str(path) in found["problems"][0]


def test_a_fork_that_is_harvested_on_a_later_day_adds_only_its_own_events(home):
    def rows(session, calls):
        for number, line in enumerate(claude_rows(home, session, calls, prefix="call")):
            yield json.dumps({**json.loads(line), "uuid": f"row-{number}"}) + "\n"

    put(home, "s1", rows("s1", [(BAD, ERROR)]))
    assert counts(home) == (0, 1, 1)
    put(home, "fork", rows("fork", [(BAD, ERROR), (GOOD, None)]))
    assert counts(home) == (0, 1, 0)


def test_what_is_harvested_today_is_not_archived_tomorrow(home):
    for session in ("s1", "s2"):
        put(home, session, (row.replace("2027-03-01", "2026-05-04") for row in claude_rows(home, session)))
    assert home.json("harvest")["added"]
    home.ok("daily", "--today", shift(home.workspace().today, 1))
    assert "npm" in home.read(".learnings/ERRORS.md")


def test_a_project_that_is_off_is_not_harvested_even_after_it_is_on_again(home):
    put(home, "s1", claude_rows(home, "s1"))
    switch_off(str(home.project()))
    assert counts(home) == (0, 0, 0)
    switch_on([str(home.project())])
    assert counts(home) == (0, 0, 0)


def test_only_the_time_in_which_a_project_was_off_is_left_out_after_on(home, monkeypatch):
    for day in (1, 3, 5):
        rows = claude_rows(home, f"s{day}", [(f"make day-{day}", ERROR)])
        put(home, f"s{day}", [row.replace("2027-03-01", f"2027-03-0{day}") for row in rows])
    with monkeypatch.context() as clock:
        clock.setattr(time, "time", datetime(2027, 3, 2, 12).timestamp)
        switch_off(str(home.project()))
        clock.setattr(time, "time", datetime(2027, 3, 4, 12).timestamp)
        switch_on([str(home.project())])
    assert counts(home) == (0, 2, 2)
    assert "day-5" in captured_text(home) and "day-3" not in captured_text(home)


def test_a_command_that_ran_in_a_project_that_is_off_is_not_harvested(home):
    put(home, "s1", claude_rows(home, "s1", [("cd ../secret && make merger", ERROR), ("make lunch", ERROR)]))
    switch_off(str(home.project("secret")))
    counts(home)
    assert "lunch" in captured_text(home) and "merger" not in captured_text(home)


def test_a_call_without_a_result_is_not_kept_from_a_project_that_is_off(home):
    rows = list(claude_rows(home, "s1", [(BAD, ERROR), ("make merger-report", None)]))
    put(home, "s1", rows[:-1])
    switch_off(str(home.project()))
    counts(home)
    assert "s1.jsonl" in captured_text(home) and "merger" not in captured_text(home)


def test_no_ledger_is_written_while_git_is_merging(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    home.env["CLAUDECODE"] = "1"
    home.ok("env", "--init")
    store = home.dir / ".claude/memory"
    home.git(store, "init", "-q")
    home.git(store, "add", "-A")
    home.git(store, "commit", "-qm", "Add the store")
    merging = store / ".git/MERGE_HEAD"
    merging.touch()
    for name in ("s1", "s2"):
        put(home, name, claude_rows(home, name))
    assert counts(home) == (0, 4, 2)
    assert not home.entries("--kind", "error")
    merging.unlink()
    home.ok("daily")
    assert home.entries("--kind", "error")


def captured_text(home):
    files = Path(home.workspace().state("")).rglob("*.json*")
    return "".join(path.read_text("utf-8") for path in files)


def test_nothing_is_harvested_while_everything_is_disabled(home):
    put(home, "s1", claude_rows(home, "s1"))
    home.env["SELF_EVOLVE_DISABLE"] = "1"
    assert "SELF_EVOLVE_DISABLE" in home.refused("harvest")
    del home.env["SELF_EVOLVE_DISABLE"]
    assert counts(home) == (0, 2, 1)


def test_the_first_releases_cursors_hide_nothing_that_it_could_not_read(home):
    path = put(home, "s1", claude_rows(home, "s1"))
    cursor = {"offset": path.stat().st_size, "head": zlib.crc32(path.read_bytes()[:1024]), "calls": {"c": ["ls", "/"]}}
    home.write(".learnings/.state/harvest.json", json.dumps({str(path): cursor}))
    assert counts(home) == (0, 2, 1)
