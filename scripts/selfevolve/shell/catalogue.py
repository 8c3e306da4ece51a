"""The kinds of slip that we know, read from `templates/habits/`. references/habits.md explains a row's fields.

Hooks load this, so a row is parsed only when it is wanted, and a pattern is compiled only if the output holds its
longest run of plain text.
"""

from __future__ import annotations

import re
from functools import lru_cache

from ..base.assets import template
from .output import visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

FILES = ("shell", "git", "programs", "tools")
ARROW = " ⇒ "
MAX_SUBJECT = 60
_SLOT = r"(\{\w+(?:=[^}]*)?\}|…|\\n|['`]|\$$)"
_TOKEN = r"[\w@.-][\w@.:/+-]*(?<![.:])"
_SLOTS = {
    "…": r".*?",
    "\\n": r"\n",
    "$": r"$",
    "'": r"""['"`‘’]?""",
    "`": r"""['"`‘’]?""",
    "{n}": r"\d+",
    "{any}": r"\S+",
    "{subject}": rf"(?P<subject>{_TOKEN})",
    "{NAME}": r"\b(?P<subject>[A-Z][A-Z\d]*(?:_[A-Z\d]+)+|[A-Z]{5,})\b",
    "{relative}": r"(?![/~$]|[A-Za-z]:)\S+",
    "{local}": r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[?::1\]?)",
    "{error}": r"(?:[Ee]rror|ERROR|Exception|panic|fatal):",
    "{zsh}": r"(?:\(eval\)|zsh)(?::\d+)?:",
    "{sh}": r"(?:\S*/)?(?:ba|da)?sh(?:\.exe)?:(?: eval:| -c:)?(?: (?:line )?\d+:)?",
}
_MAX_LINE = 400
_LABEL = r"\[[\w:./-]+\] (?=\S)|[\w@/.-]+[: ][a-z][\w:-]*: (?=error|Error|\S*sh: )"  # a task runner's, before each line
_SOURCE = (
    r"\d+ ?[|│]|> ?\d+ ?[|│]|[+-]\s{2}|\+|Received|Expected:|\S+rc: line |.*\b(?:throw new|raise|assert|expect)\b[ (]"
)


class Row:
    """One kind of slip."""

    def __init__(self, name: str, fields: dict[str, list[str]]) -> None:
        one = {field: values[0] for field, values in fields.items()}
        self.name = name
        self.of_tool = one.get("on") == "tool"
        self.scope = one.get("scope", "project")
        self.where = one["cause"].split()[0]
        self.why = one["cause"].split()[1]
        self.subject = one.get("subject", "")
        self.by = one.get("by", "").split()
        self.when = one.get("when", "")
        self.guard = one.get("guard", "")
        self.cues = one.get("cues", "").split()
        self.outside = one.get("outside", "")
        self.after = int(one.get("after", 1))
        self.many = "many" in one
        self.passes = "passes" in one
        self.patterns = fields["match"]
        self.of_zsh = all(pattern.startswith("{zsh") for pattern in self.patterns)
        self.instead = dict(pair.split(ARROW) for pair in fields.get("instead", ()))
        self.advice = {"en": one["advice"], "zh": one["zh"]}
        self.example = one["example"].split(ARROW)


class Match:
    def __init__(self, row: Row, pattern: str, subject: str, line: str) -> None:
        self.row = row
        self.pattern = pattern
        self.subject = subject
        self.line = line


def rows() -> list[Row]:
    return [row_named(name) for name in _stanzas()]


def is_known(name: str) -> bool:
    return name in _stanzas()


@lru_cache(maxsize=None)
def row_named(name: str) -> Row:
    fields: dict[str, list[str]] = {}
    for line in _stanzas()[name].strip().split("\n"):
        field, _, value = line.partition(": ")
        fields.setdefault(field, []).append(value)
    return Row(name, fields)


def may_match(output: str) -> bool:
    return next(matches(visible(output)), None) is not None


def matches(output: str, of_tool: bool = False) -> Iterator[Match]:
    """Each line of the output that reads like a row's error, in the order of the rows."""
    messages = None
    for name, pattern, cue in _cues(of_tool):
        if cue not in output:
            continue
        if messages is None:
            messages = _messages(output)
        if cue not in messages:
            continue
        for found in compiled(pattern).finditer(messages):
            subject = found.groupdict().get("subject") or ""
            if len(subject) <= MAX_SUBJECT:
                yield Match(row_named(name), pattern, subject, _whole_lines(found))


@lru_cache(maxsize=None)
def compiled(pattern: str) -> re.Pattern[str]:
    parts = re.split(_SLOT, pattern)
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = map(_expression, parts[1::2])
    return re.compile("^" + "".join(parts), re.MULTILINE)


def _expression(slot: str) -> str:
    name, _, given = slot[1:-1].partition("=")
    if not given:
        return _SLOTS[slot]
    if name == "zsh":
        return rf"(?:\(eval\)|zsh):(?:{given}):\d+:"  # the message of one of its built-in commands
    return f"(?P<subject>{given})"


@lru_cache(maxsize=None)
def _stanzas() -> dict[str, str]:
    stanzas = {}
    for file in FILES:
        for stanza in template(f"habits/{file}.txt").split("\n[")[1:]:
            name, _, body = stanza.partition("]\n")
            stanzas[name] = body
    return stanzas


@lru_cache(maxsize=None)
def _cues(of_tool: bool) -> list[tuple[str, str, str]]:
    """The name of a row, one of its patterns, and text that any match of that must hold."""
    split = re.compile(_SLOT).split
    cues = []
    for name, body in _stanzas().items():
        if body.startswith("on: tool") != of_tool:
            continue
        for rest in body.split("\nmatch: ")[1:]:
            pattern = rest.partition("\n")[0]
            cues.append((name, pattern, max(split(pattern)[::2], key=len)))
    return cues


def _messages(output: str) -> str:
    """The lines that may be a program's own words. Quoted source code can hold any message at all."""
    label = re.compile(_LABEL).match
    is_source = re.compile(_SOURCE).match
    lines = []
    for line in output.splitlines():
        line = line.strip()[:_MAX_LINE]
        labelled = not line.startswith("[warn]") and label(line)
        if labelled:
            line = line[labelled.end() :]
        if line and not is_source(line):
            lines.append(line)
    return "\n".join(lines)


def _whole_lines(found: re.Match[str]) -> str:
    rest = found.string[found.end() :].partition("\n")[0]
    return " ".join((found[0] + rest).split())
