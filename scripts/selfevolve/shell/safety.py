"""The dangerous parts of a command: privilege, force, deletion, a skipped check or a move to production.

No such list is complete, so it only flags a step for review. What may be advised is decided in `harmless`.
"""

from __future__ import annotations

from functools import lru_cache

from .steps import Step, tool_name, unquote

_PROGRAMS = frozenset(
    "sudo doas su pkexec runas rm rmdir rimraf del unlink shred dd truncate kill pkill killall kill-port fuser chown "
    "chattr setenforce dropdb eval".split()
)
_PRODUCTION = frozenset(("prod", "production", "live"))
_VERBS = frozenset(
    "rm rmi reset clean prune purge delete remove uninstall drop destroy down restore flush flushall wipe clear".split()
) | {"nuke", "discard", "distclean", "force", *_PRODUCTION}
# Looked for inside options, variable names and settings.
_STEMS = (
    "force skip ignore insecure unsafe verify allow disable trust break legacy-peer privileg danger bypass overwrite "
    "delete prune purge remove hard deselect exclude no-check nocheck no-deps no-hooks no-gpg no-sandbox no-strict "
    "strict-ssl strict=false no-frozen no-audit no-lint no-cov no-fail no-error hookspath husky reject_unauthorized "
    "stricthostkey safe.directory auto-approve cap-add passwithnotests exit-zero fail-under max-warnings "
    "discard clobber destroy wipe drop truncate reset recreate unlock volumes no-preserve really assume-yes "
    "transpile-only accept-data-loss --mirror --amend --root --theirs --ours"
).split()
_SHORT_OPTIONS = {
    "rm": "frRd",
    "chmod": "R",
    "curl": "k",
    "pytest": "k",
    "make": "ki",
    "git": "fBDdn",
    "gradle": "x",
    "unzip": "o",
    "patch": "f",
}
_F_NAMES_A_FILE = ("make", "curl", "tar", "docker-compose", "psql", "kubectl", "helm", "awk", "sed", "grep", "mvn")
_INSTALLERS = ("apt", "pip", "npm", "dnf", "yum", "apk")
# The hazards by which data, work or a running process is lost.
_LOSSES = frozenset(
    "rm rmi rmdir rimraf del unlink shred dd truncate kill pkill killall kill-port fuser dropdb reset clean distclean "
    "prune purge delete remove uninstall drop destroy restore flush flushall wipe clear nuke discard force hard "
    "overwrite clobber recreate volumes accept-data-loss --mirror".split()
) | {"discards changes", "forces a push", "changes what it finds", "drops volumes"}
_LOOKERS = frozenset("cat grep ls stat head tail wc du diff jq file echo basename dirname".split())
_RUNS_ON_FOUND = ("-exec", "-execdir", "-ok", "-okdir", "-x", "-X", "--exec", "--exec-batch")


def destroys(step: Step) -> bool:
    """A search for the word `delete` deletes nothing, but `find -delete` and `xargs rm` do."""
    if step.family in _LOOKERS or step.head in ("git log", "git show", "git diff", "git grep"):
        return False
    if step.family == "find":
        return _changes_what_it_finds(step)
    if step.family == "git" and "-f" in hazards(step):
        return True
    return not _LOSSES.isdisjoint(hazards(step))


@lru_cache(maxsize=64)
def hazards(step: Step) -> set[str]:
    prelude = " ".join(step.prelude).split()
    words = [unquote(word) for word in prelude + step.words]
    found = _in_settings(step, words) | _short_options(step) | _particular(step)
    for word in words:
        found |= _PROGRAMS.intersection(map(tool_name, _hidden_words(word)))
    for word in [step.verb, *step.targets]:
        found |= _VERBS.intersection(_parts(unquote(word)))
    return found


def _in_settings(step: Step, words: list[str]) -> set[str]:
    found: set[str] = set()
    for word in map(str.lower, words):
        if word.startswith("-") or "=" in word or step.verb == "config":
            without_path = word.partition("=/")[0]
            found.update(stem for stem in _STEMS if stem in without_path)
            found |= _PRODUCTION.intersection(_parts(word.replace("=", " ")))
    return found


def _hidden_words(word: str) -> list[str]:
    """A command may hide in a quoted script, a substitution or a task's name."""
    return word.lower().translate(dict.fromkeys(b"()`;&|:", " ")).split()


def _parts(word: str) -> list[str]:
    """Also those of a task such as `build-clean`, though not of a file's name."""
    if "." not in word and "/" not in word:
        word = word.replace("-", " ").replace("_", " ")
    return _hidden_words(word)


def _short_options(step: Step) -> set[str]:
    clusters = [word for word in step.options if word[0] == "-" and word[1:].isalpha() and len(word) <= 6]
    letters = "".join(word[1:] for word in clusters)
    found = {f"-{letter}" for letter in letters if letter in _risky_letters(step)}
    confirms = "y" in letters or "--yes" in step.options
    if confirms and step.family not in _INSTALLERS:
        found.add("--yes")
    return found


def _risky_letters(step: Step) -> str:
    if step.family in _SHORT_OPTIONS:
        return _SHORT_OPTIONS[step.family]
    if step.family in _F_NAMES_A_FILE or step.verb == "build":
        return ""
    return "f"


def _particular(step: Step) -> set[str]:
    targets = [unquote(word) for word in step.targets]
    risks = {
        "runs a download": step.piped_into and step.family in ("sh", "python", "node"),
        "opens a file to others": step.family == "chmod" and not {"+x", "u+x", "a+x", "755"}.intersection(targets),
        "takes a whole tree": step.family in ("rm", "chmod") and "--recursive" in step.options,
        "forces a push": step.head == "git push" and any(word.startswith(("+", ":")) for word in targets),
        "discards changes": step.head == "git checkout" and ("--" in step.operands or "." in targets),
        "changes what it finds": step.family == "find" and _changes_what_it_finds(step),
        "drops volumes": step.head == "docker-compose down" and "-v" in step.options,
        "runs as root": step.family.startswith("docker") and ("root" in targets or "--user=root" in step.options),
        "deselects tests": step.family == "pytest" and any(word in ("-m", "-p", "-W") for word in step.options),
    }
    return {name for name, present in risks.items() if present}


def _changes_what_it_finds(step: Step) -> bool:
    values = step.values
    programs = [tool_name(value) for option, value in zip(values, values[1:]) if option in _RUNS_ON_FOUND]
    return "-delete" in values or not _LOOKERS.issuperset(programs)
