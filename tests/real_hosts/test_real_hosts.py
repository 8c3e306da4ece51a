"""Our own install, then each real host against a scripted model. See references/hosts.md."""

import json
import shutil
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from drivers import DRIVERS
from installed import installed

FAILING = "./build site && ls --colour"
FIXED = "./build site && ls --color"
RULE = "Sign every release tag with the hardware key."
LESSON = "Drain the payment queue before a database migration."


@pytest.fixture(scope="module", params=DRIVERS, ids=lambda driver: driver.name)
def user(request):
    """The tests of one host share a machine and run in order, since starting OpenClaw takes long."""
    with installed(request.param) as user:
        yield user


def test_install_names_the_consent_that_it_does_not_give(user):
    wanted = {"codex": ["/hooks"], "openclaw": ["--accept-plugin"]}.get(user.host.name, [])
    assert len(user.first["steps"]) == len(wanted)
    assert all(word in step for word, step in zip(wanted, user.first["steps"]))


def test_installing_again_changes_nothing_and_doctor_is_content(user):
    before = user.settings()
    again = json.loads(user.evolve("install", "--host", user.host.name, "--yes", "--json").out)
    assert (again["changes"], again["steps"], user.settings()) == ([], [], before)
    user.evolve("doctor")


def test_the_skill_a_rule_and_a_recalled_lesson_reach_the_model(user):
    user.record("release.sign", "A release tag went out unsigned.", RULE)
    user.evolve("promote", "release.sign", "--user-asked")
    user.record("db.drain", "A database migration lost rows of the payment queue.", LESSON)
    heard = user.host.session("Plan the database migration for the payment queue.").heard
    listing = {"claude-code": "- self-evolve: ", "codex": "/self-evolve/SKILL.md"}
    assert listing.get(user.host.name, "<name>self-evolve<") in heard
    assert RULE in heard
    assert LESSON in heard


def test_the_agent_can_record_unasked_and_from_the_sandbox(user):
    user.host.session("Carry on.", user.own_command("record", "learning", "--summary", "Zebras need a cache."))
    assert "Zebras need a cache." in (user.store / ".learnings" / "LEARNINGS.md").read_text()


def test_a_slip_is_captured_then_named_at_the_start_and_stopped(user):
    failing = user.host.shell(FAILING)
    runs = user.machine.project / "runs"
    assert "unrecognized option" in user.host.session("Build it.", failing, user.host.shell(FIXED)).heard
    result = user.host.session("Build it.", failing)
    assert "ls --colour" in result.heard_before(step=0)
    assert "Not run" in result.heard and runs.read_text() == "site\nsite\n"


def test_the_mcp_server_answers(user):
    user.record("fonts.subset", "Quokka fonts are huge.", "Subset the typeface to Latin glyphs.")
    pause = user.host.shell("sleep 5")  # Codex begins the turn before its servers are up
    result = user.host.session("Carry on.", pause, user.host.mcp("recall", query="quokka fonts"))
    assert "Latin glyphs" in result.heard and "Latin glyphs" not in result.heard_before(step=0)


def test_the_scheduled_job_runs_without_a_model(user):
    memory = user.store / "MEMORY.md"
    memory.write_text(memory.read_text() + "\n- [P2][2020-01-01] An expired note.\n")
    if user.host.name == "openclaw":
        result = user.machine.ok("openclaw", "cron", "run", user.host.jobs()["self-evolve.daily"], "--wait")
    else:
        result = user.run_crontab_line()
    assert "An expired note." not in memory.read_text()
    assert result.requests == []


def test_a_scheduled_agent_does_the_worksheet(user):
    if user.host.name in ("gemini", "copilot"):
        pytest.skip("`install --agent` does not offer this host")
    diary = Path(json.loads(user.evolve("env", "--json").out)["diary"])
    diary.write_text("- Lesson: always compress images before an okapi upload.\n")
    steps = [user.own_command("record", "learning", "--summary", "Compress okapi images.")]
    if user.host.name == "openclaw":
        job = user.host.jobs()["self-evolve.worksheet"]
        result = user.machine.ok("openclaw", "cron", "run", job, "--wait", steps=steps)
    else:
        user.evolve("install", "--host", user.host.name, "--yes", "--agent", user.host.name)
        login = {name: value for name, value in user.machine.env.items() if name.startswith(("ANTHROPIC", "CLAUDE"))}
        result = user.run_crontab_line(steps=steps, env=login)
        assert "okapi upload" in result.heard
    assert "self-evolve worksheet" in result.heard
    assert "Compress okapi images." in (user.store / ".learnings" / "LEARNINGS.md").read_text()


def test_neither_a_moved_clone_nor_a_deleted_script_blocks_a_session(user):
    clone, script = user.machine.clone, user.skill / "scripts" / "evolve.py"
    user.machine.clone = clone.rename(clone.with_name("moved clone"))
    assert LESSON in user.host.session("Plan the database migration for the payment queue.").heard
    script.unlink()
    assert "built" in user.host.session("Build it.", user.host.shell(FIXED)).heard
    user.evolve("install", "--host", user.host.name, "--yes")


def test_sessions_left_no_litter_in_the_project(user):
    own = {".learnings", ".gitattributes", "MEMORY.md", "memory"} if user.store == user.machine.project else set()
    assert {path.name for path in user.machine.project.iterdir()} == {".git", "build", "runs", *own}


def test_uninstall_leaves_only_the_lessons(user):
    shutil.rmtree(user.machine.clone)
    user.machine.ok("python3", user.skill / "scripts" / "evolve.py", "uninstall", "--yes")
    assert user.settings() == user.before
    assert not list((user.machine.home / user.host.folder).glob("**/self-evolve*"))
    assert not (user.machine.home / ".config" / "self-evolve").exists()
    assert LESSON in (user.store / ".learnings" / "LEARNINGS.md").read_text()
    if user.host.name == "openclaw":
        assert user.host.jobs() == {}
    heard = user.host.session("Plan the database migration for the payment queue.").heard
    assert LESSON not in heard and "self-evolve/SKILL.md" not in heard and "self-evolve__" not in heard
