import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from episode_samples import CORRECTION, SKILL, release
from selfevolve import Limits, Loop, Refusal
from support import REPO, SCRIPTS

TASK = release()["task"]


def python(home, code):
    env = {**home.env, "PYTHONPATH": str(SCRIPTS), "TMPDIR": str(home.dir)}
    return subprocess.Popen([sys.executable, "-c", code], env=env, stdout=subprocess.PIPE, text=True)


@pytest.fixture
def loop(home):
    loop = Loop(home.store)
    for _ in range(3):
        loop.after_run(release(corrections=[{**CORRECTION, "reason": "Rollbacks need <a> & fixed tag."}]))
    return loop


def test_the_manuals_example_runs(home):
    example = re.search(r"(?s)```python\n(.*?)```", (REPO / "references/api.md").read_text())[1]
    output = python(home, example).communicate()[0]
    assert output.index("migrating before") < output.index("- deploy-web: ") < output.index("1. Run the tests")


def test_importing_the_package_loads_nothing_else(home):
    code = "import sys, selfevolve; print([name for name in sys.modules if name.startswith('selfevolve.')])"
    assert python(home, code).communicate()[0] == "[]\n"


def test_a_briefing_has_lessons_and_then_approved_skills_by_summary(loop):
    assert loop.before_run(TASK).skills == []
    loop.approve(SKILL)
    briefing = loop.before_run(TASK)
    assert briefing.names == [briefing.lessons[0]["id"], SKILL]
    assert 'Go with "the commit hash as the tag" instead of "the latest tag". (when: working on' in briefing.prompt
    assert f"- {SKILL}: " in briefing.prompt and "pnpm" not in briefing.prompt
    assert "pnpm install" in loop.load_skill(SKILL)
    assert [row["offered"] for row in loop.stats()["use"]] == [2, 1]


def test_nothing_is_said_for_an_unrelated_task_or_a_shared_domain(loop):
    loop.approve(SKILL)
    assert loop.before_run({"description": "Translate the privacy notice", "domain": "web"}) == ("", [], [])


def test_xml_and_json_are_well_formed(loop):
    loop.approve(SKILL)
    tree = ElementTree.fromstring(f"<all>{loop.before_run(TASK, form='xml').prompt}</all>")
    assert "<a> & fixed" in tree.find("memories/memory").text and tree.find("skills/skill").get("name") == SKILL
    data = json.loads(loop.before_run(TASK, form="json").prompt)
    assert len(data["results"]) == len(data["skills"]) == 1


@pytest.mark.parametrize("form", ["markdown", "xml", "json"])
def test_the_limit_and_the_budget_hold(loop, form):
    loop.approve(SKILL)
    loop.after_run(release(corrections=[f"Release the shop front end with care, item {n}. " * 4 for n in range(6)]))
    assert len(loop.before_run(TASK, limit=2, form=form).lessons) == 2
    for budget in (400, 600, 900):
        assert 0 < len(loop.before_run(TASK, budget=budget, form=form).prompt) <= budget


def test_feedback_moves_ranking_and_deprecates(home):
    loop = Loop(home.store)
    loop.after_run(release(corrections=[f"Release the shop front end on a {day}." for day in ("Monday", "Friday")]))
    first, second = loop.before_run(TASK).names
    loop.feedback(second, "helped")
    assert loop.before_run(TASK).names == [second, first]
    assert [loop.feedback(first, "harmful")["status"] for _ in range(2)] == ["resolved", "deprecated"]
    assert loop.before_run(TASK).names == [second]


def test_a_projects_lessons_stay_in_it(home):
    shop, blog = (Loop(home.store, project=home.project(name)) for name in ("shop", "blog"))
    name = shop.after_run(release(corrections=[CORRECTION])).lessons[0]["id"]
    assert shop.before_run(TASK).names == [name] and blog.before_run(TASK).names == []
    with pytest.raises(Refusal):
        blog.feedback(name, "harmful")


def test_a_new_folder_becomes_a_store_and_each_call_has_its_own_date(home, monkeypatch):
    loop = Loop(home.dir / "new", limits=Limits(min_length=5))
    assert loop.before_run("anything").prompt == "" and not (home.dir / "new").exists()
    monkeypatch.setenv("SELF_EVOLVE_TODAY", "2027-04-01")
    assert loop.after_run(release(corrections=["Use pnpm."])).lessons[0]["id"].startswith("LRN-20270401")


def test_threads_and_processes_lose_nothing(home):
    episode, loop = release(corrections=[CORRECTION]), Loop(home.store)
    code = f"from selfevolve import Loop\nfor _ in range(4): Loop().after_run({episode!r})"
    processes = [python(home, code) for _ in range(2)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (loop.after_run(episode), loop.before_run(TASK)), range(12)))
    assert [(process.communicate()[0], process.returncode) for process in processes] == [("", 0)] * 2
    assert loop.stats()["episodes"]["total"] == 20 and len(loop.skills()) == 1
    assert [entry["recurrence"] for entry in home.entries()] == [20]


def test_a_framework_asks_before_an_action_and_before_finishing(home):
    loop = Loop(home.store, project=home.project())
    check = {"on": "command", "command": ["git push --force"], "effect": "block"}
    loop.record({"summary": "Work was lost.", "action": "Push to a new branch.", "key": "git.push", "check": check})
    stopped = loop.before_action("one", command="cd app && git push origin main --force")
    assert (stopped.allowed, stopped.keys) == (False, ["git.push"]) and "Push to a new branch." in stopped.text
    assert loop.before_action("one", command="git push").allowed

    loop.record({"summary": "It was called done untested.", "action": "Run the tests first.", "key": "done.tested"})
    loop.add_check("done.tested", {"on": "stop", "if_edited": ["src/**"], "unless_ran": ["pytest"], "effect": "block"})
    for task in ("two", "three"):
        loop.before_action(task, path="src/cart.py", content="total = 0")
    loop.before_action("three", command="pytest -q")
    assert [loop.before_finish(task).allowed for task in ("two", "three")] == [False, True]
