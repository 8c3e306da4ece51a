"""The patterns, in bytes, by which the lines of a ledger show where an entry begins and ends."""

from __future__ import annotations

from ..base.markdown import COMMENT, FENCE
from .labels import ID, SECTIONS

SPACES = rb"(?:[ \t]|\xc2\xa0|\xe3\x80\x80)+"  # also no-break and full-width ones
DECORATION = rb"(?:[^\w\x80-\xff\n]|[\xe2\xef\xf0][\x80-\xbf]{2,3}){0,12}"  # brackets, stars and emoji
DATE = rb"20\d\d(?:[-/.]|\xe5\xb9\xb4)\d\d?(?:[-/.]|\xe6\x9c\x88)\d"
DECORATED_ID = rb"%b(?:%b)" % (DECORATION, ID.encode())

# Titles.
_NUMBERED = (
    r"(?:(?:Lesson|Learning|Error|Issue|Bug|Feature|Request|教训|经验|错误|问题) ?#?\d+|#?\d+(?:[.):]|、)"
    r"|(?:Lesson|Learning|Error|教训|错误)(?::|：) ?\S)"
).encode()
DATED_OR_NUMBERED = rb"%b(?:%b|%b)" % (DECORATION, DATE, _NUMBERED)
NUMBERED_STEP = rb"\d+[.)] "
NOT_AN_ENTRY = (
    r"YYYY|XXX|^(?:Totals?|Stats|Statistics|Index|Format|Template|Last [Uu]pdated|统计|索引|模板)[ -@\r]*$"
).encode()
PART_OF_AN_ENTRY = (
    r"(?i)(?:(?:Root )?cause|Impact|Prevention|Workaround|Verification|Symptoms?|What happened"
    r"|根因|根本原因|原因|影响|现象)\s*$"
).encode()

# What follows a title.
OPENS_WITH_FIELD = (
    r"\s*(?:[-*] )?\*\*(?:Logged|Date|Status|Priority|记录时间|时间|日期|状态|优先级)\**(?::|：)(?![^\n*]*\| \w)"
).encode()
LABEL = rb"\n(?:- |\*\*){1,2}([\w\x80-\xff -]{2,30}?)\**(?::|\xef\xbc\x9a)"
BOLD_LABEL = rb"\n(?:[-*] )?\*\*([^*:\n]{2,30}?)(?:\*\*)?(?::|\xef\xbc\x9a)(?![* ]*[\[<(])"
UPDATE = r"\s*\**(?:Update|Resol|更新)".encode()
ANY_HEADING = rb"\n#{1,6}[ \t]"
NEXT_ENTRY_OR_SEPARATOR = rb"\n---|\n#{1,6}%b%b" % (SPACES, DECORATED_ID)
ENTRY_HEADING = rb"\n#{1,6}[ \t]+(?:%b|%b%b)" % (DECORATED_ID, DECORATION, DATE)
FOOTER = rb"\n---\s*\n(?=(?:<!--[^\n]*-->|[*_][^\n*_]+[*_])\s*\Z)"
PROSE_AFTER_A_GAP = rb"\n[ \t\r]*\n(?=[^\s-]|- )"

# Every line that can open or close an entry. Passing over fields and the usual section headings inside the pattern
# makes splitting several times faster.
_USUAL_SECTIONS = "|".join(label for labels in SECTIONS.values() for label in labels[:4]).encode()
_NOT_ORDINARY = rb"(?=[-#+*\[2`~< \t])(?!- [A-Z]|\*\*[^2\[]|### (?:%b)\r?\n)" % _USUAL_SECTIONS
_HEADING = rb"(?P<level>#{1,6})%b(?P<id>%b)?(?P<title>[^\n]*)" % (SPACES, DECORATED_ID)
_DATED_LINE = rb"(?P<dated>(?:[-*+]%b)?\**\[?20\d\d-\d\d-\d\d)" % SPACES
_SEPARATOR_BEFORE_PROSE = rb"(?P<separator>---+)(?=\s{1,40}[^\s#])"
MARKS = rb"\n%b(?:%b|%b|%b|%b|%b)" % (_NOT_ORDINARY, _HEADING, FENCE, COMMENT, _DATED_LINE, _SEPARATOR_BEFORE_PROSE)
