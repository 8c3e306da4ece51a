#!/usr/bin/env python3
"""Archive the entries that have decayed.

This file may be copied alone: it then finds the toolkit wherever this user has installed it.
"""

import os
import sys

COMMAND = "evict"
MISSING = """\
self-evolve is not installed for this user. Run `python3 scripts/evolve.py install` in a clone of it, \
copy the selfevolve/ folder beside this script, or make a script that needs nothing with `evolve.py bundle DIR`."""


def installed_copies() -> "list[str]":
    """Those that `install` made, then skills and plugins that a host or another tool put in place, newest first."""
    import glob
    import json

    home = os.path.expanduser("~")
    try:
        with open(f"{home}/.config/self-evolve/install.json", "rb") as record:
            copies = list(json.load(record)["skills"].values())
    except (OSError, ValueError, KeyError):
        copies = []
    for place in ("skills/self-evolve", "workspace*/skills/self-evolve", "plugins/cache/*/self-evolve/*"):
        found = filter(os.path.isdir, glob.glob(f"{glob.escape(home)}/.*/{place}"))
        copies += sorted(found, key=os.path.getmtime, reverse=True)
    return [os.path.join(copy, "scripts") for copy in copies]


def run_packaged() -> int:
    """pipx and uv keep a package in an environment of its own, and cron's PATH lacks the folder of its command."""
    import shutil
    import subprocess

    program = shutil.which("self-evolve") or shutil.which("self-evolve", path=os.path.expanduser("~/.local/bin"))
    if program is None:
        print(MISSING, file=sys.stderr)
        return 2
    return subprocess.call([program, COMMAND, *sys.argv[1:]])


def run() -> int:
    here = os.path.dirname(os.path.realpath(__file__))
    # In a wheel the skill lies inside the package.
    folders = [here.rpartition(os.path.join(os.sep, "selfevolve", "skill", "scripts"))[0] or here]
    if not os.path.isdir(os.path.join(folders[0], "selfevolve")):
        folders = installed_copies()
    sys.path[:0] = folders
    try:
        from selfevolve.main import main
    except ModuleNotFoundError:
        return run_packaged()
    del sys.path[: len(folders)]  # nothing else there may stand in for the standard library
    return main(COMMAND)


if __name__ == "__main__":
    sys.exit(run())
