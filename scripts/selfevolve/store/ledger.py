"""Finding the entries of a ledger. It works on bytes and gives spans, so whatever lies between them stays."""

from __future__ import annotations

import re
from bisect import bisect

from ..base.files import BOM, decode
from ..base.markdown import COMMENT, FENCE, comment_end, fence_end, is_example
from .labels import SECTIONS, field_named, section_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    Spans = list[tuple[int, int]]

# A prefix, a date and any suffix; or a short serial such as L001 or FR-12.
ID = r"[A-Z]{2,8}-\d{4}-?\d\d-?\d\d(?:[-_]\w+)*|(?:LRN|LEARN|ERR|FEAT|FR)-\d\w*(?:-\w+)*|[LEF]-?\d{3,4}\b"
_SPACES = rb"(?:[ \t]|\xc2\xa0|\xe3\x80\x80)+"  # also no-break and full-width ones
_DECORATION = rb"(?:[^\w\x80-\xff\n]|[\xe2\xef\xf0][\x80-\xbf]{2,3}){0,12}"  # brackets, stars and emoji
_DATE = rb"20\d\d(?:[-/.]|\xe5\xb9\xb4)\d\d?(?:[-/.]|\xe6\x9c\x88)\d"
_NUMBERED = (
    r"(?:(?:Lesson|Learning|Error|Issue|Bug|Feature|Request|教训|经验|错误|问题) ?#?\d+|#?\d+(?:[.):]|、)"
    r"|(?:Lesson|Learning|Error|教训|错误)(?::|：) ?\S)"
).encode()
_OPENS_WITH_FIELD = (
    r"\s*(?:[-*] )?\*\*(?:Logged|Date|Status|Priority|记录时间|时间|日期|状态|优先级)\**(?::|：)(?![^\n*]*\| \w)"
).encode()
_NOT_AN_ENTRY = (
    r"YYYY|XXX|^(?:Totals?|Stats|Statistics|Index|Format|Template|Last [Uu]pdated|统计|索引|模板)[ -@\r]*$"
).encode()
# Passing over fields and the usual section headings inside the regex makes splitting several times faster.
_USUAL_SECTIONS = "|".join(label for labels in SECTIONS.values() for label in labels[:4]).encode()
_HEADING = rb"(?P<level>#{1,6})%b" % _SPACES
_TITLE = rb"(?P<id>%b(?:%b))?(?P<title>[^\n]*)" % (_DECORATION, ID.encode())
_DATED_LINE = rb"(?P<dated>(?:[-*+]%b)?\**\[?20\d\d-\d\d-\d\d)" % _SPACES
_NOT_ORDINARY = rb"(?=[-#+*\[2`~< \t])(?!- [A-Z]|\*\*[^2\[]|### (?:%b)\r?\n)" % _USUAL_SECTIONS
_BEFORE_PROSE = rb"(?P<separator>---+)(?=\s{1,40}[^\s#])"
_MARKS = rb"\n%b(?:%b%b|%b|%b|%b|%b)" % (_NOT_ORDINARY, _HEADING, _TITLE, FENCE, COMMENT, _DATED_LINE, _BEFORE_PROSE)
_PART_OF_AN_ENTRY = (
    r"(?i)(?:(?:Root )?cause|Impact|Prevention|Workaround|Verification|Symptoms?|What happened"
    r"|根因|根本原因|原因|影响|现象)\s*$"
).encode()
_LOOK_AHEAD = 5000  # bytes
_LINE_LEVEL = 7  # a dated line ranks below every heading


_latest: list[tuple[bytes, Spans]] = []  # a write checks its result, and the index then reads the same bytes


def split(data: bytes) -> Spans:
    """The start and end of each entry. An entry's span takes in the separator that follows it."""
    for known, spans in _latest[:]:
        if known == data:
            return spans
    return _split_from(data, len(BOM) if data.startswith(BOM) else 0)


def split_changed(data: bytes, old: bytes, spans: Spans, begin: int, end: int) -> Spans:
    """Like `split`, given the spans of an older version of which only `old[begin:end]` has changed."""
    found = _patched(data, old, spans, begin, end) or split(data)
    _latest[:] = [(data, found)]
    return found


def _patched(data: bytes, old: bytes, spans: Spans, begin: int, end: int) -> Spans:
    """Split again only between the unchanged entries around the change. Empty if that might differ from the whole."""
    before, after, growth = bisect(spans, (begin, 0)) - 2, bisect(spans, (end + 1, 0)), len(data) - len(old)
    anchors = spans[before : before + 1] + spans[after : after + 1]
    # An ID opens an entry whatever came before it, but a fence or comment may pair with one far away.
    if before < 0 or not all(old.startswith((b"## [LRN-2", b"## [ERR-2", b"## [FEAT-2"), at) for at, _ in anchors):
        return []
    start, stop = spans[before][0], spans[after][1] if spans[after:] else len(old)
    if any(re.search(rb"```|~~~|<!--|-->", text) for text in (old[start:stop], data[start : stop + growth])):
        return []
    middle = [(start + left, start + right) for left, right in _split_from(data[start : stop + growth], 0)]
    rest = [(left + growth, right + growth) for left, right in spans[after:]]
    return spans[:before] + [span for span in middle if not rest or span[0] < rest[0][0]] + rest


def _split_from(data: bytes, skipped: int) -> Spans:
    # With a line feed in front, every mark starts with one, and a match's start is the line's offset in `data`.
    spans = _Splitter(b"\n" + data[skipped:]).run()
    return [(start + skipped, end + skipped) for start, end in spans] if skipped else spans


def _sections_in(text: bytes) -> set[str]:
    return {section_named(decode(title).strip()) for title in re.findall(rb"\n#{2,6}([^\n]{2,60})", text)} - {""}


class _Splitter:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.marks = re.compile(_MARKS)
        self.spans: list[tuple[int, int]] = []
        self.start = 0
        self.level = 0  # of the open entry; 0 outside entries
        self.has_id = False

    def run(self) -> list[tuple[int, int]]:
        position, search, text = 0, self.marks.search, self.text
        while mark := search(text, position):
            position = mark.end()
            if mark["level"]:
                self.heading(mark, len(mark["level"]))
            elif mark["fence"]:
                position = self.fence_end(mark) or position
            elif mark["comment"]:
                position = comment_end(text, position) or position
            elif mark["separator"]:
                self.separator(mark)
            elif self.level in (0, _LINE_LEVEL):
                self.open(mark.start(), _LINE_LEVEL, has_id=False)
        self.close(self.footer_start() if self.level else 0)
        return self.spans

    def heading(self, mark: re.Match[bytes], level: int) -> None:
        inside = 0 < self.level < level and level > 2
        if mark["id"]:
            if inside and not self.has_id and not self.text[self.start + 1 : mark.start()].partition(b"\n")[2].strip():
                self.level = 0  # a date with nothing of its own only groups the entries below it
            self.open(mark.start(), level, has_id=True)
        elif inside or (self.level and self.is_own_section(mark)):
            return
        elif re.match(rb"\d+[.)] ", mark["title"]) and self.goes_on_after(mark):
            return  # a numbered step
        elif level > 1 and self.is_entry(mark):
            self.open(mark.start(), level, has_id=False)
        elif level <= self.level and not self.goes_on_after(mark):
            self.close(mark.start())

    def separator(self, mark: re.Match[bytes]) -> None:
        """Prose after the separator of a complete entry is the file's, unless more of the entry follows."""
        before = self.text[max(self.start, mark.start() - _LOOK_AHEAD) : mark.start()]
        underlines = not re.search(rb"\n(?:\r?|[-*][^\n]*)\Z", before[-300:])
        if self.level and not underlines and "metadata" in _sections_in(before):
            after = self.ahead(mark, rb"\n#{1,%d}[ \t]" % self.level)
            fields = re.findall(rb"\n(?:- |\*\*){1,2}([\w\x80-\xff -]{2,30}?)\**(?::|\xef\xbc\x9a)", after)
            goes_on = b"\n#" in after or re.match(rb"\s*\**(?:Update|Resol|\xe6\x9b\xb4\xe6\x96\xb0)", after)
            if not goes_on and not any(field_named(decode(label)) for label in fields):
                gap = len(after) - len(after.lstrip())
                self.close(mark.end() + after.rfind(b"\n", 0, gap))

    def goes_on_after(self, mark: re.Match[bytes]) -> bool:
        """Whether a stray heading is named like a part of the entry, or is followed by sections that it still lacks."""
        if not self.has_id or self.is_separated(mark):
            return False
        if re.match(_PART_OF_AN_ENTRY, mark["title"]):
            return True
        later = _sections_in(self.ahead(mark, rb"\n---|\n#{1,6}%b%b(?:%b)" % (_SPACES, _DECORATION, ID.encode())))
        return bool(later) and later.isdisjoint(_sections_in(self.text[self.start : mark.start()][-_LOOK_AHEAD:]))

    def ahead(self, mark: re.Match[bytes], until: bytes) -> bytes:
        return re.split(until, self.text[mark.end() : mark.end() + _LOOK_AHEAD], maxsplit=1)[0]

    def is_separated(self, mark: re.Match[bytes]) -> bool:
        return self.text[max(0, mark.start() - 12) : mark.start()].rstrip().endswith(b"\n---")

    def is_own_section(self, mark: re.Match[bytes]) -> bool:
        """Some write `## Summary` under a `##` entry. After a separator it is the file's summary instead."""
        return not self.is_separated(mark) and bool(section_named(decode(mark["title"]).strip()))

    def is_entry(self, mark: re.Match[bytes]) -> bool:
        title = mark["title"]
        if re.search(_NOT_AN_ENTRY, title):
            return False
        if re.match(_DECORATION + b"(?:" + _DATE + b"|" + _NUMBERED + b")", title) or re.search(_DATE, title[-16:]):
            return True
        return bool(re.compile(_OPENS_WITH_FIELD).match(self.text, mark.end(), mark.end() + 200))

    def open(self, start: int, level: int, has_id: bool) -> None:
        self.close(start)
        self.start, self.level, self.has_id = start, level, has_id

    def close(self, end: int) -> None:
        if self.level == _LINE_LEVEL:
            # A dated line keeps its children and run-on lines, but not the prose that follows a gap.
            prose = re.compile(rb"\n[ \t\r]*\n(?=[^\s-]|- )").search(self.text, self.start + 1, end)
            end = prose.end() - 1 if prose else end
        bare = self.level and not self.has_id and end - self.start < 40
        if self.level and not (bare and not self.text[self.start : end + 1].strip(b"#[]-/.0123456789 \t\r\n")):
            self.spans.append((self.start, end))
        self.level = 0

    def footer_start(self) -> int:
        """A comment or an italic line after the last separator belongs to the file, not to its last entry."""
        tail = max(self.start, len(self.text) - 400)
        footer = re.compile(rb"\n---\s*\n(?=(?:<!--[^\n]*-->|[*_][^\n*_]+[*_])\s*\Z)").search(self.text, tail)
        return (footer.end() if footer else len(self.text)) - 1

    def fence_end(self, opener: re.Match[bytes]) -> int | None:
        """A fence left open in one entry must not pair with a fence of a later entry."""
        end = fence_end(self.text, opener)
        if end is None or not self.level or self.text.find(b"\n#", opener.end(), end) < 0:
            return end
        entries = re.compile(rb"\n#{1,6}[ \t]+" + _DECORATION + b"(?:" + ID.encode() + b"|" + _DATE + b")")
        if not entries.search(self.text, opener.end(), end):
            return end
        following = entries.search(self.text, end)
        rest = self.text[end : following.start() if following else len(self.text)]
        text_follows = not is_example(opener) and re.match(rb"\n[^\s#-]", rest)
        return None if text_follows or rest.count(b"\n" + opener["fence"]) % 2 else end
