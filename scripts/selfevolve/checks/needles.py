"""Plain strings that a regular expression's matches must contain, so that a hook seldom has to compile it."""

from __future__ import annotations

import re

# An escape, a set in brackets, a counted repeat, or any other character.
_TOKEN = r"(?s)\\(?:[xuU][0-9a-fA-F]+|N\{[^}]*\}|\d+|.)|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d*,?\d*\}|."
_VERBOSE_OR_COMMENT = r"\(\?(?:[a-zA-Z]*x|#)"


def needles_of(pattern: str) -> list[str]:
    """In lower case. A text that matches has at least one of them; there are none if that cannot be promised."""
    if not pattern or re.search(_VERBOSE_OR_COMMENT, pattern):
        return []
    needles = [max(_literal_runs(branch), key=len) for branch in _branches(pattern)]
    if all(needles):
        return needles
    return []


def _branches(pattern: str) -> list[list[str]]:
    """The tokens of each top-level alternative, where a whole group is one `(`."""
    branches: list[list[str]] = [[]]
    depth = 0
    for token in re.findall(_TOKEN, pattern):
        if token == "|" and not depth:
            branches.append([])
        elif not depth:
            branches[-1].append(token)
        if token == "(":
            depth += 1
        elif token == ")":
            depth -= 1
    return branches


def _literal_runs(tokens: list[str]) -> list[str]:
    runs = [""]
    for token, following in zip(tokens, [*tokens[1:], ""]):
        char = _character(token)
        if char and not following.startswith(("?", "*", "{")):
            runs[-1] += char.lower()
        else:
            runs.append("")
    return runs


def _character(token: str) -> str:
    """The one character that the token stands for, or ''. Only ASCII letters change case in a simple way."""
    if len(token) == 2 and token[0] == "\\" and not token[1].isalnum():
        return token[1]
    if len(token) == 1 and token not in ".^$*+?(){}" and (token.isascii() or token.lower() == token.upper()):
        return token
    return ""
