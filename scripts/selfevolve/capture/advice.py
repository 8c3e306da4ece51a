"""What known fixes have to say about a command: a hint once it has failed, or another command before it runs.

A fix is judged whenever it is about to be advised, so that one which an earlier release stored is judged too.
"""

from __future__ import annotations

import posixpath

from ..base.redact import MASK
from ..shell import harmless
from ..shell.diagnosis import fingerprint, mentions
from ..shell.parse import parse_one
from ..shell.shapes import command_path
from ..shell.steps import Step
from .mistakes import Mistake, MistakeSighting
from .wrapping import quote

INSTALL = "installing declared dependencies"


class Advice:
    def __init__(self, key: str, text: str, commands: list[str]) -> None:
        self.key = key  # of the habit or mistake
        self.text = text
        self.commands = commands  # those that it tells the agent to run, which no rule may ban


def harmless_kind(seen: MistakeSighting) -> str:
    """The kind of a sighting's fix, or '' unless all of it is harmless."""
    if MASK in seen.fix or not all(harmless.installs_declared(parse_one(text)) for text in seen.setup):
        return ""
    if not seen.fix:
        return INSTALL if seen.setup else ""
    moved = seen.fix_folder != seen.folder
    if seen.fix_folder.startswith(".."):
        return ""
    return harmless.fix_kind(parse_one(seen.command), parse_one(seen.fix), seen.error, moved)


def worked_shape(seen: MistakeSighting) -> str:
    """What to run next time, whatever the targets; '' if a shape cannot say that. It is fit for a tracked file."""
    kind = harmless_kind(seen)
    if kind == INSTALL:
        return command_path(parse_one(seen.setup[0]))
    if kind not in (harmless.PROGRAM, harmless.RUNNER, harmless.WRAPPER, harmless.SCRIPT):
        return ""
    fix = parse_one(seen.fix)
    if kind == harmless.WRAPPER and not mentions(seen.error.lower(), fix.words[0]):
        return ""  # the wrapper is missing, and what it wrapped is no stand-in for it
    if kind != harmless.RUNNER:
        return command_path(fix)
    runner = harmless.runner_gained(parse_one(seen.command), fix)
    return runner + command_path(parse_one(fix.key[len(runner) :]))


def hint_for(mistake: Mistake, related: list[Mistake], failed: MistakeSighting) -> Advice | None:
    """The fix that worked when this error last came up. One for the same command counts before one for a like one."""
    step = parse_one(failed.command)
    fixed = [seen for seen in mistake.newest_first() if seen.fixed]
    for other in related:
        fixed += [seen for seen in other.newest_first() if fingerprint(seen.error) == fingerprint(failed.error)]
    fixed = [seen for seen in fixed if harmless_kind(seen) and not (seen.released and seen.fix)]
    same = [seen for seen in fixed if parse_one(seen.command).key == step.key]
    like = [seen for seen in fixed if parse_one(seen.command).head == step.head and _holds_for_any_target(seen)]
    for seen in same + like:
        text = f"This error has come up before, from {quote(seen.command)}. {remedy(seen, failed.folder)}"
        return Advice(mistake.key, text, [*seen.setup, seen.fix])
    return None


def remedy(seen: MistakeSighting, folder: str) -> str:
    worked = "It worked"
    if seen.fix:
        worked = f"{quote(_fix_from(seen, folder))} worked instead"
    if not seen.setup:
        return f"{worked}."
    return f"{worked} after {', then '.join(map(quote, seen.setup))}."


def replacement(mistakes: list[Mistake], step: Step, folder: str, folder_is_sure: bool) -> Advice | None:
    """The command to run instead, if the last two tasks in which this one failed both fixed it that way."""
    met: dict[str, MistakeSighting] = {}
    for mistake in mistakes:
        for task, seen in mistake.sightings.items():
            if seen.fixed and seen.folder == folder and parse_one(seen.command).key == step.key:
                met[task] = seen
    last_two = sorted(met.values(), key=lambda seen: seen.at)[-2:]
    if len(last_two) < 2 or any(seen.released or seen.setup or not harmless_kind(seen) for seen in last_two):
        return None
    if len({(parse_one(seen.fix).key, seen.fix_folder) for seen in last_two}) > 1:
        return None
    latest = last_two[-1]
    if latest.fix_folder != folder and not folder_is_sure:
        return None
    fix = _fix_from(latest, folder)
    key = next(mistake.key for mistake in mistakes if latest in mistake.sightings.values())
    text = f"It failed in two earlier sessions of this project, and both times this worked instead: {quote(fix)}"
    return Advice(key, text, [fix])


def in_folder(command: str, there: str, here: str) -> str:
    if there == here:
        return command
    import shlex

    path = posixpath.relpath(f"/{there}", f"/{here}")
    return f"cd {shlex.quote(path)} && {command}"


def _fix_from(seen: MistakeSighting, folder: str) -> str:
    if seen.fix_folder == seen.folder:
        return seen.fix
    return in_folder(seen.fix, seen.fix_folder, folder)


def _holds_for_any_target(seen: MistakeSighting) -> bool:
    return harmless_kind(seen) in (harmless.PROGRAM, harmless.RUNNER, harmless.WRAPPER, INSTALL)
