"""MEMORY.md and other notes as a tree of sections, bullets and paragraphs, with their lifetime tags."""

from __future__ import annotations

import re

from ..base.dates import find_day
from ..base.markdown import heading, hidden_lines, is_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

RULES_START, RULES_END = "<!-- self-evolve:rules:start -->", "<!-- self-evolve:rules:end -->"
_HOST_TITLES = ("Promoted From Short-Term Memory", "Consolidated Memory")
_MAX_DEPTH = 50  # deeper bullets count as siblings
_BULLET = r"\s*(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s)?"
_TAG = r"[\[【][Pp]([012])[\]】][*_\s]{0,6}(?:[\[【]([^\]】]{6,30})[\]】])?"
# What keeps a line for good is read more freely than what lets it expire.
_KEEP_HEADING, _KEEP_LINE = r"[(（]P0(?![0-9A-Za-z])", r"[\[【]P0[\]】]\W*$"


class Block:
    """Lines `start` to `end`, children included.

    `kind` is section, bullet, text, fence, comment, or managed: a run that a host or the rule block owns.
    """

    def __init__(self, kind: str, start: int, depth: int = 0) -> None:
        self.kind = kind
        self.start = start
        self.end = start + 1
        self.depth = depth  # a section's level or a bullet's indent
        self.children: list[Block] = []
        self.priority = ""  # "P0", "P1" or "P2"
        self.day = ""

    def walk(self) -> Iterator[Block]:
        pending = [self]
        while pending:
            block = pending.pop()
            yield block
            pending += reversed(block.children)


class Notes:
    """`bom + "".join(lines)` is the text, byte for byte."""

    def __init__(self, text: str) -> None:
        self.bom = "\ufeff" if text.startswith("\ufeff") else ""
        *whole, last = text[len(self.bom) :].split("\n")
        self.lines = [line + "\n" for line in whole] + ([last] if last else [])
        self.root = Block("section", 0)
        self.root.end = len(self.lines)
        self._hidden = hidden_lines(text)
        self._build()

    def text(self, block: Block) -> str:
        return "".join(self.lines[block.start : block.end])

    def _build(self) -> None:
        path, number = [self.root], 0
        while number < len(self.lines):
            if not self.lines[number].strip():
                number += 1
                continue
            block = self._block_at(number)
            while len(path) > 1 and not self._holds(path[-1], block):
                path.pop()
            path[-1].children.append(block)
            number = block.end
            for parent in path[1:]:
                parent.end = number
            if (block.kind in ("section", "bullet") or block.priority) and len(path) < _MAX_DEPTH:
                path.append(block)

    def _holds(self, parent: Block, block: Block) -> bool:
        level = heading(self.lines[block.start])[0] if block.kind in ("section", "managed") else 0
        if parent.kind == "section":
            return not level or level > parent.depth
        runs_on = block.kind == "text" and block.start == parent.end and not block.priority
        separate = is_rule(self.lines[block.start]) or self.lines[block.start].startswith(("|", ">", "*", "_"))
        return not level and block.kind != "managed" and (block.depth > parent.depth or (runs_on and not separate))

    def _block_at(self, number: int) -> Block:
        line = self.lines[number]
        indent = len(line[: len(line) - len(line.lstrip())].expandtabs(4))
        end = self._managed_end(number)
        if end:
            return self._spanning("managed", number, end, 0)
        if number in self._hidden:
            return self._spanning(self._hidden[number], number, self._run_end(number), indent)
        level, title = heading(line)
        if level:
            return _tagged(Block("section", number, level), re.search(_TAG, title), _KEEP_HEADING, title)
        bullet = None if is_rule(line) else re.match(_BULLET, line)
        # Four spaces in front of plain text make it a code sample.
        content = line[bullet.end() :] if bullet else line if indent < 4 else ""
        block = Block("bullet" if bullet else "text", number, indent)
        return _tagged(block, re.match(_TAG, content.lstrip("*_ ")), _KEEP_LINE, content)

    def _spanning(self, kind: str, start: int, end: int, depth: int) -> Block:
        block = Block(kind, start, depth)
        block.end = min(end, len(self.lines))
        return block

    def _run_end(self, number: int) -> int:
        end = number + 1
        while self._hidden.get(end) == self._hidden[number] and not self._managed_end(end):
            end += 1
        return end

    def _managed_end(self, number: int) -> int:
        """Where a run that is not the user's to expire or move ends; 0 if none starts here."""
        line = self.lines[number].strip() if number < len(self.lines) else ""
        if number == 0 and line == "---":
            return self._after(number, "---")
        if self._hidden.get(number) == "comment":
            if line.endswith(":start -->"):
                return self._after(number, line.replace(":start -->", ":end -->"))
            return self._promotion_end(number) if line.startswith("<!-- openclaw-memory-") else 0
        level, title = heading(line)
        if number in self._hidden or not title.startswith(_HOST_TITLES):
            return 0
        ends = (at for at in range(number + 1, len(self.lines)) if 0 < heading(self.lines[at])[0] <= level)
        return next(ends, len(self.lines))

    def _after(self, number: int, closer: str) -> int:
        lines = range(number + 1, min(len(self.lines), number + 2000))
        return next((at + 1 for at in lines if self.lines[at].strip() == closer), 0)

    def _promotion_end(self, number: int) -> int:
        """OpenClaw finds its bullets by the comments directly above them."""
        while number < len(self.lines) and self.lines[number].startswith("<!-- openclaw-memory-"):
            number += 1
        return number + 1


def _tagged(block: Block, tag: re.Match[str] | None, keep: str, text: str) -> Block:
    if tag:
        block.priority, block.day = "P" + tag[1], find_day(tag[2] or "")
    elif "P0" in text and re.search(keep, text):
        block.priority = "P0"
    return block


def without(notes: Notes, leaving: set[int]) -> list[str]:
    """The lines that stay, less any blank line that would be doubled by the gap."""
    kept: list[str] = []
    in_gap = False
    for number, line in enumerate(notes.lines):
        if number in leaving or (in_gap and not line.strip() and not (kept and kept[-1].strip())):
            in_gap = True
        else:
            kept.append(line)
            in_gap = False
    return kept
