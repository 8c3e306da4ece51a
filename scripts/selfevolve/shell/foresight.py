"""Whether a step has the very shape that a known slip had, so that it will fail in the same way."""

from __future__ import annotations

import os
import posixpath
import re

from ..base.files import read_text
from .catalogue import Row, is_known, row_named
from .invocation import invocation, is_elsewhere, option_given, owner_of_word, runs_program
from .parse import every_step
from .steps import Step, unquote
from .words import POSIX

_QUOTED = r"""\\[^\w\n]|'[^']+'|"(?:[^"\\]|\\.)+"|''|\"\""""
_MAX_SOURCE = 1000
_SCRIPT_FILES = ("package.json", "Makefile", "justfile", "mise.toml", "Taskfile.yml", "deno.json")


def shaped_like(line: str, shell: str, kind: str, owner: str, subject: str) -> list[Step]:
    """The steps of a line that have the shape of a slip of this kind."""
    if not is_known(kind):
        return []
    row = row_named(kind)
    steps = every_step(line, shell)
    if row.guard and (shell != POSIX or any(step.family == "sh" for step in steps)):
        return []  # what is true of this shell says nothing of another
    if row.guard and not re.search(row.when, line[:_MAX_SOURCE]):
        return []
    return [step for step in steps if not is_elsewhere(step) and _has_shape(step, row, owner, subject)]


def _has_shape(step: Step, row: Row, owner: str, subject: str) -> bool:
    if row.subject == "tool":
        return invocation(step) == subject
    if row.guard:
        return bool(re.search(row.guard, _without_quoted_text(step.source[:_MAX_SOURCE].strip())))
    if row.subject == "program":
        return runs_program(step, subject)
    if row.subject == "ignored":
        return _adds(step, subject)
    if not owner:
        return False
    if row.subject == "option":
        return option_given(step, subject) == subject and invocation(step) == owner
    if row.subject == "field":
        return invocation(step) == owner and any(subject in value.split(",") for value in step.values)
    return row.subject in ("subcommand", "script") and owner_of_word(step, subject) == owner


def repeats_folder(step: Step, folder: str, path: str) -> bool:
    """Whether a step in `folder` of the project, which is at `path`, names that folder again as if from above it."""
    if step.program == "cd":
        targets = step.values[:1]
    elif step.head in ("git add", "git rm", "git mv", "go test", "go build", "go vet", "pytest"):
        targets = [unquote(word) for word in step.targets if "/" in word]
    else:
        return False
    firsts = {posixpath.normpath(target).partition("/")[0] for target in targets} - {".", "..", ""}
    return any(not os.path.exists(os.path.join(path, first)) for first in firsts.intersection(folder.split("/")))


def declares_script(path: str, name: str) -> bool:
    """Whether a script may have been added to the folder since it was missed."""
    return any(name in read_text(os.path.join(path, file)) for file in _SCRIPT_FILES)


def _adds(step: Step, ignored: str) -> bool:
    if step.head != "git add" or not {"-f", "--force"}.isdisjoint(step.options):
        return False
    return any(f"{unquote(word)}/".startswith(f"{ignored}/") for word in step.targets)


def _without_quoted_text(source: str) -> str:
    """What is quoted becomes `'x'`, and an empty pair of quotes `''`."""
    return re.sub(_QUOTED, _blank, source.replace("\\\n", " "))


def _blank(quoted: re.Match[str]) -> str:
    if quoted[0] in ("''", '""'):
        return "''"
    return "'x'"
