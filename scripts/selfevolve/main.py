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
        from .hosts import hook

        return hook.main(words[1:])
    from .cli import app

    return app.main(words)
