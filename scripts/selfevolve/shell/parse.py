"""A shell line as the steps that it runs. Lines with loops, conditions or alternatives are not interpreted."""

from __future__ import annotations

import os
import re
from functools import lru_cache

from .steps import Step

_TOKEN = (
    r"""(?s)(?:[ \t\r]|\\\n|#[^\n]*)*(?:(&&|\|[|&]?|[;\n()]|&(?!>))|(\d?(?:&?>[>&]?|<<[<-]?|<))|"""
    r"""((?:[^\s;&|<>()'"\\$`]+|\\.|'[^']*'|"(?:[^"\\]|\\.)*"|\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|\$)+)|(.|$))"""
)
_SPECIAL = frozenset(";&|<>()'\"\\`#\n")
_KEYWORDS = frozenset("for while until if case function select { ! [[".split())
_PASS_ALL = ("tail", "tee", "cat", "head")
_MAX_STEPS = 40


class _Unreadable(Exception):
    pass


class _Command:
    """One simple command, and the operator that follows it."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        self.then = ""
        self.inline = False  # it reads a here-document
        self.writes = False  # it sends output to a file
        self.muted = False  # it sends output anywhere but the terminal


def parse(line: str) -> list[Step]:
    """The steps of a line, in order; none if it is beyond this reader."""
    try:
        return _steps(_commands(line) if _SPECIAL.intersection(line) else [_Command(line.split())])
    except _Unreadable:
        return []


@lru_cache(maxsize=1024)
def parse_one(text: str) -> Step:
    """A step from its own `text`. The result is shared, so it is only for reading."""
    return (parse(text) or [Step(text.split() or [":"], [])])[-1]


def _commands(line: str) -> list[_Command]:
    token, position, commands = re.compile(_TOKEN), 0, [_Command([])]
    redirect = ""
    documents: list[str] = []
    while position < len(line) and (match := token.match(line, position)):
        (operator, arrow, word, stray), position, command = match.groups(), match.end(), commands[-1]
        if stray or len(commands) > _MAX_STEPS:
            raise _Unreadable
        if operator:
            command.then = operator
            commands.append(_Command([]))
            while operator == "\n" and documents:
                position = _after_document(line, position, documents.pop(0))
        elif word and redirect:
            documents += _redirect(command, redirect, word)
        elif word:
            command.words.append(word)
        redirect = arrow
    return commands


def _redirect(command: _Command, arrow: str, target: str) -> list[str]:
    """Returns the word that will end a here-document, if this opens one."""
    if ">" in arrow and not arrow.endswith("&"):
        command.muted = True
        command.writes |= not target.startswith(("/dev/", "/tmp/"))
    command.inline |= arrow in ("<<", "<<-")
    return [target.strip("'\"\\")] if arrow in ("<<", "<<-") else []


def _after_document(line: str, position: int, end: str) -> int:
    for text in line[position:].split("\n"):
        position += len(text) + 1
        if text.strip() == end:
            break
    return position


def _steps(commands: list[_Command]) -> list[Step]:
    steps: list[Step] = []
    folders, prelude, pipeline, joint = [""], [], [], ""
    for command in commands:
        pipeline += [command] if command.words else []
        if pipeline and command.then not in ("|", "|&"):
            first, *rest = pipeline[0].words
            if first in _KEYWORDS or (joint == "||" and first not in ("true", ":", "echo", "exit")):
                raise _Unreadable
            for earlier in steps if joint in (";", "\n", "||") and first != "exit" else ():
                earlier.masked = True
            if first in ("cd", "pushd"):
                folders[-1] = os.path.join(folders[-1], os.path.expanduser(rest[0].strip("'\"") if rest else "~"))
            elif first in ("export", "source", ".", "unset", "nvm") or pipeline[0].words[:2] == ["conda", "activate"]:
                prelude.append(" ".join(pipeline[0].words))
            else:
                steps.append(_step(pipeline, prelude[:], folders[-1]))
            pipeline, joint = [], command.then
        elif command.then not in ("\n", "(") or joint == ")":
            joint = command.then
        if command.then in ("(", ")"):
            folders = [*folders, folders[-1]] if command.then == "(" else folders[:-1] or [""]
    return steps


def _step(pipeline: list[_Command], prelude: list[str], folder: str) -> Step:
    """A pipeline stands for its last command that does more than filter text."""
    parts = [Step(command.words, prelude, folder) for command in pipeline]
    main = max((at for at, part in enumerate(parts) if not part.is_probe), default=0)
    step, filters = parts[main], parts[main + 1 :]
    step.piped_into, step.inline = main > 0, pipeline[main].inline
    step.background = pipeline[-1].then == "&"
    step.masked = bool(filters)
    step.muted = pipeline[main].muted or any(part.family not in _PASS_ALL for part in filters)
    step.writes = any(command.writes for command in pipeline) or any(part.family == "tee" for part in filters)
    return step
