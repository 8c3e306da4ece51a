"""Lesson files that are read where people keep them."""

import json
import os

import pytest

from samples import LEARNINGS, entry, ledger
from selfevolve.hosts.host import CLAUDE_CODE, CODEX
from selfevolve.search.recall import recall, relevant_lessons
from selfevolve.search.render import render_lessons
from selfevolve.store.locate import locate

RULE = "Always degrease the derailleur cassette before waxing."
ASK = "wax the derailleur cassette"


@pytest.fixture
def shop(home, monkeypatch):
    """A project of a Claude Code user who has a home store."""
    del home.env["SELF_EVOLVE_WORKSPACE"]
    monkeypatch.delenv("SELF_EVOLVE_WORKSPACE")
    home.in_process = True
    (home.dir / ".claude").mkdir()
    home.ok("env", "--init")
    return home.project()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def adopt(home, project):
    home.ok("env", "--init", "--project", cwd=project)


def found(folder, query="derailleur"):
    return [result.text for result in recall(locate(cwd=str(folder), host=CLAUDE_CODE), query).results]


def delivered(folder, host=CLAUDE_CODE):
    return [lesson.advice for lesson in relevant_lessons(locate(cwd=str(folder), host=host), ASK)]


@pytest.mark.parametrize(
    "name",
    [
        "tasks/lessons.md",
        "LESSONS.md",
        ".claude/napkin.md",
        ".jules/bolt.md",
        "docs/solutions/patterns/critical.md",
        ".cursor/rules/care.mdc",
        ".claude/memory/feedback_wax.md",
    ],
)
def test_a_projects_file_is_found_at_once_and_delivered_once_adopted(home, shop, name):
    path = write(shop / name, f"- {RULE}\n")
    assert (found(shop), delivered(shop)) == ([f"- {RULE}"], [])
    adopt(home, shop)
    assert (found(shop), delivered(shop)) == ([f"- {RULE}"], [RULE])
    assert path.read_text() == f"- {RULE}\n"
    assert found(home.project("other")) == []


def test_what_the_host_loads_is_not_said_again(home, shop):
    write(shop / "CLAUDE.md", "See @docs/care.md for more. Mail me@example.md.\n")
    write(shop / "docs/care.md", f"- {RULE}\n")
    adopt(home, shop)
    assert found(shop) == [f"- {RULE}"]
    assert (delivered(shop), delivered(shop, CODEX)) == ([], [RULE])


def test_an_agents_file_that_claude_md_hides_is_delivered(home, shop):
    write(shop / "AGENTS.md", f"- {RULE}\n")
    adopt(home, shop)
    assert delivered(shop) == []
    write(shop / "CLAUDE.md", "# Shop\n")
    assert delivered(shop) == [RULE]


def test_a_hosts_rules_folder_is_delivered_only_to_other_hosts(home, shop):
    write(shop / ".claude/rules/care.md", f"- {RULE}\n")
    adopt(home, shop)
    assert (delivered(shop), delivered(shop, CODEX)) == ([], [RULE])


def test_auto_memory_is_the_users_own_and_needs_no_adoption(home, shop):
    folder = home.dir / CLAUDE_CODE.auto_memory(str(shop))
    write(folder / "wax.md", f"---\ndescription: Waxing a derailleur cassette\ntype: feedback\n---\n{RULE}\n")
    assert (delivered(shop), delivered(home.project("other"))) == ([RULE], [])


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_clone_cannot_point_at_files_outside_itself(home, shop):
    secret = write(home.dir / "diary.md", "- The derailleur was stolen.\n")
    write(shop / "CLAUDE.md", "@~/diary.md\n@../../diary.md\n")
    (shop / "LESSONS.md").symlink_to(secret)
    write(shop / ".learnings/config.json", json.dumps({"lesson_paths": [str(secret)]}))
    assert found(shop) == []


def test_paths_that_the_user_names_are_read(home, shop):
    write(home.dir / "notes/bikes/wax.md", f"- {RULE}\n")
    write(home.dir / ".claude/memory/.learnings/config.json", json.dumps({"lesson_paths": ["~/notes"]}))
    assert (found(shop), delivered(shop)) == ([f"- {RULE}"], [RULE])


def test_a_project_store_has_the_home_stores_lesson_files_but_not_its_diaries(home, shop):
    write(home.dir / ".claude/memory/feedback_wax.md", f"- {RULE}\n")
    write(home.dir / ".claude/memory/daily/2027-03-01.md", "- Sold a derailleur elsewhere.\n")
    adopt(home, shop)
    assert (found(shop), delivered(shop)) == ([f"- {RULE}"], [RULE])


def test_a_project_store_finds_the_home_stores_skills(home, shop):
    facts = {"format": 1, "status": "approved", "description": "Index a derailleur"}
    write(home.dir / ".claude/memory/.learnings/skills/gears/skill.json", json.dumps(facts))
    adopt(home, shop)
    assert [text.partition(":")[0] for text in found(shop)] == ["Skill gears"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("memory/lessons.md", f"- {RULE}\n"),
        ("memory/daily/2027-03-01.md", f"- Rain.\n## Lessons\n- {RULE}\n"),
        ("memory/archive/memory-2027-03-01.md", f"## 教训\n### Care\n**教训**：{RULE}\n"),
        (".learnings/corrections.md", f"## [COR-20270102-0900]\n**Lesson:** {RULE}\n**Status:** active\n"),
        (LEARNINGS, f"# Learnings\n\n| Date | Finding |\n|---|---|\n| 2027-01-02 | {RULE} |\n"),
        (LEARNINGS, f"# Learnings\n\n## 2027-01-02\n\n- Sweep the floor last.\n- {RULE}\n"),
        (LEARNINGS, f"# Learnings\n\n## Care\n\n- {RULE}\n\n{entry(1)}"),
    ],
)
def test_lessons_in_the_stores_own_notes_are_delivered_under_their_files_name(home, name, text):
    home.write(name, text)
    lessons = relevant_lessons(home.workspace(), ASK)
    assert [lesson.advice for lesson in lessons] == [RULE]
    assert render_lessons(lessons, 500)[0].startswith(f"- [{name}] ")
    assert recall(home.workspace(), "degrease").results[0].path == name


def test_private_text_is_neither_found_nor_indexed(home):
    home.write("memory/lessons.md", f"- Open at nine.\n<private>\n- {RULE}\n</private>\n- Close at five.\n")
    assert relevant_lessons(home.workspace(), ASK) == []
    assert [result.line for result in recall(home.workspace(), "derailleur five").results] == [5]
    assert home.all_bytes().count(b"degreas") == 1


def test_a_lesson_about_a_file_that_is_gone_says_so(home):
    project = home.project()
    source = write(project / "src/wax.py", "")
    fields = ["Related Files: src/wax.py:12, src/*.py, /etc/wax.conf", f"Scope: {project}"]
    home.write(LEARNINGS, ledger(entry(1, summary=RULE, fields=fields)))
    assert [lesson.summary for lesson in relevant_lessons(home.workspace(project), ASK)] == [RULE]
    source.unlink()
    (lesson,) = relevant_lessons(home.workspace(project), ASK)
    assert lesson.summary == f"(May be out of date: src/wax.py no longer exists.) {RULE}"
