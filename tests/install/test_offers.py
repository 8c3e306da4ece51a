"""What install offers: one memory for the coding hosts, and learning from past sessions."""

import json
from unittest import mock

import pytest

from installing import User

ERROR = "Exit code 1\n(eval):1: no matches found: --include=*.py"


@pytest.fixture
def user(home):
    with mock.patch("selfevolve.cli.install.examine", return_value=[]):
        yield User(home, ".claude", ".codex")


def at_a_terminal(user, answers):
    with mock.patch("selfevolve.cli.install.can_offer", return_value=True):
        return user.home.run("install", stdin=answers)


def as_host(user, marker, *words):
    with mock.patch.dict(user.home.env, {marker: "1"}):
        return user.home.ok(*words)


def with_past_sessions(user):
    for session in "abc":
        row = {"sessionId": session, "cwd": str(user.home.project()), "timestamp": "2027-03-09T10:00:00Z"}
        call = {"type": "tool_use", "id": session, "name": "Bash", "input": {"command": "grep -r x --include=*.py ."}}
        result = {"type": "tool_result", "tool_use_id": session, "is_error": True, "content": ERROR}
        rows = [
            {**row, "type": "assistant", "uuid": f"{session}1", "message": {"role": "assistant", "content": [call]}},
            {**row, "type": "user", "uuid": f"{session}2", "message": {"role": "user", "content": [result]}},
        ]
        user.write(f".claude/projects/shop/{session}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def test_one_memory_brings_both_hosts_lessons_together(user):
    assert any("--one-memory" in note for note in user.install()["notes"])
    as_host(user, "CLAUDECODE", "record", "learning", "--summary", "Zebras need a cache, a long one, and warming too.")
    as_host(user, "CODEX_THREAD_ID", "record", "learning", "--summary", "Fonts are huge.")
    user.install("--one-memory", "--host", "claude-code")
    for marker in ("CLAUDECODE", "CODEX_THREAD_ID"):
        listed = as_host(user, marker, "list")
        assert "Zebras" in listed and "Fonts" in listed
    assert f'"{user.dir}/.claude/memory"' in user.text(".codex/config.toml")
    assert user.install()["changes"] == []


def test_one_memory_leaves_openclaw_its_workspace(user):
    user.with_openclaw()
    user.install("--one-memory")
    assert ".openclaw/workspace" in as_host(user, "OPENCLAW_SHELL", "env")
    assert ".self-evolve" in as_host(user, "CLAUDECODE", "env")


def test_a_person_who_takes_the_offers_ends_with_their_habits_and_the_next_step(user):
    with_past_sessions(user)
    done = at_a_terminal(user, "\ny\n\n")
    assert "one memory for Claude Code and Codex" in done.stderr and "3 transcripts" in done.stderr
    assert "keeps getting wrong, in 3 sessions" in done.stdout and done.stdout.endswith("evolve.py import\n")
    assert f"{user.dir}/.claude/skills/self-evolve/scripts/evolve.py import" in done.stdout
    assert not (user.dir / ".claude/memory").exists()
    start = {"hook_event_name": "SessionStart", "session_id": "new", "cwd": str(user.home.project())}
    assert "zsh" in user.home.ok("hook", "--host", "claude-code", stdin=json.dumps(start))


def test_a_person_who_declines_has_no_session_read_and_is_not_asked_again(user):
    with_past_sessions(user)
    done = at_a_terminal(user, "n\ny\nn\n")
    assert "keeps getting wrong" not in done.stdout and "evolve.py harvest" in done.stdout
    assert at_a_terminal(user, "").stderr == ""


def test_yes_shows_the_habits_and_only_harvest_keeps_them(user):
    with_past_sessions(user)
    shown = user.install()
    assert shown["habits"]["sessions"] == 3 and "harvest" not in shown
    assert user.install("--harvest")["harvest"]["failures"] == 3
