"""Pairing failures with what fixed them. A wrong fix is worse than none, so every doubt ends in none."""

from __future__ import annotations

from ..hosts.events import Event
from ..shell.causes import CAUSES
from ..shell.outcomes import Outcome
from ..shell.parse import parse_one
from ..shell.safety import hazards
from ..shell.steps import Step, base_name
from ..shell.variants import is_variant, mentions, setup_kinds
from .advice import in_folder
from .mistakes import Mistake, Sighting
from .session import Session
from .state import CaptureState, Place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_COMMAND = 300
_OPEN_COMMANDS = 8  # that do more than look around
_OPEN_SECONDS = 3600
_MAX_SETUP = 3
_OUTPUT_KEPT = 1500
_DEPENDS_ON_FOLDER = ("file", "module", "usage")
_WHOLE_TOOL = ("command", "toolchain")  # causes that have nothing to do with the targets
_UNIQUE_ID = 20  # characters; a host's real call ids are longer, and a forked session repeats them


class Failure:
    """A failed step that a command may yet fix."""

    key = ""
    cause = ""
    project = ""
    scope = ""
    output = ""
    age = 0
    edited = False
    spoilt = False  # something unsafe has run since, and may be what cured it
    overtaken = False  # the step has since failed in another way, so later set-up is for that

    def __init__(self, facts: dict[str, Any]) -> None:
        self.__dict__ = facts
        self.seen: dict[str, Any] = facts["seen"]  # the facts of its Sighting
        self.peers: list[str] = facts["peers"]  # heads of the other steps of its line that could be the one that failed
        self.setup: list[str] = facts.get("setup", [])

    @property
    def step(self) -> Step:
        return parse_one(self.seen["command"])


class Pairing:
    """Applies one event to a session's open failures and to the project's mistakes."""

    def __init__(self, state: CaptureState, session: Session, event: Event) -> None:
        self.state, self.session, self.event = state, session, event
        failures = map(Failure, session.recent("failures"))
        self.open = [f for f in failures if f.age < _OPEN_COMMANDS and abs(event.at - f.seen["at"]) < _OPEN_SECONDS]
        self.fixed: list[tuple[Mistake, Sighting]] = []

    def close(self) -> None:
        self.session.keep("failures", [vars(failure) for failure in self.open])

    def edited(self) -> None:
        for failure in self.open:
            failure.edited |= self.event.at >= failure.seen["at"]

    def ran(self, steps: list[Step]) -> None:
        """Call once for each line, after `worked` and before `failed`."""
        for failure in self.open:
            failure.age += not steps or not all(step.is_probe for step in steps)
            failure.spoilt |= not steps or _endangers(steps, failure)

    def worked(self, step: Step, place: Place, line: list[Step]) -> None:
        for mistake in self.state.mistakes(place).about(step):
            _release(mistake, step, place.folder, self.event.at)
        for failure in self.open[:]:
            if failure.project != place.project or failure not in self.open:
                continue
            failure.edited |= step.is_edit
            if not self._settles(failure, step, place, line) and _prepares(step, failure):
                failure.setup = list(dict.fromkeys([*failure.setup, _from(failure.seen["folder"], place, step)]))
            failure.spoilt |= _endangers([step], failure)

    def failed(self, outcome: Outcome, place: Place) -> Mistake | None:
        suspects = [step for step in outcome.suspects if len(step.text) <= MAX_COMMAND]
        if not outcome.is_mistake or not outcome.diagnosis or not suspects:
            return None
        mistakes, cause = self.state.mistakes(place), outcome.diagnosis.cause.name
        mistake = mistakes.get(mistakes.key_for(cause, outcome.diagnosis.fingerprint), cause)
        if self._is_copy(mistake):
            return None
        for step in suspects:
            for other in mistakes.about(step):
                _distrust_fix(other, step, place.folder, self.event.at)
            self._open(mistake, step, place, outcome)
        self._sight(mistake, self.open[-1])
        return mistake

    def _is_copy(self, mistake: Mistake) -> bool:
        others = (seen.call for task, seen in mistake.sightings.items() if task != self.session.task)
        return len(self.event.call) >= _UNIQUE_ID and self.event.call in others

    def _open(self, mistake: Mistake, step: Step, place: Place, outcome: Outcome) -> None:
        assert outcome.diagnosis
        event, diagnosis = self.event, outcome.diagnosis
        for failure in self.open[:]:
            if failure.step.key == step.key and failure.key == mistake.key:
                self.open.remove(failure)  # whatever was tried meanwhile did not help
            failure.overtaken |= failure.step.key == step.key
        seen = {"day": event.day, "at": event.at, "call": event.call, "subagent": bool(event.agent)}
        seen.update(command=step.text, folder=place.folder, error=diagnosis.line[:200], subject=diagnosis.subject)
        start = max(0, outcome.output.find(diagnosis.line.lower()) - _OUTPUT_KEPT // 2)
        facts = {"key": mistake.key, "cause": mistake.cause, "project": place.project, "scope": place.scope}
        peers = [other.head for other in outcome.suspects if other is not step]
        output = outcome.output[start : start + _OUTPUT_KEPT]
        self.open.append(Failure({**facts, "seen": seen, "peers": peers, "output": output}))

    def _sight(self, mistake: Mistake, failure: Failure) -> None:
        earlier = mistake.sightings.get(self.session.task)
        if earlier is None or not earlier.fixed:
            mistake.add(self.session.task, Sighting(dict(failure.seen)))

    def _settles(self, failure: Failure, step: Step, place: Place, line: list[Step]) -> bool:
        failed, moved = failure.step, place.folder != failure.seen["folder"]
        whole_tool = failure.cause in _WHOLE_TOOL
        if not whole_tool and not {other.head for other in line}.issuperset(failure.peers):
            return False
        if step.key == failed.key and not moved:
            setup = _needed(failure)
            self._end(failure, {"setup": setup} if setup else {"passed": True}, step)
            return True
        same = step.key == failed.key or is_variant(failed, step, failure.cause, failure.output)
        if not same or (moved and failure.cause not in _DEPENDS_ON_FOLDER) or len(step.text) > MAX_COMMAND:
            return False
        # If an edit came between, the variant may owe its success to that.
        explained = not failure.edited or whole_tool or failure.cause == "usage"
        fix = {"fix": step.text, "fix_folder": place.folder, "setup": _needed(failure)}
        self._end(failure, fix if explained and not hazards(step) - hazards(failed) else {}, step)
        return True

    def _end(self, failure: Failure, result: dict[str, Any], step: Step) -> None:
        self.open.remove(failure)
        mistake = self.state.mistakes(Place(failure.project, failure.scope, "")).get(failure.key, failure.cause)
        sighting, earlier = Sighting({**failure.seen, **result}), mistake.sightings.get(self.session.task)
        if sighting.fixed and not failure.spoilt:
            mistake.add(self.session.task, sighting, *_bearing(failure, step))
            self.fixed.append((mistake, sighting))
            self.open = [other for other in self.open if (other.key, other.seen["at"]) != (failure.key, sighting.at)]
        elif sighting.passed and earlier and not failure.spoilt:
            earlier.passed = True


def _bearing(failure: Failure, fix: Step) -> list[str]:
    """The two commands, and any like them if the fix lies in the tool or in how it is launched."""
    failed = failure.step
    if (failed.prelude, failed.launch) == (fix.prelude, fix.launch):
        return [failed.key, fix.key]
    alike = [failed.head] if failure.cause in _WHOLE_TOOL else [failed.shape] if failure.cause == "module" else []
    return [failed.key, fix.key, fix.shape, *alike]


def _endangers(steps: list[Step], failure: Failure) -> bool:
    risks = (hazards(step) for step in steps if not step.is_probe or step.family == "xargs")
    return any(found and found - hazards(failure.step) for found in risks)


def _release(mistake: Mistake, step: Step, folder: str, now: float) -> None:
    for seen in mistake.sightings.values():
        if seen.folder == folder and seen.at <= now and not seen.released:
            failed = parse_one(seen.command)
            if failed.key == step.key:
                seen.released = True
            elif failed.shape == step.shape:
                seen.narrow = True


def _distrust_fix(mistake: Mistake, step: Step, folder: str, now: float) -> None:
    for seen in mistake.sightings.values():
        if seen.fix and seen.fix_folder == folder and seen.at <= now and parse_one(seen.fix).key == step.key:
            seen.released = True


def _prepares(step: Step, failure: Failure) -> bool:
    """Whether a step is the kind of set-up that the failure calls for, or one that its message asks for."""
    if failure.overtaken or step.is_probe or step.inline or len(step.text) > MAX_COMMAND or step.head in failure.peers:
        return False
    kinds = set(setup_kinds(step)).intersection(CAUSES[failure.cause].cures)
    if len(step.words) > 1 and mentions(failure.output, " ".join(step.words[:3])):
        return True
    if failure.cause in ("file", "permission", "usage", "command") and step.targets and kinds != {"build"}:
        return bool(kinds) and (_is_about(step, failure) or (kinds == {"install"} and not _names_packages(step)))
    return bool(kinds) and not (failure.edited and _names_packages(step) and not _is_about(step, failure))


def _names_packages(step: Step) -> bool:
    from_file = {"-r", "-e"}.intersection(step.options) or step.targets == ["."]
    return step.verb == "install" and bool(step.targets) and not from_file


def _is_about(step: Step, failure: Failure) -> bool:
    """`pip install pyyaml` is about "No module named 'yaml'", and `mkdir out` about "out/a.txt"."""
    named = [
        word.strip("'\":.-") for word in failure.seen["error"].lower().split() if word[0] in "'\"-" or word[-1] == ":"
    ]
    targets = [base_name(word).lower() for word in step.targets]
    return any(mentions(failure.output, word) or any(len(n) > 2 and n in word for n in named) for word in targets)


def _needed(failure: Failure) -> list[str]:
    """Of several installs, those that the error names; none if it is anyone's guess."""
    about = [text for text in failure.setup if _is_about(parse_one(text), failure)]
    setup = about if about and failure.cause == "module" else failure.setup
    return setup if len(setup) <= _MAX_SETUP else []


def _from(folder: str, place: Place, step: Step) -> str:
    text = step.text + (" &" if step.background else "")
    return text if folder == place.folder else f"({in_folder(text, place.folder, folder)})"
