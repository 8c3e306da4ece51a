import pytest

from selfevolve.store.locate import locate_at
from selfevolve.upkeep import share
from selfevolve.upkeep.transfer_store import move_store

LESSON = {"summary": "npm fails here.", "action": "Install with pnpm.", "key": "deps.pnpm"}
CHECK = {"on": "command", "command": ["npm install"], "effect": "block"}


@pytest.fixture
def shop(home):
    home.in_process = True
    del home.env["SELF_EVOLVE_WORKSPACE"]
    home.ok("env", "--init")
    return home.project()


def keys(home, folder):
    return sorted(row["pattern_key"] for row in home.json("list", "--archived", "--workspace", folder)["entries"])


def test_a_lesson_reaches_a_teammate_with_its_rule_and_check(home, shop):
    home.record({**LESSON, "check": CHECK}, {"summary": "Mine alone.", "key": "mine"}, cwd=shop)
    home.ok("promote", "deps.pnpm", "--user-asked", cwd=shop)
    assert len(home.json("share", cwd=shop)["shareable"]) == 2
    home.ok("share", "deps.pnpm", "--dry-run", cwd=shop)
    assert not (shop / ".learnings").exists()
    home.ok("share", "deps.pnpm", cwd=shop)
    assert (keys(home, home.dir / ".self-evolve"), keys(home, shop)) == (["mine"], ["deps.pnpm"])
    assert not any("pnpm" in path.read_text() for path in (home.dir / ".self-evolve/.learnings/rules").iterdir())
    home.git(shop, "add", "-A")
    assert str(home.dir) not in home.git(shop, "diff", "--cached")
    home.git(shop, "commit", "-qm", "Share")
    home.git(home.dir, "clone", "-q", shop, "teammate")
    assert "- [P0] Install with pnpm. (key: deps.pnpm)" in (home.dir / "teammate/MEMORY.md").read_text()
    assert "npm install" in home.ok("check", "list", cwd=home.dir / "teammate")
    assert home.json("merge-driver", cwd=shop)["changes"] == []


def test_all_takes_this_projects_lessons_and_no_others(home, shop):
    home.record(LESSON, {"summary": "For all.", "key": "all", "scope": "global"}, cwd=shop)
    home.record({"kind": "lesson", "summary": "Glaze", "action": "Dust the bisque."}, cwd=shop)
    home.record({"summary": "Theirs.", "key": "theirs"}, cwd=home.project("other"))
    theirs = home.json("show", "theirs")["id"]
    assert "another project" in home.refused("share", theirs, cwd=shop)
    assert len(home.json("share", "--all", cwd=shop)["shared"]) == 2
    assert keys(home, home.dir / ".self-evolve") == ["all", "theirs"]
    lessons = (shop / "memory/lessons/lessons.jsonl").read_text()
    assert "Dust the bisque" in lessons and str(shop) not in lessons


def test_a_global_lesson_stays_at_home_too(home, shop):
    home.record({**LESSON, "scope": "global"})
    for _ in range(2):
        home.ok("share", "deps.pnpm", cwd=shop)
    assert keys(home, home.dir / ".self-evolve") == keys(home, shop) == ["deps.pnpm"]


def test_a_move_that_was_cut_short_is_finished_without_a_double(home, shop, monkeypatch):
    home.record(LESSON, cwd=shop)
    with monkeypatch.context() as patched:
        patched.setattr(share, "leave", lambda *_: None)
        home.ok("share", "--all", cwd=shop)
    home.ok("share", "--all", cwd=shop)
    assert [row["recurrence"] for row in home.json("list", "--workspace", shop)["entries"]] == [1]
    assert keys(home, home.dir / ".self-evolve") == []


def test_what_cannot_be_shared_is_refused(home, shop):
    home.record({**LESSON, "source": "captured"}, cwd=shop)
    assert "captured" in home.refused("share", "deps.pnpm", cwd=shop)
    assert "inside the project" in home.refused("share", "--all")
    (shop / ".learnings").mkdir()
    assert "not adopted" in home.refused("share", "--all", cwd=shop)


def test_one_home_store_moves_into_another(home, shop):
    one, other = home.dir / ".claude/memory", home.dir / ".self-evolve"
    home.ok("env", "--init", "--workspace", one)
    for store, task in ((one, "a"), (other, "b")):
        words = ["--summary", "npm fails here.", "--action", "Install with pnpm.", "--key", "deps.pnpm"]
        home.ok("record", "learning", *words, "--task", task, "--workspace", store, cwd=shop)
        memory = (store / "MEMORY.md").read_text()
        (store / "MEMORY.md").write_text(memory.replace("## User\n", f"## User\n- [P0] Fact {task}\n"))
    home.ok("record", "learning", "--summary", "Tabs.", "--action", "Indent with tabs.", "--key", "tabs")
    home.ok("promote", "tabs", "--user-asked")
    (one / "daily/2027-03-09.md").write_text("- A day\n")
    stores = [locate_at(str(store), "2027-03-10") for store in (one, other)]
    assert [move_store(*stores), move_store(*stores)] == [2, 0]
    rows = home.json("list", "--workspace", other)["entries"]
    assert [(row["pattern_key"], row["recurrence"]) for row in rows] == [("deps.pnpm", 2), ("tabs", 1)]
    memory = (other / "MEMORY.md").read_text()
    assert "## User\n- [P0] Fact b\n- [P0] Fact a\n" in memory and memory.count("Indent with tabs.") == 1
    assert (other / "memory/2027-03-09.md").read_text() == "- A day\n"


def test_rules_from_private_files_are_published_neither_by_import_nor_by_share_all(home, shop):
    home.ok("env", "--init", "--project", cwd=shop)
    (shop / ".gitignore").write_text("LESSONS.md\n")
    (shop / "CLAUDE.md").write_text("- Always run the linter before a commit.\n")
    (shop / "CLAUDE.local.md").write_text("- Always log in to staging as walrus.\n")
    (shop / "LESSONS.md").write_text("- Never bill the walrus account twice.\n")
    rules = [row["rule"] for row in home.json("import", cwd=shop)["rules"]]
    assert len(rules) == 3
    home.ok("import", "--keep", *rules, cwd=shop)
    home.run("share", "--all", cwd=shop)
    home.ok("weekly", cwd=shop)
    home.git(shop, "add", ".learnings", "memory", "MEMORY.md")
    published = home.git(shop, "diff", "--cached")
    assert "linter" in published
    assert "walrus" not in published
    assert home.json("import", cwd=shop)["rules"] == []
