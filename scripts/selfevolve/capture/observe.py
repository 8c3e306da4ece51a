"""Learning from one event. Hooks, `harvest` and `habits` all come through here."""

from __future__ import annotations

from ..hosts.events import AFTER, BEFORE, COMMAND, COMPACTED, EDIT, JOB, OWNER, PROMPT, UNPROVEN, Event
from ..hosts.interface import Host
from ..shell.output import may_hide_failure, sounds_bad
from .moment import Moment, identity
from .state import CaptureState
from .wrapping import OPEN, without_our_words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .advice import Advice

_PROMPT_KEPT = 500
_MOVES = ("cd", "pushd", "Set-Location")


class Observed:
    """What an event leaves to be said."""

    def __init__(self, moment: Moment) -> None:
        self.moment = moment
        self.prompt = ""  # without what hooks have added to it
        self.signal = ""
        self.hint: Advice | None = None  # the fix that worked when this error last came up


def observe(state: CaptureState, event: Event, host: Host) -> Observed:
    """Apply an event of any kind to the state."""
    event.day = event.day or state.workspace.today
    moment = Moment(state, event, host)
    observed = Observed(moment)
    _follow_session(moment)
    if moment.session.job:
        return observed
    if event.kind == PROMPT:
        _observe_prompt(observed)
    elif event.kind == BEFORE:
        _observe_start(moment)
    elif event.kind == AFTER and not event.refused and not _is_our_denial(event):
        _observe_result(observed)
    return observed


def _is_our_denial(event: Event) -> bool:
    return event.status is None and OPEN in event.output


def _follow_session(moment: Moment) -> None:
    event = moment.event
    session = moment.session
    session.day = moment.state.workspace.today
    session.base = session.base or event.base or event.cwd
    if event.speaker == JOB or event.kind == PROMPT:
        session.job = event.speaker == JOB
    if event.kind == COMPACTED:
        session.keep("shown", [])
    if event.kind == AFTER:
        session.acted = True


def _observe_prompt(observed: Observed) -> None:
    moment = observed.moment
    event = moment.event
    session = moment.session
    observed.prompt = without_our_words(event.text)
    by_owner = event.speaker == OWNER or (event.speaker == UNPROVEN and session.owner)
    if not by_owner or not observed.prompt or not session.first_time("prompts", identity(event)):
        return
    from ..base.text import excerpt
    from .signals import classify

    is_reply = session.acted or event.mid_work
    observed.signal = classify(observed.prompt, after_action=is_reply)
    row: dict[str, object] = {"id": identity(event), "text": excerpt(observed.prompt, _PROMPT_KEPT)}
    if is_reply:
        row["reply"] = True
    if observed.signal != "none":
        row["signal"] = observed.signal
    moment.note("prompt", row)
    session.acted = True  # by the next prompt it will have answered this one


def _observe_start(moment: Moment) -> None:
    event = moment.event
    moment.session.owner |= event.speaker == OWNER
    if moment.host.reports_end_folder and any(move in event.text for move in _MOVES):
        moment.session.add("starts", [event.call, event.cwd])


def _observe_result(observed: Observed) -> None:
    moment = observed.moment
    event = moment.event
    if event.action == EDIT:
        if not event.failed and not event.denied and moment.session.recent("open"):
            from .fixes import note_edit

            note_edit(moment)
        return
    if event.call and not moment.session.first_time("calls", identity(event)):
        return
    event.cwd = dict(moment.session.recent("starts")).get(event.call, event.cwd)
    if _is_uneventful(moment):
        moment.count_session()
        moment.note("command", {"id": identity(event), "outcome": "ok"})
        return
    from .results import learn_from_command, learn_from_tool

    if event.action != COMMAND or event.denied:
        learn_from_tool(moment)
    else:
        observed.hint = learn_from_command(moment)


def _is_uneventful(moment: Moment) -> bool:
    """Most commands work, and bear on nothing that is known. They are spared the parser and its imports."""
    event = moment.event
    if event.action != COMMAND or event.status != 0 or "record" in event.text or moment.session.recent("open"):
        return False
    if moment.is_like_a_failure():
        return False
    if not may_hide_failure(event.text, event.output):
        return True
    from ..shell.catalogue import may_match

    return not sounds_bad(event.output) and not may_match(event.output)
