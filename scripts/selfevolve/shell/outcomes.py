"""Which steps of a line worked and which failed, from one exit status and their joint output."""

from __future__ import annotations

from ..base.redact import redact
from ..hosts.events import Event
from .causes import OTHER, TESTS
from .diagnosis import Diagnosis, diagnose, visible
from .steps import Step, base_name
from .variants import mentions, setup_kinds

_INTERRUPTED = (130, 137, 143)
_VOICES = {"git": ("fatal:", "! [", "hint:"), "python": ("traceback",), "pytest": ("traceback", "short test summary")}


class Outcome:
    """A step that is in neither list did not run, or ran with an unknown result."""

    def __init__(self, worked: list[Step]) -> None:
        self.worked = worked
        self.failed = False
        self.suspects: list[Step] = []  # exactly one of them failed
        self.diagnosis: Diagnosis | None = None
        self.output = ""  # redacted and in lower case

    @property
    def is_mistake(self) -> bool:
        """As opposed to work in progress, or a look at something that turned out not to be there."""
        if not self.suspects or not self.diagnosis or self.diagnosis.is_work:
            return False
        passing = all(step.is_probe or step.is_edit or _is_scratch(step) for step in self.suspects)
        return not passing or self.diagnosis.cause.name in ("command", "usage")


def judge(event: Event, steps: list[Step]) -> Outcome:
    if event.status is None or event.status in _INTERRUPTED:
        for step in steps[-1:] if event.background else ():
            step.background = True
        return Outcome([step for step in steps if step.background])
    hidden = [step for step in steps if step.masked and not step.is_probe]
    if event.status == 0 and not hidden:
        return Outcome(steps)
    output = visible(event.output)
    if event.status != 0 and not (steps and steps[-1] in hidden):
        return _failure(steps, [step for step in steps if not step.masked], output)
    # As in `npm install | tail`: the status is the filter's, so only the output can tell.
    diagnosis = diagnose(output)
    if diagnosis and diagnosis.is_alarm:
        return _failure(steps, hidden, output)
    quiet = not diagnosis or (diagnosis.cause is OTHER and not _sounds_bad(output))
    return Outcome([step for step in steps if not event.status and (step not in hidden or (quiet and not step.muted))])


def _failure(steps: list[Step], candidates: list[Step], output: str) -> Outcome:
    outcome, output = Outcome([]), redact(output)
    outcome.failed, outcome.diagnosis, outcome.output = True, diagnose(output), output.lower()
    if outcome.diagnosis and candidates and not outcome.diagnosis.line.startswith("cd:"):
        outcome.suspects = _suspects(steps, candidates, outcome.diagnosis, outcome.output)
        earlier = steps[: steps.index(outcome.suspects[0])]
        outcome.worked = [step for step in earlier if not step.masked]
        # Tests that are red did at least run, which is all that a fix for a missing module has to achieve.
        outcome.worked += outcome.suspects if outcome.diagnosis.cause is TESTS and len(outcome.suspects) == 1 else []
    return outcome


def _suspects(steps: list[Step], candidates: list[Step], diagnosis: Diagnosis, output: str) -> list[Step]:
    line = diagnosis.line.lower()
    named = [step for step in steps if _is_named(step, line)]
    suspects = named or [step for step in candidates if not step.is_probe] or candidates
    clues = (
        lambda step: not diagnosis.is_work or not setup_kinds(step),
        lambda step: _is_named(step, output) or any(voice in output for voice in _VOICES.get(step.family, ())),
        lambda step: mentions(output, step.verb),
    )
    for clue in clues:
        suspects = list(filter(clue, suspects)) or suspects
    return suspects


def _is_named(step: Step, text: str) -> bool:
    """Programs sign their messages, and the shell names what it could not run."""
    names = {base_name(word).lower() for word in (step.words[0], step.launch[-1])}
    return any(f"\n{name}{mark}" in f"\n{text}" or f"/{name}: " in text for name in names for mark in (":", " err"))


def _is_scratch(step: Step) -> bool:
    return step.inline or (step.family in ("python", "node", "sh", "ruby") and step.operands[:1] in (["-c"], ["-e"]))


def _sounds_bad(output: str) -> bool:
    lower = output.lower()
    return any(mentions(lower, word) for word in ("error", "fatal", "failed", "traceback", "usage", "cannot"))
