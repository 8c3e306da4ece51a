"""The parts that the report's sections share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from ...store.entry import Entry
from ...store.workspace import GLOBAL, Workspace
from .markup import Html, join, note, quoted, tag

T = TypeVar("T")
_IN_VIEW = 5  # rows of a list, before it is unfolded
_MOST_ROWS = 50


def section(anchor: str, title: str, about: str, body: Html) -> Html:
    return tag("section", tag("h2", title), note(about), body, id=anchor)


def wide_section(anchor: str, title: str, about: str, body: Html) -> Html:
    return tag("section.wide", tag("h2", title), note(about), body, id=anchor)


def rows(workspace: Workspace, items: Sequence[T], row: Callable[[Workspace, T], Html], command: str) -> Html:
    """`command` lists those that the page has no room for."""
    drawn = [row(workspace, item) for item in items[:_MOST_ROWS]]
    in_view = tag("ul.rows", *drawn[:_IN_VIEW])
    if len(items) <= _IN_VIEW:
        return in_view
    folded = [tag("summary", workspace.say("and {count} more", count=len(items) - _IN_VIEW))]
    folded.append(tag("ul.rows", *drawn[_IN_VIEW:]))
    if len(items) > _MOST_ROWS:
        rest = len(items) - _MOST_ROWS
        folded.append(
            note(workspace.say("`evolve.py {command}` lists the other {count}.", command=command, count=rest))
        )
    return join(in_view, tag("details", *folded))


def entry_row(entry: Entry, label: Html, why: str = "") -> Html:
    return tag("li", label, headline(entry.summary or entry.action), origin(entry.scope, entry.name), remark(why))


def headline(text: str) -> Html:
    return tag("p.headline", quoted(text))


def origin(scope: str, *names: str) -> Html:
    """A project is named by its last part only, so that a page that is passed on names no path."""
    if scope != GLOBAL:
        names += (scope.replace("\\", "/").rstrip("/").rpartition("/")[2],)
    return tag("p.origin", *(join(quoted(name, 60), " ") for name in names if name))


def remark(text: str) -> str:
    if not text:
        return ""
    return tag("p.why", quoted(text, 400))
