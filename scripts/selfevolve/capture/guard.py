"""Stopping a command, once, where its shape or its past foretells that it will fail."""

from __future__ import annotations

import os

from ..shell.parse import every_step, parse
from ..shell.steps import Step
from .habits import WRONG_FOLDER, Habit, Habits
from .moment import Moment
from .wrapping import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .advice import Advice

_MAX_LINE = 20_000
_QUOTED_CHARS = 120
_ONLY_BRIEFED = ("program", "tool")  # these subjects may be installed or allowed at any time


class Foretold:
    def __init__(self, step: Step, advice: Advice, habit: Habit | None = None) -> None:
        self.step = step
        self.advice = advice
        self.habit = habit


def guard(moment: Moment) -> str:
    """Why the command must not run, or ''. Every guard of the line is spent at once, so a repeat goes through."""
    if len(moment.event.text) > _MAX_LINE:
        return ""
    found = [*_by_fixes(moment), *_by_habits(moment)]
    if not found or not moment.state.workspace.settings.guard:
        return ""
    fresh = [each for each in found if _is_allowed(moment, each) and _spend(moment, each)]
    if not fresh:
        return ""
    from ..base.text import excerpt

    first = fresh[0]
    command = quote(excerpt(first.step.source or first.step.text, _QUOTED_CHARS))
    return f"Not run: {command}. {first.advice.text}\nTo run it anyway, repeat it."


def _is_allowed(moment: Moment, foretold: Foretold) -> bool:
    return not any(moment.is_banned(command) for command in foretold.advice.commands)


def _spend(moment: Moment, foretold: Foretold) -> bool:
    key = foretold.advice.key
    if not moment.session.first_time("denied", key):
        return False
    moment.note("denial", {"key": key})
    moment.note_occasion(key, denied=True)
    if foretold.habit:
        # The slip was made, though it will leave no error.
        foretold.habit.sight(moment.session.task, moment.event.day, moment.event.at)
        foretold.habit.stopped += 1
    return True


def _by_fixes(moment: Moment) -> Iterator[Foretold]:
    for step in parse(moment.event.text, moment.event.shell):
        if step.masked:
            continue  # its exit status will not tell whether the denial was right, so it is left to the hint
        place = moment.place(step)
        mistakes = moment.state.mistakes(place).about(step)
        if mistakes:
            from .advice import replacement

            advice = replacement(mistakes, step, place.folder, moment.host.knows_folder_before)
            if advice:
                yield Foretold(step, advice)


def _by_habits(moment: Moment) -> Iterator[Foretold]:
    for habits in moment.state.habits_in_view(moment.place()):
        for watched in habits.watched:
            for step in _steps_like(moment, watched)[:1]:
                habit = habits.by_key.get(watched.key, watched)
                advice = _is_sure(moment, habits, habit, step) and _advice(moment, habit)
                if advice:
                    yield Foretold(step, advice, habit)


def _steps_like(moment: Moment, habit: Habit) -> list[Step]:
    event = moment.event
    if habit.kind != WRONG_FOLDER and not habit.concerns(event.text):
        return []
    from ..shell.foresight import repeats_folder, shaped_like

    if habit.kind != WRONG_FOLDER:
        return shaped_like(event.text, event.shell, habit.kind, habit.owner, habit.subject)
    if not moment.host.knows_folder_before:
        return []
    place = moment.place()
    steps = every_step(event.text, event.shell)
    # An earlier step may make the folder, and a line that has an alternative expects to fail.
    if "||" in event.text or "/dev/null" in event.text or any(step.program == "mkdir" for step in steps):
        return []
    return [step for step in steps if not step.folder and repeats_folder(step, place.folder, place.path)]


def _is_sure(moment: Moment, habits: Habits, habit: Habit, step: Step) -> bool:
    from ..shell.catalogue import row_named
    from ..shell.foresight import declares_script
    from ..shell.invocation import installs, runs_script

    row = row_named(habit.kind)
    place = moment.place(step)
    if row.subject in _ONLY_BRIEFED or step.is_own:
        return False
    if row.of_zsh and _is_bash_session():
        return False
    if row.subject in ("option", "subcommand") and runs_script(step):
        return False  # the script may have been given it since
    if habit.subject and any(
        installs(other, habit.subject) for other in every_step(moment.event.text, moment.event.shell)
    ):
        return False
    if habits not in moment.state.habits_in_view(place):
        return False  # the line has moved to another project
    if row.subject in ("script", "ignored") and place.folder != habit.folder:
        return False
    if row.subject == "script" and (" -" in habit.owner or declares_script(place.path, habit.subject)):
        return False  # with an option such as `--filter`, the list of scripts is another folder's
    if row.subject == "ignored" and habit.subject in step.values and len(habit.live) < 2:
        return False  # one file that was meant to be added has probably been added since
    # After each false denial it takes one more session to be believed again.
    return len(habit.live) > habit.false_denials


def _is_bash_session() -> bool:
    """A hook has its host's environment. Under any other SHELL, such as fish, the host may fall back on zsh."""
    return os.path.basename(os.environ.get("SHELL", "")) in ("bash", "bash.exe")


def _advice(moment: Moment, habit: Habit) -> Advice | None:
    from .advice import Advice
    from .overrides import SILENCED, overrides
    from .wording import advice_on, commands_advised

    workspace = moment.state.workspace
    own_advice = overrides(workspace).get(habit.key)
    if own_advice == SILENCED:
        return None
    if own_advice:
        return Advice(habit.key, own_advice, [])
    text = advice_on([habit], workspace)
    if habit.kind == WRONG_FOLDER:
        text = f"The shell is already in {quote(moment.place().folder)} of the project. {text}"
    return Advice(habit.key, text, commands_advised(habit))
