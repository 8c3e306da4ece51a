"""Asking git, for the few commands that may take the time."""

from __future__ import annotations

import subprocess

from .files import decode, encode


def git(folder: str, *words: str, stdin: str = "") -> str | None:
    """What git printed, without the last line end; None if it failed or is not installed."""
    try:
        done = subprocess.run(["git", *words], cwd=folder, input=encode(stdin), capture_output=True)
    except FileNotFoundError:
        return None
    return None if done.returncode else decode(done.stdout).rstrip("\n")
