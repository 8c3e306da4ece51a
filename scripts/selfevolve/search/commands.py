"""The shell commands that a lesson is about. Only a command that it names counts, since a wrong hint does harm."""

from __future__ import annotations

from ..store.entry import Entry

ADVISED = "+"  # marks a command that a rule says to run, among those that a lesson is about
_WITH_VERBS = frozenset(
    """alembic ansible apt apt-get aws az brew bun bundle cargo composer conda deno docker docker-compose dotnet
    flutter gcloud gem gh git go gradle helm kubectl launchctl make mvn npm npx openclaw pip pipx pnpm podman poetry
    prisma rails systemctl terraform uv vercel yarn""".split()
)
_PLAIN = frozenset(
    """awk chmod chown cp crontab curl eslint ffmpeg find grep jest jq ln mv mypy mysql mysqldump pg_dump pg_restore
    pkill psql pytest rm rsync ruff scp sed sqlite3 ssh tar tox tsc unzip vitest wget xargs""".split()
)
_GROUPS = frozenset("compose container image volume system buildx run pr issue release repo s3 pip submodule".split())
_ROUTINE = frozenset(["git status", "git diff", "git log", "git show", "git add", "find", "grep", "cp", "mv", "rm"])
_TROUBLE = frozenset("fails failed hangs hung crashes crashed breaks broke needs times timed".split())
_ALIASES = {"pip3": "pip", "-f": "--force", "-g": "--global", "-e": "--editable", "-i": "--interactive"}
_MANNERS = frozenset("force hard global editable interactive squash recursive".split())
_AGAINST = frozenset("not never t avoid instead than without".split())
_PUNCTUATION = str.maketrans(dict.fromkeys(",;()\"'，。；：（）“”", " "))
_LONGEST = 1000


def commands_named(entry: Entry) -> list[str]:
    """Each is a program, its verbs and the options that matter. The action names the remedy, so it is not read."""
    words = _words(f"{entry.title}, {entry.summary[:_LONGEST]}, {entry.apply_when[:_LONGEST]}")
    found = [_command_at(words, at) for at, word in enumerate(words) if _is_program(word.lower())]
    for program in _WITH_VERBS.intersection((entry.area, entry.key.partition(".")[0])):
        # Filed under git, "a force push" is `git push --force`.
        found += [f"{program} {verb} --{manner}" for manner, verb in zip(words, words[1:]) if manner in _MANNERS]
    return sorted(set(found) - _ROUTINE - {""})


def commands_advised(entry: Entry) -> list[str]:
    """What a rule says to run, so that a task which obeys it counts as one of its occasions."""
    words, found = _words(entry.action[:_LONGEST].replace("用", " use ").replace("不要", " not ")), set()
    for at, word in enumerate(words):
        before = [other.lower() for other in words[max(0, at - 3) : at] if other != "`"]
        quoted = words[max(0, at - 1)] == "`" and words[:at].count("`") % 2
        if word == "`" or not word or not _AGAINST.isdisjoint(before):
            continue
        named = _command_at(words, at) if _is_program(word.lower()) and (quoted or before[-1:] != ["use"]) else ""
        found.add(named or (program_of(word) if quoted or before[-1:] == ["use"] else ""))
    return sorted(found - _ROUTINE - {"", "git", "cd", "ls", "cat", "echo"})


def _words(text: str) -> list[str]:
    if not text.isascii():
        text = "".join([char if char.isascii() else " " for char in text])
    return [word.rstrip(".:!?") for word in text.translate(_PUNCTUATION).replace("`", " ` ").split()]


def is_run_by(named: str, words: list[str]) -> bool:
    """Whether `words`, which start with the program, run a command that `commands_named` gave."""
    wanted = named.split()
    verbs = [word for word in wanted[1:] if word[0] != "-"]
    given = [word for before, word in zip(words, words[1:]) if word[:1] != "-" and not _takes(before, word, verbs)]
    if wanted[0] != program_of(words[0]) or given[: len(verbs)] != verbs:
        return False
    return _options(wanted) <= _options(words)


def program_of(word: str) -> str:
    name = word.rpartition("/")[2].lower()
    return _ALIASES.get(name, name)


def _takes(option: str, word: str, verbs: list[str]) -> bool:
    """Whether the word is an option's value, as in `git -C app reset`."""
    return option.startswith("-") and word not in verbs


def _is_program(word: str) -> bool:
    return word in _WITH_VERBS or word in _PLAIN or word == "pip3" or (word.endswith(".sh") and len(word) > 3)


def _command_at(words: list[str], at: int) -> str:
    command, rest = [program_of(words[at])], [*words[at + 1 : at + 9], "", "", ""]
    if command[0] in _WITH_VERBS:
        if not rest[0][:1].isalpha():
            return ""
        count = 2 if rest[0] in _GROUPS and rest[1][:1].isalpha() and rest[1] not in _TROUBLE else 1
        command, rest = command + rest[:count], rest[count:]
    while len(rest[0]) > 1 and rest[0][0] == "-":
        command.append(rest.pop(0).partition("=")[0])
    # A program's bare name may be only the topic, as in "an older pytest".
    is_run = rest[0] in _TROUBLE or (at > 0 and words[at - 1].lower() in ("`", "run", "running", "ran"))
    return " ".join(command) if len(command) > 1 or is_run or command[0].endswith(".sh") else ""


def _options(words: list[str]) -> set[str]:
    found: set[str] = set()
    for word in words:
        if word.startswith("--"):
            found.add(word.partition("=")[0])
        elif word.startswith("-"):
            found.update(_ALIASES.get(f"-{letter}", f"-{letter}") for letter in word[1:])
    return found
