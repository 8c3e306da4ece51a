"""Running other programs."""

from __future__ import annotations

import os
import shutil
import subprocess

from .errors import Refusal
from .files import decode, encode


class Finished:
    def __init__(self, done: subprocess.CompletedProcess[bytes]) -> None:
        self.code = done.returncode
        self.out = decode(done.stdout)
        self.err = decode(done.stderr)

    @property
    def complaint(self) -> str:
        lines = (self.err.strip() or self.out.strip()).splitlines()
        if "Traceback (most recent call last):" in lines:
            lines = lines[-1:]
        reason = " ".join(" ".join(lines).split())
        return reason[:300] or f"exit {self.code}"


def run(
    argv: list[str], stdin: str = "", timeout: float = 120, cwd: str | None = None, env: dict[str, str] | None = None
) -> Finished:
    """Run a program to its end, with `env` added to the environment. One that is absent or hangs is a Refusal."""
    program = shutil.which(argv[0])
    if program is None:
        raise Refusal(f"{argv[0]} was not found; install it or put it on PATH")
    try:
        done = subprocess.run(
            [program, *argv[1:]],
            input=encode(stdin),
            capture_output=True,
            timeout=timeout,
            cwd=cwd,
            env={**os.environ, **(env or {})},
        )
    except subprocess.TimeoutExpired:
        raise Refusal(f"{argv[0]} did not finish in {timeout:g} seconds; run it by hand to see why") from None
    return Finished(done)


def output(argv: list[str], stdin: str = "") -> str:
    done = run(argv, stdin)
    if done.code:
        raise Refusal(f"`{' '.join(argv[:3])}` failed: {done.complaint}")
    return done.out


def evolve_argv(python: str, skill: str, *words: str) -> list[str]:
    # -ES: neither PYTHON* variables nor site-packages can break or slow the start.
    return [python, "-ES", os.path.join(skill, "scripts", "evolve.py"), *words]
