"""A step as the programs that it calls, each with its words in one spelling, so that two steps can be compared."""

from __future__ import annotations

from functools import lru_cache

from . import command_names as names
from .steps import Step, base_name, program_name
from .words import POWERSHELL, value_of

_MAX_WORDS = 2000
_MAX_WORD_CHARS = 500  # a longer one is prose, and no pattern is about it
_MAX_CALLS = 12


class Call:
    """One program and what it is given."""

    def __init__(self, program: str, values: list[str], spelling: str = "") -> None:
        self.program = program
        self.spelling = spelling or program  # `python3`, where the program is `python`
        self.values = values
        self.options: set[str] = set()
        self.words: list[str] = []  # all that is neither an option nor a message
        self.skippable: set[int] = set()  # places in `words` that may be an option's value


@lru_cache(maxsize=256)
def calls_of(step: Step) -> list[Call]:
    """Outermost first: `sudo uv run pytest` calls sudo, uv and pytest, and `bash deploy.sh` calls its script too."""
    values = [value_of(word[:_MAX_WORD_CHARS], step.shell) for word in step.words[:_MAX_WORDS]]
    calls = [_call(step.words[at], values[at + 1 :], step.shell) for at in step.starts[-_MAX_CALLS:]]
    while len(calls) < _MAX_CALLS and (inner := _launched(calls[-1])):
        inner_step = Step([word or "''" for word in inner], [], shell=step.shell)
        calls += [_call(inner[at], inner[at + 1 :], step.shell) for at in inner_step.starts]
    return calls


def _call(word: str, values: list[str], shell: str) -> Call:
    program = program_name(word, shell)
    if "@" in program[1:]:
        program = program.rpartition("@")[0]  # `npx prisma@latest`
    program = names.SAME_PROGRAM.get(program, program)
    if program == "docker-compose":
        program = "docker"
        values = ["compose", *values]
    call = Call(program, values, base_name(word))
    _sort_words(call, shell)
    _name_verb(call)
    _name_options(call)
    return call


def _sort_words(call: Call, shell: str) -> None:
    option = ""  # the one just before, if this word could be its value
    for value in call.values:
        if value.startswith("-") and len(value) > 1 and " " not in value.partition("=")[0]:
            option, equals, value = value.partition("=")
            call.options.update(_split_option(option, call.program, shell))
            if not equals:
                continue
        is_git_folder = call.program == "git" and option == "-C"
        if not is_git_folder and not _takes_message(option, call.program):
            if option and option not in names.SWITCHES:
                call.skippable.add(len(call.words))
            call.words.append(_plain_path(value))
        option = ""


def _split_option(option: str, program: str, shell: str) -> list[str]:
    """`-rf` is `-r` and `-f`, unless the program's long options have one dash."""
    if shell == POWERSHELL and option.lower() in names.CMDLET_OPTIONS:
        return [names.CMDLET_OPTIONS[option.lower()]]
    if option.startswith("--") or program in names.ONE_DASH_OPTIONS or option[1:].isdigit():
        return [option]
    if option[1:].isalpha() and len(option) <= 5:
        return [f"-{letter}" for letter in option[1:]]
    if option[2:3].isalpha() and option[1:].isalpha():
        return [option]
    return [option[:2]]  # `-i.bak`, `-j8`


def _takes_message(option: str, program: str) -> bool:
    if program == "git" and not option.startswith("--") and option.endswith("m"):
        return True
    return option in ("--message", "--body", "--title", "--grep")


def _plain_path(word: str) -> str:
    if len(word) > 1:
        word = word.rstrip("/") or "/"
    if word.startswith("./"):
        return word[2:]
    return word


def _name_verb(call: Call) -> None:
    """`npm i` is `npm install`, `yarn` alone is too, and `npm test` is `npm run test`."""
    if names.FAMILY_OF.get(call.program, call.program) != "npm":
        return
    at = _verb_place(call)
    if at is None:
        if call.program == "yarn":
            call.words.append("install")
        return
    verb = call.words[at]
    if not (verb == "add" and call.program != "npm"):  # in the others, `add` and `install` are different jobs
        verb = names.VERB_ALIASES["npm"].get(verb, verb)
    verb = {"run-script": "run", "t": "test"}.get(verb, verb)
    built_in = verb in names.NPM_VERBS or verb in names.BUILT_IN_VERBS.get(call.program, ())
    call.words[at] = verb
    if not built_in:
        call.words.insert(at, "run")
        call.skippable = {place + (place > at) for place in call.skippable}
    call.skippable.discard(at)


def _verb_place(call: Call) -> int | None:
    places = range(len(call.words))
    with_values = not call.options.isdisjoint(names.OPTIONS_BEFORE_VERB)
    return next((at for at in places if not (with_values and at in call.skippable)), None)


def _name_options(call: Call) -> None:
    """Give each option its long name, and say outright what `git push origin +HEAD:main` does."""
    for scope in (call.program, *(f"{call.program} {word}" for word in call.words[:4])):
        long_names = names.LONG_OPTIONS.get(scope, {})
        call.options = {long_names.get(option, option) for option in call.options}
    if call.program == "git" and "push" in call.words[:3]:
        if any(word.startswith("+") for word in call.words):
            call.options.add("--force")
        call.words = [word.lstrip("+").rpartition(":")[2].replace("refs/heads/", "") for word in call.words]


def _launched(call: Call) -> list[str]:
    """The words of a further command that this one runs."""
    values = call.values
    if call.program in names.INTERPRETERS:
        script = next((at for at, value in enumerate(values) if not value.startswith("-")), None)
        if script is None or not call.options.isdisjoint(("-c", "-e", "-n", "--check")) or "-" in values[:script]:
            return []
        return values[script:]
    if call.program in ("pnpm", "yarn", "bun") and "run" in call.words[:2]:
        return _package_binary(call)
    if call.program in ("pnpm", "yarn", "npm") and "exec" in call.words[:2] and "exec" in values:
        return [value for value in values[values.index("exec") + 1 :] if value != "--"]  # `pnpm -F db exec prisma`
    if call.program in names.LAUNCH_AFTER_DASHES and "--" in values:
        return values[values.index("--") + 1 :]
    if call.program in ("docker", "podman") and not {"exec", "run"}.isdisjoint(call.words[:3]):
        return _in_container(values)
    return []


def _package_binary(call: Call) -> list[str]:
    """`pnpm vitest` runs a dependency's program, where `pnpm test` runs a script."""
    for name in call.words[call.words.index("run") + 1 :][:1]:
        if name in call.values and name not in names.PROBES:
            return call.values[call.values.index(name) :]
    return []


def _in_container(values: list[str]) -> list[str]:
    """What follows the verb, its options and the container's name."""
    at = next((at for at, value in enumerate(values) if value in ("exec", "run")), len(values)) + 1
    while at < len(values) and values[at].startswith("-"):
        if values[at] in names.CONTAINER_OPTIONS_WITH_VALUE:
            at += 1
        at += 1
    return values[at + 1 :]
