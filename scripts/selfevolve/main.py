"""The entry point of every script."""

from __future__ import annotations

import atexit
import gc
import os
import sys


def main(command: str = "") -> int:
    """Run the process's command line, or only the options of `command` for a script that has one job."""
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
        # The reply is written and no file is open, and taking the modules apart costs a tenth of a Python start.
        sys.stdout.flush()
        atexit.register(os._exit, code)
    else:
        from .cli import app

        code = app.main(words)
    gc.freeze()  # spares the collection at exit, which takes a tenth as long as starting Python
    return code
