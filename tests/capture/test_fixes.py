"""Which later commands count as fixes, and when a fix is offered or enforced."""

# ruff: noqa: E501

import pytest

from agents import BAD, ERROR, GOOD, Claude, Codex, teach

YAML = "ModuleNotFoundError: No module named 'yaml'"
NO_PYTHON = "bash: python: command not found"
REFUSED = "curl: (7) Failed to connect to localhost port 8000 after 0 ms: Connection refused"

# A failure, its error, the commands that then work, and what the next session is told.
CASES = [
    ("python a.py", NO_PYTHON, ["which python3", "python3 a.py"], "python3 a.py"),
    ("python a.py", NO_PYTHON, ["python3 b.py", "ruff check a.py", "python3 --version"], ""),
    ("python3 a.py", YAML, ["pip install black", "pip install pyyaml", "python3 a.py"], "after `pip install pyyaml`."),
    ("python3 a.py", YAML, ["pip install -r requirements.txt", "python3 a.py"], "pip install -r requirements.txt"),
    ("python3 a.py", YAML, ["git add -A", "make lint", "python3 a.py"], ""),
    ("python3 a.py", YAML, ["sudo pip install pyyaml", "python3 a.py"], ""),
    ("python3 a.py", YAML, ["uv run python a.py"], "uv run python a.py"),
    ("python3 a.py", YAML, ["python3 a.py --help"], ""),
    ("python3 a.py", YAML, ["python3 -m venv .venv", ".venv/bin/pip install pyyaml", ".venv/bin/python a.py"], "`.venv/bin/python a.py`"),
    ("pip install yaml", "ERROR: No matching distribution found for yaml", ["pip install pyyaml"], "pip install pyyaml"),
    ("pip install yaml", "ERROR: No matching distribution found for yaml", ["pip install toml"], ""),
    ("pip install x", "error: externally-managed-environment", ["uv add x"], "uv add x"),
    ("npm install", ERROR, ["npm install left-pad", "npm test"], ""),
    ("npm install", ERROR, ["rm -rf node_modules && pnpm install"], ""),
    (BAD, ERROR, ["npm uninstall left-pad", "pnpm add chalk", "npm view left-pad"], ""),
    (BAD, ERROR, ["make a"] * 9 + [GOOD], ""),
    (BAD, ERROR, ["ls"] * 30 + [GOOD], GOOD),
    (f"{BAD} && npm test", ERROR, [f"{GOOD} && pnpm test"], GOOD),
    (f"git pull && {BAD} && make", ERROR, [GOOD], GOOD),
    (BAD, "npm error network ETIMEDOUT", [GOOD], ""),
    ("npm test", "sh: 1: jest: not found", ["npm ci", "npm test"], "npm ci"),
    ("jest a.test.js", "jest: command not found", ["npx jest a.test.js"], "npx jest a.test.js"),
    ("docker-compose up -d", "docker-compose: command not found", ["docker compose up -d"], "docker compose up -d"),
    ("curl localhost:8000/a", REFUSED, ["docker compose up -d", "sleep 2", "curl localhost:8000/a"], "compose up -d"),
    ("curl localhost:8000/a", REFUSED, ["npm run dev &", "curl localhost:8000/a"], "npm run dev &"),
    ("curl localhost:8000/a", REFUSED, ["sleep 5", "curl localhost:8000/a"], ""),
    ("curl localhost:8000/a", REFUSED, ["curl localhost:8080/a"], "curl localhost:8080/a"),
    ("./deploy", "error: run `./tool prime` first", ["./tool prime", "./deploy"], "./tool prime"),
    ("./deploy", "deploy: error: the following arguments are required: --env", ["./deploy --env test"], "--env test"),
    ("git stauts", "git: 'stauts' is not a git command.\nThe most similar command is\n\tstatus", ["git log"], ""),
    ("sed -i '' s/a/b/ f", "sed: can't read s/a/b/: No such file or directory", ["sed -i s/a/b/ f"], "sed -i s/a/b/ f"),
    ("mypy --strict a.py", "a.py:3: error: Missing return", ["mypy a.py"], ""),
    ("make check", "the moon is full", ["make check -j4", "make check"], ""),
    ("git switch f", "error: Your local changes would be overwritten", ["git switch --discard-changes f"], ""),
    ("./migrate.sh", "error: APP_ENV is not set", ["APP_ENV=production ./migrate.sh"], ""),
    ("./deploy", "deploy: error: the following arguments are required: --env", ["./deploy --env=prod"], ""),
    ("make deploy", "make: *** No rule to make target 'deploy'.  Stop.", ["make deploy-prod"], ""),
    ("make build", "make: *** No rule to make target 'build'.  Stop.", ["make build-clean"], ""),
    ("node a.js", "/a/a.js:1\nthrow new Error('boom')\n^\n\nError: boom", ["node --trace-warnings a.js"], ""),
    ("git commit -m one", "fatal: unable to auto-detect email address", ["git config user.name a", "git commit -m one"], "git config"),
]  # fmt: skip


@pytest.mark.parametrize("command, error, afterwards, told", CASES)
def test_the_next_session_is_told_the_fix_or_nothing(home, command, error, afterwards, told):
    first = Claude(home, "first")
    assert not first.tell(command, error).heard + "".join(first.tell(line).heard for line in afterwards)
    hint = Claude(home, "second").tell(command, error).hint
    assert told in hint if told else not hint


def test_the_guard_follows_a_fix_to_new_targets_once_two_have_shown_it(home):
    for session, package in (("s1", "left-pad"), ("s2", "chalk")):
        Claude(home, session).tell(f"npm install {package}", ERROR)
        Claude(home, session).tell(f"pnpm add {package}")
    assert "`pnpm add zod`" in Claude(home, "s3").tell("cd . && npm install zod | tail -3", ERROR).denial


def test_one_target_gives_a_hint_for_another_but_no_guard(home):
    teach(home)
    ran = Claude(home, "s3").tell("npm install zod", ERROR)
    assert not ran.denial and GOOD in ran.hint


def test_a_fix_that_names_a_branch_is_hinted_only_on_that_branch(home):
    error = "fatal: The current branch {} has no upstream branch.".format
    for session in ("s1", "s2"):
        Claude(home, session).tell("git push", error("topic"))
        Claude(home, session).tell("git push -u origin topic")
    assert not Claude(home, "s3").tell("git push", error("other")).heard
    assert "origin topic" in Claude(home, "s4").tell("git push", error("topic")).hint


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
    Claude(home, "s3").tell(GOOD, "pnpm: command not found")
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
        agent.tell("make", "make: *** No targets specified and no makefile found.  Stop.")
        agent.before("cd app && make", "call")
        agent.cwd /= "app"  # as Claude Code reports it afterwards
        agent.after("cd app && make", "call", 0, "")
    assert "`cd app && make`" in Claude(home, "s3").tell("make").denial
    assert not Codex(home, "s4").before("make", "call")[0]


def test_a_set_up_for_one_file_is_not_offered_for_another(home):
    missing = "FileNotFoundError: [Errno 2] No such file or directory: '{}'"
    first = Claude(home, "s1")
    first.tell("python3 a.py", missing.format("conf/app.ini"))
    first.tell("cp conf/app.example conf/app.ini")
    first.tell("python3 a.py")
    assert not Claude(home, "s2").tell("python3 a.py", missing.format("data/rows.csv")).heard
    assert "cp conf" in Claude(home, "s3").tell("python3 a.py", missing.format("conf/app.ini")).hint


def test_a_set_up_for_one_target_is_not_offered_for_another(home):
    rejected = " ! [rejected]  {0} -> {0} (fetch first)"
    first = Claude(home, "s1")
    first.tell("git push origin cart", rejected.format("cart"))
    first.tell("git pull origin cart && git push origin cart")
    assert not Claude(home, "s2").tell("git push origin main", rejected.format("main")).heard
    assert "git pull" in Claude(home, "s3").tell("git push origin cart", rejected.format("cart")).hint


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
