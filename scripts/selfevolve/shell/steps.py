"""One command of a shell line: how it is launched, which tool it is, and what it is aimed at."""

from __future__ import annotations

from functools import cached_property

from . import command_names as names
from .words import POSIX, POWERSHELL, is_assignment, value_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

_NEW_BRANCH = (["-b"], ["-B"], ["-c"], ["-C"])


class Step:
    """Words keep their quotes, so that a step can be quoted back as it was typed."""

    masked = False  # the line's exit status is another command's
    muted = False  # some of its output is hidden
    background = False
    piped_into = False
    inline = False  # it reads a here-document
    writes = False  # it sends output to a file that is not a temporary one
    document = ""  # its here-document
    source = ""  # its part of the line
    redirects: Sequence[str] = ()  # the words after its `>` and `>>`

    def __init__(self, words: list[str], prelude: list[str], folder: str = "", shell: str = POSIX) -> None:
        self.words = words
        self.prelude = prelude  # the export and source commands before it
        self.folder = folder  # where the line's cd commands have led; '' if nowhere
        self.shell = shell
        self.starts = _program_places(words)  # of each wrapper among the words, and last of the program
        start = self.starts[-1]
        self.program = program_name(words[start], shell)
        self.family = names.FAMILY_OF.get(self.program, self.program)
        following = words[start + 1 : start + 2]
        if self.family == "docker" and following == ["compose"]:
            self.family = "docker-compose"
            start += 1
        elif self.program == "uv" and following == ["pip"]:
            start += 1
        self.launch = words[: start + 1]
        self.arguments = [word for word in words[start + 1 :] if not self._is_cosmetic(word)]
        self.verb, self.operands = self._split_verb()

    @property
    def text(self) -> str:
        return " && ".join([*self.prelude, " ".join(self.words)])

    @cached_property
    def key(self) -> str:
        """The same for the same command."""
        return " && ".join([*self.prelude, " ".join(self.launch + self.arguments)])

    @property
    def head(self) -> str:
        """The tool and what it is asked to do. `npm install` and `pnpm add` share one."""
        return f"{self.family} {self.verb}".rstrip()

    @property
    def targets(self) -> list[str]:
        return [word for word in self.operands if not _is_option(word)]

    @property
    def options(self) -> list[str]:
        return [word for word in self.operands if _is_option(word) and word != "--"]

    @cached_property
    def values(self) -> list[str]:
        """Every word after the program, as the program receives it."""
        return [value_of(word, self.shell) for word in self.words[self.starts[-1] + 1 :]]

    @property
    def variables(self) -> dict[str, str]:
        """What is set for it: before its program, or by an earlier `export` of the line."""
        exported = [word for text in self.prelude if text.startswith("export ") for word in text.split()]
        assignments = filter(is_assignment, exported + self.launch[:-1])
        return {word.partition("=")[0]: value_of(word.partition("=")[2], self.shell) for word in assignments}

    @cached_property
    def shape(self) -> str:
        """The key, whatever the targets."""
        blanks = dict.fromkeys(self.targets, "{}")
        arguments = [blanks.get(word, word) for word in self.arguments]
        return " ".join([*self.prelude, *self.launch, *arguments])

    @cached_property
    def is_probe(self) -> bool:
        """It only looks around, so it fixes nothing, and its failure is an answer."""
        if self.edits_in_place:
            return False
        if self.family in names.PROBES or self.verb in names.PROBE_VERBS:
            return True
        asking = names.ASKING.union(names.ASKING_FOR.get(self.family, ()))
        return not asking.isdisjoint(self.operands) or self.operands[-1:] in (["-h"], ["-V"])

    @property
    def is_edit(self) -> bool:
        return self.edits_in_place or self.family in ("patch", "apply_patch") or (self.writes and self.is_probe)

    @property
    def is_own(self) -> bool:
        """Whether it runs this tool."""
        last_two = (self.launch + self.arguments[:1])[-2:]
        return not names.OWN_SCRIPTS.isdisjoint(map(tool_name, last_two))

    @property
    def edits_in_place(self) -> bool:
        if self.family not in ("sed", "perl"):
            return False
        return any(word.startswith(("-i", "-pi", "-0pi", "-Ei", "-ri", "--in-place")) for word in self.operands)

    def _is_cosmetic(self, word: str) -> bool:
        if word[0] != "-":
            return False
        if word == "-v" and self.family in ("docker", "docker-compose", "grep", "command"):
            return False
        if word.startswith(("--tb=", "--color", "--loglevel=", "--reporter=")):
            return True
        return word in names.COSMETIC or word in names.COSMETIC_FOR.get(self.family, ())

    def _split_verb(self) -> tuple[str, list[str]]:
        words = self.arguments
        if self.program == "yarn" and not words:
            return "install", words
        at = _verb_place(words)
        if at is None or self.family not in names.WITH_VERBS:
            return "", words
        verb = names.VERB_ALIASES.get(self.family, {}).get(words[at], words[at])
        verb = names.SAME_JOB.get(self.family, {}).get(verb, verb)
        if self.family == "git" and verb in ("checkout", "switch") and words[at + 1 : at + 2] in _NEW_BRANCH:
            verb = "branch"
        if self.family == "npm" and verb not in names.NPM_VERBS:
            return "run", words  # `npm test` and `pnpm build` name a script
        return verb, words[:at] + words[at + 1 :]


def unquote(word: str) -> str:
    return word.replace('"', "").replace("'", "")


def base_name(path: str) -> str:
    return unquote(path).replace("\\", "/").rstrip("/").rpartition("/")[2]


def tool_name(word: str) -> str:
    """`/usr/bin/python3.11` and `python.exe` are both `python`."""
    name = base_name(word)
    if name.endswith((".exe", ".cmd")):
        name = name[:-4]
    if name.startswith(("python", "pip", "pypy")):
        return name.rstrip("0123456789.")
    return name


def program_name(word: str, shell: str) -> str:
    """Like `tool_name`, and PowerShell's `Remove-Item` is `rm`."""
    if shell != POWERSHELL:
        return tool_name(word)
    from .powershell import POSIX_NAME

    name = tool_name(word.lower())
    return POSIX_NAME.get(name, name)


def _is_option(word: str) -> bool:
    """As is the `CC=gcc` of `make CC=gcc`."""
    return word[0] == "-" or ("=" in word and word.partition("=")[0].isupper())


def _verb_place(words: list[str]) -> int | None:
    previous = ""
    for at, word in enumerate(words):
        if word[0] != "-" and previous not in names.OPTIONS_BEFORE_VERB:
            return at
        previous = word
    return None


def _program_places(words: list[str]) -> list[int]:
    """The program stands past variables, wrappers such as `timeout 60`, and runners such as `uv run`."""
    places = []
    last = len(words) - 1
    at = 0
    while at < last:
        word = words[at]
        name = tool_name(word)
        if is_assignment(word):
            at += 1
        elif f"{name} {words[at + 1]}" in names.RUNNERS:
            places.append(at)
            at += 2
        elif name in names.WRAPPERS or (name == "command" and words[at + 1][0] != "-"):
            places.append(at)
            at += 1
        elif word in names.WRAPPER_OPTIONS_WITH_VALUE:
            at += 2
        elif at and (word[0] == "-" or word.rstrip("smh").isdigit()):
            at += 1
        else:
            break
    return [*places, min(at, last)]
