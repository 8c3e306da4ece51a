"""Whether a command that worked is another way to do what a failed one tried, or set the stage for it."""

from __future__ import annotations

import re

from .diagnosis import mentions as mentions
from .steps import Step, base_name, unquote

_INTERPRETERS = ("sh", "python", "node", "ruby", "perl")
_TEST_RUNNERS = ("pytest", "jest", "vitest", "mocha", "rspec", "unittest", "tox")
_PASSING = ("network", "service", "busy", "timeout")  # these go by themselves, whichever tool comes next
_SUGGESTING = ("did you mean", "most similar", "maybe you meant", "perhaps you meant")
_SETUP_WORDS = {
    "install": "install sync venv virtualenv download get tidy mod bootstrap setup deps rebuild enable",
    "build": "build generate gen codegen compile configure cmake tsc prepare bootstrap setup",
    "service": "up start serve server runserver restart migrate upgrade redis-server pg_ctl",
    "config": "config login auth refresh",
}
_SETUP_HEADS = {
    "files": ("mkdir", "cp", "touch", "ln", "git init", "git submodule", "git clone", "npm init"),
    "chmod": ("chmod",),
    "sync": ("git pull", "git fetch", "git rebase", "git merge", "git stash", "git add", "git commit"),
}


def is_variant(failed: Step, worked: Step, cause: str, output: str) -> bool:
    """`output` is the failure's, in lower case. A change that it gives no reason for is not taken for a fix."""
    if _same_but_quieter(failed, worked) or (worked.is_probe and worked.family != failed.family):
        return False
    if worked.family in _INTERPRETERS and worked.operands and base_name(worked.operands[0]) == failed.program:
        return worked.operands[1:] == failed.arguments
    if failed.family == "python" and worked.launch[-2:-1] == ["-m"] and failed.operands:
        return _plain(failed.operands[0]) == worked.program.replace(".", "/") + ".py" and cause == "module"
    if cause in _PASSING and worked.program != failed.program:
        return False
    if worked.is_probe != failed.is_probe or not _same_job(failed, worked, cause, output):
        return False
    return _keeps_targets(failed, worked, cause, output) and _keeps_options(failed, worked, output)


def setup_kinds(step: Step) -> list[str]:
    """The kinds of set-up that a step could be."""
    named = [step.program, step.verb, *step.targets[: 1 if step.verb in ("", "run", "services") else 0]]
    words = set(re.split(r"[\W_]+", " ".join(map(base_name, named)))) | {step.program}
    kinds = [kind for kind, names in _SETUP_WORDS.items() if words.intersection(names.split())]
    kinds += [kind for kind, heads in _SETUP_HEADS.items() if step.head in heads]
    return kinds + (["service"] if step.background or (step.head == "docker run" and "-d" in step.options) else [])


def _same_but_quieter(failed: Step, worked: Step) -> bool:
    """As `git commit -qm` is `git commit -m`."""
    one, other = (
        [word.replace("q", "").replace("v", "") if word[1:].isalpha() and word[0] == "-" else word for word in words]
        for words in (failed.key.split(), worked.key.split())
    )
    return one == other


def _same_job(failed: Step, worked: Step, cause: str, output: str) -> bool:
    if failed.family != worked.family:
        renamed = cause == "command" and _alike(failed.program, worked.program)
        return renamed and failed.arguments == worked.arguments
    return failed.verb == worked.verb or (mentions(output, failed.verb) and _is_suggested(worked.verb, output))


def _keeps_targets(failed: Step, worked: Step, cause: str, output: str) -> bool:
    before, after = ([_plain(word) for word in step.targets if unquote(word)] for step in (failed, worked))
    added = [word for word in after if word not in before]
    for lost in (word for word in before if word not in after):
        heir = next((word for word in added if _replaces(lost, word, cause, output)), None)
        if heir is not None:
            added.remove(heir)
        elif lost not in _values(failed, worked):
            return False
    # Running fewer tests is no fix, and `npm install x` is none for `npm install`.
    extra = [word for word in added if word not in _values(worked, failed)]
    asked_for = cause == "argument" or all(mentions(output, word) for word in extra)
    return not extra or (asked_for and failed.family not in _TEST_RUNNERS and cause in ("argument", "usage", "other"))


def _keeps_options(failed: Step, worked: Step, output: str) -> bool:
    """Dropping an option does less than was asked, unless the error is about it or the program has changed."""
    kept = "".join(word for word in worked.options if not word.startswith("--"))
    lost = [word for word in failed.options if word not in worked.options]
    lost = [word for word in lost if word[0] != "-" or word[1:2] == "-" or not all(letter in kept for letter in word)]
    blamed = (any(mentions(output, part) for part in _spellings(word)) for word in lost)
    return failed.program != worked.program or all(blamed)


def _spellings(option: str) -> list[str]:
    return option.split("=") + ([] if option.startswith("--") else [f"-- {letter}" for letter in option[1:]])


def _values(step: Step, other: Step) -> list[str]:
    """The words that follow an option which the other step lacks."""
    pairs = zip(step.operands, step.operands[1:])
    return [
        _plain(word)
        for option, word in pairs
        if option[0] == "-" and "=" not in option and option not in other.operands
    ]


def _replaces(old: str, new: str, cause: str, output: str) -> bool:
    if cause in ("service", "busy"):
        return re.sub(r"(^|:)\d{2,5}\b", ":", old) == re.sub(r"(^|:)\d{2,5}\b", ":", new)
    if not mentions(output, old) and not mentions(output, base_name(old)):
        return False
    if cause == "file":
        return base_name(old) == base_name(new)
    return cause == "usage" and (_alike(old, new) or _is_suggested(new, output))


def _plain(target: str) -> str:
    target = unquote(target).rstrip("/") or target
    return target[2:] if target.startswith("./") else target


def _alike(one: str, other: str) -> bool:
    shorter, longer = sorted((one.lower(), other.lower()), key=len)
    return len(shorter) >= 3 and shorter in longer and len(longer) - len(shorter) <= 8


def _is_suggested(word: str, output: str) -> bool:
    return any(mentions(output.partition(opening)[2], word) for opening in _SUGGESTING)
