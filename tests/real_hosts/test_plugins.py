"""The repository as a plugin of the real Claude Code and Codex, fetched from git as a user's would be."""

import json
import re
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from drivers import Claude, Codex
from rig import Machine, fetch_programs

from selfevolve import __version__
from support import REPO

PLUGIN = "self-evolve@self-evolve"
LESSON = "Drain the payment queue before a database migration."
PROMPT = "Plan the database migration for the payment queue."
URL = "https://git.invalid/self-evolve.git"  # git is told to read the clone in its place


class PluginUser:
    def __init__(self, machine, driver):
        self.machine = machine
        self.host = driver(machine)
        self.program = {"claude-code": "claude", "codex": "codex"}[self.host.name]
        self.store = machine.home / self.host.store
        self.copy = machine.home / self.host.folder / "self-evolve"
        for name in (".claude-plugin", ".codex-plugin"):
            shutil.copytree(REPO / name, machine.clone / name)
        machine.ok("git", "config", "--global", f"url.{machine.clone.as_uri()}.insteadOf", URL)
        machine.ok("git", "init", "-q", cwd=machine.clone)
        self.commit()
        self.plugin("marketplace", "add", URL)
        self.plugin({"claude": "install", "codex": "add"}[self.program], PLUGIN)
        self.trust()

    def trust(self):
        """What Codex's /hooks writes. It covers a plugin's contents too, which its first session fetches once more."""
        if self.program != "codex":
            return
        config = self.machine.home / ".codex/config.toml"
        config.write_text(re.sub(r"\[hooks.state.*\n(trusted_.*\n)+", "", config.read_text()))
        self.host.session("Hello.")
        with open(config, "a") as file:
            for hook in self.host.our_hooks():
                file.write(f'\n[hooks.state."{hook["key"]}"]\n')
                for name, value in zip(("trusted_hash", "trusted_content_hash"), hook["currentHash"].split("/")):
                    file.write(f'{name} = "{value}"\n')

    def plugin(self, *words):
        return self.machine.ok(self.program, "plugin", *words)

    def commit(self):
        self.machine.ok("git", "add", "-A", cwd=self.machine.clone)
        author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
        self.machine.ok("git", *author, "commit", "-qm", "Release", cwd=self.machine.clone)

    def upgrade(self, version):
        for name in (".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "scripts/selfevolve/__init__.py"):
            path = self.machine.clone / name
            path.write_text(path.read_text().replace(f'"{__version__}"', f'"{version}"'))
        self.commit()
        if self.program == "claude":
            self.plugin("marketplace", "update", "self-evolve")
            self.plugin("update", PLUGIN)
        else:
            self.plugin("marketplace", "upgrade")
            self.plugin("add", PLUGIN)
        for old in (self.machine.home / self.host.folder).glob(f"plugins/cache/*/*/{__version__}"):
            shutil.rmtree(old)

    def evolve(self, *words):
        return self.machine.ok("python3", self.copy / "scripts" / "evolve.py", *words)

    def record_step(self, summary):
        return self.host.shell(f"python3 {self.copy}/scripts/evolve.py record learning --summary '{summary}'")

    def ledger(self):
        return (self.store / ".learnings" / "LEARNINGS.md").read_text()


@pytest.fixture(scope="module", params=[Claude, Codex], ids=lambda driver: driver.name)
def user(request):
    """The tests of one host share a machine and run in order."""
    fetch_programs()
    with closing(Machine()) as machine:
        yield PluginUser(machine, request.param)


def test_the_first_hook_sets_the_store_up_and_says_so_once(user):
    assert not user.store.exists()
    heard = user.host.session("Hello.").heard
    assert (user.store / ".learnings" / "LEARNINGS.md").exists()
    assert "self-evolve:self-evolve" in heard
    assert f"{user.copy}/scripts/evolve.py install" in heard
    assert "evolve.py install" not in user.host.session("Hello.").heard


def test_a_lesson_reaches_the_model_and_no_printed_command_names_a_version(user):
    user.evolve("record", "learning", "--summary", "A migration lost rows of the payment queue.", "--action", LESSON)
    heard = user.host.session(f"{PROMPT} From now on, always use pnpm.").heard
    assert heard.count(LESSON) == 1
    assert set(re.findall(r"python3 (\S+)/scripts/evolve.py", heard)) <= {str(user.copy)}


def test_install_adds_only_what_a_plugin_cannot(user):
    stages = {
        change["stage"]
        for change in json.loads(user.evolve("install", "--yes", "--host", user.host.name, "--json").out)["changes"]
    }
    assert stages == {"permission", "schedule"}
    user.evolve("doctor")
    user.host.session("Carry on.", user.record_step("Zebras need a cache."))
    assert "Zebras need a cache." in user.ledger()


def test_an_upgrade_breaks_neither_the_permission_nor_the_schedule(user):
    user.upgrade("99.0.0")
    crontab_line = (user.machine.home / ".crontab").read_text().split(None, 5)[5]
    user.machine.ok("sh", "-c", crontab_line)
    user.trust()
    assert LESSON in user.host.session(PROMPT, user.record_step("Okapis are slow to upload.")).heard
    assert "Okapis are slow to upload." in user.ledger()
    assert user.evolve("--version").out.strip() == "99.0.0"


def test_a_plugin_beside_our_own_install_does_not_fire_twice(user):
    user.plugin({"claude": "uninstall", "codex": "remove"}[user.program], PLUGIN)
    user.machine.evolve("install", "--yes", "--host", user.host.name)
    user.plugin({"claude": "install", "codex": "add"}[user.program], PLUGIN)
    user.trust()
    (user.store / "MEMORY.md").write_text("- [P0] The staging host is called quokka.\n")
    assert user.host.session("Hello.").heard.count("called quokka") == 1


def test_claude_codes_validator_passes_the_manifests(user):
    for manifest in ("marketplace.json", "plugin.json"):
        user.machine.ok("claude", "plugin", "validate", "--strict", user.machine.clone / ".claude-plugin" / manifest)
