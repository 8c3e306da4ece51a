import pytest

from agents import Claude
from checking import ADVICE, KEY, Agent, teach
from selfevolve.capture.captured import absorb
from selfevolve.entries.ledgers import edit_ledgers, read_ledgers
from selfevolve.upkeep.rules import reopen_failing, rule_items, rule_records

BAD = "pytest tests/glaze"
GOOD = "uv run pytest tests/glaze"
ERROR = "error: the kiln plugin cannot be loaded from here"
LINT_FIRST = {"on": "command", "command": "git commit", "unless_ran": "make lint", "effect": "block"}


def rule(home, check=None, **fields):
    teach(home, check, task="first", **fields)
    home.ok("promote", KEY, "--user-asked", cwd=home.project())


def sessions(home, count, *commands):
    for _ in range(count):
        agent = Agent(home)
        for command in commands:
            agent.run(command)


def record(home, kind="rules"):
    (found,) = home.json("rules", cwd=home.project())[kind]
    return found


def judged(home, kind="rules"):
    found = record(home, kind)
    return found["verdict"], found["after"]["occasions"], found["after"]["relapses"], found["complied"]


def items(home):
    return read_ledgers(home.workspace(), lambda ledgers: list(rule_items(ledgers, rule_records(ledgers))))


def reopened(home):
    return edit_ledgers(home.workspace(), "test", lambda ledgers: reopen_failing(ledgers, rule_records(ledgers)))


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (["ls"], ("untested", 0, 0, 0)),
        (["make lint", "git commit", "git commit"], ("working", 3, 0, 0)),
        (["git commit", "make lint", "git commit"], ("failing", 3, 3, 3)),
        (["git commit", "git commit"], ("failing", 3, 3, 0)),
    ],
)
def test_the_verdict_follows_deeds(home, commands, expected):
    rule(home, LINT_FIRST)
    sessions(home, 3, *commands)
    assert judged(home) == expected
    assert reopened(home) == []


@pytest.mark.parametrize("right_way", ["git push", "make release"])
def test_a_ban_is_kept_by_the_advised_command_or_the_harmless_form(home, right_way):
    rule(home, action="Never run `git push --force`; use `make release`.")
    sessions(home, 3, right_way)
    assert judged(home) == ("working", 3, 0, 0)
    sessions(home, 2, "git push -f")
    assert judged(home) == ("failing", 5, 2, 2)
    assert "The rule alone did not hold in 2 of 5 tasks: only its" in home.ok("rules", cwd=home.project())
    sessions(home, 1, "git push -f", "git push -f")
    assert "Broken in 3 of 6 tasks. Once stopped, the agent complied in 2 of 3." in home.ok("rules", cwd=home.project())


def test_an_agent_that_is_sent_back_complies_or_does_not(home):
    rule(home, {"on": "stop", "unless_ran": "pytest"})
    for command in ("pytest", "ls"):
        agent = Agent(home)
        agent.edit("a.py")
        agent.stop()
        agent.run(command)
        agent.stop(again=True)
    assert judged(home) == ("failing", 2, 2, 1)


def test_a_call_that_the_person_approves_is_no_breach(home):
    rule(home, {"on": "command", "command": "make wipe", "effect": "ask"})
    Agent(home).run("make wipe")
    Agent(home).run("make wipe", approved=True)
    assert judged(home) == ("untested", 2, 1, 1)


def test_a_denied_batch_is_one_breach_and_no_override(home):
    rule(home, action="Never run `make wipe`.")
    sessions(home, 1, "make wipe A=1", "make wipe A=2")
    assert (record(home)["complied"], record(home)["overridden"]) == (1, 0)


@pytest.mark.parametrize("check", [None, {"on": "command", "command": "git commit"}])
def test_a_rule_whose_breach_cannot_be_seen_is_never_working(home, check):
    rule(home, check, summary="`git commit` had a vague message.")
    sessions(home, 4, "git commit")
    teach(home, task="second")
    found = record(home)
    assert (found["verdict"], found["observable"], found["complaints"]) == ("untested", False, 1)


def test_a_lesson_with_a_check_has_a_record_before_it_is_promoted(home):
    teach(home, LINT_FIRST, task="first")
    sessions(home, 2, "git commit")
    assert judged(home, "lessons") == ("failing", 2, 2, 2)
    home.on("2027-03-11").ok("promote", KEY, "--user-asked", cwd=home.project())
    assert record(home)["before"] == {"occasions": 3, "relapses": 3}
    assert judged(home) == ("untested", 0, 0, 0)


def test_another_projects_rule_is_counted_and_not_quoted(home):
    rule(home)
    other = home.project("other")
    assert home.json("rules", cwd=other)["in_other_projects"] == 1
    assert ADVICE not in home.ok("rules", cwd=other) + home.ok("rules", "--json", cwd=other)


def test_a_reminder_that_keeps_being_broken_is_offered_a_block(home):
    teach(home, category="best_practice", action="Never run `make wipe`.")
    sessions(home, 2, "make wipe")
    assert items(home) == []
    sessions(home, 1, "make wipe")
    assert judged(home, "lessons") == ("failing", 3, 3, 0)
    (item,) = items(home)
    home.ok(*item.command, cwd=home.project())
    assert Agent(home).run("make wipe") == "block"
    assert items(home) == []


def test_a_check_that_is_mostly_overridden_comes_up_for_rewording(home):
    rule(home, LINT_FIRST)
    sessions(home, 2, "git commit")
    sessions(home, 2, "git commit", "git commit")
    assert items(home) == []
    sessions(home, 1, "git commit", "git commit")
    (item,) = items(home)
    assert "overridden in 3 of 5" in item.text
    home.ok(*item.command, cwd=home.project())
    assert Agent(home).run("git commit") == ""


def test_a_rule_whose_mistake_recurs_reopens_once_and_starts_afresh_when_rewritten(home):
    rule(home, category="best_practice")
    home.on("2027-03-12")
    for task in "ab":
        teach(home, category="best_practice", task=task)
    assert judged(home) == ("failing", 2, 2, 0)
    assert [len(reopened(home)), len(reopened(home))] == [1, 0]
    assert ADVICE in record(home)["rule"]
    home.ok("update", KEY, "--action", "Check for pnpm-lock.yaml, then use pnpm.", cwd=home.project())
    assert all(found["verdict"] == "untested" for found in home.json("rules", cwd=home.project())["rules"])


def test_a_silent_rule_stands_and_is_put_up_for_review(home):
    rule(home)
    assert items(home) == []
    (item,) = items(home.on("2027-07-01"))
    home.ok(*item.command, cwd=home.project())
    assert home.json("rules", cwd=home.project())["rules"] == []


def captured_rule(home):
    """The whole way: captured twice, advised by the agent, promoted."""
    home.in_process = True
    for session in ("s1", "s2"):
        Claude(home, session).tell(BAD, ERROR)
        Claude(home, session).tell(GOOD)
    (entry,) = edit_ledgers(home.workspace(), "test", absorb).added
    home.ok("update", entry.id, "--action", "Run the tests through uv.", cwd=home.project())
    home.ok("promote", entry.key, "--user-asked", cwd=home.project())
    home.on("2027-03-11")


def test_a_captured_rule_is_judged_by_its_fix_and_its_guard(home):
    captured_rule(home)
    for session in ("s3", "s4", "s5"):
        Claude(home, session).tell(GOOD)
    assert judged(home)[:3] == ("working", 3, 0)
    for session in ("s6", "s7"):
        assert Claude(home, session).tell(BAD, ERROR).denial
    assert judged(home)[:3] == ("failing", 5, 2)


def test_a_captured_rule_is_put_up_for_review_when_its_command_works_again(home):
    captured_rule(home)
    for command in (GOOD, BAD, BAD):
        Claude(home, "s3").tell(command)
    (item,) = items(home)
    assert "works again" in item.text


def test_a_habit_has_its_rate_before_and_since_it_was_briefed(home):
    Claude(home, "s1").tell("bun test", "error: SHOP_URL is required")
    for session in ("s2", "s3"):
        agent = Claude(home, session)
        agent.start()
        agent.tell("ls")
    text = home.call("rules", cwd=home.project()).stdout
    assert "SHOP_URL" in text and "in 1 of 1 sessions before" in text and "0 of 2 since" in text
    assert "SHOP_URL" not in home.call("rules", "--json", cwd=home.project("other")).stdout
