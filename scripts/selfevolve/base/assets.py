"""The skill's own files, in a clone, a wheel or a single-file bundle."""

from __future__ import annotations

import os
import sys

ANY_COMMAND = "--evolve"  # as its first word, it makes any bundled script act as evolve.py
PYTHON = "python" if sys.platform == "win32" else "python3"
_PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def skill_root() -> str:
    """The folder that holds SKILL.md, scripts/ and templates/."""
    clone = os.path.dirname(os.path.dirname(_PACKAGE))
    if os.path.basename(os.path.dirname(_PACKAGE)) == "scripts" and os.path.exists(f"{clone}/SKILL.md"):
        return clone
    return os.path.join(_PACKAGE, "skill")


def plugin_copy() -> str:
    """Where a lasting copy is kept if this code runs from a host's plugin cache, which moves with each version."""
    home, found, _ = skill_root().rpartition(os.path.join(os.sep, "plugins", "cache", ""))
    if not found:
        return ""
    return os.path.join(home, "self-evolve")


def template(name: str) -> str:
    # The loader reads from a folder and from a zip file alike.
    data: bytes = __loader__.get_data(os.path.join(skill_root(), "templates", name))  # type: ignore[name-defined]
    return data.decode().replace("\r\n", "\n")


def launcher() -> list[str]:
    """The words that make Python run `evolve.py`. A bundle is the zip file that holds the package."""
    bundle = os.path.dirname(_PACKAGE)
    if os.path.isfile(bundle):
        return [bundle, ANY_COMMAND]
    root = plugin_copy()
    if not os.path.isdir(root):
        root = skill_root()
    return [os.path.join(root, "scripts", "evolve.py")]


def command(*words: str) -> str:
    """A shell line that runs `evolve.py` with these arguments from any folder."""
    import shlex

    # Forward slashes read the same in Git Bash and in PowerShell.
    script = [word.replace(os.sep, "/") for word in launcher()]
    return shlex.join([PYTHON, *script, *words])
