"""install and uninstall, against hosts' files in a throw-away home."""

import json
import shutil
import subprocess

import pytest

from installing import User, clone_to
from support import REPO

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./lint.sh"}]}
CLAUDE = {"model": "é", "hooks": {"PreToolUse": [THEIRS], "Stop": []}, "permissions": {"allow": ["Bash(ls *)"]}}
SKILL = ".claude/skills/self-evolve"
LESSON = (
    "record",
    "learning",
    "--summary",
    "Migrations lock the orders table.",
    "--action",
    "Migrate orders at night.",
)


@pytest.fixture
def user(home):
    return User(home, ".claude")


def test_install_twice_and_uninstall_once_gives_back_every_byte(home):
    user = User(home, ".cursor", ".gemini").with_openclaw()
    user.write(".claude/settings.json", "\ufeff" + json.dumps(CLAUDE, indent="\t").replace("\n", "\r\n"))
    user.write(".gemini/settings.json", '{\n  "theme": "dark" // mine\n}\n')
    user.write(".claude.json", {"mcpServers": {}, "userID": "x"})
    user.write(".codex/config.toml", '# mine\n[sandbox_workspace_write]\nwritable_roots = ["/data"]')
    user.write(".crontab", "MAILTO=me\n0 1 * * * backup\n")
    before = user.everything()
    first = user.install("--mcp", "--accept-plugin")
    parts = {change["part"] for change in first["changes"]}
    assert {"OpenClaw", "Claude Code", "Codex", "Cursor (untested)", "Gemini CLI"} < parts
    for name in (".claude.json", ".cursor/mcp.json"):
        assert "mcp" in user.load(name)["mcpServers"]["self-evolve"]["args"]
    assert "mcp" in user.load(".openclaw/openclaw.json")["mcp"]["servers"]["self-evolve"]["args"]
    assert "[mcp_servers.self-evolve]" in user.text(".codex/config.toml")
    installed = user.everything()
    assert user.install()["changes"] == [] and user.everything() == installed
    user.uninstall("--mcp", "--accept-plugin")
    assert user.everything() == before
    assert user.uninstall()["changes"] == [] and user.everything() == before


def test_uninstall_keeps_lessons_and_what_others_added_since(user):
    user.install()
    user.home.ok(*LESSON)
    settings = user.load(".claude/settings.json")
    settings["hooks"]["PreToolUse"][0]["hooks"] += THEIRS["hooks"]
    settings["hooks"]["PreToolUse"][0]["matcher"] = THEIRS["matcher"]
    settings["permissions"]["allow"].append("Bash(ls *)")
    user.write(".claude/settings.json", settings)
    user.write(".crontab", user.text(".crontab") + "0 1 * * * backup\n")
    assert user.uninstall()["notes"] == [f"your lessons stay in {user.dir}/.claude/memory"]
    assert user.load(".claude/settings.json") == {
        "hooks": {"PreToolUse": [THEIRS]},
        "permissions": CLAUDE["permissions"],
    }
    assert user.text(".crontab") == "0 1 * * * backup\n"
    assert "Migrate orders at night." in user.text(".claude/memory/.learnings/LEARNINGS.md")
    assert sorted(path.name for path in (user.dir / ".claude").iterdir()) == ["memory", "settings.json"]
    assert not (user.dir / ".config").exists()


def test_it_shows_the_plan_and_what_would_be_archived_and_asks(user):
    user.write(".claude/memory/MEMORY.md", "- [P2][2020-01-01] An old note.\n")
    before = user.everything()
    assert "would archive 1 expired" in user.home.ok("install", "--dry-run")
    declined, unanswered = user.home.run("install", stdin="n\n"), user.home.run("install")
    assert declined.returncode == 1 and "settings.json" in declined.stderr and "30 19 * * *" in declined.stderr
    assert unanswered.returncode == 2 and "--yes" in unanswered.stderr.splitlines()[-1]
    assert user.everything() == before
    agreed = user.home.run("install", stdin="y\n")
    assert agreed.returncode == 0 and agreed.stderr.count("[y/N]") == 1 and "evolve.py import" in agreed.stdout
    assert user.text(".claude/memory/MEMORY.md") == "- [P2][2020-01-01] An old note.\n"


def test_hooks_work_from_any_folder_without_the_clone_and_never_block(home):
    user = User(home)
    host = user.dir / "it's my $HOME 100%"
    home.env["CODEX_HOME"] = str(host)
    clone = clone_to(user.dir / "a clone")
    assert user.run_from(clone, "install", "--yes", "--host", "codex").returncode == 0
    shutil.rmtree(clone)
    home.ok(*LESSON)
    hooks, elsewhere = user.our_hooks(host / "hooks.json"), home.project("some other place")
    assert all(0 < hook["timeout"] <= 10 for hook in hooks.values())
    event = {
        "hook_event_name": "UserPromptSubmit",
        "session_id": "s",
        "prompt": "Run the migrations on the orders table.",
    }
    command = hooks["UserPromptSubmit"]["command"]
    assert "Migrate orders at night." in user.shell(command, json.dumps(event), elsewhere).stdout
    assert [path.name for path in elsewhere.iterdir()] == [".git"]
    shutil.rmtree(host / "skills")
    gone = user.shell(command, json.dumps(event), elsewhere)
    assert (gone.returncode, gone.stdout) == (0, "")


def test_an_upgrade_replaces_the_files_and_keeps_edits_and_hook_positions(user):
    old = clone_to(user.dir / "old")
    user.write("old/references/retired.md", "gone in the next version")
    user.write("old/SKILL.md", "the old text")
    assert user.run_from(old, "install", "--yes").returncode == 0
    settings = user.load(".claude/settings.json")
    settings["hooks"]["PreToolUse"].append(THEIRS)
    wanted = json.dumps(settings)
    settings["hooks"]["PreToolUse"][0]["hooks"][0]["timeout"] = 2000
    settings["hooks"]["SessionEnd"] = settings["hooks"]["SessionStart"]
    user.write(".claude/settings.json", settings)
    user.write(f"{SKILL}/SKILL.md", "my own words")
    user.install()
    assert user.load(".claude/settings.json") == json.loads(wanted)
    assert user.text(f"{SKILL}/SKILL.md") == (REPO / "SKILL.md").read_text(encoding="utf-8")
    assert not (user.dir / SKILL / "references" / "retired.md").exists()
    user.uninstall()
    assert [path.read_text() for path in (user.dir / SKILL).iterdir()] == ["my own words"]


def test_a_clone_in_the_skills_folder_is_used_where_it_is_and_never_removed(user):
    clone = clone_to(user.dir / SKILL)
    before = user.everything()
    assert "was not made by install" in user.home.json("install", "--yes", "--no-schedule")["problems"][0]
    assert user.run_from(clone, "install", "--yes").returncode == 0
    assert str(clone) in user.our_hooks()["SessionStart"]["command"]
    assert user.run_from(clone, "uninstall", "--yes").returncode == 0
    assert user.everything() == before


@pytest.mark.parametrize(
    "name, text",
    [
        (".claude/settings.json", '{"hooks": {} // a comment\n}'),
        (".claude/settings.json", '{"permissions": {"allow": "all"}}'),
        (".codex/hooks.json", '{"hooks": []}'),
        (".codex/config.toml", 'model = "open\n'),
    ],
)
def test_a_file_that_cannot_be_parsed_is_left_alone_and_named(home, name, text):
    user = User(home)
    user.write(name, text)
    done = home.run("install", "--yes")
    assert done.returncode == 1 and f"{name} cannot be parsed" in done.stdout
    user.uninstall()
    assert user.text(name) == text and not list(user.dir.glob(".c*/skills"))


def test_the_skill_stays_while_a_setting_that_points_to_it_cannot_be_removed(user):
    user.install()
    whole = user.text(".claude/settings.json")
    user.write(".claude/settings.json", whole + "}")
    assert user.home.run("uninstall", "--yes").returncode == 1 and (user.dir / SKILL).exists()
    user.write(".claude/settings.json", whole)
    user.uninstall()
    assert list((user.dir / ".claude").iterdir()) == []


def test_linked_settings_stay_linked(user):
    real = user.write("dotfiles/settings.json", "{}\n")
    real.chmod(0o640)
    (user.dir / ".claude/settings.json").symlink_to(real)
    user.install()
    rules = user.load("dotfiles/settings.json")["permissions"]["allow"]
    assert f"Bash(python3 {user.dir}/{SKILL}/scripts/evolve.py record *)" in rules
    user.uninstall()
    assert real.read_text() == "{}\n" and real.stat().st_mode & 0o777 == 0o640


def test_codex_trust_is_left_to_the_user_and_goes_with_our_hooks(home):
    user = User(home, ".codex")
    assert "/hooks" in user.install()["steps"][0] and "trusted_hash" not in user.text(".codex/config.toml")
    theirs, ours = (
        f'\n[hooks.state."{user.dir}/.codex/hooks.json:pre_tool_use:{at}:0"]\ntrusted_hash = "x"\n' for at in (1, 0)
    )
    user.write(".codex/config.toml", user.text(".codex/config.toml") + ours + theirs)
    hooks = user.load(".codex/hooks.json")
    hooks["hooks"]["PreToolUse"].append(THEIRS)
    user.write(".codex/hooks.json", hooks)
    assert "stood after ours" in user.uninstall()["steps"][0]
    assert user.text(".codex/config.toml") == theirs


def test_the_openclaw_plugin_is_linked_only_with_consent(home):
    user = User(home).with_openclaw()
    assert "--accept-plugin" in user.install()["steps"][0] and "plugins" not in user.text("calls")
    agreed = home.run("install", stdin="y\n")
    assert "accept its capabilities and let it read conversations" in agreed.stderr
    entry = user.load(".openclaw/openclaw.json")["plugins"]["entries"]["self-evolve"]
    assert entry == {"enabled": True, "hooks": {"allowConversationAccess": True}}


def test_a_server_of_the_same_name_that_the_user_registered_stays(home):
    user, servers = User(home), {"mcpServers": {"self-evolve": {"command": "self-evolve", "args": ["mcp"]}}}
    user.write(".cursor/mcp.json", servers)
    user.install("--mcp")
    user.uninstall()
    assert user.load(".cursor/mcp.json") == servers


def test_hosts_share_a_store_only_when_told_to(home):
    user = User(home, ".claude", ".codex")
    home.env["CODEX_THREAD_ID"] = "t"
    user.install()
    assert home.json("env")["workspace"] == str(user.dir / ".self-evolve")
    user.install("--workspace", user.dir / "notes")
    assert home.json("env")["workspace"] == str(user.dir / "notes")
    config = user.text(".codex/config.toml")
    assert f'"{user.dir}/notes"' in config and ".self-evolve" not in config
    assert user.install()["changes"] == []


def test_without_any_host_there_is_still_a_store_and_a_schedule(home):
    user = User(home)
    before = user.everything()
    user.install()
    assert (user.dir / ".self-evolve/.learnings").is_dir() and "evolve.py job" in user.text(".crontab")
    user.uninstall()
    assert user.everything() == before


def test_a_codex_permission_profile_is_the_users_to_widen(home):
    user = User(home)
    user.write(".codex/config.toml", 'default_permissions = "mine"\n')
    line = f'"{user.dir}/.self-evolve" = "write"'
    assert line in user.install()["steps"][-1]
    user.write(".codex/config.toml", f"{user.text('.codex/config.toml')}[permissions.mine.filesystem]\n{line}\n")
    assert line not in user.install()["steps"][-1]


@pytest.mark.parametrize(
    "agents, stores", [(["ops"], {"workspace"}), (["ops", "home"], {"workspace-ops", "workspace-home"})]
)
def test_every_openclaw_agent_gets_a_store_and_the_first_owns_the_jobs(home, agents, stores):
    user = User(home).with_openclaw()
    user.write(".openclaw/openclaw.json", {"agents": {"entries": {name: {} for name in agents}}})
    user.install()
    assert {path.parent.name for path in user.dir.glob(".openclaw/*/.learnings")} == stores
    assert user.text("calls").count('"--agent", "ops"') == 2


@pytest.mark.slow
def test_a_bundle_installs_the_same_files_as_a_clone(user):
    user.home.ok("bundle", user.dir / "single")
    argv = [user.home.python, user.dir / "single" / "env_detect.py", "--evolve", "install", "--yes"]
    subprocess.run(argv, env=user.home.env, check=True)
    assert user.install()["changes"] == []


@pytest.mark.parametrize("record", [{"skills": []}, {"schedule": {"at": 1930}}, {"invented": {}}])
def test_a_record_that_cannot_be_understood_is_refused_by_name(user, record):
    user.write(".config/self-evolve/install.json", record)
    for command in ("install", "uninstall"):
        assert "install.json" in user.home.refused(command, "--yes")
