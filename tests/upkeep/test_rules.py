import pytest

from agents import BAD, ERROR, GOOD, Claude, teach
from selfevolve.capture.captured import absorb
from selfevolve.entries.ledgers import edit_ledgers, read_ledgers
from selfevolve.upkeep.rules import reopen_failing, review_items, rule_records

ADVICE = "Add packages with `pnpm add`, never with npm."


def captured_rule(home):
    """The whole way: captured twice, advised by the agent, promoted."""
    teach(home)
    (entry,) = edit_ledgers(home.workspace(), "test", absorb).added
    home.ok("update", entry.id, "--action", ADVICE)
    home.ok("promote", entry.key, cwd=home.project())
    return entry.key


def written_rule(home, key="deps.manager", action=ADVICE, summary="npm install fails in this workspace."):
    row = {"summary": summary, "action": action, "key": key, "why": "config_drift", "resolved": True}
    home.record({**row, "task": "t1"}, {**row, "task": "t2"})
    home.ok("promote", key)
    return key


def judged(home):
    rules = home.json("rules")["rules"]
    return {r["key"]: (r["verdict"], r["after"]["occasions"], r["after"]["relapses"]) for r in rules}


@pytest.mark.parametrize("day", ["2027-03-10", "2027-03-11"])
def test_hook_events_alone_prove_that_a_rule_works(home, day):
    key = captured_rule(home)
    assert judged(home) == {key: ("untested", 0, 0)}
    for session in ("s3", "s3", "s4", "s5"):
        Claude(home.on(day), session).tell("pnpm add chalk")
    Claude(home, "s6").tell("make doc")
    assert judged(home) == {key: ("working", 3, 0)}
    assert home.json("rules")["rules"][0]["before"] == {"occasions": 2, "relapses": 2}


@pytest.mark.parametrize("action", [ADVICE, "Use pnpm, not npm.", "用pnpm安装，不要用npm。"])
def test_a_task_that_obeys_a_written_rule_is_an_occasion(home, action):
    key = written_rule(home, action=action)
    for session in ("s1", "s1", "s2", "s3"):
        assert not Claude(home.on("2027-03-11"), session).tell("pnpm add chalk").heard
    Claude(home, "s4").tell("npm view chalk")
    assert judged(home) == {key: ("working", 3, 0)}


def test_a_global_rule_is_judged_by_what_happens_in_a_project_with_its_own_store(home):
    del home.env["SELF_EVOLVE_WORKSPACE"]
    (home.dir / ".claude").mkdir()
    key, shop = written_rule(home, action="Use `python3`, not `python`."), home.project()
    home.ok("env_detect.py", "--init", "--project", cwd=shop)
    for session in ("s1", "s2", "s3"):
        Claude(home.on("2027-03-11"), session, spawn=True).tell("python3 a.py")
    assert judged(home) == {key: ("working", 3, 0)} and "working" in home.ok("rules", cwd=shop)
    home.record({"summary": "Again.", "key": key, "task": "s4"}, cwd=shop)
    assert judged(home) == {key: ("untested", 4, 1)} and not home.json("list", cwd=shop)["entries"]


def test_an_attempt_that_the_guard_stopped_is_a_relapse(home):
    key = captured_rule(home)
    assert Claude(home, "s3").tell(BAD, ERROR).denial and Claude(home, "s4").tell(BAD, ERROR).denial
    assert judged(home) == {key: ("failing", 2, 2)}


@pytest.mark.parametrize("day", ["2027-03-10", "2027-03-11"])
def test_a_captured_failure_counts_against_the_one_rule_that_it_breaks(home, day):
    key = written_rule(home)
    others = [written_rule(home, f"other.{n}", f"Run npm audit before release {n}.", f"npm advisory {n}") for n in "ab"]
    teach(home.on(day), ["s3", "s4"])
    Claude(home, "s5").tell("npm install x", "npm error network ETIMEDOUT")
    found = judged(home)
    assert found[key][::2] == ("failing", 2) and [found[other][::2] for other in others] == [("untested", 0)] * 2


def test_a_failing_rule_reopens_once_and_starts_afresh_when_rewritten(home):
    key = written_rule(home)
    home.on("2027-03-12").record(*({"summary": "It happened again.", "key": key, "task": task} for task in "ab"))
    assert [len(edit_ledgers(home.workspace(), "test", reopen_failing)) for _ in range(2)] == [1, 0]
    assert home.entries()[0]["status"] == "pending" and ADVICE in home.read("MEMORY.md")
    home.ok("update", key, "--action", "Check for pnpm-lock.yaml, then use pnpm.")
    assert judged(home) == {key: ("untested", 0, 0)} and ADVICE not in home.read("MEMORY.md")


def test_a_rule_is_put_up_for_review_when_its_command_works_again(home):
    captured_rule(home)
    assert [Claude(home, "s3").tell(command).status for command in (GOOD, BAD, BAD)] == [0, None, 0]
    (item,) = review_items(read_ledgers(home.workspace(), rule_records))
    assert "works again" in item.text
    home.ok(*item.command)
    assert judged(home) == {}


def test_a_silent_rule_stands_and_is_put_up_for_review(home):
    written_rule(home)
    assert "review it" not in home.ok("rules") and "review it" in home.on("2027-07-01").ok("rules")
