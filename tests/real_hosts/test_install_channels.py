"""The real `skills` and `clawhub` programs, on the repository and on its export."""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))

from drivers import Claude, Codex
from rig import CACHE, NPM_ENV, Machine, fetch_programs

from support import REPO

PINNED = ["skills@1.5.18", "clawhub@0.23.3"]
NOTE = "The staging host is called quokka."
REGISTRY = """python3 -m http.server --bind 127.0.0.1 8766 --directory ~/registry >/dev/null 2>&1 &
    until python3 -c 'import socket; socket.create_connection(("127.0.0.1", 8766))' 2>/dev/null; do sleep 0.1; done"""


@pytest.fixture(scope="module")
def tools():
    fetch_programs()
    npm = ["npm", "install", "--prefix", CACHE / "tools", "--ignore-scripts", "--no-audit", "--no-fund", *PINNED]
    subprocess.run(npm, env=NPM_ENV, check=True, capture_output=True)


@pytest.fixture
def machine(tools):
    with closing(Machine()) as machine:
        for name in ("skills", "clawhub"):
            (machine.bin / name).symlink_to(machine.dir / "programs/tools/node_modules/.bin" / name)
        for name in (".claude-plugin", ".codex-plugin"):
            shutil.copytree(REPO / name, machine.clone / name)
        machine.env["DISABLE_TELEMETRY"] = "1"
        yield machine


def test_a_skill_from_npx_installs_itself_and_each_host_hears_it_once(machine):
    claude = Claude(machine)
    codex = Codex(machine)
    machine.ok("skills", "add", machine.clone, "-g", "-y", "-a", "claude-code", "codex")
    shutil.rmtree(machine.clone)
    assert "has just set up its memory" in claude.session("Hello.").heard
    evolve = ["python3", machine.home / ".agents/skills/self-evolve/scripts/evolve.py"]
    machine.ok(*evolve, "install", "--yes", "--one-memory", "--host", claude.name, "--host", codex.name)
    codex.take_the_users_steps()
    machine.ok(*evolve, "doctor")
    store = Path(json.loads(machine.ok(*evolve, "env", "--json").out)["workspace"])
    machine.write(store / "MEMORY.md", f"- [P0] {NOTE}\n")
    assert [host.session("Hello.").heard.count(NOTE) for host in (claude, codex)] == [1, 1]
    assert codex.session("Hello.").heard.count("self-evolve/SKILL.md") == 1
    record = f"python3 {machine.home}/.claude/skills/self-evolve/scripts/evolve.py record learning --summary Zebras."
    claude.session("Carry on.", claude.shell(record))
    assert "Zebras." in (store / ".learnings/LEARNINGS.md").read_text()
    assert "loads as a plugin" in machine.ok(*evolve, "uninstall", "--yes").out


def test_clawhub_would_publish_the_export_and_not_the_repository(machine):
    machine.write("registry/api/v1/resolve", {"match": None, "latestVersion": None})
    machine.ok("sh", "-c", REGISTRY)
    machine.evolve("bundle", "--skill", "dist")
    publish = ["clawhub", "--registry", "http://127.0.0.1:8766", "skill", "publish", "--dry-run", "--json"]
    result = json.loads(machine.ok(*publish, machine.project / "dist/self-evolve").out)
    assert (result["status"], result["slug"]) == ("would-publish", "self-evolve")
    assert "looks like a plugin" in machine.run(*publish, machine.clone).err
