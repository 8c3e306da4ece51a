"""Generated stores, and timing as a multiple of a bare interpreter's start."""

import itertools
import random
import statistics
import subprocess
import sys
import time
import venv
from datetime import date, timedelta
from pathlib import Path

sys.path[:0] = [str(Path(__file__).resolve().parents[1]), str(Path(__file__).resolve().parents[2] / "scripts")]

from support import Home  # noqa: E402

LESSON = "Vacuum the postgres ledger tables after a bulk delete."


class Prose:
    """Made-up words with the skewed frequencies of real text."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        syllables = [a + b for a in "bdfgklmnprstvz" for b in ("a", "e", "i", "o", "u", "ar", "on")]
        self.words = ["".join(self.random.choices(syllables, k=self.random.randint(2, 4))) for _ in range(30_000)]
        self.weights = list(itertools.accumulate(1 / (rank + 10) for rank in range(len(self.words))))

    def __call__(self, count):
        return " ".join(self.random.choices(self.words, cum_weights=self.weights, k=count))


def entry(number, prose, today):
    day, pick = today - timedelta(prose.random.randint(0, 150)), prose.random.choice
    return (
        f"## [LRN-{day:%Y%m%d}-{number:04}] insight\n\n**Logged**: {day}T09:00:00Z\n"
        f"**Priority**: {pick(['low', 'high'])}\n"
        f"**Status**: {pick(['pending', 'resolved'])}\n**Area**: {pick(['web', 'db', 'ci'])}\n\n"
        f"### Summary\n{prose(12)}\n\n### Details\n{prose(45)}\n\n### Suggested Action\n{prose(14)}\n\n### Metadata\n"
        f"- Pattern-Key: topic.{number // 2}\n- WHERE: api_call\n- WHY: timeout\n"
        f"- Recurrence-Count: {pick([1, 1, 2])}\n"
        f"- Last-Seen: {day}\n\n---\n\n"
    )


def user_with(folder, entries, seed=1):
    """A user whose scripts run in an empty environment, with one findable lesson among generated entries."""
    today, prose = date.today(), Prose(seed)
    home = Home(folder, str(today))
    venv.create(home.dir / "python", symlinks=True)
    home.python = str(home.dir / "python/bin/python")
    home.write(".learnings/LEARNINGS.md", "# Learnings\n\n" + "".join(entry(n, prose, today) for n in range(entries)))
    home.write("MEMORY.md", "".join(f"- [P{n % 3}][{today - timedelta(n)}] {prose(10)}\n" for n in range(200)))
    home.record({"summary": "Postgres ledger tables bloated after a bulk delete.", "action": LESSON, "key": "db.bloat"})
    return home, prose


def ratios(home, jobs, rounds):
    """Each job's median time over a bare start's. Jobs take turns, and the first round only warms the caches."""
    jobs = {**jobs, "bare": lambda: subprocess.run([home.python, "-c", "pass"], env=home.env, capture_output=True)}
    times = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            start = time.perf_counter()
            assert job(), f"{name} did not do its job"
            times[name].append(time.perf_counter() - start)
    medians = {name: statistics.median(taken[1:]) for name, taken in times.items()}
    return {name: median / medians["bare"] for name, median in medians.items() if name != "bare"}, medians["bare"]
