"""Whether an action is a check's moment, and whether it fires the check. Hooks and trials both judge by this."""

from __future__ import annotations

import json
import os

from ..hosts.events import Event
from ..shell.wildcards import path_matches, word_matches
from ..store.check_format import ON_TOOL, Check
from ..store.workspace import GLOBAL
from .actions import Action
from .lesson_check import LessonCheck
from .progress import EDITED, RAN, Progress
from .regexes import Regexes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..shell.steps import Step


class Finding:
    """A check's moment has come."""

    def __init__(self, held: LessonCheck, fires: bool, subject: str = "") -> None:
        self.held = held
        self.fires = fires  # else the agent has done as the lesson says
        self.subject = subject  # the command, file, line or tool
        self.missing = ""  # what should have come first
        self.action: Action | None = None


def judge(
    checks: list[LessonCheck], event: Event, actions: list[Action], progress: Progress, regexes: Regexes
) -> list[Finding]:
    """At most one finding for each check. `progress` moves on as if each action had been done."""
    findings: dict[str, Finding] = {}
    for action in actions:
        for held in checks:
            earlier = findings.get(held.id)
            if held.check.on != action.on or (earlier and earlier.fires):
                continue
            finding = _at_moment(held, event, action, progress, regexes)
            if finding:
                finding.action = action
                findings[held.id] = finding
        advance(checks, action, progress)
    return list(findings.values())


def advance(checks: list[LessonCheck], action: Action, progress: Progress) -> None:
    """Note what later checks may ask about. Of a command, only the pattern that it matched is kept."""
    if action.path:
        progress.add(EDITED, action.path)
    if action.step and not action.elsewhere:
        for pattern in dict.fromkeys(pattern for held in checks for pattern in held.check.unless_ran):
            if _runs(action.step, pattern):
                progress.add(RAN, pattern)


def _runs(step: Step, pattern: str) -> bool:
    from ..shell.command_pattern import command_pattern

    return command_pattern(pattern).is_run_by(step)


def forbids(held: LessonCheck, step: Step) -> bool:
    """Whether the step has one of the check's commands, and is not the very one that its lesson advises."""
    from ..shell.command_pattern import command_pattern

    patterns = [command_pattern(text) for text in held.check.command]
    matching = [pattern for pattern in patterns if pattern.matches(step)]
    if not matching or held.check.unless_ran or held.check.unless_edited or held.check.text or held.check.branch:
        return bool(matching)
    for advised in map(command_pattern, held.advised):
        # Advice as wide as `git push` does not excuse `git push --force`.
        if advised.is_spelled_by(step) and not any(advised.is_spelled_by(pattern.step) for pattern in matching):
            return False
    return True


def _at_moment(held: LessonCheck, event: Event, action: Action, progress: Progress, regexes: Regexes) -> Finding | None:
    check = held.check
    if action.step:
        finding = _on_step(held, action, action.step, regexes)
    elif action.edit:
        finding = _on_edit(held, action, regexes)
    elif action.on == ON_TOOL:
        finding = _on_tool(held, event, regexes)
    else:
        finding = _on_stop(held, event, progress, regexes)
    if finding is None:
        return None
    since = _last_edit(check, progress)
    if since is None:
        return None
    if finding.fires and check.branch:
        finding.fires = any(_any_word(check.branch, name) for name in action.branches)
    if finding.fires:
        _look_back(finding, progress, since)
    return finding


def _on_step(held: LessonCheck, action: Action, step: Step, regexes: Regexes) -> Finding | None:
    check = held.check
    if action.elsewhere and (held.scope != GLOBAL or check.if_edited or check.unless_ran or check.unless_edited):
        return None
    if action.in_other_project and held.scope != GLOBAL:
        return None
    if check.command and not forbids(held, step):
        if held.judged and _is_the_right_way(held, step):
            return Finding(held, fires=False)
        return None
    if any(_runs(step, pattern) for pattern in check.unless_ran):
        return Finding(held, fires=False)  # the step is itself what the check asks for
    if not check.text:
        return Finding(held, True, step.source)
    text = f"{step.source}\n{step.document}".rstrip()
    found = regexes.first_match(check.text, held.needles, [text]) is not None
    if found or check.command:
        return Finding(held, found, step.source)
    return None


def _is_the_right_way(held: LessonCheck, step: Step) -> bool:
    """For a ban: the command that the lesson advises, or the banned one without the option that makes it so."""
    from ..shell.command_pattern import command_pattern

    check = held.check
    if check.unless_ran or check.unless_edited or check.text or check.branch:
        return False
    if any(command_pattern(text).is_spelled_by(step) for text in held.advised):
        return True
    return any(pattern.call.options and pattern.is_relative_of(step) for pattern in map(command_pattern, check.command))


def _on_edit(held: LessonCheck, action: Action, regexes: Regexes) -> Finding | None:
    check = held.check
    assert action.edit
    if not _covers(check.path or ["**"], action) or _covers(check.except_path, action):
        return None
    name = action.path or action.edit.path
    if not check.adds:
        return Finding(held, True, name)
    from .added_lines import added_code

    lines = added_code(action.edit, check.adds)
    line = regexes.first_match(check.adds, held.needles, lines)
    if line is not None:
        return Finding(held, True, f"{name}: {line.strip()}")
    if lines:
        return Finding(held, fires=False)
    return None


def _covers(globs: Sequence[str], action: Action) -> bool:
    """Only a glob that is itself absolute reaches outside the project."""
    assert action.edit
    for glob in globs:
        if action.path and path_matches(glob, action.path):
            return True
        if (os.path.isabs(glob) or glob[0] == "~") and path_matches(os.path.expanduser(glob), action.edit.path):
            return True
    return False


def _on_tool(held: LessonCheck, event: Event, regexes: Regexes) -> Finding | None:
    check = held.check
    if not _any_word(check.tool, event.tool):
        return None
    given = json.dumps(event.input, ensure_ascii=False, default=str)
    fires = not check.text or regexes.first_match(check.text, held.needles, [given]) is not None
    return Finding(held, fires, f"{event.tool} {given}")


def _on_stop(held: LessonCheck, event: Event, progress: Progress, regexes: Regexes) -> Finding | None:
    check = held.check
    edited = [path for path in progress.edited_this_turn() if _counts(check, path)]
    if not edited or event.agent:
        return None
    fires = not check.text or regexes.first_match(check.text, held.needles, [event.text]) is not None
    return Finding(held, fires, f"stopped after editing {edited[-1]}")


def _last_edit(check: Check, progress: Progress) -> int | None:
    """The place in the session of the last edit that `if_edited` names: 0 if it names none, None if none was made."""
    if not check.if_edited:
        return 0
    return next((at for at, path in reversed(progress.edits()) if _counts(check, path)), None)


def _counts(check: Check, path: str) -> bool:
    return _any_path(check.if_edited or ["**"], path) and not _any_path(check.except_path, path)


def _look_back(finding: Finding, progress: Progress, since: int) -> None:
    """Let the action pass if what the check asks for has been done, and else say what that is."""
    check = finding.held.check
    ran = any(progress.has(RAN, pattern, since) for pattern in check.unless_ran)
    if ran or any(_any_path(check.unless_edited, path) for _, path in progress.edits()):
        finding.fires = False
        return
    missing = []
    if check.unless_ran:
        missing.append("run " + " or ".join(f"`{pattern}`" for pattern in check.unless_ran))
        if check.if_edited:
            missing[0] += f" since editing {progress.value_at(since)}"
    if check.unless_edited:
        missing.append("edited " + " or ".join(check.unless_edited))
    finding.missing = ", nor ".join(missing)


def _any_word(patterns: Sequence[str], word: str) -> bool:
    return bool(word) and any(word_matches(pattern, word) for pattern in patterns)


def _any_path(globs: Sequence[str], path: str) -> bool:
    return any(path_matches(glob, path) for glob in globs)
