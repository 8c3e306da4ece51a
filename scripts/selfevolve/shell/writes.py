"""The files that a command writes, as far as its words name them."""

from __future__ import annotations

import os

from .steps import Step, base_name
from .words import POWERSHELL, value_of

_CONTENT_CMDLETS = ("set-content", "add-content", "out-file", "new-item", "clear-content")
_SCRIPT_OPTIONS = ("-e", "-f", "--expression", "--file")
_PATH_OPTIONS = ("-path", "-literalpath", "-filepath")
_SWITCHES = ("-force", "-append", "-nonewline", "-recurse", "-noclobber", "-passthru")


def written_files(step: Step, cwd: str) -> list[str]:
    """Absolute paths, for a line that starts in `cwd`. A name that only the running shell could tell is left out."""
    folder = os.path.join(cwd, step.folder)
    named = [value_of(word, step.shell) for word in step.redirects] + _operands_written(step, folder)
    paths = []
    for name in named:
        if step.shell == POWERSHELL:
            name = name.replace("\\", "/")
        name = os.path.expanduser(name.replace("$PWD/", "./").replace("$HOME/", "~/"))
        if name and "{}" not in name and not any(char in os.path.join(step.folder, name) for char in "$`"):
            paths.append(os.path.normpath(os.path.join(folder, name)))
    return list(dict.fromkeys(paths))


def written_text(step: Step) -> str:
    """What the step prints or writes, if its own words say: a here-document, or the text of `echo`."""
    if step.family in ("cat", "tee"):
        return step.document
    if step.family in ("echo", "printf"):
        return " ".join(_operands(step.values)).replace("\\n", "\n")
    if step.program in _CONTENT_CMDLETS:
        return "\n".join(_cmdlet_words(step.values, ("-value", "-inputobject"), 1))
    return ""


def _operands_written(step: Step, folder: str) -> list[str]:
    if step.program in _CONTENT_CMDLETS or (step.program == "tee" and step.shell == POWERSHELL):
        return _cmdlet_words(step.values, _PATH_OPTIONS, 0)
    if step.program == "tee":
        return _operands(step.values)
    if step.edits_in_place:
        return _edited_in_place(step.values)
    if step.program in ("cp", "mv"):
        return _destinations(_copy_operands(step), folder)
    if step.program == "git" and step.verb == "mv":
        return _destinations(_operands(step.values[step.values.index("mv") + 1 :]), folder)
    return []


def _operands(values: list[str]) -> list[str]:
    return [value for value in values if value and not value.startswith("-")]


def _edited_in_place(values: list[str]) -> list[str]:
    """The script is the value of an option, or else the first operand."""
    files = []
    script_given = False
    for previous, value in zip(["", *values], values):
        is_short = previous.startswith("-") and previous[1:].isalnum()
        if previous in _SCRIPT_OPTIONS or (is_short and previous.endswith("e")):
            script_given = True
        elif previous == "-i" and value in (".bak", ".orig"):
            continue  # the backup suffix of BSD sed
        else:
            files += _operands([value])
    if script_given:
        return files
    return files[1:]


def _copy_operands(step: Step) -> list[str]:
    """The sources, and last the destination."""
    values = step.values
    if step.shell == POWERSHELL:
        sources = _cmdlet_words(values, _PATH_OPTIONS, 0)
        by_name = any(value.lower() in _PATH_OPTIONS for value in values)
        return sources + _cmdlet_words(values, ("-destination",), int(not by_name))
    if "-t" in values[:-1]:
        at = values.index("-t")
        return [*_operands(values[:at] + values[at + 2 :]), values[at + 1] + "/"]
    return _operands(values)


def _destinations(operands: list[str], folder: str) -> list[str]:
    if len(operands) < 2:
        return []
    *sources, target = operands
    if len(sources) > 1 or target.endswith(("/", "\\")) or os.path.isdir(os.path.join(folder, target)):
        return [os.path.join(target, base_name(source)) for source in sources]
    return [target]


def _cmdlet_words(values: list[str], options: tuple[str, ...], position: int) -> list[str]:
    """A cmdlet's parameter, which is given by name or by position."""
    positional = []
    for previous, value in zip(["", *map(str.lower, values)], values):
        if previous in options:
            return [value]
        if not value.startswith("-") and (not previous.startswith("-") or previous in _SWITCHES):
            positional.append(value)
    return positional[position : position + 1]
