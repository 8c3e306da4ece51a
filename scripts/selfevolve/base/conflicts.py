"""Git's conflict markers. They cut through entries, so a file that holds them is neither counted nor changed."""

from __future__ import annotations

from .errors import Refusal
from .markdown import hidden_lines


def refuse_conflicted(path: str, text: str) -> None:
    """Markers in a diary, or all inside a fence or a comment, are only text."""
    last_parts = path.replace("\\", "/").split("/")[-3:]
    if ".learnings" not in last_parts and "MEMORY.md" not in last_parts:
        return
    line = _first_conflict(text.lstrip("\ufeff"))
    if line is not None:
        raise Refusal(
            f"{path} line {line + 1} has git's conflict markers; settle them by hand, or during the merge "
            "run `env_detect.py --init`, then `git checkout -m` and `git add` on the file"
        )


def _first_conflict(text: str) -> int | None:
    hidden = hidden_lines(text)
    opened = None
    divided = False
    for number, line in enumerate(text.split("\n")):
        if line.startswith("<<<<<<< "):
            opened = number
            divided = False
        elif line.rstrip() == "=======":
            divided = True
        elif line.startswith(">>>>>>> ") and opened is not None:
            if divided and any(at not in hidden for at in range(opened, number + 1)):
                return opened
            opened = None
    return None
