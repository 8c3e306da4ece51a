"""Checks, other tools' failures and past sessions in each real host."""

import json
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from drivers import DRIVERS
from installed import installed


@pytest.fixture(scope="module", params=DRIVERS, ids=lambda driver: driver.name)
def user(request):
    with installed(request.param) as user:
        user.host.allow_everything()
        yield user


def test_a_blocked_command_runs_only_when_it_is_repeated(user):
    user.hold("deploy.friday", "Announce each deploy first.", "--command", "./build deploy", "--effect", "block")
    deploy = user.host.shell("./build deploy")
    result = user.host.session("Go on.", deploy, deploy)
    assert "Announce each deploy first." in result.heard_before(step=1)
    assert (user.machine.project / "runs").read_text() == "deploy\n"


def test_an_edit_is_blocked_by_its_path_and_reminded_by_what_it_adds(user):
    user.hold("schema.generated", "Regenerate the schema.", "--path", "*.sql", "--effect", "block")
    user.hold("logs.print", "Use the okapi logger.", "--path", "*.py", "--adds", r"print\(")
    schema = user.machine.project / "schema.sql"
    script = user.machine.project / "main.py"
    result = user.host.session("Go on.", user.host.write(schema, "drop"), user.host.write(script, "print(1)"))
    assert "Regenerate the schema." in result.heard_before(step=1) and not schema.exists()
    assert "okapi logger" not in result.heard_before(step=1)
    assert "okapi logger" in result.heard and script.exists()


def test_a_command_that_needs_asking_never_runs_with_nobody_to_ask(user):
    user.hold("wipe.ask", "Wiping loses the fixtures.", "--command", "./build wipe", "--effect", "ask")
    wipe = user.host.shell("./build wipe")
    assert len(user.host.session("Go on.", wipe, wipe).requests) == 3
    assert "wipe" not in (user.machine.project / "runs").read_text()


def test_another_tools_failure_is_captured_and_the_tool_can_be_blocked(user):
    query = user.host.add_failing_server()
    assert "no such table" in user.host.session("Go on.", query).heard
    assert "no such table" in user.captured()
    user.hold("db.replica", "Ask the replica.", "--tool", "*db*query", "--effect", "block")
    heard = user.host.session("Go on.", query).heard
    assert "Ask the replica." in heard and len((user.machine.dir / "rig" / "calls").read_text().splitlines()) == 1


def test_stopping_after_an_edit_sends_the_agent_back_once(user):
    user.hold(
        "docs.build", "Rebuild the pages.", "--on", "stop", "--if-edited", "*.rst", "--unless-ran", "./build docs"
    )
    result = user.host.session("Go on.", user.host.write(user.machine.project / "a.rst", "Text"))
    if user.host.name == "openclaw":
        # It does not go back after an edit, so the reason waits for the next turn.
        result = user.host.turn(f"agent:main:task-{user.host.sessions}", "Thanks.")
    else:
        assert len(result.requests) == 3
    assert "Rebuild the pages." in result.heard
    steps = [user.host.write(user.machine.project / "b.rst", "Text"), user.host.shell("./build docs")]
    assert len(user.host.session("Go on.", *steps).requests) == 3


def test_a_draft_is_tried_on_the_hosts_own_transcripts(user):
    for flags in (["--command", "./build docs"], ["--path", "main.py", "--adds", "print"], ["--tool", "*db*query"]):
        assert json.loads(user.evolve("check", "try", *flags, "--json").out)["fired"] >= 1, flags


def test_harvest_finds_what_hooks_were_not_there_for_and_nothing_twice(user):
    user.host.session("Go on.", user.host.shell("ls --colour"), user.host.shell("./build site"))
    before = user.traced("command")
    user.evolve("harvest")
    assert [row for row in user.traced("command") if row not in before and row["outcome"] == "failed"] == []
    found = user.harvested()
    assert found["failures"] >= 1 and found["commands"] >= 4 and not found["problems"]


def test_no_hook_met_a_fault(user):
    assert user.faults() == ""
