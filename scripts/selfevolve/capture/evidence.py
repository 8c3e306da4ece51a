"""The evidence for and against habits: slips count for one, and a call that works in spite of it clears it."""

from __future__ import annotations

import os

from ..base.digest import digest
from ..hosts.events import COMMAND, Event
from ..shell.catalogue import is_known, row_named
from ..shell.foresight import shaped_like
from ..shell.invocation import folder_of, installs
from ..shell.parse import every_step
from ..shell.slips import Slip
from ..shell.steps import Step
from .habits import Habit, Habits
from .moment import Moment

_UNIQUE_ID = 20  # characters; a host's real call ids are longer, and a forked session repeats them
_CALLS_KEPT = 8
_COMMANDS_KEPT = 4
_CUES_KEPT = 20
_PASSES_TO_CLEAR = 3


def count_slips(moment: Moment, slips: list[Slip]) -> str:
    """Returns the key of the first one's habit, or ''."""
    keys = [_count_slip(moment, slip, len(slips)) for slip in slips if not _may_be_secret(moment, slip)]
    return next(filter(None, keys), "")


def _may_be_secret(moment: Moment, slip: Slip) -> bool:
    from ..base.redact import redact

    named = f"{slip.owner} {slip.subject}".split()
    if not named:
        return False
    for text in (slip.line, moment.event.text):
        kept = redact(text)
        if any(word in text and word not in kept for word in named):
            return True
    return False


def _count_slip(moment: Moment, slip: Slip, slips_in_call: int) -> str:
    event = moment.event
    folder = _folder(event, slip)
    if "$" in folder and not slip.of_machine:
        return ""  # it may be another project's
    place = moment.state.place(os.path.join(event.cwd, folder), moment.session.base)
    habits = moment.state.machine_habits() if slip.of_machine else moment.state.habits(place)
    habit = habits.get(slip.row.name, slip.owner, slip.subject)
    call = digest(event.call)
    if len(event.call) >= _UNIQUE_ID and any(call in seen.calls for seen in habit.sightings.values()):
        return habit.key
    sighting = habit.sight(moment.session.task, event.day, event.at)
    sighting.calls = [*sighting.calls, call][:_CALLS_KEPT]
    habit.calls += 1
    habit.characters += (len(event.text) + min(len(event.output), 30_000)) // slips_in_call
    note_circumstances(habit, slip, event.text, place.folder)
    return habit.key


def note_circumstances(habit: Habit, slip: Slip, line: str, folder: str) -> None:
    """What it takes to tell later commands that bear on the habit."""
    habit.folder = folder
    habit.cues = list(dict.fromkeys([*slip.cues, *habit.cues]))[:_CUES_KEPT]
    habit.is_name |= not slip.is_typed_in(line)
    if slip.step and slip.row.passes:
        habit.commands = list(dict.fromkeys([digest(slip.step.key), *habit.commands]))[:_COMMANDS_KEPT]


def _folder(event: Event, slip: Slip) -> str:
    """Where the slip was made, from the event's folder. If the step is not known, it is where the line has got to."""
    if slip.row.subject == "folder" or event.action != COMMAND:
        return ""
    steps = [slip.step] if slip.step else every_step(event.text, event.shell)
    return next(filter(None, map(folder_of, reversed(steps))), "")


def clear_by_command(moment: Moment, steps: list[Step]) -> None:
    """The line has ended well, and shows no slip."""
    place = moment.place(next(iter(steps), None))
    for habits in moment.state.habits_in_view(place):
        for habit in habits.watched:
            if not habit.concerns(moment.event.text):
                continue
            if habit.commands:
                _count_pass(moment, habits, habit, steps)
            elif _is_installed_by(habit, steps) or _worked_in_spite_of(moment, habit, steps):
                _clear(moment, habits.by_key.get(habit.key, habit))


def clear_by_tool(moment: Moment) -> None:
    """A tool other than the shell has worked."""
    event = moment.event
    named = [event.tool, *(value for value in event.input.values() if isinstance(value, str))]
    for habits in moment.state.habits_in_view(moment.place()):
        for habit in habits.watched:
            if habit.subject and habit.subject in named and _subject_kind(habit) in ("tool", "input"):
                _clear(moment, habits.by_key.get(habit.key, habit))


def _subject_kind(habit: Habit) -> str:
    if not is_known(habit.kind):
        return ""
    return row_named(habit.kind).subject


def _count_pass(moment: Moment, habits: Habits, watched: Habit, steps: list[Step]) -> None:
    """A command that needed set-up may pass because this task has done that, so only several in a row tell."""
    from ..shell.harmless import installs_declared

    session = moment.session
    session.installed |= any(map(installs_declared, steps))
    if session.installed or not any(digest(step.key) in watched.commands and not step.muted for step in steps):
        return
    habit = habits.by_key.get(watched.key, watched)
    if session.task not in habit.sightings and session.first_time("occasions", f"{habit.key} passed"):
        habit.passes += 1
        if habit.passes >= _PASSES_TO_CLEAR:
            habit.clear(moment.event.at, moment.state.workspace.today)


def _is_installed_by(habit: Habit, steps: list[Step]) -> bool:
    """An agent that is told a program is missing will not try it, so nothing else would contradict the habit."""
    if _subject_kind(habit) not in ("program", "subcommand"):
        return False
    return any(installs(step, habit.subject) for step in steps)


def _worked_in_spite_of(moment: Moment, habit: Habit, steps: list[Step]) -> bool:
    event = moment.event
    shows_errors = bool(steps) and not any(step.muted for step in steps)
    if not shows_errors and habit.key not in moment.session.recent("denied"):
        return False
    return bool(shaped_like(event.text, event.shell, habit.kind, habit.owner, habit.subject))


def _clear(moment: Moment, habit: Habit) -> None:
    if habit.key in moment.session.recent("denied") and habit.live:
        habit.false_denials += 1
        habit.stopped = max(0, habit.stopped - 1)
    habit.clear(moment.event.at, moment.state.workspace.today)
