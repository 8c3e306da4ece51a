"""Whole-process time of each hook after a simulated year of events, in multiples of a bare interpreter's start."""

import itertools
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from datetime import date, timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))

from agents import BAD, ERROR, Claude, teach
from selfevolve.upkeep.daily import daily
from support import Home

ROUNDS = 15
COMMANDS = ["npm run {}", "pytest tests/{}.py", "make {}", "git push origin {}", "python3 {}.py", "cat {}.txt"]
SERIAL = itertools.count()


def live_a_year(home):
    """A session a day of 12 commands each. One in five fails with one of 400 errors, and half are fixed."""
    rng = random.Random(1)
    names = ["".join(rng.choices("bcdfghklmnprstvz", k=7)) for _ in range(400)]
    for day in range(365):
        home.on(date(2026, 3, 10) + timedelta(day))
        agent = Claude(home, f"day{day}")
        agent.say(f"Tidy up the {rng.choice(names)} module.")
        for name in rng.choices(names, k=12):
            command, fails = rng.choice(COMMANDS).format(name), rng.random() < 0.2
            agent.tell(command, f"error: environment variable {name} is not set" if fails else None)
            if fails and rng.random() < 0.5:
                agent.tell(f"{name}=1 {command}")
        if day % 28 == 0:
            daily(home.workspace())
    teach(home)
    home.record({"summary": "Postgres ledger tables bloated after a bulk delete.", "action": "Vacuum them afterwards."})


def hooks(home):
    """Each is true if the hook did its job."""

    def fresh():
        return Claude(home, f"new{next(SERIAL)}", spawn=True)

    def call():
        return f"call{next(SERIAL)}"

    usual = Claude(home, "day364", spawn=True)
    return {
        "before a command": lambda: usual.before("cd . && pytest -q tests/cart.py | tail -5", call()) == ("", ""),
        "a denial": lambda: fresh().before(BAD, call())[0],
        "after a success": lambda: not usual.after("pytest -q tests/cart.py", call(), 0, "3 passed"),
        "a hint": lambda: fresh().after(BAD, call(), 1, ERROR),
        "a prompt": lambda: fresh().say("Bulk delete old rows from the postgres ledger tables."),
        "session start": lambda: fresh().start() is not None,
        "bare": lambda: not subprocess.run([home.python, "-c", "pass"], env=home.env, capture_output=True).returncode,
    }


def timed(name, job):
    start = time.perf_counter()
    assert job(), name
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Home(folder)
        os.environ.clear()
        os.environ.update(home.env)
        venv.create(home.dir / "venv", symlinks=True)
        home.python = str(home.dir / "venv/bin/python")
        live_a_year(home)
        jobs = hooks(home)
        rounds = [{name: timed(name, job) for name, job in jobs.items()} for _ in range(ROUNDS + 1)][1:]
        medians = {name: statistics.median(times[name] for times in rounds) for name in jobs}
        size = sum(path.stat().st_size for path in (home.store / ".learnings/.state").rglob("*"))
    print("\n".join(f"{name:17} {medians[name] / medians['bare']:.1f}x" for name in jobs if name != "bare"))
    print(f"state: {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
