"""The entry point of every script."""

from __future__ import annotations

import atexit
import gc
import os
import sys


def main(command: str = "") -> int:
    """Run the process's command line, or only the options of `command` for a script that has one job. Exit next."""
    # Most commands build many small objects and then exit, so frequent collections only cost time.
    gc.set_threshold(200_000)
    words = sys.argv[1:]
    if command:
        words.insert(0, command)
    if sys.stdout is None:  # Task Scheduler runs pythonw, which has no console
        sys.stdout = sys.stderr = open(os.devnull, "w")
    if words[:1] == ["hook"]:
        from . import hook

        code = hook.main(words[1:])
    else:
        from .cli import app

        code = app.main(words)
    # All is written, and taking modules and entries apart would cost up to as much as starting Python.
    sys.stdout.flush()
    atexit.register(os._exit, code)
    return code
