"""The main flows on Windows Python, each command a process with a CP1252 console. Run by `tests/run --windows`."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
import time
from unittest import mock

import pytest

from support import SCRIPTS, Home

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows Python")
ACTION = "Drain the payment queue before a database migration."
LESSON = {"key": "db.drain", "summary": "A database migration lost rows of the payment queue, 不对.", "action": ACTION}
PROMPT = "Plan the database migration for the payment queue."


@pytest.fixture
def user(tmp_path):
    """With Claude Code and Codex, and a name that needs quoting in every shell."""
    user = Home(tmp_path / "Zoë O'Neil")
    del user.env["SELF_EVOLVE_WORKSPACE"]
    shutil.rmtree(user.store)
    user.store = user.dir / ".claude" / "memory"
    user.env["CLAUDECODE"] = "1"
    for folder in (".claude", ".codex"):
        (user.dir / folder).mkdir()
    return user


@pytest.fixture
def installed(user):
    with mock.patch("selfevolve.cli.install.examine", return_value=[]):
        assert user.call("install", "--yes", "--no-schedule", "--host", "claude-code").returncode == 0
    return user


def shop(user):
    """A repository, made by hand since there is no git under wine."""
    git = user.dir / "my shop" / ".git"
    git.mkdir(parents=True, exist_ok=True)
    (git / "HEAD").write_text("ref: refs/heads/main\n")
    return git.parent


def settings(user):
    return json.loads((user.dir / ".claude/settings.json").read_bytes())


def hook(user, event, session="s", **fields):
    """Run the installed command, split as sh splits it; tests/install runs such lines in real shells."""
    line = settings(user)["hooks"][event][0]["hooks"][0]["command"]
    payload = {"hook_event_name": event, "session_id": session, "cwd": str(shop(user)), **fields}
    argv = shlex.split(line.partition("; exit 0")[0])
    done = subprocess.run(
        argv, input=json.dumps(payload, ensure_ascii=False).encode(), env=user.env, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return json.loads(done.stdout or "{}").get("hookSpecificOutput", {})


def powershell(command):
    return {"tool_name": "PowerShell", "tool_input": {"command": command}, "tool_use_id": command}


def test_install_doctor_and_uninstall(user):
    user.env["PATH"] += os.pathsep + os.path.join(user.env["SYSTEMROOT"], "System32")
    (user.dir / ".claude/settings.json").write_bytes(b'{\r\n  "model": "x"\r\n}\r\n')
    before = user.all_bytes()
    try:
        first = user.json("install", "--yes", "--mcp")
        assert first["problems"] == []
        assert any("scheduled task" in change["what"] for change in first["changes"])
        assert not any("refused" in note for note in first["notes"]), first["notes"]
        assert user.json("install", "--yes")["changes"] == []
        checks = {check["stage"]: check for check in user.json("doctor")["checks"]}
        assert [stage for stage, check in checks.items() if check["status"] != "ok"] == ["codex"]  # it waits for trust
        assert "Task Scheduler" in checks["schedule"]["detail"]
    finally:
        removed = user.json("uninstall", "--yes")
    assert removed["problems"] == []
    assert user.all_bytes() == before


def test_the_job_runs_without_a_console(installed):
    installed.write("MEMORY.md", "- [P2][2020-01-01] An expired note.\r\n")
    pythonw = os.path.join(os.path.dirname(sys.executable), "pythonw.exe")
    script = installed.dir / ".claude/skills/self-evolve/scripts/evolve.py"
    assert subprocess.run([pythonw, "-ES", script, "job"], env=installed.env).returncode == 0
    assert "An expired note." not in installed.read("MEMORY.md")


def test_a_lesson_is_recorded_promoted_and_delivered(installed):
    installed.record(LESSON)
    assert ACTION in hook(installed, "UserPromptSubmit", prompt=PROMPT)["additionalContext"]
    installed.ok("promote", "db.drain", "--user-asked")
    assert ACTION in hook(installed, "SessionStart", session="next")["additionalContext"]
    assert "不对" in installed.ok("recall", "payment queue")


def test_a_command_that_a_hook_prints_is_allowed_by_a_rule(installed):
    said = hook(installed, "SessionStart").get("additionalContext", "")
    said += hook(installed, "UserPromptSubmit", prompt="From now on, always use pnpm.").get("additionalContext", "")
    rules = [rule for rule in settings(installed)["permissions"]["allow"] if rule.endswith(" record *)")]
    tools = {rule.partition("(")[0] for rule in rules if rule.partition("(")[2].rstrip("*)") in said}
    assert tools == {"Bash", "PowerShell"}, said


def test_a_failure_in_powershell_is_captured(installed):
    error = "Exit code 1\nglazer: The term 'glazer' is not recognized as a name of a cmdlet, function, script file, or executable program."  # noqa: E501
    for session in "ab":
        hook(installed, "PostToolUseFailure", session, **powershell("glazer build"), error=error)
    installed.ok("daily")
    assert "glazer" in installed.ok("list", cwd=shop(installed))


def test_checks_hold_in_powershell_and_on_paths_with_backslashes(installed):
    project = shop(installed)
    push = {"on": "command", "command": ["git push --force"], "effect": "block"}
    edit = {"on": "edit", "path": ["db/migrations/**"], "effect": "block"}
    installed.record(
        {"key": "git.force", "summary": "A forced push lost work.", "action": "Push plainly.", "check": push},
        {"key": "db.edit", "summary": "A migration was edited.", "action": "Add a new one.", "check": edit},
        cwd=project,
    )
    assert (
        hook(installed, "PreToolUse", **powershell("git status; git.exe push --force"))["permissionDecision"] == "deny"
    )
    written = {"file_path": str(project / "db" / "migrations" / "1.sql"), "content": "drop table orders;"}
    assert hook(installed, "PreToolUse", tool_name="Write", tool_input=written)["permissionDecision"] == "deny"


def test_a_reader_that_holds_a_ledger_open_for_a_moment_does_not_fail_a_change(home):
    home.record(LESSON)
    with open(home.store / ".learnings/LEARNINGS.md", "rb") as reader:
        threading.Timer(1.5, reader.close).start()
        home.ok("update", "db.drain", "--action", "Stop the workers first.")
    assert "Stop the workers first." in home.read(".learnings/LEARNINGS.md")


def test_a_change_that_was_reported_as_failed_does_not_land_later(home):
    home.record(LESSON)
    with open(home.store / ".learnings/LEARNINGS.md", "rb"):
        done = home.run("record", "learning", "--key", "db.drain", "--summary", "Again.", "--task", "second")
    home.record({"summary": "Something else."})
    assert ("second" in home.read(".learnings/LEARNINGS.md")) == (done.returncode == 0), done


def test_compacting_a_chinese_memory(home):
    notes = "".join(f"- 第{number}次部署的记录，服务正常。\r\n" for number in range(300))
    home.write("MEMORY.md", f"# 记忆\r\n\r\n## 部署日志\r\n\r\n{notes}")
    home.ok("memory-janitor.py", "--compact")
    assert len(home.read("MEMORY.md").splitlines()) <= 200
    assert "第7次部署" in home.ok("recall", "第7次部署的记录")


def test_upkeep_undo_and_forget(home):
    home.record(LESSON)
    home.write("memory/2027-03-09.md", "# 今天\r\n\r\n- Lesson: always compress images first.\r\n")
    for words in (["daily"], ["weekly"], ["rules"], ["report"], ["status"], ["vfm_verify.py", "--all"]):
        assert home.run(*words).stderr == ""
    home.ok("eviction_score.py")
    home.ok("bias_audit.py")
    home.ok("update", "db.drain", "--action", "Stop the workers first.")
    home.ok("undo")
    assert ACTION in home.ok("show", "db.drain")
    home.ok("forget", "db.drain")
    assert b"payment queue" not in b"".join(home.markdown().values())


def test_writers_at_the_same_time_lose_nothing(home):
    record = [sys.executable, SCRIPTS / "evolve.py", "record", "learning", "--summary"]
    summaries = ["Zebras need a cache.", "Fonts are huge.", "The queue drains slowly.", "Tags go unsigned."]
    writers = [subprocess.Popen([*record, summary], env=home.env, stdout=subprocess.DEVNULL) for summary in summaries]
    assert [writer.wait() for writer in writers] == [0] * len(summaries)
    assert {entry["summary"] for entry in home.entries()} == set(summaries)


def test_overdue_upkeep_is_caught_up(installed):
    installed.write("MEMORY.md", "- [P2][2020-01-01] An expired note.\n")
    config = installed.dir / ".config/self-evolve"
    os.utime(config / "install.json", (0, 0))
    hook(installed, "SessionStart")
    for _ in range(600):
        if (config / "job.log").read_bytes():
            break
        time.sleep(0.1)
    assert "An expired note." not in installed.read("MEMORY.md")


def test_harvest_reads_a_transcript_with_windows_paths(installed):
    row = {"sessionId": "old", "cwd": str(shop(installed)), "timestamp": "2027-03-09T10:00:00Z"}
    call = {"type": "tool_use", "id": "1", "name": "PowerShell", "input": {"command": "glazer build"}}
    result = {"type": "tool_result", "tool_use_id": "1", "is_error": True, "content": "Exit code 1\nno glazer"}
    rows = [
        {**row, "type": "assistant", "uuid": "a", "message": {"role": "assistant", "content": [call]}},
        {**row, "type": "user", "uuid": "b", "message": {"role": "user", "content": [result]}},
    ]
    transcript = installed.dir / ".claude/projects/shop/old.jsonl"
    transcript.parent.mkdir(parents=True)
    transcript.write_text("".join(json.dumps(row) + "\n" for row in rows))
    assert installed.json("harvest")["commands"] == 1
    installed.ok("habits")


def test_the_demo_a_bundle_and_a_script_copied_alone(installed):
    installed.ok("demo")
    installed.ok("bundle", "single")
    shutil.copy(SCRIPTS / "bias_audit.py", installed.dir)
    for script in ("single/bias_audit.py", "bias_audit.py"):
        done = subprocess.run(
            [sys.executable, script, "--json"], cwd=installed.dir, env=installed.env, capture_output=True
        )
        assert json.loads(done.stdout)["passed"]
