"""What must never be advised: more privilege, force, deletion, a skipped check or a move to production."""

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


@lru_cache(maxsize=64)
def hazards(step: Step) -> set[str]:
    """The dangerous parts of a step. A fix is safe if it has none that the failed command lacked."""
    words = [unquote(word) for part in step.prelude for word in part.split()] + list(map(unquote, step.words))
    settings = [word.lower() for word in words if word.startswith("-") or "=" in word or step.verb == "config"]
    found = {stem for word in settings for stem in _STEMS if stem in word.partition("=/")[0]}
    found |= _PRODUCTION.intersection(part for word in settings for part in _parts(word.replace("=", " ")))
    found |= _PROGRAMS.intersection(tool_name(piece) for word in words for piece in _pieces(word))
    found |= _VERBS.intersection(piece for word in [step.verb, *step.targets] for piece in _parts(unquote(word)))
    return found | _short_options(step) | _particular(step)


def _pieces(word: str) -> list[str]:
    """A command may hide in a quoted script, a substitution or a task's name."""
    return word.lower().translate(dict.fromkeys(b"()`;&|:", " ")).split()


def _parts(word: str) -> list[str]:
    """Also those of a task such as `build-clean`, though not of a file's name."""
    return _pieces(word if "." in word or "/" in word else word.replace("-", " ").replace("_", " "))


def _short_options(step: Step) -> set[str]:
    letters = "".join(word[1:] for word in step.options if word[0] == "-" and word[1:].isalpha() and len(word) <= 6)
    names_file = step.family in _F_NAMES_A_FILE or step.verb == "build"
    risky = _SHORT_OPTIONS.get(step.family, "" if names_file else "f")
    confirms = ("y" in letters or "--yes" in step.options) and step.family not in _INSTALLERS
    return {f"-{letter}" for letter in letters if letter in risky} | ({"--yes"} if confirms else set())


def _particular(step: Step) -> set[str]:
    targets = [unquote(word) for word in step.targets]
    risks = {
        "runs a download": step.piped_into and step.family in ("sh", "python", "node"),
        "opens a file to others": step.family == "chmod" and not {"+x", "u+x", "a+x", "755"}.intersection(targets),
        "takes a whole tree": step.family in ("rm", "chmod") and "--recursive" in step.options,
        "forces a push": step.head == "git push" and any(word.startswith(("+", ":")) for word in targets),
        "discards changes": step.head == "git checkout" and ("--" in step.operands or "." in targets),
        "runs as root": step.family.startswith("docker") and ("root" in targets or "--user=root" in step.options),
        "deselects tests": step.family == "pytest" and any(word in ("-m", "-p", "-W") for word in step.options),
    }
    return {name for name, present in risks.items() if present}
