"""Plain words that tell, before any line is parsed, which checks an event could concern.

A check is listed under its moment, under `run WORD` for a word that its command cannot be typed without, and under
`file NAME` for a name that its paths have.
"""

from __future__ import annotations

from ..hosts.events import COMMAND, STOP, Event

ANY = "*"
HISTORY = "history"  # the check asks what the session has edited

_BREAKS = {code: " " for code in range(128) if not chr(code).isalnum()}
_WRITING = frozenset("tee cp mv copy move cpi mi content file item".split())
_HARMLESS_REDIRECTS = (">&", ">/dev/null", "> /dev/null")


def plain_words(text: str) -> list[str]:
    return text.lower().translate(_BREAKS).split()


def event_triggers(event: Event) -> set[str]:
    """All but those of the files that a command line writes."""
    if event.kind == STOP:
        return {"stop"}
    triggers = {"tool"}
    if event.action == COMMAND:
        words = set(plain_words(event.text))
        words |= {word.rstrip("0123456789") for word in words}  # `python3`
        triggers.update(f"run {word}" for word in (ANY, *words))
    for edit in event.edits:
        triggers.update(file_triggers(edit.path))
    return triggers


def file_triggers(path: str) -> list[str]:
    return [f"file {name}" for name in (ANY, *path.replace("\\", "/").split("/"))]


def may_write(event: Event) -> bool:
    """False only if the event surely names no file to write."""
    if event.action != COMMAND:
        return bool(event.edits)
    line = event.text
    for redirect in _HARMLESS_REDIRECTS:
        line = line.replace(redirect, " ")
    words = plain_words(line)
    if ">" in line or not _WRITING.isdisjoint(words):
        return True
    return ("sed" in line or "perl" in line) and any(word in ("i", "pi", "0pi", "ei", "ri", "in") for word in words)
