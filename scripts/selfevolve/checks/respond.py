"""From findings to an effect: who has been told already, what is said now, and what goes on the record."""

from __future__ import annotations

import json

from ..base.digest import digest
from ..base.errors import Refusal
from ..hosts.events import AFTER, STOP, Event
from ..store.check_format import ASK, BLOCK, EFFECTS, ON_TOOL, REMIND
from ..store.workspace import Workspace
from .actions import Action
from .deeds import BREACH, KEPT, MENDED, OVERRIDDEN, log_deed
from .judge import Finding, advance, judge
from .lesson_check import FILES, MENTION, LessonCheck
from .progress import ASKED, DENIED, HEARD, NOTED, TOLD, WAITING, Progress, load_progress
from .regexes import Regexes
from .ruling import Ruling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

_MAX_ASIDES = 2  # lessons that only mention the command or the file
_TOO_MANY_MENTIONS = 8  # then the command says too little about which of them applies


def respond(
    workspace: Workspace, event: Event, actions: list[Action], checks: list[LessonCheck], shown: Collection[str]
) -> Ruling:
    progress = load_progress(workspace, event.session)
    if event.kind == AFTER:
        ruling = _after(event, actions, checks, progress)
        progress.save(workspace, event.session)
        return ruling
    regexes = Regexes()
    findings = judge(checks, event, actions, progress.copy(), regexes)
    regexes.close()
    to_say = _to_say(findings, event, progress, shown)
    faults: list[Exception] = [
        Refusal(f"the pattern {pattern!r} of a check is too slow, so it was passed over; rewrite it")
        for pattern in regexes.too_slow
    ]
    ruling = _ruling(workspace, event, to_say, _effect(event, to_say))
    try:
        ruling = _remember(workspace, event, findings, to_say, ruling, progress)
    except (OSError, Refusal) as error:
        faults.append(error)
        if ruling.effect == BLOCK and event.kind != STOP:
            # A denial that could not be noted would be repeated for ever.
            ruling = _ruling(workspace, event, to_say, REMIND)
    ruling.faults = faults
    return ruling


def _after(event: Event, actions: list[Action], checks: list[LessonCheck], progress: Progress) -> Ruling:
    if event.denied:
        return Ruling()
    # A command that failed has still run, but an edit that failed has changed nothing.
    if event.text or not event.failed:
        for action in actions:
            advance(checks, action, progress)
    for held in checks:
        if progress.has(ASKED, f"{held.id} {_call_name(event)}"):
            _note(held, OVERRIDDEN, event, progress)
    return _waiting_reminder(event, progress)


def _waiting_reminder(event: Event, progress: Progress) -> Ruling:
    for waiting in progress.values(WAITING):
        call, _, reminder = waiting.partition("\n")
        if call == _call_name(event) and not progress.has(TOLD, waiting):
            progress.add(TOLD, waiting)
            return Ruling(REMIND, reminder)
    return Ruling()


def _call_name(event: Event) -> str:
    """The same before and after a tool call, also where the host gives it no id."""
    return event.call or digest(" ".join([event.tool, event.text, *(edit.path for edit in event.edits)]))


def _to_say(findings: list[Finding], event: Event, progress: Progress, shown: Collection[str]) -> list[Finding]:
    if event.continuation:
        return []
    firing = [finding for finding in findings if finding.fires]
    if sum(finding.held.origin == MENTION for finding in firing) > _TOO_MANY_MENTIONS:
        firing = [finding for finding in firing if finding.held.origin != MENTION]
    checks = []
    asides = []
    for finding in firing:
        held = finding.held
        if held.check.effect != ASK and _knows(finding, event, progress):
            continue
        if held.origin not in (MENTION, FILES):
            checks.append(finding)
        elif held.origin == FILES or held.tag not in shown:
            asides.append(finding)
    return checks + asides[:_MAX_ASIDES]


def _knows(finding: Finding, event: Event, progress: Progress) -> bool:
    """Whether the agent acts with the check's message in mind.

    The calls of a batch are all written before the first is denied, so only a repeat shows that a denial was read.
    """
    listener = _listener(finding.held, event)
    if finding.held.check.effect != BLOCK or event.kind == STOP or not finding.fires:
        return progress.has(TOLD, listener)
    return progress.has(HEARD, listener) or progress.has(DENIED, _attempt(finding, event))


def _listener(held: LessonCheck, event: Event) -> str:
    return f"{held.id} {event.agent}"


def _attempt(finding: Finding, event: Event) -> str:
    """The same when the agent repeats the action. A whole file is seldom written twice to the letter."""
    action = finding.action
    assert action
    parts = [action.folder, finding.subject]
    if action.on == ON_TOOL:
        parts = [event.tool, _input_that_acts(event)]
    if action.edit and not action.edit.whole:
        parts.append(action.edit.new)
    return f"{_listener(finding.held, event)} {digest(repr(parts))}"


def _input_that_acts(event: Event) -> str:
    """An agent words the description of a call anew each time, and gives the fields in any order."""
    fields = {name: value for name, value in event.input.items() if name != "description"}
    return json.dumps(fields, sort_keys=True, default=str)


def _effect(event: Event, to_say: list[Finding]) -> str:
    if to_say and event.kind == STOP:
        return BLOCK  # no host takes a mere remark at a stop
    return max((finding.held.check.effect for finding in to_say), key=EFFECTS.index, default="")


def _ruling(workspace: Workspace, event: Event, to_say: list[Finding], effect: str) -> Ruling:
    if not to_say:
        return Ruling()
    from .messages import message

    ruling = Ruling(effect, message(workspace, event, to_say, effect))
    ruling.keys = list(dict.fromkeys(finding.held.key for finding in to_say))
    ruling.tags = list(dict.fromkeys(finding.held.tag for finding in to_say))
    return ruling


def _remember(
    workspace: Workspace,
    event: Event,
    findings: list[Finding],
    to_say: list[Finding],
    ruling: Ruling,
    progress: Progress,
) -> Ruling:
    """Returns the ruling to give now, which is none if the host takes a reminder only with the tool's result."""
    for finding in findings:
        _note_deed(finding, event, progress)
    for finding in to_say:
        _note_told(finding, event, progress)
    if event.kind == STOP and not to_say:
        progress.end_turn()
    if ruling.effect == REMIND and workspace.host.reminds_at == AFTER:
        progress.add(WAITING, f"{_call_name(event)}\n{ruling.text}")
        ruling = Ruling()
    progress.save(workspace, event.session)
    return ruling


def _note_told(finding: Finding, event: Event, progress: Progress) -> None:
    from ..store.usage import log_use

    held = finding.held
    progress.add(TOLD, _listener(held, event))
    if held.check.effect == BLOCK:
        progress.add(DENIED, _attempt(finding, event))
    if held.check.effect == ASK:
        progress.add(ASKED, f"{held.id} {_call_name(event)}")
    if held.store:
        log_use(held.store, [held.tag])


def _note_deed(finding: Finding, event: Event, progress: Progress) -> None:
    held = finding.held
    was_told = _knows(finding, event, progress)
    asks_for_work = held.check.unless_ran or held.check.unless_edited
    # A fair call may stand between two breaches of one batch, so it is no answer to a ban.
    has_answered = was_told and (finding.fires or asks_for_work)
    if has_answered and held.check.effect == BLOCK and not progress.has(HEARD, _listener(held, event)):
        progress.add(HEARD, _listener(held, event))
    if not finding.fires and was_told:
        _note(held, MENDED, event, progress)
    elif not finding.fires:
        _note(held, KEPT, event, progress)
    elif not was_told and not event.continuation:
        _note(held, BREACH, event, progress)
    elif was_told and held.check.effect != ASK:
        # Forgetting the tests again an hour after running them is a new slip, and no sign of a bad check.
        if not (asks_for_work and progress.has(NOTED, f"{held.id} {MENDED}")):
            _note(held, OVERRIDDEN, event, progress)


def _note(held: LessonCheck, what: str, event: Event, progress: Progress) -> None:
    """Each kind of deed counts once for a task."""
    if held.judged and not progress.has(NOTED, f"{held.id} {what}"):
        progress.add(NOTED, f"{held.id} {what}")
        log_deed(held, what, event.session)
