"""Our hooks in a `hooks` object of events, groups and handlers, which several hosts lay out alike."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

from .json_text import JsonText, Key

TIMEOUT_SECONDS = 10


class Hook(NamedTuple):
    event: str
    group: int
    place: int
    command: str


def everybodys(document: JsonText) -> Iterator[Hook]:
    for event, groups in document.get(["hooks"], dict).items():
        if not isinstance(groups, list):
            continue  # a setting, not an event
        for group in range(len(groups)):
            handlers: list[Key] = ["hooks", event, group, "hooks"]
            for place in range(len(document.get(handlers, list))):
                yield Hook(event, group, place, document.get([*handlers, place, "command"], str))


def ours(document: JsonText) -> list[Hook]:
    return [hook for hook in everybodys(document) if "evolve.py" in hook.command and " hook --host " in hook.command]


def put(document: JsonText, matchers: dict[str, str], command: str, timeout: int = TIMEOUT_SECONDS) -> None:
    """Leave one hook of ours on each event of `matchers`. It keeps its position, by which a host may trust it."""
    first: dict[str, Hook] = {}
    for hook in ours(document):
        first.setdefault(hook.event, hook)
    for hook in reversed(ours(document)):
        if hook.event not in matchers or hook != first[hook.event]:
            _drop(document, hook)
    handler = {"type": "command", "command": command, "timeout": timeout}
    for event, matcher in matchers.items():
        _put(document, event, matcher, handler, first.get(event))


def drop(document: JsonText) -> None:
    for hook in reversed(ours(document)):
        _drop(document, hook)


def group_of(matcher: str, handler: dict[str, Any]) -> dict[str, Any]:
    if matcher:
        return {"matcher": matcher, "hooks": [handler]}
    return {"hooks": [handler]}


def _put(document: JsonText, event: str, matcher: str, handler: dict[str, Any], present: Hook | None) -> None:
    groups = document.get(["hooks", event], list)
    if present is None:
        document.put(["hooks", event, len(groups)], group_of(matcher, handler))
    elif len(groups[present.group]["hooks"]) == 1:
        document.put(["hooks", event, present.group], group_of(matcher, handler))
    elif groups[present.group].get("matcher", "") == matcher:
        document.put(["hooks", event, present.group, "hooks", present.place], handler)
    else:
        # The group's matcher also governs somebody else's hook, so ours moves out.
        _drop(document, present)
        document.put(["hooks", event, len(groups)], group_of(matcher, handler))


def _drop(document: JsonText, hook: Hook) -> None:
    group: list[Key] = ["hooks", hook.event, hook.group]
    if len(document.get([*group, "hooks"], list)) == 1:
        document.drop(group)
    else:
        document.drop([*group, "hooks", hook.place])
