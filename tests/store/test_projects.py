"""Which project a folder is in, as projects are renamed, nested, switched off or left in the middle of a rebase."""

import json
import os
import subprocess

import pytest

from selfevolve.hosts.homes import adopted_stores
from selfevolve.store.locate import every_store, git_obstacle, locate, locate_at, nearest_adopted, stores_in_view
from selfevolve.store.switch import is_off

TABS = {"summary": "The owner wants tabs.", "action": "Indent with tabs.", "key": "style.tabs"}


@pytest.fixture(autouse=True)
def home_store(home, monkeypatch):
    home.in_process = True
    del home.env["SELF_EVOLVE_WORKSPACE"]
    monkeypatch.delenv("SELF_EVOLVE_WORKSPACE")
    home.ok("env", "--init")


def folder(home, name):
    path = home.dir / name
    path.mkdir(parents=True, exist_ok=True)
    return path


def recalls_tabs(home, place):
    return "Indent with tabs" in home.run("recall", "indent tabs", cwd=place).stdout


def hook(home, place, event, session="s", **more):
    payload = {"session_id": session, "cwd": str(place), "hook_event_name": event, **more}
    return home.ok("hook", "--host", "codex", stdin=json.dumps(payload), cwd=place)


def commit(home, project, name="README", text="one\n"):
    (project / name).write_text(text)
    home.git(project, "add", "-A")
    home.git(project, "commit", "-qm", text)


@pytest.mark.parametrize("own_store", [False, True])
@pytest.mark.parametrize(
    "remotes", [("", ""), ("", "git@h:a/b"), ("git@h:a/b", "git@h:a/b"), ("git@h:a/b", "git@h:c/d")]
)
def test_memory_follows_a_project_that_is_moved(home, own_store, remotes):
    project = home.project()
    before, after = remotes
    if before:
        home.git(project, "config", "remote.origin.url", before)
    if own_store:
        home.ok("env", "--init", "--project", cwd=project)
    home.record({**TABS, "check": {"on": "command", "command": ["expand"], "effect": "block"}}, cwd=project)
    home.ok("promote", "style.tabs", "--user-asked", cwd=project)
    project_id = locate(cwd=str(project)).project_id
    moved = project.rename(home.dir / "renamed")
    if after:
        home.git(moved, "config", "remote.origin.url", after)
    assert "Indent with tabs" in hook(home, moved, "SessionStart", source="startup")
    assert "deny" in hook(home, moved, "PreToolUse", tool_name="Bash", tool_input={"command": "expand a.py"})
    home.record({**TABS, "task": "later"}, cwd=moved)
    assert [row["recurrence"] for row in home.json("list", cwd=moved)["entries"]] == [2]
    assert locate(cwd=str(moved)).project_id == project_id
    assert (str(moved) in [store.root for store in every_store("2027-03-10")]) == own_store
    assert str(project) not in adopted_stores()


def test_a_new_project_in_the_place_of_one_that_moved_shares_nothing_with_it(home):
    project = home.project()
    os.utime(project / ".git/description", (1, 1))
    home.record(TABS, cwd=project)
    moved = project.rename(home.dir / "renamed")
    hook(home, moved, "SessionStart", source="startup")
    home.record({"summary": "The newcomer wants quinces."}, cwd=home.project())
    assert recalls_tabs(home, moved) and not recalls_tabs(home, project)
    assert ["newcomer" in home.run("recall", "quinces", cwd=place).stdout for place in (project, moved)] == [
        True,
        False,
    ]
    assert locate(cwd=str(project)).project_id != locate(cwd=str(moved)).project_id


def test_a_copy_beside_a_project_is_another_project(home):
    project = home.project()
    home.record(TABS, cwd=project)
    subprocess.run(["cp", "-Rp", project, home.dir / "copy"], check=True)
    assert recalls_tabs(home, project) and not recalls_tabs(home, home.dir / "copy")


def test_a_nested_repository_sees_the_lessons_of_the_one_around_it(home):
    outer, inner = home.project(), home.project("shop/vendor/lib")
    home.record(TABS, cwd=outer)
    home.record({"summary": "The library wants quinces."}, cwd=inner)
    assert recalls_tabs(home, inner)
    assert "quinces" not in home.run("recall", "quinces", cwd=outer).stdout.replace("'quinces'", "")


def test_a_nested_clones_store_is_passed_over_for_the_one_around_it(home):
    outer, inner = home.project(), home.project("shop/vendor/lib")
    home.ok("env", "--init", "--project", cwd=outer)
    (inner / ".learnings").mkdir()
    found = locate(cwd=str(inner))
    assert nearest_adopted(found).root == str(outer)
    assert [store.root for store in stores_in_view(found)] == [str(inner), str(outer), str(home.dir / ".self-evolve")]


def test_a_folder_without_git_is_its_own_scope(home):
    acme = folder(home, "clients/acme")
    home.record(TABS, cwd=acme)
    home.record({**TABS, "task": "b"}, cwd=folder(home, "clients/acme/src"))
    assert [(row["scope"], row["recurrence"]) for row in home.entries()] == [(str(acme), 2)]
    assert recalls_tabs(home, acme / "src")
    assert not any(recalls_tabs(home, place) for place in (folder(home, "clients/other"), home.project(), home.dir))


def test_the_home_folder_and_a_program_that_names_its_store_are_global(home):
    assert locate(cwd=str(home.dir)).scope == "global"
    assert locate(str(home.store), cwd=str(folder(home, "app"))).scope == "global"


@pytest.mark.parametrize("make", ["mkdir", "touch"])
def test_an_empty_git_makes_no_project(home, make):
    project = home.project()
    getattr(folder(home, "work/shop/src") / ".git", make)()
    assert locate(cwd=str(project / "src")).scope == str(project)


def test_off_covers_a_project_its_worktrees_and_its_next_name(home):
    project, other = home.project(), home.project("other")
    commit(home, project)
    home.git(project, "worktree", "add", "-q", home.dir / "tree")
    home.record(TABS, cwd=project)
    home.ok("promote", "style.tabs", "--user-asked", cwd=project)
    home.ok("off", cwd=folder(home, "work/shop/src"))
    assert [is_off(str(place)) for place in (project, home.dir / "tree", other)] == [True, True, False]
    moved = project.rename(home.dir / "renamed")
    assert hook(home, moved, "SessionStart", source="startup") == ""
    hook(home, moved, "UserPromptSubmit", prompt="No, that is wrong: the walrus merger closes on Friday.")
    assert b"walrus" not in home.all_bytes()
    home.ok("on", cwd=moved)
    assert "Indent with tabs" in hook(home, moved, "SessionStart", source="startup")


def test_on_does_not_turn_on_more_than_this_project(home):
    project = home.project()
    home.ok("off", cwd=project.parent)
    assert str(project.parent) in home.refused("on", cwd=project)
    assert home.json("env", cwd=project)["off"]


@pytest.mark.parametrize(("value", "off"), [("1", True), ("true", True), ("0", False), ("", False)])
def test_the_variable_turns_everything_off(home, monkeypatch, value, off):
    monkeypatch.setenv("SELF_EVOLVE_DISABLE", value)
    assert is_off(str(home.dir)) == off


def test_upkeep_waits_for_a_rebase_and_for_a_branch_that_has_the_store(home):
    project = home.project()
    commit(home, project)
    home.git(project, "branch", "bare")
    home.ok("env", "--init", "--project", cwd=project)
    store = locate_at(str(project), "2027-03-10")
    commit(home, project, text="two\n")
    home.git(project, "branch", "with-store")
    assert git_obstacle(store) == ""
    home.git(project, "checkout", "-q", "bare")
    assert "branch" in git_obstacle(store)
    commit(home, project, text="three\n")
    with pytest.raises(subprocess.CalledProcessError):
        home.git(project, "rebase", "with-store")
    assert "rebase" in git_obstacle(store)
    home.git(project, "rebase", "--skip")
    assert git_obstacle(store) == ""
