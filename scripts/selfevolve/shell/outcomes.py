"""Which steps of a line worked and which failed, from one exit status and their joint output."""

from __future__ import annotations

from ..hosts.events import Event
from .diagnosis import TESTS, Diagnosis, diagnose, says_why
from .output import may_hide_failure, sounds_bad, visible
from .slips import Slip, slips_in
from .steps import Step, base_name

_INTERRUPTED = (130, 137)
_VOICES = {"git": ("fatal:", "! [", "hint:"), "python": ("traceback",), "pytest": ("traceback", "short test summary")}


class Outcome:
    """A step that neither worked nor is the culprit did not run, or ran with an unknown result."""

    def __init__(self) -> None:
        self.worked: list[Step] = []
        self.failed = False
        self.slips: list[Slip] = []
        self.culprit: Step | None = None  # the step that failed, if that can be told
        self.error = ""  # the line that says why; '' for work in progress, or a look that found nothing


def judge(event: Event, steps: list[Step]) -> Outcome:
    """`steps` are those of `parse`."""
    outcome = Outcome()
    if event.status is None or event.status in _INTERRUPTED:
        return outcome
    if event.status == 0 and not may_hide_failure(event.text, event.output):
        outcome.worked = steps
        return outcome
    output = visible(event.output)
    outcome.slips = slips_in(event, output)
    if outcome.slips:
        _blame_slip(outcome, steps)
    elif event.status or any(step.masked and not step.is_probe for step in steps):
        _judge_without_slips(outcome, event, steps, output)
    else:
        outcome.worked = steps
    return outcome


def _blame_slip(outcome: Outcome, steps: list[Step]) -> None:
    slip = outcome.slips[0]
    outcome.failed = True
    if not slip.row.many:
        outcome.error = slip.line
    for at, step in enumerate(steps):
        if slip.step and slip.step.key == step.key and "cd:" not in slip.line:
            outcome.culprit = step
            outcome.worked = [earlier for earlier in steps[:at] if not earlier.masked]
            return


def _judge_without_slips(outcome: Outcome, event: Event, steps: list[Step], output: str) -> None:
    diagnosis = diagnose(output)
    hidden = [step for step in steps if step.masked and not step.is_probe]
    ends_hidden = bool(steps) and steps[-1] in hidden
    if event.status and not ends_hidden:
        shown = [step for step in steps if not step.masked]
        _blame(outcome, steps, _culprit(shown, output.lower()), diagnosis)
    elif diagnosis and diagnosis.is_alarm:
        _blame(outcome, steps, _culprit(hidden, output.lower()), diagnosis)
    elif not event.status:
        quiet = not sounds_bad(output)
        outcome.worked = [step for step in steps if step not in hidden or (quiet and not step.muted)]


def _blame(outcome: Outcome, steps: list[Step], culprit: Step | None, diagnosis: Diagnosis | None) -> None:
    outcome.failed = True
    if diagnosis is None or culprit is None:
        return
    outcome.culprit = culprit
    outcome.worked = [step for step in steps[: steps.index(culprit)] if not step.masked]
    if diagnosis.work == TESTS:
        # Red tests did at least run, which is all that a fix for a missing module has to achieve.
        outcome.worked.append(culprit)
    if not diagnosis.is_work and says_why(diagnosis.line) and not _is_passing(culprit):
        outcome.error = diagnosis.line


def _culprit(candidates: list[Step], output: str) -> Step | None:
    suspects = [step for step in candidates if not step.is_probe] or candidates
    suspects = [step for step in suspects if _has_spoken(step, output)] or suspects
    if len(suspects) == 1:
        return suspects[0]
    return None


def _has_spoken(step: Step, output: str) -> bool:
    """Programs sign their messages, or have a voice of their own."""
    name = base_name(step.launch[-1]).lower()
    if f"\n{name}:" in f"\n{output}" or f"\n{name} err" in f"\n{output}":
        return True
    return any(voice in output for voice in _VOICES.get(step.family, ()))


def _is_passing(step: Step) -> bool:
    """A look, an edit or a throw-away script, which nobody will run again."""
    if step.is_probe or step.is_edit or step.inline or step.family in ("rm", "mv", "cp", "touch"):
        return True
    return step.family in ("python", "node", "sh", "ruby") and step.operands[:1] in (["-c"], ["-e"])
