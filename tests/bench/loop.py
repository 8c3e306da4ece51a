"""Warm calls of the Python API and the MCP server on a large store, in bare interpreter starts.

usage: python3 tests/bench/loop.py [--entries 10000] [--episodes 10000] [--rounds 31] [--seed 1]
"""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path

from stores import LESSON, ratios, user_with

from selfevolve import Loop
from selfevolve.entries.ledgers import edit_ledgers
from selfevolve.skills import episodes
from selfevolve.skills.drafts import draft_skills
from selfevolve.skills.episode_input import read_submission
from support import SCRIPTS

KINDS, APPROVED = 100, 20  # every kind of task has a draft


def episode(prose, kind, **more):
    steps = [" ".join(prose.words[kind + step : kind + step + 3]) for step in range(8)]
    return {"task": prose(8), "type": prose.words[2000 + kind], "status": "success", "steps": steps, **more}


def user_with_episodes(folder, args, count):
    """The smaller store has fewer kinds, so that in both the kind being timed has a full window of episodes."""
    home, prose = user_with(folder, args.entries, args.seed)
    workspace, kinds = home.workspace(), max(1, min(KINDS, count // 100))

    def fill(ledgers):
        for number in range(count):
            episodes.save(ledgers.transaction, read_submission(workspace, episode(prose, number % kinds)).episode)
        return draft_skills(ledgers, [])

    loop = Loop(home.store, project=home.dir)
    for name in edit_ledgers(workspace, "bench", fill)[:APPROVED]:
        loop.approve(name)
    return home, prose, loop


def call(server, tool, **arguments):
    request = {"id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    print(json.dumps(request), file=server.stdin, flush=True)
    return server.stdout.readline()


def measure(folder, args):
    _, _, few = user_with_episodes(folder / "few", args, 100)
    home, prose, loop = user_with_episodes(folder / "many", args, args.episodes)
    command, pipes = [home.python, SCRIPTS / "evolve.py", "mcp"], {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    ask = "Bulk delete the old rows from the postgres ledger tables."
    with subprocess.Popen(command, env=home.env, cwd=home.dir, text=True, **pipes) as server:
        jobs = {
            "before_run": lambda: LESSON in loop.before_run(f"{ask} {prose(8)}").prompt,
            "before_action": lambda: loop.before_action("task", command="git status && make test").allowed,
            "MCP try_check": lambda: (
                "sessions" in call(server, "try_check", check={"on": "command", "command": "make"})
            ),
            "MCP recall": lambda: LESSON in call(server, "recall", query=f"postgres bulk delete {prose(2)}"),
            "after_run at 100 episodes": lambda: few.after_run(episode(prose, 0)).patterns,
            f"after_run at {args.episodes:,} episodes": lambda: loop.after_run(episode(prose, 0)).patterns,
        }
        yield ratios(home, jobs, args.rounds)
    learning = {
        "after_run with a new lesson": lambda: loop.after_run(episode(prose, 0, corrections=[prose(8)])).lessons
    }
    yield ratios(home, learning, args.rounds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("entries", 10_000), ("episodes", 10_000), ("rounds", 31), ("seed", 1)):
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.clear()
        os.environ.update(HOME=scratch, USERPROFILE=scratch)
        for found, bare in measure(Path(scratch), args):
            for name, ratio in found.items():
                print(f"{name:32} {ratio:6.2f}  (bare start {bare * 1000:.1f} ms)")


if __name__ == "__main__":
    main()
