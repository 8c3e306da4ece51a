"""Which lines of hot memory have outlived their tags. Where a tag's reach is in doubt, the text stays."""

from __future__ import annotations

import re

from ..base.dates import days_between, find_day
from ..base.markdown import is_rule
from ..base.settings import Settings
from ..store.notes import Block, Notes

_MENTIONS_P0 = r"(?i)(?<![a-z0-9])P0(?![a-z0-9])"
_LIFETIME_TAG = r"(?i)[\[【]P(?P<level>[12])[\]】][*_`\s]{0,6}(?:[\[【](?P<day>[^\]】]{6,30})[\]】])?"
_HEADING_IN_A_LIST = r"[-*+] +#{1,6} "
_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？", "|")
_MAX_TITLE = 60
_WRAP_WIDTH = 60  # nobody wraps a shorter line
# Ways to start a section that give it no level, so that it may as well follow the expired one as belong to it.
_OTHER_HEADING = (
    r"(?i)[>\s\u200b\ufeff]*[#＃]|<(?:h[1-6]|hr|details|section|b|strong)\b"
    r"|\W{0,4}(?:\*\*|__)[^*_]+(?:\*\*|__)\W{0,2}$"
    r"|【[^】]+】\W?$"
    r"|[一二三四五六七八九十]+、"
    r"|[-=*_](?: ?[-=*_]){2,}"
)


class Expired:
    """A tagged block and the lines of it that go."""

    def __init__(self, block: Block, lines: list[int]) -> None:
        self.block = block
        self.lines = lines


def has_expired(block: Block, today: str, settings: Settings) -> bool:
    if not block.day or block.priority == "P0":
        return False
    return _is_over(block.priority, block.day, today, settings)


def _is_over(priority: str, day: str, today: str, settings: Settings) -> bool:
    lifetimes = {"P1": settings.p1_days, "P2": settings.p2_days}
    return days_between(day, today) > lifetimes[priority]


def find_expired(notes: Notes, today: str, settings: Settings) -> list[Expired]:
    return _Expiry(notes, today, settings).within(notes.root)


def own_lines(notes: Notes, block: Block) -> range:
    """A bullet's lines, up to an unindented one that may be a note of its own."""
    for part in block.walk():
        is_unindented = part is not block and part.kind == "text" and part.depth <= block.depth
        if is_unindented and not _is_wrapped(notes.lines[part.start - 1].rstrip(), notes.lines[part.start].lstrip()):
            return range(block.start, part.start)
    return block.lines


def _is_wrapped(before: str, line: str) -> bool:
    return len(before) >= _WRAP_WIDTH and not before.endswith(_SENTENCE_ENDS) and line[0].islower()


class _Expiry:
    def __init__(self, notes: Notes, today: str, settings: Settings) -> None:
        self.notes = notes
        self.today = today
        self.settings = settings

    def within(self, block: Block) -> list[Expired]:
        found = []
        staying = block.children
        if has_expired(block, self.today, self.settings):
            if block.kind == "section":
                staying = self._staying_parts(block)
                found.append(_without(block, staying))
            elif not self._holds_what_stays(block):
                own = own_lines(self.notes, block)
                found.append(Expired(block, list(own)))
                staying = [part for part in block.children if part.start >= own.stop]
        for part in staying:
            found += self.within(part)
        return found

    def _staying_parts(self, section: Block) -> list[Block]:
        """A bullet, paragraph or table stays whole for the sake of one line, which would mean nothing alone."""
        reach = self._reach(section)
        staying = []
        for run in _paragraphs(section.children[:reach]):
            if run[0].kind == "section" and not self._outlives(run[0]):
                staying += self._staying_parts(run[0])
            elif any(map(self._holds_what_stays, run)):
                staying += run
        return staying + section.children[reach:]

    def _reach(self, section: Block) -> int:
        """How many of a section's children are surely its own."""
        for number, child in enumerate(section.children):
            # A first-level heading is usually the title of the whole file.
            if child.kind == "section" and section.depth == 1:
                return number
            if any(map(self._may_start_a_section, _own_blocks(child))):
                return number
            # What opens the section is its own, unless it heads a list of what is there for good.
            if self._reads_as_a_title(child) and (number or self._outlives(child)):
                return number
        return len(section.children)

    def _reads_as_a_title(self, block: Block) -> bool:
        """A short line that opens a paragraph and is no sentence, whatever its markup."""
        if block.kind != "text" or block.priority:
            return False
        line = self.notes.lines[block.start].strip()
        if len(line) > _MAX_TITLE or line.endswith(_SENTENCE_ENDS):
            return False
        before = self.notes.lines[block.start - 1]
        return not before.strip() or before.startswith("#")

    def _may_start_a_section(self, block: Block) -> bool:
        if block.kind == "bullet":
            return bool(re.match(_HEADING_IN_A_LIST, self.notes.lines[block.start]))
        if block.kind != "text":
            return False
        if re.match(_OTHER_HEADING, self.notes.lines[block.start].strip()):
            return True
        following = "".join(self.notes.lines[block.start + 1 : block.start + 2])
        return is_rule(following) or following.startswith("==")

    def _holds_what_stays(self, block: Block) -> bool:
        return any(map(self._outlives, block.walk()))

    def _outlives(self, block: Block) -> bool:
        if block.kind == "managed" or block.priority == "P0":
            return True
        if block.day:
            return not has_expired(block, self.today, self.settings)
        text = "".join(self.notes.lines[block.start : block.own_end])
        return bool(re.search(_MENTIONS_P0, text)) or self._may_be_live(text)

    def _may_be_live(self, text: str) -> bool:
        """Whether it has a live or undated tag in an unusual place, or else names a recent or coming day."""
        tag = re.search(_LIFETIME_TAG, text)
        if tag:
            day = find_day(tag["day"] or "")
            return not day or not _is_over(f"P{tag['level']}", day, self.today, self.settings)
        day = find_day(text)
        return bool(day) and not _is_over("P2", day, self.today, self.settings)


def _own_blocks(block: Block) -> list[Block]:
    """A subsection is asked about its own children in its turn."""
    if block.kind == "section":
        return []
    return list(block.walk())


def _paragraphs(blocks: list[Block]) -> list[list[Block]]:
    """Each block alone, but adjoining lines of text together."""
    runs: list[list[Block]] = []
    for block in blocks:
        if runs and block.kind == runs[-1][-1].kind == "text" and block.start == runs[-1][-1].end:
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _without(block: Block, staying: list[Block]) -> Expired:
    kept = {line for part in staying for line in part.lines}
    starts = {part.start for part in block.walk()}
    for part, following in zip(staying, staying[1:]):
        between = range(part.end, following.start)
        if starts.isdisjoint(between):
            kept.update(between)  # only blank lines, which keep paragraphs apart
    return Expired(block, [line for line in block.lines if line not in kept])
