"""The kinds of fix that may be advised. None destroys, drops a dry run, or changes where or as whom a command acts.

This is a list of what is allowed. A command that worked in any other way is left for the agent to judge.
"""

from __future__ import annotations

import re

from .command_names import BUILT_IN_VERBS
from .diagnosis import mentions
from .invocation import is_elsewhere, only_shows
from .safety import destroys, hazards
from .shapes import LOCAL_WORK, name_parts
from .steps import Step, unquote

PROGRAM = "an equivalent program"
RUNNER = "the project's own runner"
QUOTING = "quoting"
FOLDER = "another folder of the project"
WRAPPER = "a wrapper dropped"
OPTION = "the option that the error named"
SCRIPT = "the script that the error named"

_EQUIVALENTS = (
    ("python", "python3", "py", "py -3"),
    ("pip", "pip3", "python -m pip", "python3 -m pip", "py -m pip", "uv pip"),
    ("npm", "pnpm", "yarn", "bun"),
    ("npx", "bunx", "pnpm exec", "pnpm dlx", "yarn dlx"),
    ("docker-compose", "docker compose"),
    ("gradle", "./gradlew"),
    ("mvn", "./mvnw"),
    ("node", "nodejs"),
    ("powershell", "pwsh"),
    ("fd", "fdfind"),
    ("bat", "batcat"),
    *((name, f"g{name}") for name in ("awk", "date", "find", "grep", "make", "readlink", "sed", "stat", "timeout")),
)
_RUNNER = (
    r"(?:(?:uv|poetry|pipenv|pdm|hatch|pixi) run|(?:bundle|pnpm|npm|yarn|composer) exec|mise (?:exec|x) --"
    r"|npx|bunx|yarn|python3? -m|py -m|bash|sh|PYTHONPATH=(?:\.|src)|(?:source|\.) \.?venv/bin/activate &&) "
    r"|(?:\./)?(?:\.?venv/(?:bin|Scripts)|node_modules/\.bin|vendor/bin|bin)/"
)
_DOWNLOADERS = frozenset(("npx", "bunx", "dlx", "npm"))
_WELL_KNOWN = frozenset("eslint jest mocha next playwright prettier prisma tsc tsx turbo vite vitest".split())
_IDLE_WRAPPER = r"g?timeout \d+[smh]?|time|nice"
_PRESENTATION = frozenset(
    "--color --colors --no-color --stat --no-stat --out-format --format --reporter --pretty --progress --no-progress "
    "--silent --quiet --verbose --timeout --no-pager --oneline".split()
)
_INSTALLS = (
    r"(?:npm|pnpm|yarn|bun) (?:install|i|ci)|yarn|uv sync|(?:poetry|pdm|pipenv|bundle|composer|mise|pixi) install"
    r"|(?:uv pip|pip3?|python3? -m pip) install (?:-r [\w/-]*requirements[\w/-]*\.txt|(?:-e )?\.(?:\[[a-z,]+\])?)"
    r"|go mod (?:download|tidy)|cargo fetch|dotnet (?:tool )?restore|mix deps\.get|(?:flutter|dart) pub get"
    r"|swift package resolve|pod install|git submodule update --init(?: --recursive)?"
)
_BUILD_TOOLS = ("npm", "go", "cargo", "dotnet", "swift", "mise", "just", "deno", "mix", "composer", "flutter")
_READERS = ("git", "cat", "grep", "ls", "stat", "head", "tail", "wc", "du", "diff", "jq")
_REWRITING = frozenset(("fix", "fmt", "format", "prettier"))
_INSTALL_OPTIONS = ("--frozen-lockfile", "--frozen", "--locked", "--immutable", "--all-extras", "--dev", "--no-audit")


def fix_kind(failed: Step, worked: Step, error: str, moved: bool = False) -> str:
    """The harmless way in which `worked` differs from `failed`, or ''. It `moved` if it ran in another folder."""
    if destroys(worked) or not hazards(worked) <= hazards(failed):
        return ""
    if _may_download(worked) and not _may_download(failed):
        return ""
    if moved:
        # For anything that deploys or migrates, the folder says where it acts.
        if worked.key == failed.key and _is_local_work(worked) and not _rewrites_files(worked):
            return FOLDER
        return ""
    if worked.key == failed.key:
        return ""
    for kind, is_of_kind in _KINDS:
        if is_of_kind(failed, worked, error.lower()):
            return kind
    return ""


def installs_declared(step: Step) -> bool:
    """Whether it installs what the project's own files declare, and nothing else."""
    words = [unquote(word) for word in step.key.split() if word not in _INSTALL_OPTIONS]
    return bool(re.fullmatch(_INSTALLS, " ".join(words)))


def runner_gained(failed: Step, worked: Step) -> str:
    """The runner, such as `uv run ` or `.venv/bin/`, that is all by which `worked` differs; else ''."""
    command = failed.key
    for bare in (command, command.replace("python ", "python3 ", 1), command.replace("python3 ", "python ", 1)):
        runner = worked.key[: -len(bare)]
        if worked.key.endswith(bare) and re.fullmatch(_RUNNER, runner):
            return runner
    return ""


def _may_download(step: Step) -> bool:
    """These runners fetch a package that the project lacks, and anybody may have published one of an odd name."""
    return not _DOWNLOADERS.isdisjoint(step.launch[:-1]) and step.program not in _WELL_KNOWN


def _is_built_in(step: Step) -> bool:
    """`bun test` and `pnpm deploy` are not the project's scripts of those names."""
    return step.verb == "run" and step.arguments[0] in BUILT_IN_VERBS.get(step.program, ())


def _is_equivalent(failed: Step, worked: Step, error: str) -> bool:
    if _is_built_in(worked) and not _is_built_in(failed):
        return False
    for names in _EQUIVALENTS:
        if _without_program(failed, names) & _without_program(worked, names):
            return True
    return False


def _without_program(step: Step, names: tuple[str, ...]) -> set[str]:
    """What is left of the command when one of the names is taken out of it."""
    launch = " ".join(step.launch)
    rest = step.key[step.key.rfind(launch) + len(launch) :]
    if step.family == "npm":
        rest = " ".join(["", step.verb, *step.operands])
    whole = f" {' && '.join([*step.prelude, launch])} "
    return {whole.replace(f" {name} ", " {} ", 1) + rest for name in names if f" {name} " in whole}


def _gains_runner(failed: Step, worked: Step, error: str) -> bool:
    return bool(runner_gained(failed, worked))


def _gains_quotes(failed: Step, worked: Step, error: str) -> bool:
    """Quotes also decide what `$` and `~` stand for, and taking them away lets a pattern match more."""
    if any(mark in worked.key for mark in "$`~") or len(worked.key) <= len(failed.key):
        return False
    if failed.prelude != worked.prelude or is_elsewhere(worked):
        return False
    if worked.is_edit or worked.head == "git checkout" or (hazards(worked) and not worked.is_probe):
        return False  # a pattern that reaches the program may match more files to overwrite
    return [_literal(word) for word in failed.words] == [_literal(word) for word in worked.words]


def _literal(word: str) -> str:
    return unquote(word).replace("\\", "")


def _drops_wrapper(failed: Step, worked: Step, error: str) -> bool:
    """Most wrappers, such as `ssh host` or `firejail`, confine the command. One that cannot run it at all does not."""
    if not failed.key.endswith(f" {worked.key}"):
        return False
    wrapper = failed.key[: -len(worked.key) - 1]
    if re.fullmatch(_IDLE_WRAPPER, wrapper):
        # A time limit that is there to be had stays, since the command may never end.
        return mentions(error, failed.words[0]) and bool(re.search("not (?:found|recognized)", error))
    refused = "subcommand" in error and mentions(error, worked.words[0])
    return refused and wrapper.isalpha() and _is_local_work(worked)


def _mends_option(failed: Step, worked: Step, error: str) -> bool:
    if (failed.prelude, failed.launch) != (worked.prelude, worked.launch):
        return False
    lost = [word for word in failed.arguments if word not in worked.arguments]
    gained = [word for word in worked.arguments if word not in failed.arguments]
    if len(lost) != 1 or not lost[0].startswith("-") or not _is_blamed(lost[0], error):
        return False
    if not gained:
        return _is_read_only(worked) or lost[0].partition("=")[0] in _PRESENTATION
    if len(gained) > 1 or not gained[0].startswith("-"):
        return False
    return _is_read_only(worked) or _is_respelling(lost[0], gained[0])


def _is_blamed(option: str, error: str) -> bool:
    name = option.partition("=")[0]
    return mentions(error, name) or mentions(error, name.lstrip("-"))


def _is_respelling(old: str, new: str) -> bool:
    """As `--dry-run` is of `--dryrun`. `-n` and `-N` are two options."""
    if len(_letters(old)) <= 1:
        return False
    return _letters(old) == _letters(new) and old.partition("=")[2] == new.partition("=")[2]


def _letters(option: str) -> str:
    return "".join(filter(str.isalnum, option.partition("=")[0].lower())).rstrip("s")


def _mends_script(failed: Step, worked: Step, error: str) -> bool:
    if (failed.prelude, failed.launch) != (worked.prelude, worked.launch):
        return False
    lost = [word for word in failed.arguments if word not in (*worked.arguments, "run")]
    gained = [word for word in worked.arguments if word not in (*failed.arguments, "run")]
    if len(lost) != 1 or len(gained) != 1 or not mentions(error, lost[0]):
        return False
    old_parts = name_parts(lost[0])
    new_parts = name_parts(gained[0])
    # A part that we do not know, as in `test:dry`, may be what kept the script harmless.
    related = not set(old_parts).isdisjoint(new_parts) and LOCAL_WORK.issuperset(old_parts)
    related |= "".join(old_parts) == "".join(new_parts)
    if _rewrites(new_parts) and not _rewrites(old_parts):
        return False
    missing = re.search(r"script|task|target|recipe|command", error)
    return bool(missing) and related and LOCAL_WORK.issuperset(new_parts)


def _rewrites(script_parts: list[str]) -> bool:
    """`format:check` is the dry run of `format`."""
    return "fix" in script_parts or ("check" not in script_parts and not _REWRITING.isdisjoint(script_parts))


def _rewrites_files(step: Step) -> bool:
    parts = [part for word in step.arguments for part in name_parts(word)]
    return "write" in parts or _rewrites(parts)


def _is_read_only(step: Step) -> bool:
    """Of this machine's files. A look at a cluster or a server has options that say which one."""
    return only_shows(step) and step.family in _READERS and not any("=" in word for word in step.options)


def _is_local_work(step: Step) -> bool:
    """Building, testing and linting act only on the checkout."""
    if step.family in ("pytest", "tsc", "eslint", "jest", "vitest", "ruff", "mypy") or installs_declared(step):
        return True
    words = [word for word in step.arguments if word != "run"]
    if step.family in ("make", "gradle", "mvn"):
        return bool(words) and all(LOCAL_WORK.issuperset(name_parts(word)) for word in words)
    if not words or step.family not in _BUILD_TOOLS:
        return False
    return LOCAL_WORK.issuperset(name_parts(words[0]))


_KINDS = (
    (PROGRAM, _is_equivalent),
    (RUNNER, _gains_runner),
    (QUOTING, _gains_quotes),
    (WRAPPER, _drops_wrapper),
    (OPTION, _mends_option),
    (SCRIPT, _mends_script),
)
