"""The skill's own files, in a clone, a wheel or a single-file bundle."""

from __future__ import annotations

import os
import sys

ANY_COMMAND = "--evolve"  # as its first word, it makes any bundled script act as evolve.py
_PACKAGE = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))


def skill_root() -> str:
    """The folder that holds SKILL.md, scripts/ and templates/."""
    clone = os.path.dirname(os.path.dirname(_PACKAGE))
    is_clone = os.path.basename(os.path.dirname(_PACKAGE)) == "scripts" and os.path.exists(f"{clone}/SKILL.md")
    return clone if is_clone else os.path.join(_PACKAGE, "skill")


def template(name: str) -> str:
    # The loader reads from a folder and from a zip file alike.
    data: bytes = __loader__.get_data(os.path.join(skill_root(), "templates", name))  # type: ignore[name-defined]
    return data.decode().replace("\r\n", "\n")


def launcher() -> list[str]:
    """The words that make Python run `evolve.py`. A bundle is the zip file that holds the package."""
    bundle = os.path.dirname(_PACKAGE)
    if os.path.isfile(bundle):
        return [bundle, ANY_COMMAND]
    return [os.path.join(skill_root(), "scripts", "evolve.py")]


def command(*words: str) -> str:
    """A shell line that runs `evolve.py` with these arguments from any folder."""
    import shlex

    return shlex.join(["python" if sys.platform == "win32" else "python3", *launcher(), *words])
