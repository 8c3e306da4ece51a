"""Claude Code's permission rules and sandbox: what install adds, and that uninstall takes nothing else."""

import pytest

from installing import User
from selfevolve.base import assets

SETTINGS = ".claude/settings.json"


@pytest.fixture
def user(home):
    return User(home, ".claude")


def rule(user, words):
    return f"Bash(python3 {user.dir}/.claude/skills/self-evolve/scripts/evolve.py {words} *)"


def test_the_users_own_rules_stay_even_those_that_name_our_scripts(user):
    theirs = {
        "permissions": {"allow": [rule(user, "record"), rule(user, "harvest"), "mcp__self-evolve__recall"]},
        "sandbox": {"enabled": True, "filesystem": {"allowWrite": [f"{user.dir}/.claude/memory"]}},
    }
    user.write(SETTINGS, theirs)
    user.install()
    settings = user.load(SETTINGS)
    settings["permissions"]["allow"].append(rule(user, "forget"))
    user.write(SETTINGS, settings)
    user.install()
    user.uninstall()
    theirs["permissions"]["allow"].append(rule(user, "forget"))
    assert user.load(SETTINGS) == theirs


def test_the_rules_of_a_version_that_kept_no_list_are_known_by_their_words(user):
    user.install()
    receipt = user.load(".config/self-evolve/install.json")
    del receipt["added"]
    user.write(".config/self-evolve/install.json", receipt)
    settings = user.load(SETTINGS)
    del settings["sandbox"]
    settings["permissions"]["allow"].append(rule(user, "harvest"))
    user.write(SETTINGS, settings)
    user.uninstall()
    assert user.load(SETTINGS) == {"permissions": {"allow": [rule(user, "harvest")]}}


def test_the_sandbox_may_write_to_the_store_in_use_and_no_other(user):
    user.install()
    assert user.load(SETTINGS)["sandbox"] == {"filesystem": {"allowWrite": [f"{user.dir}/.claude/memory"]}}
    user.install("--workspace", user.dir / "notes")
    assert user.load(SETTINGS)["sandbox"] == {"filesystem": {"allowWrite": [f"{user.dir}/notes"]}}


@pytest.mark.parametrize("folder", [".claude", "my settings", "it's mine"])
def test_a_rule_allows_the_command_as_the_installed_copy_prints_it(home, monkeypatch, folder):
    user = User(home)
    home.env["CLAUDE_CONFIG_DIR"] = str(user.dir / folder)
    user.install("--host", "claude-code")
    monkeypatch.setattr(assets, "skill_root", lambda: str(user.dir / folder / "skills" / "self-evolve"))
    assert f"Bash({assets.command('record')} *)" in user.load(f"{folder}/settings.json")["permissions"]["allow"]


def test_nothing_is_allowed_that_deletes_publishes_installs_or_lifts_a_check(user):
    user.install()
    allowed = {text.partition("evolve.py ")[2][: -len(" *)")] for text in user.load(SETTINGS)["permissions"]["allow"]}
    assert {"record", "check try", "remember"} < allowed
    assert not allowed & {"install", "forget", "episode", "skills", "job", "check", "check remove", "off", "share"}
