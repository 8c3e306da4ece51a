"""A shell line as the steps that it runs.

`parse` is for judging a result: it gives the steps whose outcome the exit status can tell.
`every_step` is for judging a line before it runs: it gives all that the line may do.
"""

from __future__ import annotations

import os
from functools import lru_cache

from .line import MAX_COMMANDS, MAX_DEPTH, Command, Scanner, Unreadable
from .steps import Step, program_name
from .words import POSIX, POWERSHELL, is_assignment, typed, value_of, with_variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_MAX_JUDGED = 40  # commands of a line whose result is still worth judging
_MAX_WORDS = 5000  # of one command, once its variables are put in
_COMPOUND = frozenset("for foreach while until if case function select try { ! [[".split())
_LEADING = frozenset("if then elif else elseif while until do try catch finally { ! builtin".split())
_NO_COMMAND = frozenset("fi done esac } function select foreach".split())
_PASS_ALL = ("tail", "tee", "cat", "head")
_PIPES = ("|", "|&")


def parse(line: str, shell: str = POSIX) -> list[Step]:
    """One step for each pipeline, in order. None if loops, conditions or alternatives hide which of them ran."""
    commands = _scan(line, shell)
    if len(commands) > _MAX_JUDGED:
        return []
    steps: list[Step] = []
    context = _Context(shell)
    for joint, pipeline in _pipelines(commands, context):
        first = pipeline[0].words[0]
        if first in _COMPOUND or first.startswith(("[[", "((")):
            return []
        if joint == "||" and first not in ("true", ":", "echo", "exit"):
            return []
        if joint in (";", "\n", "||") and first != "exit":
            for earlier in steps:
                earlier.masked = True
        if not context.follow(pipeline[0].words):
            steps.append(_main_step(pipeline, context))
    return steps


@lru_cache(maxsize=1024)
def parse_one(text: str) -> Step:
    """A step from its own `text`. The result is shared, so it is only for reading."""
    steps = parse(text)
    if steps:
        return steps[-1]
    return Step(text.split() or [":"], [])


@lru_cache(maxsize=8)
def every_step(line: str, shell: str = POSIX) -> list[Step]:
    """Each simple command that the line may run, in order. The result is shared, so it is only for reading.

    That takes in pipes, loops, alternatives, substitutions and `bash -c`, with the line's own variables and aliases
    put in. Quoted text and here-documents are not commands, unless a shell is given them to run.
    """
    steps: list[Step] = []
    _walk(_scan(line, shell), _Context(shell), steps)
    return steps


class _Context:
    """What the earlier commands of a line have set up for the later ones."""

    def __init__(self, shell: str) -> None:
        self.shell = shell
        self.folders = [""]  # one more for each subshell that is open
        self.prelude: list[str] = []
        self.variables: dict[str, str] = {}
        self.aliases: dict[str, str] = {}
        self.loops: dict[str, list[str]] = {}  # the values that each loop variable takes
        self.depth = 0

    def inner(self, shell: str) -> _Context:
        """For commands that run in a shell of their own."""
        inner = _Context(shell)
        inner.folders = self.folders[-1:]
        inner.prelude = self.prelude[:]
        inner.variables = dict(self.variables)
        inner.loops = dict(self.loops)
        inner.depth = self.depth + 1
        return inner

    def follow(self, words: list[str]) -> bool:
        """Take note of a command that only changes the folder or the environment. Returns whether this is one."""
        name = program_name(words[0], self.shell)
        if name in ("cd", "pushd"):
            targets = [value_of(word, self.shell) for word in words[1:] if word == "-" or word[0] != "-"]
            target = os.path.expanduser(next(iter(targets), "~"))
            self.folders[-1] = os.path.join(self.folders[-1], target)
            return True
        if words[0] in ("export", "source", ".", "unset", "nvm") or words[:2] == ["conda", "activate"]:
            self.prelude.append(" ".join(words))
            return True
        return False

    def follow_bracket(self, operator: str) -> None:
        if operator == "(":
            self.folders.append(self.folders[-1])
        elif operator == ")" and len(self.folders) > 1:
            self.folders.pop()

    def assign(self, words: list[str], names: dict[str, str]) -> None:
        for word in filter(is_assignment, words):
            name, _, value = word.partition("=")
            value = value_of("".join(with_variables(f"={value}", self.variables, self.shell)), self.shell)[1:]
            self.loops.pop(name, None)
            if "$" in value or "`" in value or len(value) > 1000:
                names.pop(name, None)
            else:
                names[name] = value

    def expanded(self, words: list[str]) -> list[str]:
        """A loop's variable stands for all of its values at once."""
        found: list[str] = []
        for word in words:
            if len(found) > _MAX_WORDS:
                break
            looping = [name for name in self.loops if f"${name}" in word or f"${{{name}}}" in word]
            if not looping:
                found += with_variables(word, self.variables, self.shell)
                continue
            for value in self.loops[looping[0]]:
                found += with_variables(word, {**self.variables, looping[0]: value}, self.shell)
        return found

    def step(self, words: list[str], command: Command) -> Step:
        step = Step(words, self.prelude[:], self.folders[-1], self.shell)
        step.inline = command.inline
        step.document = command.document
        step.source = command.source
        step.redirects = self.expanded(command.outputs)
        step.muted = bool(command.outputs)
        step.writes = any(not target.startswith(("/dev/", "/tmp/", "$null")) for target in command.outputs)
        step.background = command.then == "&"
        return step


def _scan(line: str, shell: str) -> list[Command]:
    """No commands if the line cannot be read."""
    scanner = Scanner(line)
    if shell == POWERSHELL:
        from .powershell import PowerShellScanner

        scanner = PowerShellScanner(line)
    try:
        return scanner.commands()
    except Unreadable:
        return []


def _pipelines(commands: list[Command], context: _Context) -> Iterator[tuple[str, list[Command]]]:
    """Each with the operator that joins it to the one before. The context follows the brackets between them."""
    pipeline: list[Command] = []
    joint = ""
    for command in commands:
        if command.words:
            pipeline.append(command)
        if pipeline and command.then not in _PIPES:
            yield joint, pipeline
            pipeline = []
            joint = command.then
        elif not pipeline and (command.then not in ("\n", "(") or joint == ")"):
            joint = command.then
        context.follow_bracket(command.then)


def _main_step(pipeline: list[Command], context: _Context) -> Step:
    """A pipeline stands for its last command that does more than filter text."""
    parts = [context.step(command.words, command) for command in pipeline]
    main = max((at for at, part in enumerate(parts) if not part.is_probe), default=0)
    step = parts[main]
    filters = parts[main + 1 :]
    step.piped_into = main > 0
    step.background = parts[-1].background
    step.masked = bool(filters)
    step.muted = step.muted or any(part.family not in _PASS_ALL for part in filters)
    step.writes = any(part.writes for part in parts) or any(part.family == "tee" for part in filters)
    return step


def _walk(commands: list[Command], context: _Context, steps: list[Step]) -> None:
    if context.depth > MAX_DEPTH:
        return
    joint = ""
    at_label = False  # of a `case`, where words are patterns
    for command in commands:
        if len(steps) > MAX_COMMANDS:
            return
        for substitution in command.substitutions:
            _walk(substitution, context.inner(context.shell), steps)
        words = _without_keywords(command.words)
        if words[:1] == ["case"] or (at_label and words[:1] != ["esac"]):
            at_label = command.then != ")"
            continue
        at_label = command.then == ";;"
        step = _take(words, command, context)
        if step:
            step.piped_into = joint in _PIPES
            steps.append(step)
            _walk_inside(step, context, steps)
        joint = command.then
        context.follow_bracket(command.then)


def _without_keywords(words: list[str]) -> list[str]:
    if words[:1] == ["function"]:
        words = words[2:]
    at = 0
    while at < len(words) and words[at] in _LEADING:
        at += 1
    if words[at:] and (words[at] in _NO_COMMAND or words[at].startswith(("[[", "(("))):
        return []
    return words[at:]


def _take(words: list[str], command: Command, context: _Context) -> Step | None:
    """The command as a step, if it runs or writes anything. The context learns what it defines."""
    if words[:1] == ["for"]:
        if words[2:3] == ["in"]:
            values = context.expanded(words[3:])[:_MAX_JUDGED]
            context.loops[words[1]] = [value_of(word, context.shell) for word in values]
        return None
    if words[:1] == ["alias"]:
        context.assign(words, context.aliases)
        return None
    if all(map(is_assignment, words)) or words[0] in ("export", "local", "readonly", "declare"):
        context.assign(words, context.variables)
    if words and words[0] in context.aliases:
        words = context.aliases[words[0]].split() + words[1:]
    words = context.expanded(words)
    if all(map(is_assignment, words)) or command.then == "(":  # `name (` defines a function
        if not command.outputs:
            return None
        words = [":"]
    step = context.step(words, command)
    context.follow(words)
    return step


def _walk_inside(step: Step, context: _Context, steps: list[Step]) -> None:
    """The commands that a step is given to run."""
    script, shell = _script_of(step)
    if script:
        _walk(_scan(script, shell), context.inner(shell), steps)


def _script_of(step: Step) -> tuple[str, str]:
    if step.family == "sh":
        return _shell_script(step), POSIX
    if step.program == "eval":
        return " ".join(step.values), step.shell
    if step.program in ("pwsh", "powershell", "cmd"):
        return " ".join(_after(step.values, ("-c", "-command", "/c", "//c"))), POWERSHELL
    if step.program == "xargs":
        return " ".join(map(typed, _xargs_command(step.values))), POSIX
    if step.program == "find":
        words = _after(step.values, ("-exec", "-execdir"))
        end = next((at for at, word in enumerate(words) if word in (";", "+")), len(words))
        return " ".join(map(typed, words[:end])), POSIX
    return "", step.shell


def _shell_script(step: Step) -> str:
    values = step.values
    if "-n" in values[:1]:
        return ""  # only its syntax is checked
    for option, script in zip(values, values[1:]):
        if option.startswith("-") and option[1:].isalpha() and "c" in option:
            return script
    if all(value.startswith("-") for value in values):
        return step.document
    return ""


def _xargs_command(values: list[str]) -> list[str]:
    at = 0
    while at < len(values) and values[at].startswith("-"):
        if values[at] in ("-I", "-n", "-P", "-L", "-d", "-s", "-J", "-a", "-E"):
            at += 1
        at += 1
    return values[at:]


def _after(values: list[str], options: tuple[str, ...]) -> list[str]:
    for at, value in enumerate(values):
        if value.lower() in options:
            return values[at + 1 :]
    return []
