"""The one message for all the checks that an event fires. It says how to go on, and how to change a check."""

from __future__ import annotations

from ..base.assets import command
from ..base.text import excerpt
from ..hosts.events import STOP, Event
from ..store.check_format import ASK, BLOCK, ON_COMMAND, REMIND
from ..store.workspace import Workspace
from .judge import Finding
from .lesson_check import MENTION

_MAX_LESSONS = 8
_REMINDER = "Lessons from earlier sessions that apply here:"
_MENTION = "Lessons from earlier sessions that may apply:"
_DENIED = "Not run, because of a rule from an earlier session:"
_REPEAT = (
    "Follow it. If the user asked for this very thing, or the rule does not fit, "
    "repeat the call unchanged: it will run."
)
_SENT_BACK = "Before you finish, a rule from an earlier session:"
_FINISH = "Follow it now. If it does not fit this work, say why and finish: you will not be sent back again."
_QUESTION = "A rule from an earlier session leaves this to you:"
_CANNOT_ASK = "Not run, because a rule from an earlier session leaves this to the user:"
_TELL_USER = "It will be denied each time. Go on without it, or ask the user to do it."


def message(workspace: Workspace, event: Event, findings: list[Finding], effect: str) -> str:
    findings = sorted(findings, key=lambda finding: finding.held.check.effect not in (effect, ASK))
    lessons = list(dict.fromkeys(map(_lesson_line, findings)))
    if len(lessons) > _MAX_LESSONS:
        lessons[_MAX_LESSONS:] = [f"- and {len(lessons) - _MAX_LESSONS} more"]
    if all(finding.held.origin == MENTION for finding in findings):
        return "\n".join([_MENTION, *lessons])
    opening, way_on = _framing(workspace, event, effect)
    listing = command("check", "list", findings[0].held.key, *workspace.option)
    change = f"To change or remove the check: {listing}"
    if effect == ASK:
        change = f"The user can change or remove the check: {listing}"
    return "\n".join(line for line in (opening, *lessons, way_on, change) if line)


def _framing(workspace: Workspace, event: Event, effect: str) -> tuple[str, str]:
    if event.kind == STOP:
        return _SENT_BACK, _FINISH
    if effect == BLOCK:
        return _DENIED, _REPEAT
    if effect == ASK and workspace.host.can_ask:
        return _QUESTION, ""
    if effect == ASK:
        return _CANNOT_ASK, _TELL_USER
    return _REMINDER, ""


def _lesson_line(finding: Finding) -> str:
    line = f"- {finding.held.advice} [{finding.held.key}]"
    if finding.missing:
        return f"{line} You have not {excerpt(finding.missing, 200)}."
    if finding.held.check.adds:
        return f"{line} This adds to {excerpt(finding.subject, 140)}"
    if finding.held.check.on == ON_COMMAND and finding.held.check.effect != REMIND:
        return f"{line} The step: {excerpt(finding.subject, 100)}"
    return line
