"""The marked block of promoted rules in MEMORY.md or another instruction file."""

from __future__ import annotations

from ..base.errors import Refusal
from ..base.files import encode
from ..base.markdown import heading, hidden_lines
from .escape import escape_line, unescape_line
from .notes import RULES_END, RULES_START

_TITLE = "**Learned rules**"
_PERMANENT = "- [P0]"
_KEY = " (key: "
_BOM = "\ufeff"


def rule_line(text: str, key: str, permanent: bool = False) -> str:
    # The dash or tag in front keeps the text from forming a marker; the backslash keeps it from forming a tag.
    body = escape_line(text)
    if _forms_tag(body):
        body = "\\" + body
    rule = f"- {body}{_KEY}{key})"
    if permanent:
        return as_permanent(rule)
    return rule


def key_of(rule: str) -> str:
    """The lower-case key that a rule names; '' for a line that someone added by hand."""
    return _around_key(rule)[1].lower()


def _around_key(rule: str) -> tuple[str, str, str]:
    """The text before the key, the key, and whatever the owner has added after it."""
    before, found, rest = rule.rstrip().rpartition(_KEY)
    key, closed, after = rest.partition(")")
    if not found or not closed:
        return rule, "", ""
    if rest.endswith(")") and " " not in rest:  # a key that was written by hand may have brackets of its own
        return before, rest[:-1], ""
    return before, key, after


def words_of(rule: str) -> str:
    """What a rule says, without its dash, tag and key."""
    before, _, after = _around_key(rule)
    body = (before + after).strip()
    if is_permanent(body):
        body = body[len(_PERMANENT) :].lstrip()
    elif body.startswith(("- ", "* ")):
        body = body[2:]
    if body.startswith("\\") and _forms_tag(body[1:]):
        body = body[1:]
    return unescape_line(body)


def is_permanent(rule: str) -> bool:
    return rule.startswith(_PERMANENT)


def as_permanent(rule: str) -> str:
    if is_permanent(rule):
        return rule
    if rule.startswith(("- ", "* ")):
        rule = rule[2:]
    return f"{_PERMANENT} {rule}"


def read_rules(text: str, name: str = "MEMORY.md") -> list[str]:
    """Every line of the block but its title and blank lines."""
    markers = _find_markers(text, name)
    if not markers:
        return []
    start, end = markers
    inside = [line.rstrip() for line in text.split("\n")[start + 1 : end]]
    return [line for line in inside if line and line != _TITLE]


def write_rules(text: str, rules: list[str], name: str = "MEMORY.md") -> str:
    """A new block goes at the top, where no host cuts it off. An empty one is taken out."""
    from .transaction import line_end  # a session's start only reads rules

    if text.startswith(_BOM):
        return _BOM + write_rules(text[1:], rules, name)
    lines = text.split("\n")
    carriage = line_end(encode(text)).decode().rstrip("\n")
    block = [line + carriage for line in (RULES_START, _TITLE, *rules, RULES_END)]
    markers = _find_markers(text, name)
    if markers and rules:
        start, end = markers
        lines[start : end + 1] = block
    elif markers:
        _take_out(lines, *markers)
    elif rules:
        _put_at_top(lines, block, carriage)
    return "\n".join(lines)


def _forms_tag(body: str) -> bool:
    return body.lstrip("*_ ").startswith(("[", "【", "#", "```", "~~~"))


def _take_out(lines: list[str], start: int, end: int) -> None:
    """With the blank line that was added below the block."""
    if end + 2 < len(lines) and not lines[end + 1].strip():
        end += 1
    del lines[start : end + 1]


def _put_at_top(lines: list[str], block: list[str], carriage: str) -> None:
    start = _top(lines)
    if start == len(lines):  # the file ends without a line end
        lines[-1:] = [lines[-1] + carriage, ""]
    if lines[start:] != [""]:
        block = [*block, carriage]
    lines[start:start] = block


def _find_markers(text: str, name: str) -> tuple[int, int] | None:
    """The lines of the block's start and end."""
    if "self-evolve:rules" not in text:
        return None
    hidden = hidden_lines(text)
    markers = {}
    for number, line in enumerate(text.split("\n")):
        bare = line.strip(f"{_BOM} \t\r")
        if bare in (RULES_START, RULES_END) and hidden.get(number) != "fence":
            markers[number] = bare
    if not markers:
        return None
    if list(markers.values()) != [RULES_START, RULES_END]:
        raise Refusal(f"{name} line {min(markers) + 1}: the rule block needs one start and one end marker; mend them")
    return min(markers), max(markers)


def _top(lines: list[str]) -> int:
    """The first line after front matter and the title."""
    bare = [line.strip() for line in lines]
    start = 0
    if bare[0] == "---" and "---" in bare[1:]:
        start = bare.index("---", 1) + 1
    first = next((at for at in range(start, len(bare)) if bare[at]), None)
    if first is None or heading(bare[first])[0] != 1:
        return start
    if first + 2 < len(bare) and not bare[first + 1]:
        return first + 2
    return first + 1
