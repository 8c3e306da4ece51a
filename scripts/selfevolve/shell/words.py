"""One word of a command: what a program receives for it, and which program it names."""

from __future__ import annotations

import re

POSIX = "posix"
POWERSHELL = "powershell"
_QUOTING = frozenset("'\"\\`")
_NEEDS_QUOTES = _QUOTING.union(" \t\n;&|<>()#")


def value_of(word: str, shell: str = POSIX) -> str:
    """The word without its quotes and escapes."""
    if _QUOTING.isdisjoint(word):
        return word
    if word[0] == word[-1] and word[0] in "'\"" and _QUOTING.isdisjoint(word[1:-1]):
        return word[1:-1]
    return "".join(text for text, _ in parts_of(word, shell))


def parts_of(word: str, shell: str = POSIX) -> list[tuple[str, str]]:
    """Each stretch of the word, and what protects it: a quote, the escape character, or '' for nothing."""
    escape = "\\"
    if shell == POWERSHELL:
        escape = "`"
    parts = []
    quote = ""
    start = 0
    for at, char in enumerate(word):
        if at < start:
            continue
        if char == escape and quote != "'" and (not quote or word[at + 1 : at + 2] in f'"$`\n{escape}'):
            parts.append((word[start:at], quote))
            parts.append((word[at + 1 : at + 2].strip("\n"), escape))
            start = at + 2
        elif char == quote:
            parts.append((word[start:at], quote))
            quote = ""
            start = at + 1
        elif char in "'\"" and not quote:
            parts.append((word[start:at], quote))
            quote = char
            start = at + 1
    parts.append((word[start:], quote))
    return parts


def with_variables(word: str, variables: dict[str, str], shell: str = POSIX) -> list[str]:
    """The words that this one becomes, as they would be typed, once the variables that are known are put in."""
    if "$" not in word or not variables or "$(" in word:
        return [word]
    if word[0] == "$" and word.strip("${}") in variables and shell == POSIX:
        return [typed(part) for part in variables[word.strip("${}")].split()]
    value = ""
    for text, protection in parts_of(word, shell):
        if protection in ("", '"'):
            text = re.sub(r"\$(?:(\w+)|\{(\w+)\})", lambda name: variables.get(name[1] or name[2], name[0]), text)
        value += text
    if "$" in value:
        return [word]
    return [typed(value)]


def typed(value: str) -> str:
    """A word that stands for this value in either shell."""
    if value and _NEEDS_QUOTES.isdisjoint(value):
        return value
    return "'" + value.replace("'", "'\"'\"'") + "'"


def is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()
