"""Settings of the real hosts that would leave an installation looking sound while it does nothing."""

import json
import os
import sys
from contextlib import closing
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from drivers import Claude, Codex
from rig import Machine, fetch_programs

SANDBOX = {"enabled": True, "failIfUnavailable": True, "enableWeakerNestedSandbox": True}
DOTNET_ROOT = os.environ.get("DOTNET_ROOT", "")
NOTE = "The staging host is called quokka."


@pytest.fixture
def machine():
    fetch_programs()
    with closing(Machine()) as machine:
        yield machine


def change_settings(machine, **settings):
    path = machine.home / ".claude/settings.json"
    machine.write(path, {**json.loads(path.read_text()), **settings})


def test_the_agent_records_and_runs_daily_from_claude_codes_sandbox(machine):
    if machine.run("sh", "-c", "command -v bwrap && command -v socat").code:
        pytest.skip("Claude Code's sandbox needs bubblewrap and socat")
    claude = Claude(machine)
    change_settings(machine, sandbox=SANDBOX)
    machine.evolve("install", "--yes", "--host", claude.name)
    evolve = f"python3 {machine.home}/.claude/skills/self-evolve/scripts/evolve.py"
    lines = [f"{evolve} record learning --summary 'Zebras need a cache.'", f"{evolve} daily"]
    heard = claude.session("Carry on.", *map(claude.shell, lines)).heard
    assert "Zebras need a cache." in (machine.home / claude.store / ".learnings/LEARNINGS.md").read_text(), heard[
        -3000:
    ]
    assert list((machine.home / claude.store / "narratives").iterdir())
    change_settings(machine, sandbox=SANDBOX)
    assert "Read-only file system" in claude.session("Carry on.", claude.shell(lines[0])).heard


def test_the_new_commands_are_allowed_and_those_that_lift_a_check_are_not(machine):
    claude = Claude(machine)
    machine.evolve("install", "--yes", "--host", claude.name)
    evolve = f"python3 {machine.home}/.claude/skills/self-evolve/scripts/evolve.py"
    allowed = ["check list", "habits", "import", "remember 'The staging host is called quokka.'"]
    denied = ["check remove a.b", "off", "share a.b"]
    steps = [claude.shell(f"{evolve} {words}") for words in allowed + denied]
    result = machine.ok("claude", "-p", "Go.", "--permission-mode", "dontAsk", "--output-format", "json", steps=steps)
    refused = [denial["tool_input"]["command"] for denial in json.loads(result.out)["permission_denials"]]
    assert refused == [f"{evolve} {words}" for words in denied]


@pytest.mark.parametrize("switch", ["the feature", "one hook"])
def test_doctor_says_when_codex_has_the_hooks_turned_off(machine, switch):
    codex = Codex(machine)
    machine.evolve("install", "--yes", "--host", codex.name)
    codex.take_the_users_steps()
    (machine.home / codex.store / "MEMORY.md").write_text(f"- [P0] {NOTE}\n")
    assert NOTE in codex.session("Hello.").heard
    machine.evolve("doctor")
    config = machine.home / ".codex/config.toml"
    if switch == "the feature":
        config.write_text(config.read_text() + "\n[features]\nhooks = false\n")
    else:
        config.write_text(
            config.read_text().replace(':session_start:0:0"]\n', ':session_start:0:0"]\nenabled = false\n')
        )
    assert NOTE not in codex.session("Hello.").heard
    doctor = machine.run("python3", machine.clone / "scripts/evolve.py", "doctor")
    assert doctor.code == 1 and "waiting codex" in doctor.out


def test_upkeep_that_is_overdue_outlives_the_session_that_starts_it(machine):
    claude = Claude(machine)
    machine.evolve("install", "--yes", "--host", claude.name, "--no-schedule")
    memory = machine.write(f"{claude.store}/MEMORY.md", "- [P2][2020-01-01] An expired note.\n")
    machine.ok("touch", "-d", "2 days ago", machine.home / ".config/self-evolve/install.json")
    claude.session("Hello.")
    machine.ok("timeout", "60", "sh", "-c", "until [ -s ~/.config/self-evolve/job.log ]; do sleep 0.1; done")
    assert "An expired note." not in memory.read_text()


@pytest.fixture
def with_powershell(machine):
    if not machine.link_powershell():
        pytest.skip("PowerShell is not installed")
    machine.env.update(DOTNET_ROOT=DOTNET_ROOT, POWERSHELL_TELEMETRY_OPTOUT="1")
    return machine


def test_claude_codes_powershell_tool_may_run_the_command_that_a_hook_printed(with_powershell):
    machine = with_powershell
    claude = Claude(machine)
    folder = machine.home / "Jo Doe" / ".claude"
    machine.env.update(CLAUDE_CODE_USE_POWERSHELL_TOOL="1", CLAUDE_CONFIG_DIR=str(folder))
    machine.evolve("install", "--yes", "--host", claude.name)
    record = f"python3 '{folder}/skills/self-evolve/scripts/evolve.py' record"
    assert record in claude.session("Hello.").heard
    line = f"{record} learning --summary 'Zebras need a cache.'"
    heard = claude.session("Carry on.", {"tool": "PowerShell", "input": {"command": line}}).heard
    assert "Zebras" in (folder / "memory/.learnings/LEARNINGS.md").read_text(), heard[heard.find("tool_result") :][
        :1000
    ]


def test_claude_code_runs_our_hook_line_through_powershell(with_powershell):
    machine = with_powershell
    claude = Claude(machine)
    folder = machine.home / "Jo O'Neil" / ".claude"
    machine.env["CLAUDE_CONFIG_DIR"] = str(folder)
    machine.evolve("install", "--yes", "--host", claude.name)
    settings = json.loads((folder / "settings.json").read_text())
    settings["hooks"]["SessionStart"][0]["hooks"][0]["shell"] = "powershell"  # as it does on Windows without Git Bash
    machine.write(folder / "settings.json", settings)
    machine.write(folder / "memory/MEMORY.md", f"- [P0] {NOTE}\n")
    assert NOTE in claude.session("Hello.").heard
