"""The slips in a tool call's result: a row of the catalogue whose error is there, and which the call accounts for."""

from __future__ import annotations

import re

from ..hosts.events import COMMAND, Event
from .catalogue import Match, Row, matches
from .invocation import (
    HELP,
    invocation,
    is_elsewhere,
    is_projects_own,
    only_shows,
    option_given,
    owner_of_word,
    runs_program,
)
from .parse import every_step
from .steps import Step, base_name, tool_name

_MOST_OF_A_KIND = 6
_MAX_COMMAND_MATCHED = 2000
_SIGNED_BY_SHELL = ("{zsh", "{sh}", "fish:")
_INSTALLING = ("install", " ci", " sync", " restore")
_SYSTEM_PROGRAMS = frozenset(
    "awk brew cat cp curl date diff docker du fd find gh git grep head jq kubectl ls mv ps rg sed sort stat tail tar "
    "tree wc xargs".split()
)


class Slip:
    def __init__(self, match: Match, step: Step | None = None, owner: str = "", subject: str = "") -> None:
        self.row = match.row
        self.pattern = match.pattern
        self.line = match.line
        self.step = step  # the one that made it, if that can be told
        self.owner = owner  # the command or tool that the subject belongs to, as `gh pr diff` is of `--stat`
        self.subject = subject

    @property
    def of_machine(self) -> bool:
        """Whether it holds in every project. A project's own tools come in the project's versions."""
        if self.row.scope == "program":
            return self.owner.split()[0] in _SYSTEM_PROGRAMS
        return self.row.scope == "machine"

    @property
    def cues(self) -> list[str]:
        """A command that can bear it out or contradict it has one of these in it."""
        if self.row.subject == "option" and not self.subject.startswith("--"):
            return [f"{self.owner.split()[0]} "]  # a short option may stand in a cluster
        if self.row.subject in ("option", "program", "subcommand", "script", "field", "ignored", "tool"):
            return [self.subject]
        if self.row.passes and self.step:
            return [self.step.launch[-1], *_INSTALLING]
        return self.row.cues

    def is_typed_in(self, line: str) -> bool:
        """Whether the error only repeats an argument of the line. What follows the `;` in a password is one too."""
        if self.subject not in line:
            return False
        if self.row.subject == "name" and self.subject in re.split(r"[=|:()}]", self.pattern)[1:]:
            return False  # it is one of the few that the row itself lists
        name = re.escape(self.subject)
        if self.row.subject == "program":
            return not re.search(rf"(?:^|\s){name}(?:\s|$)", line)
        return not re.search(rf"\b(?:import|from) {name}\b", line)


def slips_in(event: Event, output: str) -> list[Slip]:
    """`output` is the event's, once it has been through `visible`."""
    of_tool = event.action != COMMAND or event.denied
    if of_tool:
        output = output.replace("<tool_use_error>", "").replace("</tool_use_error>", "")
    found: dict[tuple[str, str, str], Slip] = {}
    explained = set()
    for match in matches(output, of_tool):
        if match.line in explained or _is_enough(match.row, list(found.values())):
            continue
        slip = _tool_slip(match, event) if of_tool else _command_slip(match, event, output)
        if slip:
            explained.add(match.line)
            found.setdefault((slip.row.name, slip.owner, slip.subject), slip)
    return list(found.values())


def _is_enough(row: Row, slips: list[Slip]) -> bool:
    return sum(slip.row is row for slip in slips) >= _MOST_OF_A_KIND


def _command_slip(match: Match, event: Event, output: str) -> Slip | None:
    row = match.row
    if row.when and not re.search(row.when, event.text[:_MAX_COMMAND_MATCHED]):
        return None
    if row.outside and row.outside in event.cwd:
        return None
    steps = every_step(event.text, event.shell)
    if any(map(is_elsewhere, steps)) and not match.line.startswith("(eval)"):
        return None
    if row.by:
        steps = [step for step in steps if step.family in row.by or step.program in row.by]
    if row.subject in _FINDERS:
        return _FINDERS[row.subject](match, steps, output)
    authors = [step for step in steps if _may_have_said(step, match, event)]
    if not authors and (row.by or not _is_from_shell(match, event, output)):
        return None
    return _attributed(match, authors)


def _may_have_said(step: Step, match: Match, event: Event) -> bool:
    """A step that only shows files or logs may show any error, so it must have signed this one or have failed."""
    if step.program in ("cd", "export", "source"):
        return False
    if not only_shows(step) or match.line.startswith(f"{step.program}: "):
        return True
    return step.family in match.row.by and (event.failed or step.family in ("git", "gh", "jq"))


def _is_from_shell(match: Match, event: Event, output: str) -> bool:
    """Otherwise it is a line of a file that was shown."""
    if event.failed or match.line.startswith("(eval)"):
        return True
    return match.pattern.startswith(_SIGNED_BY_SHELL) and match.line in " ".join(output.split())[:300]


def _attributed(match: Match, authors: list[Step]) -> Slip:
    named = [step for step in authors if step.program in match.line.lower()]
    suspects = named or authors
    step = None
    if len({invocation(suspect) for suspect in suspects}) == 1:
        step = suspects[0]
    if match.row.subject == "step" and step:
        return Slip(match, step, subject=invocation(step))
    if match.row.subject in ("", "folder", "step"):
        return Slip(match, step)
    return Slip(match, step, subject=match.subject)


def _missing_program(match: Match, steps: list[Step], output: str) -> Slip | None:
    name = match.subject.replace("Python", "python")
    for step in steps:
        # A word between back quotes in a search pattern is run too, but nobody meant it as a program.
        if runs_program(step, name) and not any(f"`{name}" in other.source for other in steps):
            return Slip(match, step, subject=name)
    return None


def _missing_helper(match: Match, steps: list[Step], output: str) -> Slip | None:
    """A program that a script or a runner, and not the line itself, has called."""
    callers = [step for step in steps if not step.is_probe and step.program not in ("cd", "sh", "bash", "zsh")]
    if not callers or "/" in match.subject or any(step.words[0] == match.subject for step in steps):
        return None
    if len(callers) > 1:
        return Slip(match, subject=match.subject)
    return Slip(match, callers[0], subject=match.subject)


def _wrong_option(match: Match, steps: list[Step], output: str) -> Slip | None:
    signer = tool_name(match.line.partition(": ")[0])
    signed = [step for step in steps if step.program == signer]
    if match.row.by and not signed:
        return None
    given = [(step, option_given(step, match.subject.lstrip("`"))) for step in signed or steps]
    given = [(step, option) for step, option in given if option and option not in HELP]
    given = [pair for pair in given if f"usage: {invocation(pair[0])} " in output.lower()] or given
    if len({invocation(step) for step, _ in given}) != 1:
        return None
    step, option = given[0]
    if is_projects_own(step) or _is_anothers_usage(step, output):
        return None
    return Slip(match, step, invocation(step), option)


def _is_anothers_usage(step: Step, output: str) -> bool:
    """An alias or another hook may have put a different program in its place."""
    usage = re.search(r"(?m)^Usage: +([a-z][\w-]*) ", output)
    return bool(usage and usage[1] not in map(base_name, step.words))


def _wrong_word(match: Match, steps: list[Step], output: str) -> Slip | None:
    """A subcommand or a script."""
    for step in steps:
        owner = owner_of_word(step, match.subject)
        if owner and not is_projects_own(step):
            return Slip(match, step, owner, match.subject)
    return None


def _wrong_field(match: Match, steps: list[Step], output: str) -> Slip | None:
    for step in steps:
        if any(match.subject in value.split(",") for value in step.values):
            return Slip(match, step, invocation(step), match.subject)
    return None


def _ignored_path(match: Match, steps: list[Step], output: str) -> Slip | None:
    for step in steps:
        if step.verb == "add":
            return Slip(match, step, subject=match.subject)
    return None


_FINDERS = {
    "program": _missing_program,
    "helper": _missing_helper,
    "option": _wrong_option,
    "subcommand": _wrong_word,
    "script": _wrong_word,
    "field": _wrong_field,
    "ignored": _ignored_path,
}


def _tool_slip(match: Match, event: Event) -> Slip | None:
    kind = match.row.subject
    if not kind:
        return Slip(match)
    if kind == "argument":
        return Slip(match, owner=event.tool, subject=match.subject)
    subject = match.subject
    if kind in ("tool", "caller"):
        subject = called(event)
    elif kind == "file":
        subject = base_name(str(event.input.get("file_path", "")))
    elif kind == "site":
        subject = str(event.input.get("url", "")).partition("://")[2].partition("/")[0].rpartition("@")[2]
    if not re.fullmatch(r"[\w@. :/+-]{1,80}", subject):
        return None
    return Slip(match, subject=subject)


def called(event: Event) -> str:
    """What a call asked for: the tool, or for a shell the one command of its line that does anything."""
    if event.action != COMMAND:
        return event.tool
    steps = every_step(event.text, event.shell)
    acting = {invocation(step) for step in steps if not step.is_probe and step.program != "cd"}
    if len(acting) == 1:
        return acting.pop()
    return ""
