"""doctor names the stage that is broken, and the remedy works."""

import pytest

from installing import User

CODE = ".claude/skills/self-evolve/scripts"


@pytest.fixture
def user(home):
    user = User(home, ".claude")
    user.install()
    return user


def findings(user, status="broken"):
    return {
        check["stage"]: check["detail"] for check in user.home.json("doctor")["checks"] if check["status"] == status
    }


def test_before_install_it_says_to_install(home):
    done = home.run("doctor")
    assert done.returncode == 1 and "evolve.py install" in done.stdout


def test_a_sound_installation_passes_and_its_memory_gets_no_samples(home):
    user = User(home, ".claude").with_openclaw()
    user.install("--accept-plugin")
    home.ok("job")
    report = home.json("doctor")
    assert report["passed"] and {check["status"] for check in report["checks"]} == {"ok"}
    stages = {check["stage"] for check in report["checks"]}
    assert stages == {"store", "index", "budget", "claude-code hooks", "openclaw hooks", "schedule", "last job"}
    assert not any(data and b"fluxctl" in data for name, data in user.everything().items() if "skills" not in name)


@pytest.mark.parametrize(
    "name, text, stage, cause",
    [
        ("evolve.py", "import no_such_module", "run", "No module named 'no_such_module'"),
        ("selfevolve/capture/deliver.py", "def deliver(workspace, event): 1 / 0", "run", "ZeroDivisionError"),
        ("evolve.py", "pass", "capture", "not written down"),
    ],
)
def test_a_hook_that_fires_but_does_nothing_is_traced_to_its_stage(user, name, text, stage, cause):
    user.write(f"{CODE}/{name}", text)
    detail = findings(user)[f"claude-code hook {stage}"]
    assert cause in detail and detail.endswith("install --host claude-code")
    user.install("--host", "claude-code")


def test_lost_hooks_and_a_lost_schedule_are_found_and_install_mends_them(user):
    user.write(".claude/settings.json", "{}")
    user.write(".crontab", "#" + user.text(".crontab"))
    assert set(findings(user)) == {"claude-code hooks", "claude-code permission", "schedule"}
    user.install()
    user.home.ok("doctor")


def test_hooks_that_wait_for_the_user_do_not_pass(home):
    user = User(home, ".codex")
    user.write(".claude/settings.json", {"disableAllHooks": True})
    user.install()
    report = home.run("doctor")
    assert report.returncode == 1 and "waiting claude-code" in report.stdout and "waiting codex" in report.stdout
    assert "broken" not in report.stdout


@pytest.mark.parametrize(
    "config",
    ["[features]\nhooks = false # for now\n", "features.hooks = false\n", "features = { a = true, hooks = false }\n"],
)
def test_codex_with_its_hooks_turned_off_does_not_pass(home, config):
    user = User(home)
    user.write(".codex/config.toml", config)
    user.install()
    assert any(
        check["status"] == "waiting" and "hooks = false" in check["detail"] for check in user.doctor_without_hooks()
    )


def test_a_codex_hook_that_an_upgrade_changed_waits_for_trust_again(home):
    user = User(home, ".codex")
    user.install()
    events = ("session_start", "subagent_start", "user_prompt_submit", "pre_tool_use", "post_tool_use", "stop")
    trust = [f'[hooks.state."{user.dir}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "x"\n' for event in events]
    user.write(".codex/config.toml", user.text(".codex/config.toml") + "".join(trust))
    assert user.install()["steps"] == []
    user.write(".codex/hooks.json", user.text(".codex/hooks.json").replace("|mcp__.*", "", 1))
    user.install()
    assert user.text(".codex/config.toml").count("trusted_hash") == len(events) - 1
    assert "waiting" in {check["status"] for check in user.doctor_without_hooks()}


def test_a_bad_store_and_the_job_that_failed_on_it_are_named(user):
    user.write(".claude/memory/.learnings/config.json", '{"min_tasks": "two"}')
    user.home.run("job")
    broken = findings(user)
    assert "min_tasks" in broken["store"] and "min_tasks" in broken["last job"]


def test_budgets_and_recent_faults_are_warnings(user):
    user.write(".claude/memory/MEMORY.md", "- A note.\n" * 300)
    for _ in range(2):
        user.home.ok("hook", "--host", "claude-code", stdin="not JSON")
    warnings = findings(user, "warning")
    assert "--compact" in warnings["budget"] and "2×" in warnings["claude-code hook fault"]
    user.home.ok("doctor")


def test_a_host_that_appears_after_the_install_is_named(home):
    home.ok("install", "--yes")
    (home.dir / ".claude").mkdir()
    assert "claude-code: it has no hooks" in home.run("doctor").stdout
