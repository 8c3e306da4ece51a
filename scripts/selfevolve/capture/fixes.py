"""Pairing failures with what fixed them. A wrong fix is worse than none, so every doubt ends in none."""

from __future__ import annotations

from ..base.redact import redact
from ..base.text import excerpt
from ..shell.diagnosis import fingerprint, says_why
from ..shell.harmless import fix_kind, installs_declared
from ..shell.outcomes import Outcome
from ..shell.parse import parse_one
from ..shell.shapes import shape_of
from ..shell.steps import Step
from .advice import Advice, hint_for, in_folder, worked_shape
from .habits import Habit
from .mistakes import UNKNOWN, Mistake, MistakeSighting
from .moment import Moment
from .state import Place
from .stored import Stored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_COMMAND = 300
_MAX_ERROR = 200
_OPEN_COMMANDS = 8  # that do more than look around
_OPEN_SECONDS = 3600
_MAX_SETUP = 3
_UNIQUE_ID = 20  # characters; a host's real call ids are longer, and a forked session repeats them
_BEYOND_EDITS = ("missing-program", "wrong-option", "wrong-subcommand", "other-package-manager")
_MAY_BE_UNWRITTEN = ("python-module", "missing-package")
# The host explains these tools' errors, and the agent's next call is nearly always right.
_FILE_TOOLS = ("read", "grep", "glob", "ls", "task", "todo", "exitplan", "askuser", "process")
_NEVER_RAN = ("Sibling tool call", "Cancelled: parallel", "interrupted", "doesn't want to", "Exit code", "(exit ")


class Failure(Stored):
    """A failed step that a command may yet fix."""

    def __init__(self) -> None:
        self.key = ""
        self.cause = ""
        self.habit = ""  # the key of its habit, if it has one
        self.project = ""
        self.scope = ""
        self.age = 0
        self.edited = False
        self.between: list[str] = []  # the commands that have worked since
        self.seen = MistakeSighting()

    @classmethod
    def from_facts(cls, facts: dict[str, Any]) -> Failure:
        failure = super().from_facts(facts)
        failure.seen = MistakeSighting.from_facts(facts.get("seen", {}))
        return failure

    def facts(self) -> dict[str, Any]:
        return {**super().facts(), "seen": self.seen.facts()}

    @property
    def step(self) -> Step:
        return parse_one(self.seen.command)


def pair(moment: Moment, steps: list[Step], outcome: Outcome, habit: str) -> tuple[str, Advice | None]:
    """Apply a line's result to the open failures. Returns the key of its own mistake, and a hint for that."""
    failures = _open_failures(moment)
    for step in outcome.worked:
        _release(moment, step)
        failures = [failure for failure in failures if not _settles(moment, failure, step)]
    if not steps or not all(step.is_probe for step in steps):
        for failure in failures:
            failure.age += 1
    key = ""
    hint = None
    culprit = outcome.culprit
    if culprit and outcome.error and len(culprit.text) <= MAX_COMMAND and "$" not in culprit.folder:
        failure = _new_failure(moment, culprit, outcome, habit)
        # Whatever was tried since it last failed did not help.
        failures = [other for other in failures if other.step.key != failure.step.key] + [failure]
        key = failure.key
        hint = _count_failure(moment, failure, culprit)
    moment.session.keep("open", [failure.facts() for failure in failures])
    return key, hint


def note_edit(moment: Moment) -> None:
    failures = _open_failures(moment)
    for failure in failures:
        failure.edited |= moment.event.at >= failure.seen.at
    moment.session.keep("open", [failure.facts() for failure in failures])


def note_tool_error(moment: Moment, output: str) -> tuple[str, str]:
    """Count a tool's error that fits no row, in case it recurs. Returns its key and its line."""
    event = moment.event
    first_lines = output.strip().splitlines()[:3]
    error = excerpt(next(filter(says_why, first_lines), ""), _MAX_ERROR)
    if not error or event.tool.lower().startswith(_FILE_TOOLS) or any(words in output[:300] for words in _NEVER_RAN):
        return "", ""
    mistakes = moment.state.mistakes(moment.place())
    mistake = mistakes.get(mistakes.key_for(UNKNOWN, f"{event.tool} {fingerprint(error)}"), UNKNOWN)
    sighting = _sighting(moment, event.tool, error, moment.place())
    sighting.tool = True
    _sight(moment, mistake, sighting)
    return mistake.key, error


def _open_failures(moment: Moment) -> list[Failure]:
    failures = map(Failure.from_facts, moment.session.recent("open"))
    now = moment.event.at
    return [each for each in failures if each.age < _OPEN_COMMANDS and abs(now - each.seen.at) < _OPEN_SECONDS]


def _new_failure(moment: Moment, step: Step, outcome: Outcome, habit: str) -> Failure:
    place = moment.place(step)
    failure = Failure()
    failure.seen = _sighting(moment, redact(step.text), excerpt(outcome.error, _MAX_ERROR), place)
    failure.cause = UNKNOWN
    error = f"{step.family} {fingerprint(failure.seen.error)}"
    if habit:
        failure.cause = outcome.slips[0].row.name
        error = habit
    failure.habit = habit
    failure.key = moment.state.mistakes(place).key_for(failure.cause, error)
    failure.project = place.project
    failure.scope = place.scope
    return failure


def _sighting(moment: Moment, command: str, error: str, place: Place) -> MistakeSighting:
    sighting = MistakeSighting()
    sighting.day = moment.event.day
    sighting.at = moment.event.at
    sighting.call = moment.event.call
    sighting.command = command
    sighting.folder = place.folder
    sighting.error = error
    return sighting


def _count_failure(moment: Moment, failure: Failure, step: Step) -> Advice | None:
    """A slip is counted in its habit, and becomes a mistake only once it has a fix."""
    mistake = _mistake_of(moment, failure)
    related = moment.state.mistakes(moment.place(step)).about(step)
    for other in related:
        for seen in other.sightings.values():
            is_its_fix = seen.fix_folder == failure.seen.folder and seen.fix and parse_one(seen.fix).key == step.key
            seen.released |= bool(is_its_fix) and seen.at <= failure.seen.at
    if not failure.habit:
        _sight(moment, mistake, MistakeSighting.from_facts(failure.seen.facts()))
    return hint_for(mistake, related, failure.seen)


def _mistake_of(moment: Moment, failure: Failure) -> Mistake:
    return moment.state.mistakes(Place(failure.project, failure.scope)).get(failure.key, failure.cause)


def _sight(moment: Moment, mistake: Mistake, sighting: MistakeSighting, *commands: str) -> None:
    task = moment.session.task
    others = [seen.call for other, seen in mistake.sightings.items() if other != task]
    if len(sighting.call) >= _UNIQUE_ID and sighting.call in others:
        return
    earlier = mistake.sightings.get(task)
    if sighting.fixed or earlier is None or not earlier.fixed:
        mistake.add(task, sighting, *commands)


def _release(moment: Moment, step: Step) -> None:
    place = moment.place(step)
    for mistake in moment.state.mistakes(place).about(step):
        moment.note_occasion(mistake.key)
        for seen in mistake.sightings.values():
            is_earlier = seen.at <= moment.event.at or seen.day > moment.state.workspace.today
            if seen.folder == place.folder and is_earlier:
                seen.released |= parse_one(seen.command).key == step.key


def _settles(moment: Moment, failure: Failure, step: Step) -> bool:
    """Whether a step that worked is the failed one again, or a variant of it. If not, it may be set-up."""
    place = moment.place(step)
    if place.project != failure.project:
        return False
    if len(step.text) > MAX_COMMAND or step.is_edit or step.inline:
        _note_between(failure, step, place)
        return False
    step = parse_one(redact(step.text))
    moved = place.folder != failure.seen.folder
    if step.key == failure.step.key and not moved:
        failure.seen.setup = _setup(failure)
        failure.seen.passed = not failure.seen.setup
    elif _is_variant(failure, step, moved):
        failure.seen.fix = step.text
        failure.seen.fix_folder = place.folder
        failure.seen.setup = [text for text in failure.between if installs_declared(parse_one(text))][:1]
    else:
        _note_between(failure, step, place)
        return False
    _end(moment, failure, step)
    return True


def _is_variant(failure: Failure, step: Step, moved: bool) -> bool:
    failed = failure.step
    # After an edit a variant may owe its success to that, unless the error was about the command itself.
    if failure.edited and failure.cause not in _BEYOND_EDITS:
        return False
    if fix_kind(failed, step, failure.seen.error, moved):
        return True
    same_job = step.head == failed.head and set(step.targets) >= set(failed.targets)
    return same_job and not moved and not step.is_probe and not failure.edited


def _note_between(failure: Failure, step: Step, place: Place) -> None:
    failure.edited |= step.is_edit or step.head in ("git stash", "git checkout", "git restore")
    if step.is_probe or step.is_edit or step.inline:
        return
    text = step.text if len(step.text) <= MAX_COMMAND else shape_of(step)
    if place.folder != failure.seen.folder and not installs_declared(step):
        text = f"({in_folder(text, place.folder, failure.seen.folder)})"
    failure.between = list(dict.fromkeys([*failure.between, text]))


def _setup(failure: Failure) -> list[str]:
    """What made the same command work. If files were edited too, only an install that it called for can have."""
    if failure.edited:
        if not failure.habit:
            return []
        return [text for text in failure.between if installs_declared(parse_one(text))][:1]
    if len(failure.between) > _MAX_SETUP:
        return []
    return failure.between


def _end(moment: Moment, failure: Failure, step: Step) -> None:
    seen = failure.seen
    mistake = _mistake_of(moment, failure)
    if not seen.fixed:
        earlier = mistake.sightings.get(moment.session.task)
        if earlier:
            earlier.passed = True
        if failure.edited and not failure.between and failure.cause in _MAY_BE_UNWRITTEN:
            _withdraw_slip(moment, failure)
        return
    _sight(moment, mistake, seen, failure.step.key, step.key)
    cure = " && ".join(filter(None, [*seen.setup, seen.fix]))
    moment.note("fix", {"key": mistake.key, "failed": seen.command, "text": cure})
    habit = _habit_of(moment, failure)
    if habit and habit.subject:
        habit.worked = worked_shape(seen) or habit.worked


def _withdraw_slip(moment: Moment, failure: Failure) -> None:
    """An edit alone has cured it, so it was a red test of code that had yet to be written."""
    habit = _habit_of(moment, failure)
    if habit and moment.session.task in habit.sightings:
        habit.sightings[moment.session.task].cleared = True


def _habit_of(moment: Moment, failure: Failure) -> Habit | None:
    if not failure.habit:
        return None
    for habits in moment.state.habits_in_view(Place(failure.project, failure.scope)):
        if failure.habit in habits.by_key:
            return habits.by_key[failure.habit]
    return None
