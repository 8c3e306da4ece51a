"""The git branches that a step moves to or pushes to, as far as its words name them."""

from __future__ import annotations

import os

from .steps import Step

CURRENT = "HEAD"

_NEW_BRANCH = ("-b", "-B", "-c", "-C", "--create", "--orphan")
_PUSH_OPTIONS_WITH_VALUE = ("-o", "--push-option", "--repo", "--receive-pack", "--exec", "--recurse-submodules")


def branch_entered(step: Step, folder: str) -> str:
    """So that `git switch -c fix && git commit` is not taken for a commit to the branch that it leaves."""
    if step.verb not in ("checkout", "switch", "branch") or "--" in step.values:
        return ""
    values = _after(step, "switch") or _after(step, "checkout")
    for option, name in zip(values, values[1:]):
        if option in _NEW_BRANCH:
            return name
    names = [value for value in values if not value.startswith("-")]
    if len(names) != 1 or (step.verb == "checkout" and _is_path(names[0], folder)):
        return ""  # it restores files
    return names[0]


def _is_path(word: str, folder: str) -> bool:
    """A folder's bare name may be a branch's too, and git then takes the branch."""
    is_no_branch_name = word.endswith("/") or word.startswith(".") or any(mark in word for mark in "*?[")
    return is_no_branch_name or os.path.isfile(os.path.join(folder, word))


def branches_changed(step: Step) -> list[str]:
    """The destinations that a push names, or else the current branch."""
    if step.head != "git push":
        return [CURRENT]
    values = _after(step, "push")
    operands = [
        value
        for previous, value in zip(["", *values], values)
        if not value.startswith("-") and previous not in _PUSH_OPTIONS_WITH_VALUE
    ]
    refspecs = operands[1:]  # the first is the remote
    if refspecs or "--tags" in values:
        return [_destination(refspec) for refspec in refspecs]
    return [CURRENT]


def _destination(refspec: str) -> str:
    name = refspec.lstrip("+").rpartition(":")[2]
    if name == "@" or "$" in name or "`" in name:
        return CURRENT  # as in `git push origin "$(git branch --show-current)"`
    return name.replace("refs/heads/", "", 1)


def _after(step: Step, verb: str) -> list[str]:
    if verb not in step.values:
        return []
    return step.values[step.values.index(verb) + 1 :]
