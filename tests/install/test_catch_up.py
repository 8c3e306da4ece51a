"""A session's start runs upkeep that is overdue."""

import json
import os
import time
from unittest import mock

import pytest

from installing import User
from selfevolve.install import session_start

LONG_AGO = (0, 0)


def launches():
    with mock.patch("subprocess.Popen") as launch:
        session_start.catch_up()
    return launch.call_count


@pytest.fixture
def user(home, monkeypatch):
    monkeypatch.delenv("SELF_EVOLVE_WORKSPACE")
    return User(home, ".claude")


def test_the_hook_starts_the_job_without_waiting_for_it(user):
    memory = user.write(".claude/memory/MEMORY.md", "- [P2][2020-01-01] An old note.\n")
    assert "overdue" in user.install("--no-schedule")["notes"][-1]
    os.utime(session_start.receipt_path(), LONG_AGO)
    user.shell(
        user.our_hooks()["SessionStart"]["command"], json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
    )
    for _ in range(1200):
        if user.text(".config/self-evolve/job.log"):
            break
        time.sleep(0.05)
    assert "An old note" not in memory.read_text()


def test_only_for_a_user_who_installed_only_when_overdue_and_only_once(user):
    assert launches() == 0
    user.install()
    assert launches() == 0
    os.utime(session_start.receipt_path(), LONG_AGO)
    assert [launches(), launches()] == [1, 0]


def test_the_jobs_own_agent_does_not_start_it_again(user, monkeypatch):
    user.install()
    os.utime(session_start.receipt_path(), LONG_AGO)
    monkeypatch.setenv("SELF_EVOLVE_JOB", "1")
    assert launches() == 0
