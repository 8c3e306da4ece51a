"""How fast `harvest` reads Claude Code transcripts that are mostly bookkeeping, and in how much memory."""

import json
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import Home

STEPS = 200
BOOKKEEPING = (300, 300, 700, 1500, 4000, 18_000)  # bytes; a recorded session took about 25 KB a step


def step_rows(rng, common, number):
    call, name = f"{common['sessionId']}-{number}", f"part{rng.randrange(500)}"
    command = rng.choice(
        ["git status", f"cat src/{name}.py | head -50", f"cd app && pytest -q tests/{name}.py", "make"]
    )
    error = rng.random() < 0.1 and f"Exit code 1\nModuleNotFoundError: No module named '{name}'"
    use = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}
    result = {"tool_use_id": call, "is_error": bool(error), "content": error or "some output\n" * 40}
    if number % 10 == 0:
        yield {"type": "user", "message": {"content": f"Now add a test for {name} and run it."}, **common}
    yield {"type": "assistant", "message": {"content": [use]}, **common}
    yield {"type": "user", "message": {"content": [result]}, **common}
    yield from ({"type": "attachment", "content": 'a "quoted" word ' * (size // 18), **common} for size in BOOKKEEPING)


def measure(sessions):
    with tempfile.TemporaryDirectory() as folder:
        home, rng = Home(folder), random.Random(1)
        projects = home.dir / ".claude/projects/shop"
        projects.mkdir(parents=True)
        for session in range(sessions):
            common = {"sessionId": f"s{session}", "cwd": str(home.project()), "timestamp": "2027-03-01T12:00:00.000Z"}
            with open(projects / f"{session}.jsonl", "w") as file:
                file.writelines(json.dumps(row) + "\n" for n in range(STEPS) for row in step_rows(rng, common, n))
        start = time.perf_counter()
        found = home.json("harvest")
        seconds = time.perf_counter() - start
    assert found["commands"] == sessions * STEPS
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"{found['bytes'] / 1e6:5.0f} MB: {found['bytes'] / 1e6 / seconds:4.0f} MB/s, peak memory {peak:.0f} MB")


if __name__ == "__main__":
    measure(20)
    measure(100)
