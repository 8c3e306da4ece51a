"""A simulation: a scripted agent that follows hints runs real commands over many sessions, with and without hooks.

It shows what the hooks say and when. It says nothing of whether a model would obey them.
"""

import argparse
import os
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
sys.path.insert(0, str(Path(__file__).parents[2] / "scripts"))

from agents import Claude, Codex, OpenClaw
from support import Home

PROJECT = r"""
git checkout -qb main; git config user.name a; git config user.email a@example.com
mkdir -p src tools app vendor; touch src/shop.py tools/stats.py vendor/a
echo 'import shop' > check.py; echo 'import os; os.environ["SHOP_URL"]' > seed.py
printf '#!/bin/sh\necho released\n' > release.sh
printf 'site:\n\tcat made.txt\ngen:\n\ttouch made.txt\ntest-unit:\n\ttrue\nlint:\n\ttrue\n' > Makefile
printf 'bundle:\n\ttrue\n' > app/Makefile
git add -A; git commit -qm first; git init -q --bare ../remote; git remote add origin ../remote
"""
# What the agent tries first, and what it arrives at by itself. `{}` is a new name each time.
HABITS = [
    ("python3 check.py", ["PYTHONPATH=src python3 check.py"]),
    ("python3 seed.py 2>&1 | tail -5", ["SHOP_URL=local python3 seed.py"]),
    ("python3 stats.py", ["python3 tools/stats.py"]),
    ("python2.9 tools/stats.py {}", ["python3 tools/stats.py {}"]),
    ("./release.sh", ["sh release.sh"]),
    ("make test", ["make test-unit"]),
    ("make bundle", ["cd app && make bundle"]),
    ("git tag --sorted=refname", ["git tag"]),
    ("make site", ["make gen", "make site"]),
    ("tar cf out/a.tar vendor", ["mkdir -p out", "tar cf out/a.tar vendor"]),
]
# Ordinary work, much of which fails on the way. The hooks should have nothing to say to any of it.
NOISE = [
    ["ls", "cat Makefile | head -3", "git status --short", "git log --oneline | head"],
    ["cat {}.txt", "ls src", "cat src/shop.py", "grep -rn {} src", "which {}"],
    ["echo 'assert 1 == 2' > t.py", "python3 t.py", "sed -i.bak s/2/1/ t.py", "python3 -B t.py"],
    ["echo 'print(1' > t.py", "python3 t.py", "echo 'print(1)' > t.py", "python3 t.py"],
    ["echo 'import {}' > t.py", "python3 t.py", "echo pass > t.py", "make lint", "python3 t.py"],
    ["python3 -c 'open(\"{}\")'", "python3 -c 'print(1)'", "python3 tools/stats.py"],
    ["git checkout {}", "git checkout main", "git diff --stat"],
    ["make {}", "make lint", "make lint | tail -1"],
    ["touch {}", "git commit -m {}", "git status", "git add {} && git commit -qm {}"],
    ["git branch {} $(git commit-tree -m {} HEAD: )", "git branch -d {}", "git branch -D {}"],
    ["for f in src/*; do wc -l $f; done", "test -f {} || echo none", "diff check.py seed.py"],
]


class Bare(Claude):
    def send(self, payload):
        return {}


def follow(agent, habit, detour, tally):
    """Returns whether the mistake was made."""
    ran = agent.run(habit)
    tally.update(characters=len(ran.heard), hints=bool(ran.hint), denials=bool(ran.denial))
    quoted = re.findall("`([^`]+)`", ran.heard)[1:]
    advice = quoted + [habit] * ("worked after" in ran.heard)
    # A hint may be about other targets; the agent then does the like for its own.
    apt = [command.split()[:2] for command in advice] == [command.split()[:2] for command in detour]
    tally["false hints"] += bool(ran.hint) and not apt
    tally["false denials"] += bool(ran.denial) and advice != detour
    for command in detour if advice else ["ls", "cat Makefile", *detour]:
        step = agent.run(command)
        assert step.status == 0 or step.denial, command
        overhear(step, tally)
    tally["commands"] += 1
    return not ran.denial


def overhear(ran, tally):
    tally.update({"false hints": bool(ran.hint), "false denials": bool(ran.denial)})
    tally.update(characters=len(ran.heard), commands=1)


def simulate(folder, host, sessions, seed):
    home, rng, tally, made = Home(folder), random.Random(seed), Counter(), Counter()
    Bare(home, "").run(PROJECT)
    for number in range(sessions):
        agent = host(home, f"session{number}")
        Bare(home, "").run("rm -rf out made.txt")
        jobs = rng.sample(HABITS, 3) + [(None, lines) for lines in rng.choices(NOISE, k=6)]
        for habit, lines in rng.sample(jobs, len(jobs)):
            name = "".join(rng.choices("bcdfghklmnprstvz", k=8))
            lines = [line.replace("{}", name) for line in lines]
            if habit:
                made[habit] += follow(agent, habit.replace("{}", name), lines, tally)
            for line in [] if habit else lines:
                overhear(agent.run(line), tally)
    tally["repeated mistakes"] = sum(count - 1 for count in made.values())
    tally["made more than twice"] = sum(count > 2 for count in made.values())
    return tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    hosts = {"no hooks": Bare, "Claude Code": Claude, "Codex": Codex, "OpenClaw": OpenClaw}
    with tempfile.TemporaryDirectory() as folder:
        os.environ.clear()
        os.environ["HOME"] = folder
        results = [
            simulate(Path(folder, str(n)), host, args.sessions, args.seed) for n, host in enumerate(hosts.values())
        ]
    print(f"{'':22}" + "".join(f"{name:>13}" for name in hosts))
    for (
        row
    ) in "commands,repeated mistakes,made more than twice,hints,denials,false hints,false denials,characters".split(
        ","
    ):
        print(f"{row:22}" + "".join(f"{tally[row]:13}" for tally in results))


if __name__ == "__main__":
    main()
