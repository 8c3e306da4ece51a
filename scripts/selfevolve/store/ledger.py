"""Finding the entries of a ledger. It works on bytes and gives spans, so whatever lies between them stays."""

from __future__ import annotations

import re
from bisect import bisect

from ..base.dates import find_day
from ..base.files import BOM, decode
from ..base.markdown import comment_end, fence_end, is_example
from . import ledger_marks as marks
from .labels import advice_rank, field_named, section_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    Spans = list[tuple[int, int]]

# Such a heading opens an entry whatever came before it.
SURE_OPENINGS = (b"## [LRN-2", b"## [ERR-2", b"## [FEAT-2")
_LOOK_AROUND = 5000  # bytes
_GROUP_BYTES = 50_000
_OUTSIDE = 0
_LINE_LEVEL = 7  # a dated line ranks below every heading

_last_written: list[tuple[bytes, Spans]] = []  # a write checks its result, and the index then splits the same bytes


def split(data: bytes) -> Spans:
    """The start and end of each entry. An entry's span takes in the separator that follows it."""
    for written, spans in _last_written[:]:
        if written == data:
            return spans
    if data.startswith(BOM):
        return _shifted(_split_part(data[len(BOM) :]), len(BOM))
    return _split_part(data)


def _split_part(data: bytes) -> Spans:
    # With a line feed in front, every mark starts with one, and a match's start is the line's offset in `data`.
    return _Splitter(b"\n" + data).run()


def split_changed(data: bytes, old: bytes, spans: Spans, begin: int, end: int) -> Spans:
    """Like `split`, given the spans of an older version of which only `old[begin:end]` has changed."""
    found = _split_around(data, old, spans, begin, end)
    _last_written[:] = [(data, found)]
    return found


def _split_around(data: bytes, old: bytes, spans: Spans, begin: int, end: int) -> Spans:
    before = bisect(spans, (begin, 0)) - 2
    after = bisect(spans, (end + 1, 0))
    anchors = spans[before : before + 1] + spans[after : after + 1]
    if before < 0 or not all(old.startswith(SURE_OPENINGS, start) for start, _ in anchors):
        return split(data)
    start, _ = spans[before]
    stop = len(old)
    if after < len(spans):
        _, stop = spans[after]
    growth = len(data) - len(old)
    part = data[start : stop + growth]
    if can_hide(old[start:stop]) or can_hide(part):
        return split(data)
    rest = _shifted(spans[after:], growth)
    middle = _shifted(_split_part(part), start)
    if rest:
        anchor, _ = rest[0]
        middle = [(left, right) for left, right in middle if left < anchor]
    return spans[:before] + middle + rest


def can_hide(text: bytes) -> bool:
    """Whether it has the mark of a fence or a comment, which may pair with one far away."""
    return any(mark in text for mark in (b"```", b"~~~", b"<!--", b"-->"))


def group_day(data: bytes, start: int) -> str:
    """The day in the heading that groups the entry at `start` with others; '' if there is none."""
    opening = data[start : start + 6]
    level = len(opening) - len(opening.lstrip(b"#"))
    if level < 3:
        return ""
    above = b"\n" + data[max(0, start - _GROUP_BYTES) : start]
    parent = max(above.rfind(b"\n" + b"#" * higher + b" ") for higher in range(1, level))
    if parent < 0:
        return ""
    title, _, _ = above[parent + 1 : parent + 200].partition(b"\n")
    return find_day(decode(title))


def _shifted(spans: Spans, distance: int) -> Spans:
    return [(start + distance, end + distance) for start, end in spans]


def _sections_in(text: bytes) -> set[str]:
    titles = re.findall(rb"\n#{2,6}([^\n]{2,60})", text)
    return {section_named(decode(title).strip()) for title in titles} - {""}


def _gives_advice(text: bytes) -> bool:
    return any(advice_rank(decode(label)) for label in re.findall(marks.BOLD_LABEL, text))


def _names_a_lesson(title: bytes) -> bool:
    """It says something, where the title of a part such as "Fix" or "What we tried" only names a kind of text."""
    text = decode(title).strip()
    if section_named(text) or advice_rank(text) or re.match(marks.PART_OF_AN_ENTRY, title):
        return False
    if re.search(marks.NOT_AN_ENTRY, title) or text.lower().startswith(("what ", "how ", "why ")):
        return False
    return len(text.split()) >= 3 or sum(not char.isascii() and char.isalpha() for char in text) >= 5


class _Splitter:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.spans: Spans = []
        self.start = 0
        self.level = _OUTSIDE  # of the open entry
        self.has_id = False

    def run(self) -> Spans:
        search = re.compile(marks.MARKS).search
        position = 0
        while mark := search(self.text, position):
            position = mark.end()
            if mark["level"]:
                self.heading(mark, len(mark["level"]))
            elif mark["fence"]:
                position = self.fence_end(mark) or position
            elif mark["comment"]:
                position = comment_end(self.text, position) or position
            elif mark["separator"]:
                self.separator(mark)
            elif self.level in (_OUTSIDE, _LINE_LEVEL):
                self.open(mark.start(), _LINE_LEVEL, has_id=False)
        if self.level:
            self.close(self.footer_start())
        return self.spans

    def heading(self, mark: re.Match[bytes], level: int) -> None:
        inside = _OUTSIDE < self.level < level and level > 2
        if mark["id"]:
            if inside and not self.has_id and not self.own_text(mark).strip():
                self.level = _OUTSIDE  # a date with nothing of its own only groups the entries below it
            self.open(mark.start(), level, has_id=True)
        elif inside:
            if self.only_groups(mark, level):
                self.level = _OUTSIDE
                self.open(mark.start(), level, has_id=False)
        elif self.is_own_section(mark) or self.is_step(mark):
            return
        elif level > 1 and self.is_entry(mark):
            self.open(mark.start(), level, has_id=False)
        elif level <= self.level and not self.goes_on_after(mark):
            self.close(mark.start())

    def separator(self, mark: re.Match[bytes]) -> None:
        """Prose after the separator of a complete entry is the file's, unless more of the entry follows."""
        before = self.behind(mark)
        underlines = not re.search(rb"\n(?:\r?|[-*][^\n]*)\Z", before[-300:])
        if not self.level or underlines or "metadata" not in _sections_in(before):
            return
        after = self.ahead(mark, rb"\n#{1,%d}[ \t]" % self.level)
        has_fields = any(field_named(decode(label)) for label in re.findall(marks.LABEL, after))
        if b"\n#" in after or re.match(marks.UPDATE, after) or has_fields:
            return
        gap = len(after) - len(after.lstrip())
        self.close(mark.end() + after.rfind(b"\n", 0, gap))

    def open(self, start: int, level: int, has_id: bool) -> None:
        self.close(start)
        self.start = start
        self.level = level
        self.has_id = has_id

    def close(self, end: int) -> None:
        if self.level == _LINE_LEVEL:
            # A dated line keeps its children and run-on lines, but not the prose that follows a gap.
            prose = re.compile(marks.PROSE_AFTER_A_GAP).search(self.text, self.start + 1, end)
            if prose:
                end = prose.end() - 1
        if self.level and not self.is_bare_date(end):
            self.spans.append((self.start, end))
        self.level = _OUTSIDE
        self.has_id = False

    def is_entry(self, mark: re.Match[bytes]) -> bool:
        title = mark["title"]
        if re.search(marks.NOT_AN_ENTRY, title):
            return False
        if re.match(marks.DATED_OR_NUMBERED, title) or re.search(marks.DATE, title[-16:]):
            return True
        if re.compile(marks.OPENS_WITH_FIELD).match(self.text, mark.end(), mark.end() + 200):
            return True
        return self.is_lesson(mark) and not self.goes_on_after(mark)

    def is_lesson(self, mark: re.Match[bytes]) -> bool:
        return _gives_advice(self.ahead(mark, marks.ANY_HEADING)) and _names_a_lesson(mark["title"])

    def only_groups(self, mark: re.Match[bytes], level: int) -> bool:
        """Whether the open entry is no more than a date over lessons of their own, of which this heading is one."""
        if self.has_id or not self.is_lesson(mark):
            return False
        own = self.own_text(mark)
        labels = re.findall(marks.LABEL, own)
        if _gives_advice(own) or _sections_in(own) or any(field_named(decode(label)) for label in labels):
            return False
        # A group that has been given a key or a count has been treated as one entry, and stays one.
        rest = self.ahead(mark, rb"\n#{1,%d}[ \t]" % self.level)
        siblings = re.findall(rb"\n#{%d} ([^\n]*)" % level, rest)
        return not any(section_named(decode(title).strip()) == "metadata" for title in siblings)

    def is_own_section(self, mark: re.Match[bytes]) -> bool:
        """Some write `## Summary` under a `##` entry. After a separator it is the file's summary instead."""
        if not self.level or self.is_separated(mark):
            return False
        return bool(section_named(decode(mark["title"]).strip()))

    def is_step(self, mark: re.Match[bytes]) -> bool:
        return bool(re.match(marks.NUMBERED_STEP, mark["title"])) and self.goes_on_after(mark)

    def is_separated(self, mark: re.Match[bytes]) -> bool:
        return self.text[max(0, mark.start() - 12) : mark.start()].rstrip().endswith(b"\n---")

    def is_bare_date(self, end: int) -> bool:
        if self.has_id or end - self.start >= 40:
            return False
        return not self.text[self.start : end + 1].strip(b"#[]-/.0123456789 \t\r\n")

    def goes_on_after(self, mark: re.Match[bytes]) -> bool:
        """Whether a stray heading is named like a part of the entry, or is followed by sections that it still lacks."""
        if not self.has_id or self.is_separated(mark):
            return False
        if re.match(marks.PART_OF_AN_ENTRY, mark["title"]):
            return True
        later = _sections_in(self.ahead(mark, marks.NEXT_ENTRY_OR_SEPARATOR))
        return bool(later) and later.isdisjoint(_sections_in(self.behind(mark)))

    def ahead(self, mark: re.Match[bytes], until: bytes) -> bytes:
        return re.split(until, self.text[mark.end() : mark.end() + _LOOK_AROUND], maxsplit=1)[0]

    def behind(self, mark: re.Match[bytes]) -> bytes:
        return self.text[max(self.start, mark.start() - _LOOK_AROUND) : mark.start()]

    def own_text(self, mark: re.Match[bytes]) -> bytes:
        """What the open entry has between its heading and this mark, as far as is worth reading."""
        heading_end = self.text.find(b"\n", self.start + 1)
        return self.text[heading_end : min(mark.start(), heading_end + _LOOK_AROUND)]

    def footer_start(self) -> int:
        """A comment or an italic line after the last separator belongs to the file, not to its last entry."""
        footer = re.compile(marks.FOOTER).search(self.text, max(self.start, len(self.text) - 400))
        if footer:
            return footer.end() - 1
        return len(self.text) - 1

    def fence_end(self, opener: re.Match[bytes]) -> int | None:
        """A fence left open in one entry must not pair with a fence of a later entry."""
        end = fence_end(self.text, opener)
        if end is None or not self.level or self.text.find(b"\n#", opener.end(), end) < 0:
            return end
        entry_headings = re.compile(marks.ENTRY_HEADING)
        if not entry_headings.search(self.text, opener.end(), end):
            return end
        following = entry_headings.search(self.text, end)
        rest = self.text[end : following and following.start()]
        text_follows = not is_example(opener) and re.match(rb"\n[^\s#-]", rest)
        if text_follows or rest.count(b"\n" + opener["fence"]) % 2:
            return None
        return end
