"""The repository as a plugin, or as a skill that another tool put in place. tests/real_hosts has the real hosts."""

import json

import pytest

from installing import User, clone_to
from selfevolve import __version__
from selfevolve.install.targets import TARGETS
from support import REPO

CACHE = ".claude/plugins/cache/self-evolve/self-evolve"
TURNED_ON = {"enabledPlugins": {"self-evolve@self-evolve": True}}


def manifest(name):
    return json.loads((REPO / name).read_text())


def start_session(user, root):
    """Returns what the model is told."""
    line = manifest(".claude-plugin/hooks.json")["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    line = line.replace("python3", user.home.python).replace("${CLAUDE_PLUGIN_ROOT}", str(root))
    return user.shell(line, json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})).stdout


@pytest.mark.parametrize("host, folder", [("claude-code", ".claude-plugin"), ("codex", ".codex-plugin")])
def test_a_manifest_has_this_version_and_the_hooks_that_install_adds(host, folder):
    assert manifest(f"{folder}/plugin.json")["version"] == __version__
    hooks = manifest(f"{folder}/hooks.json")["hooks"]
    assert {event: group.get("matcher", "") for event, (group,) in hooks.items()} == TARGETS[host].matchers
    (line,) = {handler["command"] for (group,) in hooks.values() for handler in group["hooks"]}
    assert line.endswith(f" hook --host {host} --plugin {TARGETS[host].hooks_name}; exit 0")


def test_a_plugin_sets_itself_up_and_what_names_it_outlasts_an_upgrade(home):
    user = User(home)
    user.write(".claude/settings.json", TURNED_ON)
    before = user.text(".claude/settings.json")
    first = clone_to(user.dir / CACHE / "1")
    lasting = f"{user.dir}/.claude/self-evolve/scripts/evolve.py"
    assert f"{lasting} install" in start_session(user, first)
    assert (user.dir / ".claude/memory/.learnings").is_dir()
    assert user.text(".claude/settings.json") == before
    assert {change["stage"] for change in user.install()["changes"]} == {"permission", "schedule"}
    assert lasting in user.text(".crontab") and f"{lasting} record" in user.text(".claude/settings.json")

    second = first.rename(first.with_name("2"))
    (second / "SKILL.md").write_text("newer")
    assert " install" not in start_session(user, second)
    assert user.text(".claude/self-evolve/SKILL.md") == "newer"

    assert "remove the self-evolve plugin" in user.uninstall()["steps"][0]
    assert user.text(".claude/settings.json") == before
    assert not (user.dir / ".claude/self-evolve").exists() and not (user.dir / ".config").exists()


def test_a_plugin_is_silent_beside_installs_hooks_and_takes_over_at_the_next_install(home):
    user = User(home, ".claude")
    user.install("--mcp")
    user.write(".claude/memory/MEMORY.md", "- [P0] The staging host is called quokka.\n")
    user.write(".claude/settings.json", {**user.load(".claude/settings.json"), **TURNED_ON})
    assert start_session(user, REPO) == ""
    user.install()
    assert "quokka" in start_session(user, REPO)
    for name in (".claude/settings.json", ".claude.json", ".crontab"):
        assert "skills/self-evolve" not in user.text(name)
    assert not (user.dir / ".claude/skills").exists()


@pytest.mark.slow
def test_a_copy_from_npx_skills_serves_both_hosts_where_it_is(home):
    user = User(home, ".claude", ".claude/skills", ".codex")
    copy = clone_to(user.dir / ".agents/skills/self-evolve")
    (user.dir / ".claude/skills/self-evolve").symlink_to(copy)
    own = f"python3 {copy}/scripts/evolve.py install"
    assert own in home.json("install", "--dry-run", "--host", "codex")["problems"][0]
    assert user.run_from(copy, "install", "--yes").returncode == 0
    assert str(copy) in user.our_hooks(".codex/hooks.json")["SessionStart"]["command"]
    assert not (user.dir / ".codex/skills").exists()
    user.uninstall()
    assert (copy / "SKILL.md").exists()


def test_install_does_not_remove_the_copy_that_it_runs_from(home):
    user = User(home, ".claude")
    user.install()
    user.write(".claude/settings.json", {**user.load(".claude/settings.json"), **TURNED_ON})
    done = user.run_from(user.dir / ".claude/skills/self-evolve", "install", "--yes")
    assert (done.returncode, done.stderr) == (0, "")
    assert "hooks" not in user.load(".claude/settings.json")
