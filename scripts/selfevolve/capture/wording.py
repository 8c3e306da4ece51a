"""A habit in our own words. Only its subject, a short plain token, comes from a tool's output.

A session's start loads this, and seldom needs the shell's parser, so that is imported where it is used.
"""

from __future__ import annotations

import re

from ..shell.catalogue import Row, row_named
from ..store.workspace import Workspace
from .habits import Habit

# These subjects can be names. Any other is a word of the command, or a path.
_NAMES = ("program", "helper", "name", "field", "argument", "input", "caller", "port")
_PROGRAM = r"[a-z][a-z_+-]*(?:\d(?:\.\d+)?)?"
_ADVISED = r"`((?:git|gh|perl|bash|python3|docker|sed|playwright|pwsh|find|grep) [^`]+)`"


def advice_on(habits: list[Habit], workspace: Workspace, tracked: bool = False) -> str:
    """One line for habits of one kind. What is to be `tracked` names no argument of any command."""
    row = row_named(habits[0].kind)
    named = [habit for habit in habits if habit.subject] or habits
    items = dict.fromkeys(_item(habit, row, workspace, tracked) for habit in named)
    return row.advice[workspace.language].replace("{subject}", ", ".join(items))


def can_be_named(habit: Habit) -> bool:
    """Whether a tracked file may say enough of its subject to mean something."""
    from ..shell.shapes import HIDDEN

    row = row_named(habit.kind)
    if row.subject in ("step", "tool"):
        return bool(habit.subject)
    return not _tracked_name(habit, row).endswith(HIDDEN)


def commands_advised(habit: Habit) -> list[str]:
    row = row_named(habit.kind)
    after_first_sentence = row.advice["en"].partition(". ")[2]
    return [*re.findall(_ADVISED, after_first_sentence), *filter(None, [_instead(habit, row)])]


def _item(habit: Habit, row: Row, workspace: Workspace, tracked: bool) -> str:
    name = _tracked_name(habit, row) if tracked else _name(habit)
    if not name:
        return workspace.say("some commands")
    if not row.many:
        name = f"`{name}`"
    instead = _instead(habit, row)
    if not instead or (tracked and not can_be_named(habit)):
        return name
    if instead == habit.worked and _is_install(instead):
        return workspace.say("{name} (cured by `{instead}`)", name=name, instead=instead)
    return workspace.say("{name} (`{instead}` works)", name=name, instead=instead)


def _is_install(command: str) -> bool:
    from ..shell.harmless import installs_declared
    from ..shell.parse import parse_one

    return installs_declared(parse_one(command))


def _name(habit: Habit) -> str:
    return f"{habit.owner} {habit.subject}".strip()


def _instead(habit: Habit, row: Row) -> str:
    return row.instead.get(_name(habit)) or habit.worked


def _tracked_name(habit: Habit, row: Row) -> str:
    from ..shell.shapes import HIDDEN, is_common, option_name

    words = _name(habit).split()
    if not words:
        return ""
    shown = [word if is_common(word) else option_name(word) or HIDDEN for word in words[:-1]]
    shown.append(words[-1] if is_common(words[-1]) else HIDDEN)
    if habit.owner or row.subject in ("step", "tool"):
        shown[0] = words[0]
    if row.subject in ("program", "helper") and not re.fullmatch(_PROGRAM, habit.subject):
        return HIDDEN  # a password that a shell has tried to run is "not found" too
    if row.subject in _NAMES and habit.is_name:
        shown[-1] = words[-1]
    elif row.subject == "option":
        shown[-1] = option_name(habit.subject) or HIDDEN
    return " ".join(shown)
