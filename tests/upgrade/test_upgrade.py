"""A store that a release wrote opens whole. write_store.py makes the samples."""

import json
from pathlib import Path

import pytest

DOCUMENTED = ("id", "status", "priority", "pattern_key", "recurrence", "last_seen", "summary", "action", "scope")
FEATURES = ".learnings/FEATURE_REQUESTS.md"


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.json")), ids=lambda path: path.stem)
def released(request, home):
    saved = json.loads(request.param.read_text(encoding="utf-8"))
    for name, text in saved["files"].items():
        home.write(name, text)
    home.in_process = True
    return saved


@pytest.fixture
def shop(home):
    project = home.project()
    home.git(project, "remote", "add", "origin", "https://git.example/team/shop.git")
    return project


def hook(home, folder, event, **more):
    payload = {"session_id": "c", "cwd": str(folder), "hook_event_name": event, **more}
    return home.ok("hook", "--host", "claude-code", stdin=json.dumps(payload), cwd=folder)


def documented(rows):
    return [[row[name] for name in DOCUMENTED] for row in rows]


def test_everything_in_it_is_read_and_nothing_is_rewritten(home, released):
    before = home.markdown()
    assert documented(home.entries("--archived")) == documented(released["entries"])
    assert "Dust the bisque" in home.ok("recall", "glaze crawled")
    assert "van is booked" in home.ok("recall", "van booked")
    (skill,) = home.json("skills", "list")["skills"]
    assert skill["status"] == "approved" and "Push the image" in home.ok("skills", "show", skill["name"])
    assert all(f'"e{number}"' in home.ok("episode", "--list", "--json") for number in range(3))
    assert "helm.rollback" in home.ok("rules")
    assert home.markdown() == before


def test_its_rules_and_guards_still_reach_the_agent(home, released, shop):
    standing = hook(home, shop, "SessionStart", source="startup")
    assert "Reverse the migration" in standing and "Indent with tabs" in standing
    call = {"tool_name": "Bash", "tool_input": {"command": "python a.py"}, "tool_use_id": "1"}
    assert "python3" in standing + hook(home, shop, "PreToolUse", **call)


def test_upkeep_loses_none_of_its_entries(home, released):
    home.on("2027-06-04").ok("daily")
    assert {row["id"] for row in home.entries("--archived")} >= {row["id"] for row in released["entries"]}


def test_its_changes_can_be_undone(home, released):
    home.ok("undo")
    assert "export.pdf" not in [row["pattern_key"] for row in home.entries()]
    home.ok("undo")
    assert "The van is booked" in home.read("MEMORY.md")


@pytest.mark.parametrize("note", ["", "A note written after the kill.\n"])
def test_a_change_that_it_left_half_done_is_finished(home, released, note):
    for name, text in released["left_by_a_kill"].items():
        home.write(name, text)
    home.write(FEATURES, note + home.read(FEATURES))
    assert [row["status"] for row in home.entries() if row["pattern_key"] == "export.pdf"] == ["resolved"]
    assert home.read(FEATURES).startswith(note) and not list(home.store.rglob("*.staged"))
