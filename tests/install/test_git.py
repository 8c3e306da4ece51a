"""Stores that git tracks: the merge driver, the job, and what an earlier version left in them."""

import pytest

from installing import User

STORE = ".claude/memory"
DRIVER = "merge.self-evolve.driver"


@pytest.fixture
def user(home):
    """One who keeps Claude Code's folder in git."""
    user = User(home, ".claude")
    home.git(user.dir / ".claude", "init", "-q")
    return user


def git(user, *words):
    return user.home.git(user.dir / ".claude", *words)


def commit(user):
    git(user, "add", "memory")
    git(user, "commit", "-qm", "Memory")


def test_the_merge_driver_runs_the_installed_copy_and_goes_with_it(user):
    before = user.everything()
    user.install()
    assert f"{user.dir}/.claude/skills/self-evolve/scripts/evolve.py merge-driver" in git(user, "config", DRIVER)
    assert git(user, "check-attr", "merge", "memory/MEMORY.md").endswith("self-evolve\n")
    assert user.install()["changes"] == []
    user.uninstall()
    assert user.everything() == before


def test_the_job_writes_nothing_during_a_rebase_and_that_is_no_failure(user):
    user.install()
    user.write(f"{STORE}/MEMORY.md", "- [P2][2020-01-01] An old note.\n")
    commit(user)
    git(user, "-c", "sequence.editor=sed -i.bak s/pick/edit/", "rebase", "-qi", "--root")
    user.home.ok("job")
    assert git(user, "status", "--porcelain", "memory") == ""
    git(user, "rebase", "--continue")
    user.home.ok("job")
    assert "An old note" not in user.text(f"{STORE}/MEMORY.md")


def test_doctor_names_the_tracked_files_that_hold_captured_commands(user):
    user.install()
    old = {
        ".learnings/archive/2026.md": "### Summary\n`vaultctl login s3cret` failed: `denied`\n",
        ".learnings/episodes/a.jsonl": '{"format": 1, "id": "session-1", "trace": "2026-01-01 9"}\n',
        ".learnings/skills/a/SKILL.md": "1. `vaultctl login s3cret`\n",
        ".learnings/skills/a/skill.json": '{"description": "Steps for a. Use for tasks like: Running vaultctl."}',
    }
    for name, text in {**old, ".learnings/episodes/b.jsonl": '{"format": 1, "id": "on-purpose"}\n'}.items():
        user.write(f"{STORE}/{name}", text)
    assert "privacy" not in {check["stage"] for check in user.doctor_without_hooks()}
    commit(user)
    (check,) = [check for check in user.doctor_without_hooks() if check["stage"] == "privacy"]
    assert check["status"] == "warning" and f": {', '.join(old)}. " in check["detail"]
    assert "s3cret" not in check["detail"]
