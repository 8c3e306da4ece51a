"""How a step calls its program: the words that an option, a subcommand or a script belongs to."""

from __future__ import annotations

import os
import re

from .steps import Step, base_name, unquote

HELP = ("--help", "-h", "--version")
_INTERPRETERS = ("python", "node", "sh", "ruby", "perl", "php")
_NO_SUBCOMMANDS = frozenset("pytest jest vitest eslint prettier tsc mypy curl rm cp mv mkdir touch tar".split())
_REMOTE_PROGRAMS = ("ssh", "wsl", "vagrant", "multipass", "limactl", "orb", "adb")
_REMOTE_VERBS = ("run", "exec", "logs", "build", "buildx")
_FOLDER_OPTIONS = ("-C", "--prefix", "--cwd", "--dir", "--directory")
_MOST_SUBCOMMANDS = 2
_OWNER = r"[\w.-]+(?: (?:--filter|-F|--workspace) [\w@/.-]{1,40})?(?: [a-z][a-z:-]*){0,2}"


def invocation(step: Step) -> str:
    """The program and what it is asked to do, as in `gh pr diff` or `python tally.py`."""
    words = [base_name(step.launch[-1])]
    if step.family == "docker-compose" and words == ["compose"]:
        words = ["docker", "compose"]
    if step.family == "git":
        return f"git {_git_verb(step)}".strip()
    if step.family in _INTERPRETERS:
        words += [base_name(word) for word in step.arguments[:1] if re.fullmatch(r"[\w./\\-]+\.\w+", unquote(word))]
    elif step.family not in _NO_SUBCOMMANDS:
        words += _subcommands(step)
    return " ".join(words)


def _git_verb(step: Step) -> str:
    """As it was typed. A step's verb names the job, which for `checkout -b` is `branch`."""
    if step.verb == "branch":
        return next((value for value in step.values if value in ("branch", "checkout", "switch")), step.verb)
    return step.verb


def _subcommands(step: Step) -> list[str]:
    if Step(step.launch, []).is_probe:
        return []
    words = []
    for word in step.arguments[:_MOST_SUBCOMMANDS]:
        if not re.fullmatch(r"[a-z][a-z:-]{0,29}", word):
            break
        words.append(word)
    return words


def option_given(step: Step, named: str) -> str:
    """The step's option that an error names, perhaps without its dashes; '' if the step has none such."""
    bare = named.lstrip("-")
    values = step.values
    if step.family == "git" and _git_verb(step) in values:
        values = values[values.index(_git_verb(step)) :]  # those before it are git's own
    for value in values:
        if value == "--" and step.family != "npm":
            break
        name = value.partition("=")[0]
        if name.startswith("-") and bare and name.lstrip("-") == bare:
            return name
        if (
            len(bare) == 1
            and re.fullmatch(r"-[A-Za-z]{1,5}(?:[-+]?\d\w*)?", name)
            and bare in name
            and step.program != "find"
        ):
            return f"-{bare}"
    return ""


def owner_of_word(step: Step, word: str) -> str:
    """The words from a program up to this one, as `npm run` is of `lint`. '' if most options come between."""
    words = [unquote(each) for each in step.words]
    if word not in words[1:]:
        return ""
    at = words.index(word, 1)
    starts = [start for start in step.starts if start < at]
    if not starts:
        return ""
    owner = " ".join([base_name(words[starts[-1]]), *words[starts[-1] + 1 : at]])
    if re.fullmatch(_OWNER, owner):
        return owner
    return ""


def runs_program(step: Step, name: str) -> bool:
    """Whether the shell looks this name up on the PATH. Behind a runner such as `uv run` it does not."""
    looked_up = step.words[step.starts[0]]
    if looked_up in ("env", "timeout", "time", "nohup", "sudo"):
        return name in (step.words[start] for start in step.starts[:2])
    return looked_up == name


def only_shows(step: Step) -> bool:
    """Whether it is of a kind that only looks. A dry run or a `--check` is a probe too, but only by its options."""
    return Step([*step.launch, *step.verb.split()], []).is_probe


def folder_of(step: Step) -> str:
    """Where it acts: where the line's `cd` commands have led, and then its own option such as `git -C`."""
    for option, value in zip(step.values, step.values[1:]):
        if option in _FOLDER_OPTIONS and step.family in ("git", "make", "npm", "go", "pip"):
            return os.path.join(step.folder, os.path.expanduser(value))
    return step.folder


def is_projects_own(step: Step) -> bool:
    """A program that is run from its source is being worked on, so what it lacks today says nothing."""
    program = unquote(step.launch[-1])
    if program.startswith("$") or step.head in ("go run", "cargo run", "dotnet run"):
        return True
    return "/" in program and "bin/" not in program and not program.endswith(("gradlew", "mvnw"))


def is_elsewhere(step: Step) -> bool:
    """Whether its output comes from another machine, a container or a past run."""
    if step.program in _REMOTE_PROGRAMS:
        return True
    if step.family in ("docker", "docker-compose", "kubectl"):
        return step.verb in _REMOTE_VERBS
    if step.head == "gh run":
        return any(option.startswith("--log") for option in step.options)
    return step.head == "gh api" and "/logs" in step.source


def runs_script(step: Step) -> bool:
    return step.family in _INTERPRETERS


def installs(step: Step, name: str) -> bool:
    """Whether it installs a package that is called after this program, as `cargo-nextest` is after `nextest`."""
    if {"install", "add"}.isdisjoint(step.values[:3]) or step.head == "git add":
        return False
    return any(name in (value, *re.split(r"[/@=-]", value)) for value in step.values)
