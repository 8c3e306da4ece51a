"""Which store holds or takes an entry, as seen from a project that has its own."""

import json
import subprocess

import pytest

from samples import ERRORS, LEARNINGS, proven, sighting

EPISODE = json.dumps({"task": "Build the parser", "status": "success"})


@pytest.fixture
def project(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    home.store = home.dir / ".self-evolve"
    (home.store / ".learnings").mkdir(parents=True)
    folder = home.project()
    (folder / ".learnings").mkdir()
    return folder


def keys(home, cwd):
    return [row["pattern_key"] for row in home.json("list", "--archived", cwd=cwd)["entries"]]


def test_a_global_lesson_is_reached_by_every_command(home, project):
    flags = ("--summary", "Too long.", "--action", "Answer briefly.", "--scope", "global", "--key", "k")
    home.ok("record", "learning", *flags, cwd=project)
    assert str(home.store / "MEMORY.md") in home.ok("promote", "k", "--user-asked", cwd=project)
    assert home.json("verify", "k", cwd=project)["promoted"]
    home.ok("update", "k", "--action", "Answer in one line.", cwd=project)
    home.ok("feedback", "k", "helped", cwd=project)
    assert "Helped: 1" in home.ok("show", "k", cwd=project)
    assert f"{home.store} has 1 more for here" in home.ok("list", cwd=project)
    assert "one line" in home.read("MEMORY.md")
    home.ok("forget", "k", cwd=project)
    assert keys(home, home.dir) == keys(home, project) == []


def test_each_line_of_a_batch_goes_to_its_own_store(home, project):
    home.record(sighting("a", "known"))
    rows = [sighting("b", "here"), sighting("b", "everywhere", scope="global"), sighting("b", "known")]
    results = home.record(*rows, cwd=project)["results"]
    assert [(row["key"], row["recurrence"]) for row in results] == [("here", 1), ("everywhere", 1), ("known", 2)]
    assert keys(home, project) == ["here"]
    assert keys(home, home.dir) == ["known", "everywhere"]


def test_a_refusal_in_one_store_leaves_the_other_alone(home, project):
    rows = [sighting("a", scope="global"), sighting("a", "new", supersedes="nothing")]
    home.refused("record", "--stdin", stdin="\n".join(map(json.dumps, rows)), cwd=project)
    assert not (home.store / ERRORS).exists()


def test_a_successor_goes_where_the_old_entry_is(home, project):
    home.record(sighting("a"))
    home.record(sighting("b", supersedes="mcp.token", action="Log in again."), cwd=project)
    assert keys(home, home.dir) == ["mcp.token", "mcp.token"]


def test_one_update_reaches_entries_of_two_stores(home, project):
    home.record({"summary": "One.", "key": "a"}, {"summary": "Two.", "key": "b", "scope": "global"}, cwd=project)
    home.ok("update", "a", "b", "--priority", "high", cwd=project)
    assert "high" in home.read(LEARNINGS)
    assert "high" in (project / LEARNINGS).read_text("utf-8")


def test_verify_does_not_show_another_projects_keys(home):
    home.record(*proven("merger.acme"), cwd=home.project("secret"))
    shop = home.project("shop")
    for words in (["--all"], ["merger"], ["merger.acme", "--json"]):
        assert "ERR-" not in home.run("verify", *words, cwd=shop).stdout
    assert "acme" not in home.run("verify", "merger", cwd=shop).stdout
    assert "merger.acme" in home.ok("verify", "--all")


def test_on_a_branch_without_the_store_git_can_still_go_back(home, project):
    home.git(project, "commit", "--allow-empty", "-m", "start")
    home.git(project, "branch", "bare")
    home.record(sighting("a", "tracked"), cwd=project)
    home.git(project, "add", "-A")
    home.git(project, "commit", "-m", "store")
    home.git(project, "checkout", "bare")
    home.record(sighting("a", "meanwhile"), cwd=project)
    home.git(project, "checkout", "-")
    assert home.json("show", "meanwhile", cwd=project)["scope"] == str(project)


def stop_in_a_rebase(home, project):
    home.record(sighting("a", "tracked"), cwd=project)
    for branch in ("one", "two"):
        home.git(project, "checkout", "--orphan", branch)
        (project / "file").write_text(branch)
        home.git(project, "add", "-A")
        home.git(project, "commit", "-m", branch)
    with pytest.raises(subprocess.CalledProcessError):
        home.git(project, "rebase", "one")


def test_nothing_is_written_that_an_abort_would_discard(home, project):
    home.in_process = True
    stop_in_a_rebase(home, project)
    for words in (
        ["update", "tracked", "--priority", "low"],
        ["promote", "tracked", "--user-asked"],
        ["feedback", "tracked", "helped"],
        ["check", "add", "tracked", "--command", "git push"],
        ["record", "error", "--summary", "Newer.", "--supersedes", "tracked"],
        ["record", "error", "--summary", "Newer.", "--workspace", project],
    ):
        assert "middle of a rebase" in home.refused(*words, cwd=project)
    episode = home.json("episode", stdin=EPISODE, cwd=project)["id"]
    assert ".learnings" not in home.git(project, "status", "--short")
    home.git(project, "rebase", "--abort")
    assert episode in home.ok("episode", "--list", cwd=project)
    home.ok("update", "tracked", "--priority", "low", cwd=project)


def test_what_settles_a_merge_runs_during_one(home, project):
    home.in_process = True
    home.record(sighting("a", "k", action="Use tabs."), sighting("b", "k", action="Never use tabs."), cwd=project)
    stop_in_a_rebase(home, project)
    for words in (["env", "--init"], ["merge-driver"], ["update", "k", "--keep", "newer"], ["undo"], ["forget", "k"]):
        home.ok(*words, cwd=project)


def test_an_episode_of_a_nested_repository_stays_out_of_the_outer_store(home, project):
    inner = home.project("shop/vendor/lib")
    episode = home.json("episode", stdin=EPISODE, cwd=inner)["id"]
    assert not any(b"vendor" in path.read_bytes() for path in project.glob(".learnings/**/*.jsonl"))
    assert episode in home.ok("episode", "--list", cwd=inner)
    home.ok("episode", "--forget", episode, cwd=inner)
    assert "No episodes" in home.ok("episode", "--list", cwd=inner)


def test_undo_reverses_the_latest_command_whichever_store_took_it(home, project):
    home.in_process = True
    home.record(sighting("a", "first"), cwd=project)
    home.record(sighting("a", "everywhere", scope="global"), cwd=project)
    home.record(sighting("a", "unrelated"), cwd=home.project("other"))
    assert str(home.store) in home.ok("undo", cwd=project)
    assert keys(home, project) == ["first"]
    assert keys(home, home.dir) == ["unrelated"]
    home.ok("undo", cwd=project)
    assert keys(home, project) == []
    assert "no change" in home.refused("undo", cwd=project)


def test_a_lesson_recorded_during_a_rebase_outlives_its_abort(home, project):
    stop_in_a_rebase(home, project)
    home.record(sighting("a", "meanwhile"), cwd=project)
    assert ".learnings" not in home.git(project, "status", "--short")
    home.git(project, "rebase", "--abort")
    assert home.json("show", "meanwhile", cwd=project)["scope"] == str(project)


def test_a_nested_repository_is_not_named_in_the_outer_ones_ledger(home, project):
    inner = home.project("shop/vendor/lib")
    home.record(sighting("a", "outer"), cwd=project)
    home.record(sighting("b", "outer"), sighting("b", "inner"), cwd=inner)
    assert "vendor" not in (project / ERRORS).read_text("utf-8")
    assert home.json("show", "outer", cwd=project)["recurrence"] == 2
    assert home.json("show", "inner", cwd=inner)["scope"] == str(inner)


def test_a_key_does_not_reach_another_projects_entry(home):
    home.record(*proven("deploy"), cwd=home.project("secret"))
    shop = home.project("shop")
    for words in (["show"], ["promote"], ["forget"], ["update", "--priority", "low"]):
        assert "no entry" in home.refused(*words, "deploy", cwd=shop)
    assert "deploy" not in home.ok("list", cwd=shop)
    assert "deploy" in home.ok("list")


@pytest.mark.parametrize("words", [["janitor"], ["daily"], ["remember", "Tea."]])
def test_a_clones_link_leads_no_write_outside_until_it_is_adopted(home, project, words):
    notes = home.dir / "notes.md"
    notes.write_text("- [P2][2020-01-01] Mine.\n")
    (project / "MEMORY.md").symlink_to(notes)
    assert "leads out of" in home.refused(*words, cwd=project)
    assert notes.read_text() == "- [P2][2020-01-01] Mine.\n"
    home.ok("env", "--init", cwd=project)
    home.ok(*words, cwd=project)
    assert notes.read_text() != "- [P2][2020-01-01] Mine.\n"
