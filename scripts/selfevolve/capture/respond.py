"""What the captured state has to say to a live event: a denial, a hint, a briefing, or lessons."""

from __future__ import annotations

from ..hosts.events import BEFORE, COMMAND, MACHINE, OWNER, Event
from ..search.sources import INDEXING_SECONDS
from ..store.workspace import Workspace
from .habits import WRONG_FOLDER
from .lines import Lines
from .moment import Moment
from .observe import Observed, observe
from .state import HOOK_PATIENCE, CaptureState
from .wrapping import wrapped_length

TURN_CHARS = 1500
MAX_ASKS = 3
_LESSONS_TITLE = "Lessons from earlier sessions that may apply:"


def respond(workspace: Workspace, event: Event, lines: Lines) -> Observed:
    opens = event.kind in workspace.host.standing_at
    with CaptureState(workspace) as state:
        observed = observe(state, event, workspace.host)
        if not observed.moment.session.job:
            _respond_locked(observed, lines, opens)
    if state.fault:
        lines.faults.append(state.fault)
        lines.denial = []  # a denial that could not be noted would be repeated for ever
    if opens:
        _open(observed.moment, lines)
    return observed


def _respond_locked(observed: Observed, lines: Lines, opens: bool) -> None:
    """The parts that change the captured state, and so need its lock."""
    moment = observed.moment
    if moment.event.kind == BEFORE and moment.event.action == COMMAND and _may_be_guarded(moment):
        from .guard import guard

        lines.attempt(lambda: lines.denial.append(guard(moment)))
    lines.attempt(lambda: lines.context.append(_hint(observed)))
    lines.context.append(_nudge(observed, opens))
    if opens:
        from .opening import habit_lines

        lines.attempt(lambda: lines.standing.extend(habit_lines(moment)))


def _may_be_guarded(moment: Moment) -> bool:
    """Most commands are like none that has failed, and need not even be parsed."""
    if moment.is_like_a_failure():
        return True
    place = moment.place()
    return place.folder != "." and any(habit.kind == WRONG_FOLDER for habit in moment.state.habits(place).watched)


def _hint(observed: Observed) -> str:
    hint = observed.hint
    if not hint or wrapped_length([hint.text]) > TURN_CHARS:
        return ""
    moment = observed.moment
    if any(moment.is_banned(command) for command in hint.commands):
        return ""
    if not moment.session.first_time("shown", f"hint {hint.key}"):
        return ""
    moment.note("hint", {"key": hint.key})
    return hint.text


def _nudge(observed: Observed, opens: bool) -> str:
    session = observed.moment.session
    if observed.signal not in ("correction", "preference") or session.asks >= MAX_ASKS:
        return ""
    from .opening import record_command

    session.asks += 1
    line = record_command(observed.moment.state.workspace, observed.signal)
    if opens and _hears_owner(observed.moment):
        # The standing text has the command. It stays the same in each turn, so that the host's prompt cache holds.
        line = f"use the record command in your instructions, with --category {observed.signal}."
    return (
        f"This reads like a {observed.signal}. If it will matter again, record it, with an --example for each of a few "
        f"future requests that it should come up for, and the same key if it was said before: {line}"
    )


def _hears_owner(moment: Moment) -> bool:
    return not moment.event.agent and (moment.event.speaker == OWNER or moment.session.owner)


def _open(moment: Moment, lines: Lines) -> None:
    from . import opening
    from .retention import tidy

    workspace = moment.state.workspace
    event = moment.event
    lines.attempt(lambda: tidy(workspace))
    lines.attempt(lambda: workspace.note_project(starts_here=not event.agent))
    if not event.agent and not moment.session.job:
        if _hears_owner(moment):
            lines.standing.append(opening.standing_request(workspace))
        lines.attempt(lambda: lines.context.append(opening.worksheet_reminder(workspace)))
        lines.attempt(lambda: lines.context.append(opening.clone_notice(workspace)))
    lines.attempt(lambda: lines.standing.insert(0, "\n".join(opening.standing_notes(workspace, event))))


def add_lessons(observed: Observed, lines: Lines) -> None:
    """The lessons that bear on a prompt."""
    moment = observed.moment
    workspace = moment.state.workspace
    if not observed.prompt or (moment.event.speaker == MACHINE and observed.prompt.startswith("<")):
        return
    from ..search.recall import relevant_lessons

    shown = moment.session.recent("shown")
    entries = relevant_lessons(workspace, observed.prompt, skip=shown, patience=INDEXING_SECONDS)
    if not entries:
        return
    from ..search.render import render_lessons
    from ..store.locate import stores_in_view
    from ..store.usage import log_use

    with reopened(workspace, lines) as state:
        moment = Moment(state, moment.event, moment.host)
        fresh = [entry for entry in entries if entry.tag not in moment.session.recent("shown")]
        text, given = render_lessons(fresh, TURN_CHARS - wrapped_length([*lines.context, _LESSONS_TITLE]))
        if given:
            lines.context += [_LESSONS_TITLE, text]
            moment.session.add("shown", *(entry.tag for entry in given))
            moment.note("lessons", {"keys": [entry.key for entry in given], "names": [entry.name for entry in given]})
    for store in stores_in_view(workspace):
        log_use(store, [entry.tag for entry in given])


def reopened(workspace: Workspace, lines: Lines) -> CaptureState:
    """Searching can take longer than other hooks should wait, so it is done without the lock."""
    patience = 0 if lines.faults else HOOK_PATIENCE
    return CaptureState(workspace, patience)
