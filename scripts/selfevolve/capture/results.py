"""Learning from the result of one tool call: its habits, its fixes and its row in the trace."""

from __future__ import annotations

from ..hosts.events import COMMAND
from ..shell.outcomes import Outcome, judge
from ..shell.output import visible
from ..shell.parse import parse
from ..shell.slips import slips_in
from ..shell.steps import Step
from .evidence import clear_by_command, clear_by_tool, count_slips
from .moment import Moment, identity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .advice import Advice

MAX_COMMAND = 20_000
_COMMAND_KEPT = 300
_ERROR_KEPT = 200


def learn_from_command(moment: Moment) -> Advice | None:
    """Returns a hint, if the command has failed in a way that was fixed before."""
    event = moment.event
    if not event.text.strip() or len(event.text) > MAX_COMMAND:
        return None
    steps = parse(event.text, event.shell)
    if any(step.is_own for step in steps):
        _note_own(moment, steps)
        return None
    moment.count_session()
    outcome = judge(event, steps)
    habit = count_slips(moment, outcome.slips)
    if event.status == 0 and not outcome.failed:
        clear_by_command(moment, steps)
    key = ""
    hint = None
    if outcome.error or moment.session.recent("open") or _has_known_fix(moment, steps):
        from .fixes import pair

        key, hint = pair(moment, steps, outcome, habit)
    _note_call(moment, outcome, habit or key)
    return hint


def learn_from_tool(moment: Moment) -> None:
    """From any other tool, or a command that was not allowed to run."""
    event = moment.event
    if event.interrupted:
        return
    if not event.failed and not event.denied:
        clear_by_tool(moment)
        return
    from .fixes import note_tool_error

    moment.count_session()
    outcome = Outcome()
    outcome.failed = True
    output = visible(event.output)
    outcome.slips = slips_in(event, output)
    key = count_slips(moment, outcome.slips)
    if key:
        outcome.error = outcome.slips[0].line
    elif event.failed:
        key, outcome.error = note_tool_error(moment, output)
    _note_call(moment, outcome, key)


def _has_known_fix(moment: Moment, steps: list[Step]) -> bool:
    return any(moment.state.mistakes(moment.place(step)).about(step) for step in steps)


def _note_own(moment: Moment, steps: list[Step]) -> None:
    recording = [step for step in steps if step.is_own and "record" in step.words]
    if recording and moment.event.status == 0:
        moment.note("recorded", {"id": identity(moment.event)})


def _note_call(moment: Moment, outcome: Outcome, key: str) -> None:
    """The text of a call that worked is of no later use, so it is not kept."""
    event = moment.event
    row = {"id": identity(event), "outcome": "ok" if event.status == 0 else "unknown"}
    if outcome.failed:
        from ..base.text import excerpt

        row["outcome"] = "failed"
        row["text"] = excerpt(event.text or event.tool, _COMMAND_KEPT)
        if outcome.error and key:
            row["error"] = excerpt(outcome.error, _ERROR_KEPT)
            row["key"] = key
    moment.note("command" if event.action == COMMAND else "tool", row)
