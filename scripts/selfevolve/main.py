"""The entry point of every script."""

from __future__ import annotations

import gc
import sys


def main(command: str = "") -> int:
    """Run the process's command line, or only the options of `command` for a script that has one job."""
    # Most commands build many small objects and then exit, so frequent collections only cost time.
    gc.set_threshold(200_000)
    words = [command, *sys.argv[1:]] if command else sys.argv[1:]
    if words[:1] == ["hook"]:
        from . import hook

        code = hook.main(words[1:])
    else:
        from .cli import app

        code = app.main(words)
    gc.freeze()  # spares the collection at exit, which takes a tenth as long as starting Python
    return code
