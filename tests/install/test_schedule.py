"""The daily job: where it is scheduled, and how it runs."""

import json
import os
import re
import shutil
import time

import pytest

from installing import User
from selfevolve.base.lock import Lock
from selfevolve.install import job
from selfevolve.install.session_start import log_path

EXPIRED = "- [P2][2020-01-01] An old note.\n"
LOG = ".config/self-evolve/job.log"


def run_as_cron(user):
    """Cron ends the command at a bare %, and drops the backslash before any other."""
    command = user.text(".crontab").splitlines()[-1].split(None, 5)[5]
    return user.shell(re.split(r"(?<!\\)%", command)[0].replace("\\%", "%"))


def test_the_line_runs_in_a_bare_shell_whatever_the_path_holds(home):
    user, folder = User(home), "it's 100% \\%mine; $x"
    home.env["CLAUDE_CONFIG_DIR"] = str(user.dir / folder)
    memory = user.write(f"{folder}/memory/MEMORY.md", EXPIRED)
    user.install()
    assert user.text(".crontab").startswith("30 19 * * * /")
    done = run_as_cron(user)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert "An old note" not in memory.read_text()


def test_the_time_can_be_set_and_is_remembered(home):
    user = User(home, ".claude")
    user.write(".crontab", "0 1 * * * first\n")
    user.install()
    user.write(".crontab", user.text(".crontab") + "0 2 * * * last\n")
    user.install("--at", "7:05")
    assert user.install()["changes"] == []
    assert [line[:4] for line in user.text(".crontab").splitlines()] == ["0 1 ", "5 7 ", "0 2 "]


@pytest.mark.parametrize("flags", [("--at", "24:00"), ("--at", ""), ("--host", "emacs"), ("--agent", "codex")])
def test_a_bad_option_is_refused_before_anything_changes(home, flags):
    user = User(home, ".claude")
    before = user.everything()
    home.refused("install", "--yes", *flags)
    assert user.everything() == before


def test_a_crontab_that_cannot_be_read_is_not_overwritten(home):
    user = User(home, ".claude")
    user.write("bin/crontab", '#!/bin/sh\n[ "$1" = -l ] || touch "$HOME/written"\necho "Permission denied" >&2; exit 1')
    assert "Permission denied" in home.json("install", "--yes")["problems"][0]
    assert not (user.dir / "written").exists()
    assert user.install("--no-schedule")["problems"] == []


def test_without_a_scheduler_the_line_is_printed(home):
    user = User(home, ".claude")
    home.env["PATH"] = str(user.dir / "nothing")
    line = user.install()["notes"][-1].partition("19:30: ")[2]
    assert user.shell(line).stdout == "daily: done\n"
    assert "your own scheduler" in user.uninstall()["notes"][0]


def test_the_job_follows_openclaw_in_and_out(home):
    user = User(home, ".claude").with_openclaw(gateway=False)
    assert "Gateway did not answer" in user.install("--at", "23:55")["notes"][-1] and user.text(".crontab")
    user.write("gateway.json", "[]")
    user.install()
    times = {job["id"]: job["schedule"]["expr"] for job in user.load("gateway.json")}
    assert times == {"self-evolve.daily": "55 23 * * *", "self-evolve.worksheet": "5 0 * * *"}
    assert not (user.dir / ".crontab").exists()
    user.uninstall("--host", "openclaw")
    assert user.load("gateway.json") == [] and run_as_cron(user).returncode == 0


def test_uninstall_can_be_finished_once_the_gateway_is_back(home):
    user = User(home).with_openclaw()
    before = user.everything()
    user.install()
    jobs = (user.dir / "gateway.json").rename(user.dir / "stopped")
    assert "start its Gateway" in home.json("uninstall", "--yes")["problems"][0]
    jobs.rename(user.dir / "gateway.json")
    user.uninstall()
    assert user.everything() == before


def test_runs_do_not_overlap(home):
    memory = home.write("MEMORY.md", EXPIRED)
    os.makedirs(os.path.dirname(log_path()))
    with Lock(log_path() + ".lock"):
        assert "skipped" in home.ok("job")
    assert memory.read_text() == EXPIRED
    home.ok("job")
    assert memory.read_text() != EXPIRED


def test_a_failure_is_reported_and_logged_and_the_log_is_capped(home):
    home.write(".learnings/config.json", "{")
    log = home.dir / LOG
    log.parent.mkdir(parents=True)
    for name in (log, log.with_suffix(".log.1")):
        name.write_text("\n" * (job.LOG_BYTES // 2))
    done = home.run("job")
    assert done.returncode == 1 and "config.json is not valid JSON" in done.stderr
    assert "config.json" in job.last_run()[0].error
    assert sum(path.stat().st_size for path in log.parent.glob("job.log*")) < job.LOG_BYTES


@pytest.mark.slow
def test_an_agent_is_run_only_on_request_and_only_on_its_own_store(home):
    user = User(home, ".claude", ".codex")
    report = "print(os.environ['SELF_EVOLVE_JOB'], sys.stdin.read(), file=open(os.path.expanduser('~/heard'), 'a'))"
    user.program("claude", f"import os, sys\n{report}\nprint({json.dumps({'permission_denials': [{}]})!r})")
    user.install()
    for diaries in (".claude/memory/daily", ".self-evolve/memory"):
        user.write(f"{diaries}/{time.strftime('%Y-%m-%d')}.md", f"- Lesson: always compress images in {diaries}.\n")
    assert run_as_cron(user).returncode == 0 and not (user.dir / "heard").exists()
    user.install("--agent", "claude-code")
    assert "1 of the agent's commands were denied" in run_as_cron(user).stderr
    assert user.text("heard").startswith("1 ") and "images in .claude" in user.text("heard")
    assert "images in .self-evolve" not in user.text("heard")
    user.install("--agent", "none")
    assert "--agent" not in user.text(".crontab")


@pytest.mark.slow
def test_a_host_that_the_user_deleted_does_not_keep_the_job(home):
    user = User(home, ".claude").with_openclaw()
    user.install()
    shutil.rmtree(user.dir / ".openclaw")
    (user.dir / "bin/openclaw").unlink()
    user.install()
    assert run_as_cron(user).returncode == 0
    user.uninstall()
    assert not (user.dir / ".config").exists()


def test_a_host_that_is_added_without_touching_the_schedule_leaves_it_sound(home):
    user = User(home, ".claude", ".codex")
    user.install("--host", "codex")
    user.install("--host", "claude-code", "--no-schedule")
    assert [check["status"] for check in user.doctor_without_hooks() if check["stage"] == "schedule"] == ["ok"]
