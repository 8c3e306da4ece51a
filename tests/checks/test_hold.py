import os
import threading

import pytest

from agents import BAD, Claude
from agents import teach as slip_twice
from checking import ADVICE, KEY, Agent, teach
from selfevolve.checks.asking import banned, before_action, before_finish, call_event

WIPE = {"on": "command", "command": "make wipe"}
LINT_FIRST = {"on": "command", "command": "git commit", "if_edited": "**/*.py", "unless_ran": "ruff check"}
TESTED = {"on": "stop", "if_edited": "src/**", "unless_ran": "pytest"}


def blocking(home, check):
    teach(home, {**check, "effect": "block"})


@pytest.mark.parametrize(
    ("effect", "expected"), [("remind", ["remind", ""]), ("block", ["block", ""]), ("ask", ["ask", "ask"])]
)
def test_each_effect_and_its_message(home, effect, expected):
    teach(home, {**WIPE, "effect": effect})
    agent = Agent(home)
    assert [agent.run("make wipe"), agent.run("make wipe")] == expected
    assert ADVICE in agent.heard and f"check list {KEY}" in agent.heard
    assert ("repeat the call" in agent.heard) == (effect == "block")


def test_every_call_of_a_batch_is_denied_until_the_agent_repeats_one(home):
    blocking(home, {"on": "edit", "path": "gen/**"})
    agent = Agent(home)
    batch = [("gen/a", "one"), ("gen/a", "two"), ("gen/b", "one")]
    assert [agent.edit(*call) for call in batch] == ["block"] * 3
    assert [agent.edit(*batch[1]), agent.edit("gen/c")] == ["", ""]


def test_a_fair_call_between_two_breaches_does_not_let_the_second_through(home):
    blocking(home, {"on": "edit", "adds": "console"})
    agent = Agent(home)
    assert [agent.edit("a.ts", new) for new in ("console.log(1)", "b()", "console.log(2)")] == ["block", "", "block"]


def test_a_repeat_may_have_another_description_and_order_of_fields(home):
    blocking(home, {"on": "tool", "tool": "mcp__db__*"})
    agent = Agent(home)
    assert agent.use("mcp__db__drop", table="a", wait=True, description="Drop it") == "block"
    assert agent.use("mcp__db__drop", table="b", wait=True, description="Drop it") == "block"
    assert agent.use("mcp__db__drop", description="Try again", wait=True, table="a") == ""


@pytest.mark.parametrize(
    "line", ["git checkout src/ && git push", "git checkout '*.py' && git push", "git push --recurse-submodules no up"]
)
def test_a_path_or_an_options_value_is_no_branch(home, line):
    blocking(home, {"on": "command", "command": "git push", "branch": "main"})
    home.git(home.project(), "checkout", "-b", "main")
    assert Agent(home).run(line) == "block"


def test_a_batch_of_one_command_in_two_folders_is_denied_whole(home):
    blocking(home, WIPE)
    agent = Agent(home)
    lines = ["cd a && make wipe", "cd b && make wipe", "cd b; make wipe | tail"]
    assert [agent.run(line) for line in lines] == ["block", "block", ""]


def test_a_projects_ban_does_not_follow_a_line_into_another_project(home):
    blocking(home, WIPE)
    teach(home, {"on": "command", "command": "dropdb", "effect": "block"}, key="db.keep", scope="global")
    home.project("other")
    lines = ["cd ../other && make wipe", "cd ../other && dropdb a", "cd web && make wipe", "cd / && make wipe"]
    assert [Agent(home).run(line) for line in lines] == ["", "block", "block", "block"]


def test_a_check_holds_only_in_its_project_and_while_its_lesson_stands(home):
    blocking(home, WIPE)
    assert Agent(home, folder=home.project("other")).run("make wipe") == ""
    home.on("2029-01-01").ok("daily", cwd=home.project())
    assert Agent(home).run("make wipe") == "block"
    home.ok("update", KEY, "--status", "deprecated", cwd=home.project())
    assert Agent(home).run("make wipe") == ""


def test_a_subagent_is_told_for_itself_and_shares_what_was_edited(home):
    blocking(home, LINT_FIRST)
    helper = Agent(home, "s", subagent="helper")
    helper.edit("a.py")
    assert [helper.run("git commit"), Agent(home, "s").run("git commit")] == ["block", "block"]


def test_checks_that_fire_together_give_one_message_with_the_strongest_effect(home):
    teach(home, WIPE, key="one.a", action="Warn the team.")
    blocking(home, WIPE)
    agent = Agent(home)
    assert [agent.run("make wipe"), agent.run("make wipe")] == ["block", ""]
    assert agent.heard.index(ADVICE) < agent.heard.index("Warn the team.")


def test_a_host_that_cannot_ask_or_remind_in_time(home):
    teach(home, [{**WIPE, "effect": "ask"}, {"on": "command", "command": "make doc"}])
    agent = Agent(home, host="codex")
    assert agent.run("make wipe") == "ask" and "denied each time" in agent.heard
    agent = Agent(home, host="openclaw")
    assert [agent.run("make doc"), agent.run("make doc")] == ["remind after", ""]


def test_an_edit_by_any_route_and_only_inside_the_project(home):
    blocking(home, {"on": "edit", "path": "**/migrations/**", "except_path": "**/*.md"})
    assert Agent(home).edit("app/migrations/1.py") == "block"
    assert Agent(home).run("cd app && sed -i s/a/b/ migrations/1.py") == "block"
    assert Agent(home).run("Set-Content migrations\\1.py x", "powershell") == "block"
    assert Agent(home).run('echo x > "$PWD/migrations/1.py"') == "block"
    assert Agent(home).run("cat migrations/1.py > /tmp/migrations/copy") == ""
    assert Agent(home).edit("migrations/README.md") == ""
    assert Agent(home).edit("../other/migrations/1.py") == ""


def test_globs_start_at_the_root_of_any_worktree(home):
    shop = home.project()
    home.git(shop, "commit", "--allow-empty", "-m", "first")
    home.git(shop, "worktree", "add", "../side")
    (shop / "web").mkdir()
    blocking(home, {"on": "edit", "path": "gen/*.ts"})
    assert Agent(home).edit("../side/gen/a.ts") == "block"
    assert Agent(home, folder=shop.parent / "side").edit("gen/a.ts") == "block"
    assert Agent(home, folder=shop / "web").edit("gen/a.ts") == ""


@pytest.mark.parametrize(
    ("pattern", "path", "new", "expected"),
    [
        (r"console\.log", "a.ts", "console.log(1)", "remind"),
        (r"console\.log", "a.ts", "console.log(0)\nmore", ""),
        (r"console\.log", "a.ts", "  // no console.log here", ""),
        (r"print\(", "a.py", "# print(1)", ""),
        (r"allow\(", "a.rs", "#[allow(dead_code)]", "remind"),
        ("@ts-ignore", "a.ts", "// @ts-ignore", "remind"),
        (r"//\s*TODO", "a.ts", "// TODO", "remind"),
        ("^func", "a.go", "x\nfunc f()", "remind"),
    ],
)
def test_only_added_code_counts(home, pattern, path, new, expected):
    teach(home, {"on": "edit", "adds": pattern})
    assert Agent(home).edit(path, new, old="console.log(0)") == expected


def test_a_whole_file_is_compared_with_the_one_on_disk(home):
    teach(home, {"on": "edit", "adds": "debugger"})
    (home.project() / "a.js").write_text("debugger\n")
    assert Agent(home).edit("a.js", "debugger\nmore\n", old=None) == ""
    assert Agent(home).edit("b.js", "debugger\n", old=None) == "remind"
    assert Agent(home).run("cat > b.js <<EOF\ndebugger\nEOF") == "remind"
    assert Agent(home).run("echo debugger | tee b.js") == "remind"


@pytest.mark.parametrize(
    ("earlier", "line", "expected"),
    [
        (["a.py"], "git commit", "block"),
        (["a.md"], "git commit", ""),
        (["a.py", "uv run ruff check ."], "git commit", ""),
        (["a.py", "ruff check --help"], "git commit", "block"),
        (["a.py", "ruff check", "a.py"], "git commit", "block"),
        (["a.py", "ruff check", "a.md"], "git commit", ""),
        (["a.py"], "ruff check && git commit -am x", ""),
        (["a.py"], "git commit -am x && ruff check", "block"),
        ([], "echo x >> a.py; git commit -a", "block"),
        (["a.py"], "cd /somewhere/else && git commit", ""),
        (["a.py"], 'TMP=$(mktemp -d); git -C "$TMP" commit', ""),
    ],
)
def test_run_this_before_that(home, earlier, line, expected):
    blocking(home, LINT_FIRST)
    agent = Agent(home)
    for step in earlier:
        if " " in step:
            agent.run(step)
        else:
            agent.edit(step)
    assert agent.run(line) == expected


def test_a_step_that_is_itself_what_the_check_asks_for_goes_through(home):
    blocking(home, {"on": "command", "command": "git commit", "unless_ran": "git commit -s"})
    assert [Agent(home).run("git commit -sm x"), Agent(home).run("git commit -m x")] == ["", "block"]


def test_what_was_denied_or_failed_to_edit_did_not_happen(home):
    teach(home, [{**LINT_FIRST, "effect": "block"}, {**WIPE, "effect": "block"}])
    agent = Agent(home)
    agent.edit("a.py", failed=True)
    assert agent.run("git commit") == ""
    agent.edit("a.py")
    assert agent.run("ruff check; make wipe") == "block"
    assert agent.run("git commit") == "block"
    assert "not run `ruff check` since editing a.py" in agent.heard


def test_the_branch_is_the_one_that_the_step_will_be_on(home):
    blocking(home, {"on": "command", "command": "git commit", "branch": "main"})
    home.git(home.project(), "checkout", "-b", "main")
    assert Agent(home).run("git commit") == "block"
    assert Agent(home).run("git switch -c fix && git commit") == ""
    home.git(home.project(), "checkout", "-b", "fix")
    assert Agent(home).run("git commit") == ""
    assert Agent(home).run("git checkout main && git commit") == "block"


@pytest.mark.parametrize(
    ("branch", "breaches", "fair"),
    [
        (
            "main",
            ["git push", "git push -u origin HEAD", 'git push origin "$B"', "git checkout a.py && git push"],
            ["git push origin fix", "git push --tags", "git push origin main:fix", "git push -o a origin -d old"],
        ),
        (
            "fix",
            ["git push origin main", "git push origin fix HEAD:main", "git push origin +fix:refs/heads/main"],
            ["git push", "git push main", "git checkout main a.py && git push", "git switch -c b main && git push"],
        ),
    ],
)
def test_the_branch_of_a_push_is_the_one_that_it_writes_to(home, branch, breaches, fair):
    blocking(home, {"on": "command", "command": "git push", "branch": "main"})
    home.git(home.project(), "checkout", "-b", branch)
    (home.project() / "a.py").touch()
    assert [line for line in breaches + fair if Agent(home).run(line)] == breaches


def test_a_tool_and_its_input(home):
    blocking(home, {"on": "tool", "tool": "mcp__mail__send*", "text": "@customers"})
    assert Agent(home).use("mcp__mail__send_message", to="all@customers.example") == "block"
    assert Agent(home).use("mcp__mail__send_message", to="me@home.example") == ""
    assert Agent(home).use("mcp__mail__search", to="all@customers.example") == ""


def test_a_stop_is_sent_back_once_and_only_after_a_turn_with_a_matching_edit(home):
    teach(home, TESTED)
    agent = Agent(home)
    agent.edit("README.md")
    assert agent.stop() == ""
    agent.edit("src/a.py")
    assert [agent.stop(), agent.stop(again=True)] == ["block", ""]
    agent.edit("src/a.py")
    assert agent.stop() == ""


def test_no_stop_is_sent_back_after_tests_an_interruption_or_another_hook(home):
    teach(home, TESTED)
    tested, interrupted, continued = (Agent(home) for _ in range(3))
    for agent in (tested, interrupted, continued):
        agent.edit("src/a.py")
    tested.run("python -m pytest -q | tail")
    interrupted.prompted()
    assert [tested.stop(), interrupted.stop(), continued.stop(again=True)] == ["", "", ""]


def test_a_stop_can_ask_for_another_edit_or_about_the_reply(home):
    teach(home, [{"on": "stop", "if_edited": "src/**", "unless_edited": "NEWS"}, {"on": "stop", "text": "should work"}])
    for paths, reply, expected in [
        (["src/a"], "Done.", "block"),
        (["NEWS", "src/a"], "Done.", ""),
        (["b"], "It should work.", "block"),
    ]:
        agent = Agent(home)
        for path in paths:
            agent.edit(path)
        assert agent.stop(reply) == expected


def test_no_check_keeps_the_agent_from_changing_checks(home):
    teach(home, {"on": "command", "text": "wipe", "effect": "ask"})
    assert Agent(home).run("python3 /x/evolve.py check add a --command 'make wipe'") == ""


def test_a_denial_that_cannot_be_noted_is_only_a_reminder(home):
    blocking(home, WIPE)
    home.write(".learnings/.state/checks", "not a folder")
    agent = Agent(home)
    assert agent.run("make wipe") == "remind"
    assert agent.faults


@pytest.mark.parametrize("in_thread", [False, True])
def test_a_pattern_that_never_ends_is_passed_over_and_the_rest_hold(home, in_thread):
    """A thread has no timer, as Windows has none."""
    teach(home, [{"on": "edit", "adds": "(a+)+$", "effect": "block"}, {"on": "edit", "adds": "a+!"}])
    agent = Agent(home)
    effects = []
    thread = threading.Thread(target=lambda: effects.append(agent.edit("a.py", "a" * 80 + "!")))
    if in_thread:
        thread.start()
        thread.join()
    else:
        thread.run()
    assert effects == ["remind"]
    assert "too slow" in str(agent.faults[0])


def test_state_holds_no_command_text_and_old_tasks_are_dropped(home):
    blocking(home, LINT_FIRST)
    Agent(home, "old").run("ruff check --token hunter2")
    assert b"hunter2" not in home.all_bytes()
    old = home.store / ".learnings/.state/checks/old.jsonl"
    os.utime(old, (1, 1))
    Agent(home, "new").edit("a.py")
    assert not old.exists()


def test_a_program_can_ask_before_it_acts(home):
    teach(home, [{**WIPE, "effect": "block"}, TESTED])
    workspace = Agent(home).workspace
    assert before_action(workspace, "t", call_event(workspace, command="make wipe")).keys == [KEY]
    assert before_action(workspace, "t", call_event(workspace, path="src/a.py", content="x")).effect == ""
    assert before_finish(workspace, "t").effect == "block"


def test_asking_whether_a_command_is_banned_uses_up_nothing(home):
    teach(home, action="Use `pnpm add`, never `npm install`.")
    teach(home, LINT_FIRST, key="lint.first")
    workspace = Agent(home).workspace
    assert [banned(workspace, line) for line in ("cd a && npm i x", "pnpm add x", "git commit")] == [KEY, "", ""]
    assert Agent(home).run("npm i x") == "block"


@pytest.mark.parametrize(
    ("pattern", "line", "shell"),
    [
        ("npm install", "npm i", "posix"),
        ("npm test", "npm t", "posix"),
        ("yarn install", "yarn", "posix"),
        ("bun run lint*", "bun lint:fix", "posix"),
        ("pytest", "py.test", "posix"),
        ("pip list", "pip3.11 list", "posix"),
        ("python -V2", "python3.12 -V2", "posix"),
        ("source", ". env", "posix"),
        ("* --no-verify", "git push --no-verify", "posix"),
        ("git add .", "git add .", "posix"),
        ("prisma migrate reset", "pnpm --filter db exec prisma migrate reset", "posix"),
        ("docker compose down", "docker-compose down", "posix"),
        ("rm -rf", "Remove-Item -Recurse -Force a", "powershell"),
    ],
)
def test_no_spelling_of_a_command_slips_past_the_quick_first_look(home, pattern, line, shell):
    teach(home, {"on": "command", "command": pattern})
    assert Agent(home).run(line, shell) == "remind"


def test_a_reminder_is_not_lost_when_the_guard_denies_the_same_line(home):
    teach(home, {"on": "command", "command": "git commit"})
    slip_twice(home)
    assert ADVICE in Claude(home, "s3").tell(f"{BAD} && git commit").denial
