"""What a tool hook costs with 200 checks, in interpreter starts: `python3 tests/bench/checks_speed.py`."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from support import SCRIPTS, Home

ROUNDS = 40


def add_checks(home):
    """Half are on commands, and half on lines added to any Python file."""
    checks = [{"on": "command", "command": f"tool{number} reset --hard"} for number in range(100)]
    checks += [{"on": "edit", "path": "**/*.py", "adds": rf"\bbanned{number}\b"} for number in range(100)]
    rows = [{"key": f"check.n{n}", "summary": f"Lesson {n}.", "check": check} for n, check in enumerate(checks)]
    home.record(*rows)


def calls(project):
    def edit(name):
        return "Edit", {"file_path": str(project / name), "old_string": "a = 1", "new_string": "a = 2\n" * 40}

    return {
        "a command that concerns no check": ("Bash", {"command": "git status && tool7 list"}),
        "an edit that concerns no check": edit("README.md"),
        "a command that 100 checks must judge": ("Bash", {"command": "git reset HEAD a.py"}),
        "an edit that 100 checks must judge": edit("a.py"),
    }


def seconds(home, words, payload=""):
    start = time.perf_counter()
    done = subprocess.run([sys.executable, *words], input=payload, env=home.env, text=True, capture_output=True)
    assert (done.returncode, done.stdout) == (0, ""), done
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        home = Home(folder)
        add_checks(home)
        hook = ["-ES", str(SCRIPTS / "evolve.py"), "hook", "--host", "claude-code"]
        event = {"hook_event_name": "PreToolUse", "session_id": "s", "cwd": str(home.project())}
        for name, (tool, given) in calls(home.project()).items():
            payload = json.dumps({**event, "tool_name": tool, "tool_input": given})
            ratios = [seconds(home, hook, payload) / seconds(home, ["-c", "pass"]) for _ in range(ROUNDS)]
            print(f"{statistics.median(ratios):.2f}  {name}")


if __name__ == "__main__":
    main()
