"""One command of a shell line: how it is launched, which tool it is, and what it is aimed at."""

from __future__ import annotations

from functools import cached_property

_FAMILIES = {
    "npm": "pnpm yarn bun cnpm",
    "pip": "pipx uv poetry pipenv pdm conda mamba",
    "python": "py pypy",
    "node": "nodejs tsx ts-node",
    "sh": "bash zsh dash",
    "make": "gmake",
    "gradle": "gradlew",
    "mvn": "mvnw",
    "docker": "podman",
    "docker-compose": "podman-compose",
    "apt": "apt-get",
    "pytest": "py.test",
    "grep": "rg ggrep egrep",
    "sed": "gsed",
    "find": "fd fdfind",
}
_FAMILY_OF = {name: family for family, names in _FAMILIES.items() for name in names.split()}
_WITH_VERBS = frozenset(
    "git npm pip docker docker-compose cargo go kubectl helm apt brew gh gem bundle composer dotnet terraform "
    "systemctl playwright prisma alembic ruff deno".split()
)
_VERB_ALIASES = {"npm": {"i": "install", "add": "install", "ci": "install"}, "pip": {"add": "install"}}
_NPM_VERBS = frozenset(
    "install uninstall remove update publish pack init create link audit outdated ls list view info why config login "
    "version cache rebuild exec help".split()
)
_OPTIONS_BEFORE_VERB = frozenset("-C -c -f -p -n -w -F --prefix --filter --dir --cwd --directory --context".split())
_NEW_BRANCH = (["-b"], ["-B"], ["-c"], ["-C"])
_WRAPPERS = frozenset("time env nohup exec nice sudo doas xvfb-run npx bunx uvx corepack timeout".split())
_RUNNERS = frozenset(
    "uv run,poetry run,pipenv run,pdm run,hatch run,pipx run,bundle exec,pnpm exec,pnpm dlx,npm exec,yarn dlx".split(
        ","
    )
)
_WRAPPER_OPTIONS_WITH_VALUE = ("--with", "--extra", "--group", "--python", "--project", "--package", "-p", "-u")
_PROBES = frozenset(
    "ls cat head tail grep find wc which whereis type command test [ echo printf pwd stat file diff cmp sort uniq cut "
    "tr awk sed jq tree du df ps pgrep lsof date sleep true false : exit set printenv whoami id uname less more nl "
    "tee xargs column basename dirname realpath readlink wait yes".split()
)
_PROBE_VERBS = frozenset("status diff log show blame ls list ps logs view info grep ls-files rev-parse help".split())
_ASKING = frozenset("--help --version --dry-run --collect-only --co --list --check --syntax-check".split())
_ASKING_FOR = {"make": ("-n",), "sh": ("-n",), "rsync": ("-n",), "node": ("-c",), "curl": ("-I", "--head")}
_COSMETIC = frozenset("-q -qq -v -vv -vvv -sS --quiet --verbose --silent --no-color --no-pager --no-header".split())
_COSMETIC_FOR = {"pytest": ("-x", "-s", "-xq", "-xvs", "-ra", "-rA", "--lf", "-l"), "curl": ("-s", "-S", "-i")}


class Step:
    """Words keep their quotes, so that a step can be quoted back as it was typed."""

    masked = False  # the line's exit status is another command's
    muted = False  # some of its output is hidden
    background = False
    piped_into = False
    inline = False
    writes = False

    def __init__(self, words: list[str], prelude: list[str], folder: str = "") -> None:
        self.words = words
        self.prelude = prelude  # the export and source commands before it
        self.folder = folder  # where the line's cd commands have led; '' if nowhere
        start = _program_at(words)
        self.program = tool_name(words[start]) if words else ""
        self.family = _FAMILY_OF.get(self.program, self.program)
        if self.family == "docker" and words[start + 1 : start + 2] == ["compose"]:
            self.family, start = "docker-compose", start + 1
        elif self.program == "uv" and words[start + 1 : start + 2] == ["pip"]:
            start += 1
        self.launch = words[: start + 1]
        self.arguments = [word for word in words[start + 1 :] if not self._is_cosmetic(word)]
        self.key = " && ".join([*prelude, " ".join(self.launch + self.arguments)])  # the same for the same command
        self.verb, self.operands = self._split_verb()

    @property
    def text(self) -> str:
        return " && ".join([*self.prelude, " ".join(self.words)])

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
    def shape(self) -> str:
        """The key, whatever the targets."""
        targets = self.targets
        return " ".join([*self.prelude, *self.launch, *("{}" if word in targets else word for word in self.arguments)])

    @cached_property
    def is_probe(self) -> bool:
        """It only looks around, so it fixes nothing, and its failure is an answer."""
        asks = any(word in _ASKING or word in _ASKING_FOR.get(self.family, ()) for word in self.operands)
        looks = asks or self.family in _PROBES or self.verb in _PROBE_VERBS or self.operands[-1:] in (["-h"], ["-V"])
        return looks and not self._edits_in_place

    @property
    def is_edit(self) -> bool:
        return self._edits_in_place or self.family in ("patch", "apply_patch") or (self.writes and self.is_probe)

    @property
    def is_own(self) -> bool:
        """Whether it runs this tool."""
        names = {tool_name(word) for word in (self.launch + self.arguments[:1])[-2:]}
        return not names.isdisjoint(_OWN_SCRIPTS)

    @property
    def _edits_in_place(self) -> bool:
        return self.family in ("sed", "perl") and any(word.startswith(("-i", "-pi")) for word in self.operands)

    def _is_cosmetic(self, word: str) -> bool:
        if word[0] != "-" or (word == "-v" and self.family in ("docker", "grep", "command")):
            return False
        shown = word.startswith(("--tb=", "--color", "--loglevel=", "--reporter="))
        return shown or word in _COSMETIC or word in _COSMETIC_FOR.get(self.family, ())

    def _split_verb(self) -> tuple[str, list[str]]:
        words = self.arguments
        places = (at for at, word in enumerate(words) if word[0] != "-" and not _follows(words, at))
        at = next(places, None) if self.family in _WITH_VERBS else None
        if at is None:
            return ("install" if self.program == "yarn" and not words else ""), words
        verb = _VERB_ALIASES.get(self.family, {}).get(words[at], words[at])
        if self.family == "git" and verb in ("checkout", "switch") and words[at + 1 : at + 2] in _NEW_BRANCH:
            verb = "branch"
        if self.family == "npm" and verb not in _NPM_VERBS and verb != "run":
            return "run", words  # `npm test` and `pnpm build` name a script
        return verb, words[:at] + words[at + 1 :]


_OWN_SCRIPTS = (
    "evolve.py self-evolve env_detect.py vfm_verify.py eviction_score.py bias_audit.py memory-janitor.py".split()
)


def unquote(word: str) -> str:
    return word.replace('"', "").replace("'", "")


def base_name(path: str) -> str:
    return unquote(path).replace("\\", "/").rstrip("/").rpartition("/")[2]


def tool_name(word: str) -> str:
    """`/usr/bin/python3.11` and `python.exe` are both `python`."""
    name = base_name(word)
    name = name[:-4] if name.endswith((".exe", ".cmd")) else name
    return name.rstrip("0123456789.") if name.startswith(("python", "pip", "pypy")) else name


def _is_option(word: str) -> bool:
    """As is the `CC=gcc` of `make CC=gcc`."""
    return word[0] == "-" or ("=" in word and word.partition("=")[0].isupper())


def _follows(words: list[str], at: int) -> bool:
    return at > 0 and words[at - 1] in _OPTIONS_BEFORE_VERB


def _program_at(words: list[str]) -> int:
    """Past variables, wrappers such as `timeout 60` and runners such as `uv run` or `python -m`."""
    at = 0
    while at < len(words) - 1:
        word, name = words[at], tool_name(words[at])
        if word in _WRAPPER_OPTIONS_WITH_VALUE or f"{name} {words[at + 1]}" in _RUNNERS:
            at += 2
        elif name in ("python", "py") and words[at + 1] == "-m":
            at += 2
        elif name in _WRAPPERS or word.partition("=")[0].isidentifier() and "=" in word:
            at += 1
        elif at and (word[0] == "-" or word.rstrip("smh").isdigit()):
            at += 1
        else:
            break
    return max(0, min(at, len(words) - 1))
