"""Git's conflict markers. They cut through entries, so a file that holds them is neither counted nor changed."""

from __future__ import annotations

from .errors import Refusal
from .files import decode
from .markdown import hidden_lines


def refuse_conflicted(path: str, data: bytes) -> None:
    """Markers in a diary, or all inside a fence or a comment, are only text."""
    if not {".learnings", "MEMORY.md"} & {*path.replace("\\", "/").split("/")[-3:]}:
        return
    text = decode(data).lstrip("\ufeff")
    hidden, opened, divided = hidden_lines(text), -1, False
    for number, line in enumerate(text.split("\n")):
        if line.startswith("<<<<<<< "):
            opened, divided = number, False
        elif line.rstrip() == "=======":
            divided = opened >= 0
        elif divided and line.startswith(">>>>>>> ") and not all(at in hidden for at in range(opened, number + 1)):
            raise Refusal(
                f"{path} line {opened + 1} has git's conflict markers; settle them by hand, or during the merge "
                "run `env_detect.py --init`, then `git checkout -m` and `git add` on the file"
            )
        elif line.startswith(">>>>>>> "):
            opened, divided = -1, False
