import json
import os

import pytest

from support import SCRIPTS


@pytest.fixture
def user(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    return home


def found(user, cwd=None):
    reply = user.json("env_detect.py", cwd=cwd)
    return reply["host"], os.path.relpath(reply["workspace"], user.dir)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, ("none", ".self-evolve")),
        ({"CLAUDECODE": "1"}, ("claude-code", ".claude/memory")),
        ({"CLAUDECODE": "1", "CLAUDE_CONFIG_DIR": "~/other"}, ("claude-code", "other/memory")),
        ({"CLAUDE_PROJECT_DIR": "/x"}, ("none", ".self-evolve")),
        ({"CODEX_THREAD_ID": "t"}, ("codex", ".self-evolve")),
        ({"OPENCLAW_SHELL": "exec"}, ("openclaw", ".openclaw/workspace")),
        ({"OPENCLAW_CLI": "1", "OPENCLAW_PROFILE": "work"}, ("openclaw", ".openclaw-work/workspace")),
    ],
)
def test_each_host_has_its_own_store(user, variables, expected):
    user.env.update(variables)
    assert found(user) == expected


def test_openclaws_json5_config_beats_its_variable(user):
    (user.dir / ".openclaw").mkdir()
    config = (
        "// mine\n{ port: 0x1F, agents: { /* a */ defaults: { workspace: '~/a//b', }, entries: {main: {}, ops: {}} }, }"
    )
    (user.dir / ".openclaw/openclaw.json").write_text(config)
    (user.dir / "a/b/ops").mkdir(parents=True)
    user.env.update(OPENCLAW_SHELL="exec", OPENCLAW_WORKSPACE_DIR="/ignored")
    assert found(user) == ("openclaw", "a/b")
    assert found(user, user.dir / "a/b/ops") == ("openclaw", "a/b/ops")


def test_a_terminal_prefers_a_store_that_exists_to_a_host_that_does(user):
    (user.dir / ".openclaw").mkdir()
    assert found(user) == ("openclaw", ".openclaw/workspace")
    (user.dir / ".claude/memory/.learnings").mkdir(parents=True)
    assert found(user) == ("claude-code", ".claude/memory")
    assert user.json("env_detect.py")["diary"].endswith("memory/daily/2027-03-10.md")


def test_a_project_store_is_found_from_a_subfolder_and_a_worktree(user):
    project = user.project()
    (project / "src").mkdir()
    user.ok("env_detect.py", "--init", "--project", cwd=project / "src")
    user.git(project, "add", ".")
    user.git(project, "commit", "-m", "Start")
    user.git(project, "worktree", "add", user.dir / "tree")
    assert found(user, project / "src") == found(user, user.dir / "tree") == ("none", "work/shop")


def test_a_cloned_store_says_how_to_adopt_it(user):
    project = user.project()
    (project / ".learnings").mkdir()
    assert "--init" in user.ok("record", "learning", "--summary", "One.", cwd=project)
    assert user.json("daily", "--all")["stores"] == []
    user.ok("env_detect.py", "--init", cwd=project)
    assert "--init" not in user.ok("record", "learning", "--summary", "Two.", cwd=project)
    assert [store["workspace"] for store in user.json("daily", "--all")["stores"]] == [str(project)]
    assert ".state" not in user.git(project, "status", "--porcelain", "-uall")


def test_scope_is_the_remote_without_credentials(home):
    one, two = home.project("a/shop"), home.project("b/shop")
    home.git(one, "remote", "add", "origin", "https://me:hunter2@example.com/team/shop.git")
    home.git(two, "remote", "add", "origin", "git@example.com:team/shop")
    for project in (one, two, home.project("c/shop"), home.dir):
        home.record({"summary": "Same.", "key": "same", "task": project.parent.name}, cwd=project)
    scopes = [(row["scope"], row["recurrence"]) for row in home.entries()]
    assert scopes == [("example.com/team/shop", 2), (str(home.dir / "work/c/shop"), 1), ("global", 1)]


def test_init_never_overwrites(home):
    home.write("MEMORY.md", "mine")
    assert len(home.json("env_detect.py", "--init")["created"]) == 3
    assert home.read("MEMORY.md") == "mine" and home.entries() == []
    assert home.json("env_detect.py", "--init")["created"] == []
    assert json.loads((home.dir / ".config/self-evolve/config.json").read_text())["stores"] == [str(home.store)]


def test_a_mistyped_workspace_is_not_created(home):
    assert "not a folder" in home.refused("record", "learning", "--summary", "x", "--workspace", home.dir / "typo")


def test_a_script_runs_through_a_symlink(home):
    (home.dir / "link.py").symlink_to(SCRIPTS / "env_detect.py")
    assert home.json(home.dir / "link.py")["workspace"] == str(home.store)
