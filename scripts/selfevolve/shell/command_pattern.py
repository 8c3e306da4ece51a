"""A pattern such as `git push --force`: a program, its subcommand, and whole words that a step must have."""

from __future__ import annotations

from functools import lru_cache

from . import command_names as names
from .command_calls import Call, calls_of
from .parse import every_step
from .steps import Step
from .wildcards import word_matches

_ONLY_ASKING = frozenset(("--help", "--version", "--dry-run", "--abort"))


class CommandPattern:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.calls = calls_of(step)
        self.call = self.calls[len(step.starts) - 1]  # the one that has the words
        self.wrappers = [call.program for call in self.calls[: len(step.starts) - 1]]
        self.is_bare = len(step.words) == 1  # only a program's name
        if self.call.program in names.INTERPRETERS and len(self.calls) > len(step.starts):
            self.wrappers.append(self.call.program)
            self.call = self.calls[-1]

    @property
    def program(self) -> str:
        return self.call.program

    def matches(self, step: Step) -> bool:
        """Whether the step does what the pattern names, by whatever runner.

        A runner with a bare program, as in `npx tsc`, is the point of the pattern, so there it must be the same.
        """
        if self.is_bare and self.program == "python" and _picks_its_python(step):
            return False
        if self.call.words or self.call.options:
            return self.is_run_by(step)
        return self._found_in(step, self.wrappers)

    def is_run_by(self, step: Step) -> bool:
        """Like `matches`, but no runner matters: `uv run pytest` is run by `python -m pytest`."""
        wrappers = [name for name in self.wrappers if name not in names.INTERCHANGEABLE]
        return self._found_in(step, wrappers)

    def is_spelled_by(self, step: Step) -> bool:
        """Like `matches`, but every runner matters, and `python3` is not `python`."""
        spellings = {call.spelling for call in calls_of(step)}
        return spellings.issuperset(call.spelling for call in self.calls) and self._found_in(step, self.wrappers)

    def is_relative_of(self, step: Step) -> bool:
        """Whether the step has the pattern's subcommand, whatever its options."""
        return bool(self.call.words) and any(self._has_words(call) for call in calls_of(step) if self._names(call))

    def _found_in(self, step: Step, wrappers: list[str]) -> bool:
        calls = calls_of(step)
        for at, call in enumerate(calls):
            if not self._names(call) or not {outer.program for outer in calls[:at]}.issuperset(wrappers):
                continue
            if self._has_words(call) and self._has_options(call) and self._has_variables(step):
                return not (self._only_asks(call) or self._recovers(call))
        return False

    def _names(self, call: Call) -> bool:
        # A rule against bare `python` is there to advise `python3`.
        if self.is_bare and self.program in ("python", "pip") and call.spelling.endswith("3"):
            return self.call.spelling == call.spelling
        if self.is_bare and self.call.spelling in ("python3", "pip3", "docker-compose"):
            return call.spelling.startswith(self.call.spelling)
        return word_matches(self.program, call.program)

    def _has_words(self, call: Call) -> bool:
        if self.is_bare:
            return True
        wanted = [word for at, word in enumerate(self.call.words) if at not in self.call.skippable]
        anywhere = [self.call.words[at] for at in self.call.skippable]
        at: int | None = 0
        is_subcommand = call.program not in names.WITHOUT_SUBCOMMANDS
        for word in wanted:
            if is_subcommand and not word.startswith("*"):
                at = _past_subcommand(word, call, at or 0)
                is_subcommand = word in names.GROUPS
            else:
                anywhere.append(word)
                is_subcommand = False
            if at is None:
                return False
        rest = [word for place, word in enumerate(call.words) if place >= (at or 0) or place in call.skippable]
        return all(_has_word(word, rest, call) for word in anywhere)

    def _has_options(self, call: Call) -> bool:
        return all(any(word_matches(wanted, given) for given in call.options) for wanted in self.call.options)

    def _has_variables(self, step: Step) -> bool:
        wanted = self.step.variables
        if not wanted:
            return True
        given = step.variables
        return all(name in given and word_matches(value, given[name]) for name, value in wanted.items())

    def _only_asks(self, call: Call) -> bool:
        if call.values in (["-h"], ["-v"], ["-V"]) and call.program not in ("pytest", "make"):
            return call.values != self.call.values
        if self._verb_in_group(call) in names.PROBE_VERBS:
            return True  # `git stash list` stashes nothing
        if "--dry-run=none" in call.values:
            return False
        return bool(_ONLY_ASKING.intersection(call.options) - self.call.options)

    def _recovers(self, call: Call) -> bool:
        """To deny the way out of a stash or a rebase would strand the work that is in it."""
        if self.program != "git":
            return False
        if self.call.words == ["stash"]:
            return self._verb_in_group(call) in ("pop", "apply", "branch")
        return bool(self.call.words) and bool({"--continue", "--quit"}.intersection(call.options) - self.call.options)

    def _verb_in_group(self, call: Call) -> str:
        """If the pattern ends in a group of subcommands, as `git stash` does, the one that the call picks."""
        group = "".join(self.call.words[-1:])
        if group == "run" or group not in names.GROUPS or group not in call.words:
            return ""
        at = call.words.index(group) + 1
        if at in call.skippable:
            return ""  # it may be an option's value, as in `git stash -m list`
        return "".join(call.words[at : at + 1])


@lru_cache(maxsize=1024)
def command_pattern(text: str) -> CommandPattern:
    steps = every_step(text) or [Step(text.split() or [":"], [])]
    return CommandPattern(steps[0])


def _picks_its_python(step: Step) -> bool:
    """A rule against bare `python` is about the one on the PATH, and not `uv run python` or `.venv/bin/python`."""
    first = step.words[step.starts[0]]
    return "/" in first or (first in names.INTERCHANGEABLE and first not in names.INTERPRETERS)


def _past_subcommand(word: str, call: Call, start: int) -> int | None:
    """Only the values of options may stand before a subcommand, as in `git -C app push`."""
    for at in range(start, len(call.words)):
        if word_matches(word, call.words[at]):
            return at + 1
        if at not in call.skippable:
            break
    return None


def _has_word(wanted: str, words: list[str], call: Call) -> bool:
    """A word with spaces is quoted text, which only a pattern with spaces is about."""
    if wanted.startswith("*"):
        words = [*words, *call.options]
    return any(word_matches(wanted, word) for word in words if " " not in word or " " in wanted)
