"""A session in one project that reaches into another, which is off."""

import pytest

from agents import Claude


@pytest.mark.parametrize("line", ["cd {0} && {1}", "(cd ../secret; {1})", "ls && pushd ../secret/src && {1}"])
def test_a_command_that_runs_where_it_is_off_is_not_captured(home, line):
    secret = home.project("secret")
    home.ok("off", cwd=secret)
    agent = Claude(home, "s1", cwd=home.project())
    agent.tell(line.format(secret.as_posix(), "deploy zebrafish"), error="Error: no zebrafish")
    agent.tell("cd src && deploy aquarium", error="Error: no aquarium")
    assert b"zebrafish" not in home.all_bytes()
    assert b"aquarium" in home.all_bytes()


def test_checks_hold_for_the_part_of_a_line_that_runs_elsewhere(home):
    shop = home.project()
    home.ok("off", cwd=home.project("secret"))
    check = {"on": "command", "command": ["git push"], "effect": "block"}
    home.record({"key": "k", "summary": "I pushed.", "action": "Leave pushing to me.", "check": check}, cwd=shop)
    agent = Claude(home, "s1", cwd=shop)
    assert not agent.tell("cd ../secret && git push").denial
    assert agent.tell("(cd ../secret && make zebrafish); git push").denial
    assert b"zebrafish" not in home.all_bytes()
