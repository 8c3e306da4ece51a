"""A command's shape: its program, subcommand and option names. It is all of a command that a tracked file may get.

Nothing in a line says whether a word is a subcommand or a password, so only words that we know are kept.
"""

from __future__ import annotations

import re

from .parse import parse
from .steps import Step, base_name, unquote

HIDDEN = "…"
LOCAL_WORK = frozenset(
    "all bench biome build check checks clippy compile coverage doc docs e2e eslint fix fmt format integration lint "
    "prettier spec test tests tsc type typecheck types unit validate verify vet".split()
)
_OTHER_WORDS = frozenset(
    "add am api app apply auth blame branch buildx cache checkout cherry ci clean clone close codegen comment commit "
    "compose config container create db delete deploy describe dev diff dist dlx down download edit env exec export "
    "fetch gc gen generate get grep help image images import info init inspect install issue list lock log login "
    "logs ls merge migrate mod mv new out pack package parse pick plan pr prepare preview ps publish pull push rebase "
    "release remote remove repo reset restart restore rev revert review rm rollback rollout run search seed serve "
    "server setup show start stash status stop submodule switch sync tag target tidy tool uninstall up update "
    "upgrade venv version view watch workflow workspace worktree "
    "bun bundle cargo docker git gh go make mypy node npm npx pip pnpm pytest python python3 ruff "
    "unittest uv yarn".split()
)
_MOST_SUBCOMMANDS = 2
_MOST_OPTIONS = 6


def shape_of_line(line: str) -> str:
    return " && ".join(map(shape_of, parse(line))) or HIDDEN


def shape_of(step: Step) -> str:
    """`PGPASSWORD=x psql -h db --file=a.sql` gives `psql -h --file …`."""
    path = command_path(step)
    names = [option_name(word) for word in step.arguments]
    words = [*path.split(), *list(dict.fromkeys(filter(None, names)))[:_MOST_OPTIONS]]
    if len(words) <= len(step.arguments):
        words.append(HIDDEN)
    return " ".join(words)


def command_path(step: Step) -> str:
    """The program and its well-known subcommands, as in `gh pr diff`."""
    words = [_shown_program(step)]
    if step.launch[-1] in ("compose", "pip") and len(step.launch) > 1 and step.launch[-2] in ("docker", "uv"):
        words.insert(0, step.launch[-2])
    arguments = step.arguments
    if step.verb in arguments:
        arguments = arguments[arguments.index(step.verb) :]
    for word in arguments[:_MOST_SUBCOMMANDS]:
        if not is_common(word):
            break
        words.append(word)
    return " ".join(words)


def _shown_program(step: Step) -> str:
    """Behind a wrapper's options, the word that was taken for the program may be an option's value."""
    name = base_name(step.launch[-1])
    follows_option = any(word.startswith("-") and word != "--" for word in step.launch[:-1])
    if follows_option and not is_common(name):
        name = next(base_name(word) for word in step.launch if "=" not in word)
    if re.fullmatch(r"[A-Za-z][\w.+-]{0,39}", name):
        return name
    return HIDDEN


def option_name(word: str) -> str:
    """The option without its value, which may be joined to it as in `-psecret`; '' if the word is no option."""
    name = unquote(word).partition("=")[0]
    if re.fullmatch(r"--[a-z][a-z-]{0,30}\d?", name):
        return name
    if re.fullmatch(r"-[A-Za-z]", name):
        return name
    if re.match(r"-[A-Za-z]", name):
        return name[:2] + HIDDEN
    return ""


def is_common(word: str) -> bool:
    """Whether it is made of everyday words of the command line, as `test:unit` is."""
    if word.startswith("-"):
        return False
    return all(part in LOCAL_WORK or part in _OTHER_WORDS for part in name_parts(word))


def name_parts(word: str) -> list[str]:
    return word.replace(":", "-").replace("_", "-").split("-")
