#!/usr/bin/env python3
"""List this skill's steps. With --run, run them in the current folder and stop at the first that fails."""

import subprocess
import sys

# What each step does, and its shell command. Fill in those that have None, or do them by hand.
STEPS = []


def main(run):
    for number, (title, command) in enumerate(STEPS, 1):
        print(f"{number}. {title}" + (f"\n   $ {command}" if command else ""), flush=True)
        if run and not command:
            return f"Step {number} has no command yet. Do it and the rest by hand, or fill it in."
        if run and subprocess.run(command, shell=True).returncode:
            return f"Step {number} failed."
    return 0


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="replace")
    sys.exit(main("--run" in sys.argv[1:]))
