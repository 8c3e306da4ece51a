"""The marked block of promoted rules in MEMORY.md or another instruction file."""

from __future__ import annotations

from ..base.errors import Refusal
from ..base.files import encode
from ..base.markdown import heading, hidden_lines
from .escape import escape_line
from .notes import RULES_END, RULES_START
from .transaction import line_end

_TITLE = "**Learned rules**"


def rule_line(text: str, key: str, permanent: bool = False) -> str:
    # The dash or tag in front keeps the text from forming a marker; the backslash keeps it from forming a tag.
    body = escape_line(text)
    body = "\\" + body if body.lstrip("*_ ").startswith(("[", "【", "#", "```", "~~~")) else body
    return f"- {'[P0] ' if permanent else ''}{body} (key: {key})"


def key_of(rule: str) -> str:
    """The lower-case key that a rule names; '' for a line that someone added by hand."""
    _, found, key = rule.rstrip().rpartition(" (key: ")
    return key[:-1].lower() if found and key.endswith(")") else ""


def is_permanent(rule: str) -> bool:
    return rule.startswith("- [P0]")


def read_rules(text: str, name: str = "MEMORY.md") -> list[str]:
    """Every line of the block but its title and blank lines."""
    lines = text.split("\n")
    span = _find(text, name)
    inside = [line.rstrip() for line in lines[span[0] + 1 : span[1]]] if span else []
    return [line for line in inside if line and line != _TITLE]


def write_rules(text: str, rules: list[str], name: str = "MEMORY.md") -> str:
    """A new block goes at the top, where no host cuts it off. An empty one is taken out."""
    bom = "\ufeff" if text.startswith("\ufeff") else ""
    lines = text[len(bom) :].split("\n")
    carriage = line_end(encode(text)).decode()[:-1]
    block = [line + carriage for line in (RULES_START, _TITLE, *rules, RULES_END)] if rules else []
    span = _find(text, name)
    if span:
        start, end = span[0], span[1] + 1
        end += not rules and end < len(lines) - 1 and not lines[end].strip()
    elif not rules:
        return text
    else:
        start = end = _top(lines)
        if start == len(lines):
            lines[-1:] = [lines[-1] + carriage, ""]
        block += [carriage] if lines[start:] != [""] else []
    return bom + "\n".join([*lines[:start], *block, *lines[end:]])


def _find(text: str, name: str) -> tuple[int, int] | None:
    if "self-evolve:rules" not in text:
        return None
    hidden = hidden_lines(text)
    lines = [(at, line.strip("\ufeff \t\r")) for at, line in enumerate(text.split("\n")) if hidden.get(at) != "fence"]
    marks = [(at, line) for at, line in lines if line in (RULES_START, RULES_END)]
    if not marks:
        return None
    if [line for _, line in marks] != [RULES_START, RULES_END]:
        raise Refusal(f"{name} line {marks[0][0] + 1}: the rule block needs one start and one end marker; mend them")
    return marks[0][0], marks[1][0]


def _top(lines: list[str]) -> int:
    """The first line after front matter and the title."""
    bare = [line.strip() for line in lines]
    start = bare.index("---", 1) + 1 if bare[0] == "---" and "---" in bare[1:] else 0
    first = next((at for at in range(start, len(bare)) if bare[at]), None)
    if first is None or heading(bare[first])[0] != 1:
        return start
    return first + 2 if first + 2 < len(bare) and not bare[first + 1] else first + 1
