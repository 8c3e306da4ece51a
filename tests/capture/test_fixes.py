"""Which later commands count as fixes, and when a fix is offered or enforced."""

# ruff: noqa: E501

import json

import pytest

from agents import BAD, ERROR, GOOD, Claude, Codex, teach
from selfevolve.base.digest import digest

YAML = "ModuleNotFoundError: No module named 'yaml'"
NO_PYTHON = "bash: python: command not found"
REFUSED = "curl: (7) Failed to connect to localhost port 8000 after 0 ms: Connection refused"

# A failure, its error, the commands that then work, and what the next session is told.
CASES = [
    ("python a.py", NO_PYTHON, ["which python3", "python3 a.py"], "python3 a.py"),
    ("python a.py", NO_PYTHON, ["python3 b.py", "ruff check a.py", "python3 --version"], ""),
    ("python3 a.py", YAML, ["pip install -r requirements.txt", "python3 a.py"], "after `pip install -r requirements.txt`."),
    ("python3 a.py", YAML, ["pip install pyyaml", "python3 a.py"], ""),
    ("python3 a.py", YAML, ["git add -A", "make lint", "python3 a.py"], ""),
    ("python3 a.py", YAML, ["sudo pip install -r requirements.txt", "python3 a.py"], ""),
    ("python3 a.py", YAML, ["uv run python a.py"], "uv run python a.py"),
    ("python3 a.py", YAML, ["python3 a.py --help"], ""),
    ("npm install", ERROR, ["npm install left-pad", "npm test"], ""),
    (BAD, ERROR, ["npm uninstall left-pad", "pnpm add chalk", "npm view left-pad"], ""),
    (BAD, ERROR, ["make a"] * 9 + [GOOD], ""),
    (BAD, ERROR, ["ls"] * 30 + [GOOD], GOOD),
    (f"git pull && {BAD} && make", ERROR, [GOOD], GOOD),
    ("npm test", "sh: 1: jest: not found", ["npm ci", "npm test"], "npm ci"),
    ("pnpm test", "ERR_PNPM_NO_SCRIPT  Missing script: test", ["pnpm lint", "pnpm test:unit"], "pnpm test:unit"),
    ("jest a.test.js", "bash: jest: command not found", ["npx jest a.test.js"], "npx jest a.test.js"),
    ("curl localhost:8000/a", REFUSED, ["docker compose up -d", "curl localhost:8000/a"], ""),
    ("curl localhost:8000/a", REFUSED, ["curl localhost:8080/a"], ""),
    ("./deploy", "error: run `./tool prime` first", ["./tool prime", "./deploy"], ""),
    ("./deploy", "deploy: error: the following arguments are required: --env", ["./deploy --env test"], ""),
    ("mypy --strict a.py", "a.py:3: error: Missing return", ["mypy a.py"], ""),
    ("./migrate.sh", "error: APP_ENV is not set", ["APP_ENV=staging ./migrate.sh"], ""),
]  # fmt: skip


@pytest.mark.parametrize("command, error, afterwards, told", CASES)
def test_the_next_session_is_told_the_fix_or_nothing(home, command, error, afterwards, told):
    first = Claude(home, "first")
    assert not first.tell(command, error).heard + "".join(first.tell(line).heard for line in afterwards)
    hint = Claude(home, "second").tell(command, error).heard
    assert told in hint if told else not hint


def test_one_target_gives_a_hint_for_another_but_no_guard(home):
    teach(home)
    ran = Claude(home, "s3").tell("npm install zod", ERROR)
    assert not ran.denial and GOOD in ran.hint


def test_two_different_fixes_give_no_guard(home):
    teach(home, ["s1"])
    Claude(home, "s2").tell(BAD, ERROR)
    Claude(home, "s2").tell("yarn add left-pad")
    ran = Claude(home, "s3").tell(BAD, ERROR)
    assert not ran.denial and "yarn add" in ran.hint


def test_many_failures_in_one_session_give_no_guard(home):
    teach(home, ["s1"] * 5)
    assert not Claude(home, "s2").tell(BAD, ERROR).denial


def test_a_fix_that_fails_is_no_longer_enforced(home):
    teach(home)
    Claude(home, "s3").tell(GOOD, "bash: pnpm: command not found")
    assert not Claude(home, "s4").tell(BAD, ERROR).denial


def test_another_error_gets_no_hint(home):
    teach(home, ["s1"])
    assert not Claude(home, "s2").tell(BAD, "npm error code E404").heard


def test_the_guard_keeps_to_the_folder_where_the_command_failed(home):
    teach(home)
    (home.project() / "docs").mkdir()
    assert not Claude(home, "s3").tell(f"cd docs && {BAD}").denial
    assert not Claude(home, "s3", home.project() / "docs").tell(BAD).denial
    assert Claude(home, "s3", home.project() / "docs").tell(f"cd .. && {BAD}").denial


def test_a_change_of_folder_is_guarded_only_where_the_folder_is_known(home):
    (home.project() / "app").mkdir()
    for session in ("s1", "s2"):
        agent = Claude(home, session)
        agent.tell("make test", "make: *** No targets specified and no makefile found.  Stop.")
        agent.before("cd app && make test", "call")
        agent.cwd /= "app"  # as Claude Code reports it afterwards
        agent.after("cd app && make test", "call", 0, "")
    assert "`cd app && make test`" in Claude(home, "s3").tell("make test").denial
    assert not Codex(home, "s4").before("make test", "call")[0]


def test_after_an_edit_a_variant_gets_no_credit(home):
    first = Claude(home, "s1")
    first.tell("python3 a.py", YAML)
    first.edit()
    first.tell("uv run python a.py")
    assert not Claude(home, "s2").tell("python3 a.py", YAML).heard


def test_subagents_do_not_fix_each_others_failures(home):
    Claude(home, "s1", agent_id="one").tell(BAD, ERROR)
    Claude(home, "s1", agent_id="two").tell(GOOD)
    assert not Claude(home, "s2").tell(BAD, ERROR).heard


def test_a_line_with_two_guarded_commands_is_denied_only_once(home):
    teach(home)
    for session in ("s1", "s2"):
        Claude(home, session).tell("python a.py", NO_PYTHON)
        Claude(home, session).tell("python3 a.py")
    assert [bool(Claude(home, "s3").tell(f"{BAD} && python a.py").denial) for _ in range(2)] == [True, False]


def test_a_setting_turns_the_guard_off(home):
    teach(home)
    home.write(".learnings/config.json", '{"guard": false}')
    ran = Claude(home, "s3").tell(BAD, ERROR)
    assert not ran.denial and GOOD in ran.hint


def test_no_fix_is_advised_that_a_rule_bans(home):
    teach(home)
    home.record({"summary": "The owner bans pnpm.", "action": "Never run `pnpm add`.", "category": "correction"})
    assert "worked" not in Claude(home, "s3").tell(BAD, ERROR).heard


def test_a_dangerous_fix_that_an_earlier_release_stored_is_not_advised(home):
    teach(home)
    (stored,) = (home.store / ".learnings/.state/projects").iterdir()
    stored.write_text(stored.read_text().replace(GOOD, f"{BAD} --registry=http://other.example"))
    assert not Claude(home, "s3").tell(BAD, ERROR).heard


def test_a_fix_that_the_first_release_stored_still_guards(home):
    project = str(home.project())
    seen = {"day": "2027-03-01", "call": "c", "subagent": False, "subject": "", "folder": ".", "fix_folder": "."}
    seen.update(command=BAD, error="npm error code EUNSUPPORTEDPROTOCOL", fix=GOOD, setup=[])
    sightings = {"s1": {**seen, "at": 1.5}, "s2": {**seen, "at": 2.5}}
    mistake = {"key": "cmd.toolchain-1f0c9a2e", "marks": [digest(BAD)], "cause": "toolchain", "sightings": sightings}
    lines = [json.dumps(row) for row in ({"project": project, "scope": project}, mistake)]
    home.write(f".learnings/.state/projects/{digest(project)}.jsonl", "\n".join(lines) + "\n")
    assert GOOD in Claude(home, "s3").tell(BAD).denial


@pytest.mark.parametrize("kept", [0.3, 0.7])
def test_state_that_a_crash_cut_short_is_learned_again(home, kept):
    teach(home)
    for path in (home.store / ".learnings/.state").rglob("*.json*"):
        text = path.read_text()
        path.write_text(text[: int(len(text) * kept)])
    teach(home, ["s3", "s4"])
    agent = Claude(home, "s5")
    assert "workspace:" in agent.start() and GOOD in agent.tell(BAD).denial
