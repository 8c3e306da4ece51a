"""A first look at a command's output, which is all that most commands get."""

from __future__ import annotations

import re

_EDGE_CHARS = 6000
_JOINTS = ("|", ";", "\n", "$(", "`")
_BAD_WORDS = ("error", "fatal", "failed", "traceback", "usage:", "cannot", "panic")


def visible(output: str) -> str:
    """The two ends of the output, in whole lines and without colours: errors stand at one end or the other."""
    if len(output) > 2 * _EDGE_CHARS:
        start = output[:_EDGE_CHARS].rpartition("\n")[0]
        end = output[-_EDGE_CHARS:].partition("\n")[2]
        output = f"{start}\n{end}"
    if "\x1b" in output:
        output = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", output)
    return output


def may_hide_failure(line: str, output: str) -> bool:
    """In `a | tail` and `a; b` the exit status is the last command's."""
    if not output.strip():
        return False
    return output.startswith(("(eval):", "zsh:")) or any(joint in line for joint in _JOINTS)


def sounds_bad(output: str) -> bool:
    lower = visible(output).lower()
    return any(word in lower for word in _BAD_WORDS)
