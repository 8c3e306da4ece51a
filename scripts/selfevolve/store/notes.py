"""MEMORY.md and other notes as a tree of sections, bullets and paragraphs, with their lifetime tags."""

from __future__ import annotations

import re

from ..base.dates import find_day
from ..base.markdown import heading, hidden_lines, is_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

RULES_START = "<!-- self-evolve:rules:start -->"
RULES_END = "<!-- self-evolve:rules:end -->"

_HOST_TITLES = ("Promoted From Short-Term Memory", "Consolidated Memory")
_HOST_MARK = "<!-- openclaw-memory-"
_MAX_DEPTH = 50  # deeper bullets count as siblings
_MAX_MARKED_LINES = 2000
_MAX_UNDERLINED_TITLE = 80
_CODE_INDENT = 4
_BULLET = r"\s*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s)?"
_TAG = r"[\[【][Pp]([012])[\]】][*_\s]{0,6}(?:[\[【]([^\]】]{6,30})[\]】])?"
# What keeps a line for good is read more freely than what lets it expire.
_PERMANENT = r"(?i)[\[【]\s?P0\s?[\]】]|[(（]P0(?![0-9a-z])|^\W*P0[*_`\s]*[:：]"


class Block:
    """Lines `start` to `end`, children included.

    `kind` is section, bullet, text, fence, comment, or managed: a run that a host or the rule block owns.
    """

    def __init__(self, kind: str, start: int, end: int, depth: int = 0) -> None:
        self.kind = kind
        self.start = start
        self.end = end
        self.own_end = end  # where its own lines end and its children's begin
        self.depth = depth  # a section's level or a bullet's indent
        self.title = ""  # of a section, or of a host's
        self.children: list[Block] = []
        self.priority = ""  # "P0", "P1" or "P2"
        self.day = ""

    @property
    def lines(self) -> range:
        return range(self.start, self.end)

    def walk(self) -> Iterator[Block]:
        pending = [self]
        while pending:
            block = pending.pop()
            yield block
            pending += reversed(block.children)


class Notes:
    """`bom + "".join(lines)` is the text, byte for byte."""

    def __init__(self, text: str) -> None:
        self.bom = ""
        if text.startswith("\ufeff"):
            self.bom = "\ufeff"
        *whole, last = text[len(self.bom) :].split("\n")
        self.lines = [line + "\n" for line in whole]
        if last:
            self.lines.append(last)
        self.root = _Parser(self.lines, hidden_lines(text)).tree()

    def text(self, block: Block) -> str:
        return "".join(self.lines[block.start : block.end])


class _Parser:
    def __init__(self, lines: list[str], hidden: dict[int, str]) -> None:
        self.lines = lines
        self.hidden = hidden

    def tree(self) -> Block:
        root = Block("section", 0, len(self.lines))
        path = [root]
        for block in self._blocks():
            while len(path) > 1 and not self._holds(path[-1], block):
                path.pop()
            path[-1].children.append(block)
            for parent in path[1:]:
                parent.end = block.end
            can_hold = block.kind in ("section", "bullet") or block.priority
            if can_hold and len(path) < _MAX_DEPTH:
                path.append(block)
        return root

    def _blocks(self) -> Iterator[Block]:
        number = 0
        while number < len(self.lines):
            if self.lines[number].strip():
                block = self._block_at(number)
                number = block.end
                yield block
            else:
                number += 1

    def _holds(self, parent: Block, block: Block) -> bool:
        if block.kind == "section" or block.title:
            return parent.kind == "section" and block.depth > parent.depth
        if parent.kind == "section":
            return True
        if block.kind == "managed":
            return False
        return block.depth > parent.depth or self._runs_on(parent, block)

    def _runs_on(self, parent: Block, block: Block) -> bool:
        if block.kind != "text" or block.start != parent.end:
            return False
        if re.match(_TAG, self.lines[block.start]):
            return False
        line = self.lines[block.start]
        return not is_rule(line.replace(" ", "")) and not line.startswith(("|", ">", "*", "_", "#", "<"))

    def _block_at(self, number: int) -> Block:
        line = self.lines[number]
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs(4))
        managed_end = self._managed_end(number)
        if managed_end:
            block = Block("managed", number, min(managed_end, len(self.lines)))
            block.depth, block.title = heading(line)
            return block
        if number in self.hidden:
            return Block(self.hidden[number], number, self._hidden_end(number), indent)
        return self._section_at(number) or _item(line, number, indent)

    def _section_at(self, number: int) -> Block | None:
        level, title = heading(self.lines[number])
        if level:
            section = Block("section", number, number + 1, level)
        else:
            title = self.lines[number].strip()
            level = self._underlined_level(number)
            if not level:
                return None
            section = Block("section", number, number + 2, level)
        section.title = title
        _read_tag(section, re.search(_TAG, title), title)
        return section

    def _underlined_level(self, number: int) -> int:
        """The level of a title with `===` or `---` under it; 0 for any other line."""
        underline = self._line(number + 1)
        if len(underline) < 3 or underline.strip(underline[0]) or underline[0] not in "=-":
            return 0
        line = self.lines[number]
        stands_alone = number == 0 or not self._line(number - 1)
        # People also put a rule straight under a bullet or a tagged line, which then heads nothing.
        is_title = not (line[0].isspace() or re.match(_BULLET, line) or find_day(line) and re.search(_TAG, line))
        if not stands_alone or not is_title or len(line) > _MAX_UNDERLINED_TITLE:
            return 0
        return {"=": 1, "-": 2}[underline[0]]

    def _line(self, number: int) -> str:
        if number < len(self.lines):
            return self.lines[number].strip()
        return ""

    def _hidden_end(self, number: int) -> int:
        end = number + 1
        while self.hidden.get(end) == self.hidden[number] and not self._managed_end(end):
            end += 1
        return min(end, len(self.lines))

    def _managed_end(self, number: int) -> int:
        """Where a run that is not the user's to expire or move ends; 0 if none starts here."""
        line = self._line(number)
        if number == 0 and line == "---":
            return self._after(number, "---")
        if number not in self.hidden:
            return self._host_section_end(number)
        if self.hidden[number] != "comment":
            return 0
        if line.endswith(":start -->"):
            return self._after(number, line.replace(":start -->", ":end -->"))
        if line.startswith(_HOST_MARK):
            return self._host_bullet_end(number)
        return 0

    def _after(self, number: int, closer: str) -> int:
        for later in range(number + 1, min(len(self.lines), number + _MAX_MARKED_LINES)):
            if self._line(later) == closer:
                return later + 1
        return 0

    def _host_section_end(self, number: int) -> int:
        level, title = heading(self._line(number))
        if not title.startswith(_HOST_TITLES):
            return 0
        for later in range(number + 1, len(self.lines)):
            if 0 < heading(self.lines[later])[0] <= level:
                return later
        return len(self.lines)

    def _host_bullet_end(self, number: int) -> int:
        """OpenClaw finds its bullets by the comments directly above them."""
        while self._line(number).startswith(_HOST_MARK):
            number += 1
        return number + 1


def _item(line: str, number: int, indent: int) -> Block:
    bullet = re.match(_BULLET, line)
    if bullet and not is_rule(line.replace(" ", "")):
        block = Block("bullet", number, number + 1, indent)
        content = line[bullet.end() :]
    else:
        block = Block("text", number, number + 1, indent)
        content = line
    is_code_sample = block.kind == "text" and indent >= _CODE_INDENT
    if not is_code_sample:
        _read_tag(block, re.match(_TAG, content.lstrip("*_ ")), content)
    return block


def _read_tag(block: Block, tag: re.Match[str] | None, text: str) -> None:
    if tag:
        block.priority = "P" + tag[1]
        block.day = find_day(tag[2] or "")
    if block.priority != "P0" and "p0" in text.lower() and re.search(_PERMANENT, text):
        block.priority = "P0"
        block.day = ""


def without(notes: Notes, leaving: set[int]) -> list[str]:
    """The lines that stay, less any blank line that would be doubled by the gap."""
    kept: list[str] = []
    in_gap = False
    for number, line in enumerate(notes.lines):
        follows_text = bool(kept and kept[-1].strip())
        doubled = in_gap and not line.strip() and not follows_text
        in_gap = number in leaving or doubled
        if not in_gap:
            kept.append(line)
    return kept
