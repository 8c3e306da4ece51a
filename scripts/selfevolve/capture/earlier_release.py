"""Habits from the failed commands that release 1.0 stored, whose sessions `harvest` will not read again."""

from __future__ import annotations

from ..hosts.events import AFTER, COMMAND, Event
from ..shell.slips import slips_in
from .advice import worked_shape
from .evidence import note_circumstances
from .mistakes import Mistakes, MistakeSighting
from .state import CaptureState, Place


def learn_habits(state: CaptureState, mistakes: Mistakes) -> None:
    """That release counted no sessions, so its failures are those from before the first that was. Now they are."""
    place = Place(mistakes.project, mistakes.scope)
    first_counted = min(state.habits(place).days, default="9999")
    days = {}
    for mistake in mistakes:
        for task, seen in mistake.sightings.items():
            if seen.day < first_counted and not seen.tool and not seen.released:
                days[task] = seen.day
                _count_slips(state, place, task, seen)
    for day in days.values():
        for habits in state.habits_in_view(place):
            habits.count_session(day)


def _count_slips(state: CaptureState, place: Place, task: str, seen: MistakeSighting) -> None:
    event = Event(AFTER, text=seen.command)
    event.action = COMMAND
    event.failed = True
    for slip in slips_in(event, seen.error):
        habits = state.machine_habits() if slip.of_machine else state.habits(place)
        habit = habits.get(slip.row.name, slip.owner, slip.subject)
        if task not in habit.sightings:
            habit.sight(task, seen.day, seen.at)
            habit.calls += 1
            habit.worked = habit.worked or worked_shape(seen)
            note_circumstances(habit, slip, seen.command, seen.folder)
