"""A machine with one real host, into which the product has been installed."""

import json
import shlex
from contextlib import closing, contextmanager

from rig import Machine, fetch_programs

BUILD = """#!/bin/sh
echo "$*" >>runs
echo built
"""


class Installed:
    """A user who has installed the product into one host and taken the steps that install named."""

    def __init__(self, machine, driver):
        self.machine = machine
        self.host = host = driver(machine)
        self.store = machine.home / host.store
        self.skill = machine.home / host.folder / "skills" / "self-evolve"
        machine.write(machine.project / "build", BUILD).chmod(0o755)
        machine.write(".crontab", "0 1 * * * echo theirs\n")
        self.before = self.settings()
        self.first = json.loads(self.evolve("install", "--host", host.name, "--yes", "--mcp", "--json").out)
        host.take_the_users_steps()

    def evolve(self, *args, **more):
        return self.machine.evolve(*args, **more)

    def settings(self):
        return {name: (self.machine.home / name).read_text() for name in (*self.host.settings, ".crontab")}

    def record(self, key, summary, action):
        self.evolve("record", "learning", "--key", key, "--summary", summary, "--action", action)

    def own_command(self, *words):
        return self.host.shell(shlex.join(["python3", str(self.skill / "scripts" / "evolve.py"), *words]))

    def run_crontab_line(self, **more):
        line = (self.machine.home / ".crontab").read_text().splitlines()[-1]
        bare = {"HOME": str(self.machine.home), "PATH": "/usr/bin:/bin", **more.pop("env", {})}
        return self.machine.ok("/bin/sh", "-c", line.split(None, 5)[5], env=bare, cwd=self.machine.home, **more)

    def hold(self, key, advice, *flags):
        """Record a lesson with a check."""
        self.record(key, f"A slip about {key}.", advice)
        self.evolve("check", "add", key, *flags)

    def traced(self, kind):
        """The rows of one type in all traces, oldest first."""
        paths = self.store.glob(".learnings/.state/traces/*/*.jsonl")
        rows = [json.loads(line) for path in paths for line in path.read_text().splitlines()]
        return sorted((row for row in rows if row["type"] == kind), key=lambda row: row["at"])

    def captured(self):
        paths = (self.store / ".learnings" / ".state").rglob("*.json*")
        return "".join(path.read_text() for path in paths)

    def harvested(self):
        """What the host's transcripts would give a store that no hook has fed."""
        empty = self.machine.home / "empty"
        empty.mkdir(exist_ok=True)
        return json.loads(self.evolve("harvest", "--workspace", empty, "--dry-run", "--json").out)

    def faults(self):
        log = self.machine.home / ".config" / "self-evolve" / "hook-faults.jsonl"
        return log.read_text() if log.exists() else ""


@contextmanager
def installed(driver):
    fetch_programs()
    with closing(Machine()) as machine:
        yield Installed(machine, driver)
