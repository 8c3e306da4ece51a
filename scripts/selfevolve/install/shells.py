"""Command lines that mean the same in sh and in PowerShell 5 and 7, since a host may hand a hook to any of them."""

from __future__ import annotations

import re
import shlex
import sys

# Python exits 2 when its script is gone, and exit 2 from a hook blocks the prompt. PowerShell 5 has no `||`.
_ALWAYS_SUCCEED = "; exit 0"
_PLAIN = re.compile(r"[\w/:.-]+")
_ROOT = re.compile(r"(?:[A-Za-z]:)?/?")
_QUOTES = re.compile("['‘’‚‛]+")  # PowerShell takes the curly ones for quotes too


def hook_line(argv: list[str]) -> str:
    return " ".join(map(_quoted, argv)) + _ALWAYS_SUCCEED


def through_shell(line: str) -> list[str]:
    """The words that run a hook's line. Which shell a host picks on Windows cannot be told, so there none is used."""
    if sys.platform == "win32":
        return shlex.split(line.replace(_ALWAYS_SUCCEED, ""))
    return ["/bin/sh", "-c", line]


def _quoted(word: str) -> str:
    """A path's root stays bare: before a program that starts with a quote PowerShell needs `&`, which sh refuses."""
    if sys.platform == "win32":
        word = word.replace("\\", "/")
    if _PLAIN.fullmatch(word):
        return word
    rest = _ROOT.sub("", word, count=1)
    root = word[: len(word) - len(rest)]
    return root + "'" + _QUOTES.sub("'\"\\g<0>\"'", rest) + "'"
