"""Habits: how they are learned, briefed, guarded, contradicted and recorded."""

import json
import os
import shutil
import sys

import pytest

from agents import Claude, Codex
from selfevolve.capture.briefing import MAX_CHARS
from selfevolve.capture.mistakes import MistakeSighting
from selfevolve.capture.records import habit_records
from selfevolve.capture.retention import prune
from selfevolve.capture.state import CaptureState

BSD_CAT = "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]"
NO_VARIABLE = "error: SHOP_URL is required"
TITLE = "Slips from earlier sessions"


@pytest.fixture(autouse=True)
def in_process(home):
    home.in_process = True


def slip_with_cat(home, *sessions, cwd=None):
    for session in sessions:
        agent = Claude(home, session, cwd)
        agent.after("cat -A menu.txt | head", f"call-{session}", 0, BSD_CAT)


def lack_variable(home, *sessions, cwd=None):
    for session in sessions:
        Claude(home, session, cwd).tell("bun test", NO_VARIABLE)


def work(home, *sessions):
    for session in sessions:
        Claude(home, session).tell("ls")


def test_a_user_with_no_history_gets_no_briefing(home):
    assert TITLE not in Claude(home, "s1").start()


def test_one_slip_behind_a_pipe_opens_the_next_session_its_subagents_and_a_compaction(home):
    slip_with_cat(home, "s1")
    agent = Claude(home, "s2")
    helper = Claude(home, "s2", agent_id="helper").event("SubagentStart")["additionalContext"]
    assert all("`cat -A` (`cat -vet` works)" in text for text in (agent.start(), agent.start("compact"), helper))


def test_the_machines_habits_hold_in_every_project_and_a_projects_do_not(home):
    slip_with_cat(home, "s1")
    lack_variable(home, "s1")
    elsewhere = Claude(home, "s2", home.project("other")).start()
    assert "cat -A" in elsewhere and "SHOP_URL" not in elsewhere and "SHOP_URL" in Claude(home, "s3").start()


def test_the_briefing_is_in_the_stores_language(home):
    slip_with_cat(home, "s1")
    home.write(".learnings/config.json", '{"language": "zh"}')
    assert "不支持 `cat -A`（可用 `cat -vet`）" in Claude(home, "s2").start()


def test_the_briefing_keeps_to_its_budget_and_leads_with_the_likeliest(home):
    from selfevolve.shell.catalogue import rows

    for row in rows():
        if not row.of_tool:
            Claude(home, "s1").after(row.example[0], row.name, 1, row.example[1])
    lack_variable(home, "s2", "s3")
    lines = [line for line in Claude(home, "s4").start().splitlines() if line.startswith("- ")]
    assert "SHOP_URL" in lines[0] and MAX_CHARS - 200 < sum(len(line) - 2 for line in lines) <= MAX_CHARS


def test_a_quiet_habit_stays_and_a_one_off_fades(home):
    slip_with_cat(home, "s1", "s2")
    lack_variable(home, "s1")
    work(home.on("2027-03-11"), *(f"later{number}" for number in range(45)))
    text = Claude(home, "last").start()
    assert "cat -A" in text and "SHOP_URL" not in text


def test_a_wrong_clock_wipes_nothing(home):
    slip_with_cat(home, "s1")
    Claude(home, "s1").say("Rename the marmalade module.")
    Claude(home.on("2031-03-10"), "s2").start()
    prune(home.workspace())
    prune(home.on("2027-03-11").workspace())
    assert "cat -A" in Claude(home, "s3").start() and b"marmalade" in home.all_bytes()


def test_a_wrong_clock_pins_nothing(home):
    slip_with_cat(home.on("2031-03-10"), "s1")
    Claude(home, "s1").say("Rename the marmalade module.")
    for day in ("2027-03-10", "2027-03-11"):
        Claude(home.on(day), day).start()
    assert b"marmalade" not in home.all_bytes()


def test_a_command_of_the_same_shape_is_denied_once(home):
    slip_with_cat(home, "s1")
    agent = Claude(home, "s2")
    assert not agent.tell("cat -n list.txt; grep -A 3 x list.txt").denial
    assert "cat -vet" in agent.tell("sed -n 1,5p list.txt | cat -A").denial
    assert not agent.tell("cat -A list.txt", BSD_CAT).denial


def test_a_checks_reminder_is_not_lost_with_a_denied_command(home):
    slip_with_cat(home, "s1")
    check = {"on": "command", "command": ["git commit"]}
    home.record({"summary": "Commits lacked a ticket.", "action": "Name the ticket.", "check": check})
    denial = Claude(home, "s2").tell("cat -A a && git commit -m x").denial
    assert "cat -vet" in denial and "Name the ticket." in denial


def test_a_habit_goes_when_its_command_works_and_is_slower_to_deny_again(home):
    slip_with_cat(home, "s1")
    agent = Claude(home, "s2")
    assert [bool(agent.tell("cat -A list.txt", output="a$").denial) for _ in range(2)] == [True, False]
    assert TITLE not in Claude(home, "s3").start()
    slip_with_cat(home, "s3")
    assert "cat -A" in Claude(home, "s4").start() and not Claude(home, "s4").tell("cat -A a", BSD_CAT).denial
    assert Claude(home, "s5").tell("cat -A a").denial


def test_a_hidden_error_contradicts_nothing(home):
    Claude(home, "s1").tell("rg x", "bash: rg: command not found")
    Claude(home, "s2").tell("rg x 2>/dev/null | wc -l", output="0")
    assert "`rg`" in Claude(home, "s3").start()


def test_a_missing_program_is_briefed_with_what_worked_but_never_denied(home):
    first = Claude(home, "s1")
    first.tell("python a.py", "bash: python: command not found")
    first.tell("python3 a.py")
    second = Claude(home, "s2")
    assert "`python` (`python3` works)" in second.start() and not second.tell("python b.py").denial
    assert TITLE not in Claude(home, "s3").start()


def test_what_a_missing_wrapper_wrapped_is_not_offered_in_its_place(home):
    Claude(home, "s1").tell("timeout 5 make", "zsh: command not found: timeout")
    Claude(home, "s1").tell("make")
    assert "PATH: `timeout`." in Claude(home, "s2").start()


def test_a_need_for_set_up_goes_after_three_sessions_without_it(home):
    lack_variable(home, "s1", "s2")
    briefed = []
    for session in ("s3", "s4", "s5"):
        Claude(home, session).tell("bun test")
        briefed.append("SHOP_URL" in Claude(home, "reader").start())
    assert briefed == [True, True, False]


def test_a_path_from_the_root_is_denied_in_the_folder_that_it_names(home):
    inner = home.project() / "app"
    (inner / "lib").mkdir(parents=True)
    Claude(home, "s1", inner).tell("cd app && make", "(eval):cd:1: no such file or directory: app")
    assert "already in `app`" in Claude(home, "s2", inner).tell("git add app/a.py").denial
    assert not Claude(home, "s3", inner).tell("cd lib; git add app/a.py").denial
    assert not Claude(home, "s4").tell("cd app").denial and not Codex(home, "s5", inner).before("cd app", "call")[0]
    (inner / "app").mkdir()
    assert not Claude(home, "s6", inner).tell("cd app").denial


def test_a_script_that_has_been_added_is_not_denied(home):
    Claude(home, "s1").tell("npm run lint", 'npm error Missing script: "lint"')
    assert Claude(home, "s2").tell("npm run lint").denial
    (home.project() / "package.json").write_text('{"scripts": {"lint": "true"}}')
    assert not Claude(home, "s3").tell("npm run lint").denial


def test_other_tools_have_habits_too_until_they_work(home):
    call = {"tool_name": "Skill", "tool_input": {"skill": "ship"}}
    for session in ("s1", "s2"):
        Claude(home, session).event("PostToolUseFailure", error="Unknown skill: ship", **call)
        Claude(home, session).event("PostToolUseFailure", tool_name="Edit", error="String to replace not found")
    home.ok("daily")
    assert [(row["where"], row["why"]) for row in home.entries()] == [("skill_load", "knowledge_gap")]
    assert "`ship`" in Claude(home, "s3").start()
    Claude(home, "s3").event("PostToolUse", **call)
    assert TITLE not in Claude(home, "s4").start()


def test_a_habits_entry_rewords_silences_and_forgets_it(home):
    slip_with_cat(home, "s1", "s2")
    home.ok("daily")
    (entry,) = home.entries()
    home.ok("update", entry["id"], "--action", "Show odd characters with od -c.")
    assert "- Show odd characters with od -c." in Claude(home, "s3").start()
    assert "od -c" in Claude(home, "s3").tell("cat -A a").denial
    home.ok("update", entry["id"], "--status", "wont_fix")
    assert TITLE not in Claude(home, "s4").start() and not Claude(home, "s4").before("cat -A a", "call")[0]
    home.ok("forget", entry["id"])
    home.ok("daily")
    assert not home.entries("--archived") and not habit_records(home.workspace())


def test_the_record_gives_the_rate_before_and_since_the_briefing(home):
    slip_with_cat(home, "s1", "s2")
    work(home, "s3")
    Claude(home, "s4").start()
    work(home, "s4", "s5", "s6", "s7")
    Claude(home, "s7").tell("cat -A a")
    (record,) = habit_records(home.workspace())
    assert (record.before, record.since, record.calls, record.stopped) == ((2, 3), (1, 4), 2, 1)


def test_a_project_store_leaves_the_machines_habits_to_the_home_store(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    (home.dir / ".claude").mkdir()
    shop = home.project()
    home.ok("env", "--init")
    home.ok("env", "--init", "--project", cwd=shop)
    for session in ("s1", "s2"):
        Claude(home, session, spawn=True).after("cat -A menu.txt | head", session, 0, BSD_CAT)
    home.ok("daily", cwd=shop)
    home.ok("weekly", cwd=shop)
    home.git(shop, "add", "-A")
    assert "cat -A" not in home.git(shop, "diff", "--cached")
    assert "cat -A" in Claude(home, "s3", home.project("other"), spawn=True).start()


@pytest.mark.parametrize(
    "program, scenery, command, briefed",
    [
        ("zsh", "", "zsh -c 'ls *.none'", "unmatched glob"),
        ("bash", "", "cd none && ls", "absolute paths"),
        ("bash", "", "no-such-program | head", "`no-such-program`"),
        ("git", "echo out > .gitignore; mkdir out; touch out/a", "git add out/a", "git ignores `out`"),
        ("git", "", "git status --cached 2>&1 | head -3", "`git status --cached`"),
        ("make", "echo 'all:' > Makefile", "make lint", "`make lint`"),
        ("python3", "", "python3 -c 'import walrus'", "`walrus`"),
        ("python3", """echo 'import os; os.environ["SHOP_URL"]' > a.py""", "python3 a.py", "`SHOP_URL`"),
    ],
)
def test_a_real_programs_error_is_briefed(home, program, scenery, command, briefed):
    home.env["PATH"] = os.path.dirname(sys.executable) + os.pathsep + home.env["PATH"]
    if not all(shutil.which(name, path=home.env["PATH"]) for name in ("bash", program)):
        pytest.skip(f"{program} is not installed")
    agent = Claude(home, "s1")
    agent.run(scenery or "true")
    agent.run(command)
    assert briefed in Claude(home, "s2").start()


def write_transcript(folder, session, cwd):
    common = {"sessionId": session, "cwd": str(cwd), "timestamp": "2027-03-01T10:00:00Z"}
    call = {"type": "tool_use", "id": session, "name": "Bash", "input": {"command": "cat -A menu.txt | head"}}
    result = {"type": "tool_result", "tool_use_id": session, "content": BSD_CAT}
    rows = [
        {**common, "type": "assistant", "message": {"content": [call]}},
        {**common, "type": "user", "toolUseResult": {}, "message": {"content": [result]}},
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{session}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_habits_reads_the_transcripts_on_disk_and_writes_nothing(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    assert "no past sessions" in home.ok("habits")
    for session in ("s1", "s2", "s3"):
        write_transcript(home.dir / ".claude/projects/shop", session, home.project())
    before = set(home.dir.rglob("*"))
    found = home.json("habits")
    assert [(row["kind"], row["sessions"]) for row in found["habits"]] == [("bsd-option", 3)]
    assert "cat -A" in found["briefing"][1] and set(home.dir.rglob("*")) == before


def test_habits_refuses_a_file_that_is_no_transcript(home):
    assert "no tool calls" in home.refused("habits", home.write("notes.jsonl", "[1, 2]\n"))


@pytest.mark.parametrize(
    "worktree", ["worktrees/shop/x", ".codex/worktrees/1f3a/shop", "shop-worktrees/x", "shop/.claude/worktrees/x"]
)
def test_a_deleted_worktree_counts_for_its_project(home, worktree):
    state = CaptureState(home.workspace(), dry_run=True)
    shop = state.place(str(home.project("shop")))
    state.habits(shop).count_session("2027-03-01")
    assert state.place(str(home.dir / "gone" / worktree)).project == shop.project
    assert state.place(str(home.dir / "gone/worktrees/mill/x")).project != shop.project


def test_a_habit_without_an_entry_is_silenced_by_recording_its_key(home):
    slip_with_cat(home, "s1")
    (record,) = habit_records(home.workspace())
    home.ok("record", "error", "--key", record.key, "--summary", "Not worth saying.", "--resolved")
    agent = Claude(home, "s2")
    assert TITLE not in agent.start() and not agent.tell("cat -A a").denial


def test_the_failures_that_the_first_release_stored_become_habits_once(home):
    with CaptureState(home.workspace()) as state:
        mistake = state.mistakes(state.place(str(home.project()))).get("cmd.command-1", "command")
        facts = {"day": "2027-03-01", "command": "python a.py", "error": "python: command not found"}
        mistake.add("s1", MistakeSighting.from_facts({**facts, "fix": "python3 a.py"}))
    prune(home.workspace())
    prune(home.workspace())
    (record,) = habit_records(home.workspace())
    assert record.before == (1, 1) and "`python` (`python3` works)" in Claude(home, "s2").start()


def test_installing_what_was_missing_is_not_denied_and_ends_the_habit(home):
    Claude(home, "s1").tell("cargo nextest run", "error: no such command: `nextest`")
    Claude(home, "s1").tell("jq . a.json", "bash: jq: command not found")
    agent = Claude(home, "s2")
    assert not agent.tell("cargo install cargo-nextest && cargo nextest run").denial
    agent.tell("brew install jq")
    assert TITLE not in Claude(home, "s3").start()


def test_an_option_that_a_script_may_have_gained_is_not_denied(home):
    Claude(home, "s1").tell("python3 tally.py --sum", "tally.py: error: unrecognized arguments: --sum")
    assert not Claude(home, "s2").tell("python3 tally.py --sum").denial


def test_a_module_that_had_yet_to_be_written_is_no_habit(home):
    agent = Claude(home, "s1")
    agent.tell("pytest", "E   ModuleNotFoundError: No module named 'coupon'")
    agent.edit()
    agent.tell("pytest")
    assert TITLE not in Claude(home, "s2").start()


def test_a_habit_with_nothing_to_name_gets_no_entry_and_the_default_branch_is_named(home):
    for session in ("s1", "s2"):
        Claude(home, session).tell("make && cargo test", "error: Operation not permitted (os error 1)")
        Claude(home, session).tell("git diff main", "fatal: ambiguous argument 'main': unknown revision or path")
    home.ok("daily")
    ledger = (home.store / ".learnings/ERRORS.md").read_text()
    assert "the branch `main`" in ledger and "sandbox" not in ledger


@pytest.mark.parametrize(("shell", "denied"), [("/bin/bash", False), ("/bin/zsh", True), ("", True)])
def test_a_habit_of_zsh_denies_nothing_in_a_bash_session(home, shell, denied):
    line = "grep -rn price --include=*.rb ."
    Claude(home, "s1").tell(line, "(eval):1: no matches found: --include=*.rb")
    slip_with_cat(home, "s1")
    home.in_process = False
    home.env["SHELL"] = shell
    agent = Claude(home, "s2", spawn=True)
    assert bool(agent.tell(line).denial) == denied
    assert agent.tell("cat -A a.txt").denial
