"""What known mistakes have to say about a command: a hint once it has failed, or a guard before it runs."""

from __future__ import annotations

import posixpath

from ..base.redact import MASK
from ..shell.parse import parse_one
from ..shell.steps import Step
from ..shell.variants import mentions
from .mistakes import Mistake, Sighting

_ON_THIS_BRANCH = ("git push", "git pull", "git merge", "git rebase")


def hint(mistake: Mistake, steps: list[Step], folder: str, subject: str, output: str) -> str:
    """The fix that worked last time for one of the steps, or ''. The same command counts before a like one."""
    # An error that names no cause, from a command that has since worked as it was, may have gone by itself.
    fixed = [seen for seen in mistake.newest_first() if seen.fixed and not (seen.released and mistake.cause == "other")]
    # A fix that has just failed in the same way is no fix.
    fixed = [seen for seen in fixed if not any(_is_fix(seen, step, folder) for step in steps)]
    fixed = [seen for seen in fixed if all(mentions(output, branch) for branch in _branches_added(seen) - {"HEAD"})]
    same = [seen for seen in fixed for step in steps if _is_same(seen, step, folder, subject)]
    like = [seen for seen in fixed for step in steps if _is_like(seen, step, mistake.cause, subject)]
    for seen in (same + like)[:1]:
        return f"This error has come up before, from {quote(seen.command)}. {remedy(seen, folder)}"
    return ""


def remedy(seen: Sighting, folder: str) -> str:
    fix = seen.fix if seen.fix_folder == seen.folder else in_folder(seen.fix, seen.fix_folder, folder)
    worked = f"{quote(fix)} worked instead" if seen.fix else "It worked"
    where = "" if folder == seen.folder else f" in {quote(seen.folder)}"
    return f"{worked} after {', then '.join(map(quote, seen.setup))}{where}." if seen.setup else f"{worked}."


def guard(mistake: Mistake, step: Step, folder: str, folder_is_sure: bool) -> str:
    """The command to run instead, if the last two tasks that met this one both fixed it that way; else ''."""
    met = [(seen, parse_one(seen.command)) for seen in mistake.newest_first() if seen.fixed and seen.folder == folder]
    exact = [pair for pair in met if pair[1].key == step.key][:2]
    alike = [pair for pair in met if pair[1].shape == step.shape][:2]
    for pairs in (exact, alike if _holds_for_any_target(alike, mistake.cause) else []):
        if len(pairs) < 2 or any(seen.released or seen.setup or _branches_added(seen) for seen, _ in pairs):
            continue
        fixes = [_retargeted(seen, failed, step) for seen, failed in pairs]
        moves = any(seen.fix_folder != folder for seen, _ in pairs)
        agree = parse_one(fixes[0]).key == parse_one(fixes[1]).key and len({seen.fix_folder for seen, _ in pairs}) == 1
        if agree and MASK not in fixes[0] and (folder_is_sure or not moves):
            return in_folder(fixes[0], pairs[0][0].fix_folder, folder)
    return ""


def in_folder(command: str, there: str, here: str) -> str:
    if there == here:
        return command
    path = posixpath.relpath(f"/{there}", f"/{here}")
    plain = all(char.isalnum() or char in "/._-" for char in path)
    return f"cd {path} && {command}" if plain else "cd '{}' && {}".format(path.replace("'", "'\\''"), command)


def quote(text: str) -> str:
    """As a code span, which the text cannot close."""
    fence = "`"
    while fence in text:
        fence += "`"
    gap = " " if len(fence) > 1 else ""
    return f"{fence}{gap}{' '.join(text.splitlines())}{gap}{fence}"


def _branches_added(seen: Sighting) -> set[str]:
    """`git push -u origin topic` mends `git push` only on that branch, and only git's error tells which is out."""
    failed = parse_one(seen.command)
    if not seen.fix or failed.head not in _ON_THIS_BRANCH:
        return set()
    return {*parse_one(seen.fix).targets} - {*failed.targets, "origin"}


def _is_fix(seen: Sighting, step: Step, folder: str) -> bool:
    return bool(seen.fix) and seen.fix_folder == folder and parse_one(seen.fix).key == step.key


def _is_same(seen: Sighting, step: Step, folder: str, subject: str) -> bool:
    same_command = parse_one(seen.command).key == step.key and seen.folder == folder
    return same_command and (seen.subject == subject or not seen.setup)


def _is_like(seen: Sighting, step: Step, cause: str, subject: str) -> bool:
    failed = parse_one(seen.command)
    own_targets = set(failed.targets).difference(step.targets)
    if any(own_targets.intersection(parse_one(text).targets) for text in seen.setup):
        return False
    whatever_runs = cause in ("module", "command") and (bool(seen.setup) or failed.words[0] == step.words[0])
    return seen.subject == subject and (whatever_runs or (failed.head == step.head and failed.launch == step.launch))


def _holds_for_any_target(pairs: list[tuple[Sighting, Step]], cause: str) -> bool:
    """A missing program fails whatever it is given; so does a command that failed alike on different targets."""
    if any(seen.narrow for seen, _ in pairs) or len({seen.subject for seen, _ in pairs}) > 1:
        return False
    return cause == "command" or (len({failed.key for _, failed in pairs}) > 1 and cause in ("toolchain", "module"))


def _retargeted(seen: Sighting, failed: Step, step: Step) -> str:
    fix, targets = parse_one(seen.fix), dict(zip(failed.targets, step.targets))
    rest = [targets.get(word, word) for word in fix.words[len(fix.launch) :]]
    return " && ".join([*fix.prelude, " ".join(fix.launch + rest)])
