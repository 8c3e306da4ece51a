"""The lessons that diaries state and the slips that they tell of, offered for recording.

Most lines that hold a word such as "failed" are status reports, plans or news. So a failure is offered only if the
line also gives a cause or a remedy, or if the store knows that failure already.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..base.dates import find_day
from ..base.text import excerpt
from ..entries.ledgers import Ledgers
from ..memory.diaries import Note
from ..search.similar import nearest
from ..store.entry import Entry
from ..store.workspace import GLOBAL, Workspace
from .item import ACTION, Item, quote, scope_option

_ALIKE = 0.4  # the cosine from which a note and an entry tell of the same thing
_NOTES_CHECKED = 100
_LONGEST_ARGUMENT = 500  # as long as a rule may be
_SHORTEST = 12  # bytes of UTF-8, which is four Chinese characters

_LESSON_IN_LINE = re.compile(
    r"(?i)(?:\b(?:lesson(?: learned)?|takeaway|gotcha|next time)|经验|教训|踩坑|学到了?) ?[:：] ?(?=\S)"
)
_NOT_OUR_PAST = re.compile(r"\b(?:to-?dos?|plans?|next steps|tomorrow|news|digest)\b|待办|计划|明日|新闻|资讯|摘录")
_NOT_A_STATEMENT = re.compile(
    r"```|\||\[[ x]\]|(?:user|assistant|system): |.*(?:[?？]$|\b(?:lrn|err)-\d{8})|(?:none|nothing|n/a)\b|暂无|无。?$"
)
_CORRECTION = re.compile(
    r"\b(?:corrected me|(?:owner|user) (?:corrected|pointed out|complained))"
    r"|(?:主人|用户|老板)(?:指出|纠正|批评)|被纠正"
    r"|\b(?:owner|user) (?:prefers|hates|dislikes|(?:said|told me|wants)\b.{0,30}\b(?:never|always|not to|from now on))"
    r"|(?:主人|用户|老板)(?:要求|说|强调|希望).{0,20}(?:以后|不要|必须|一律|每次)"
)
_MISTAKES_TITLE = re.compile(r"\bmistakes?\b|went wrong|错误|失误|犯错")
_SLIP = re.compile(
    r"\b(?:forgot|by mistake|my mistake|mistakenly|wrongly|accidentally|turn(?:s|ed) out|worked around)\b"
    r"|\b(?:root cause|workaround)(?: ?[:(]| was\b| is\b)"
    r"|误把|误删|误发|误以为|忘了|忘记|搞错|弄错|根因|原因是"
)
_FAILURE = re.compile(r"\b(?:fail(?:ed|s|ure)|errors?|wrong|broke|crashed|timed out)\b|失败|报错|错误|出错|超时|过期")
_NOT_A_FAILURE = re.compile(
    r"\b(?:no|0|zero|without|nothing) (?:\w+ )?(?:errors?|fail\w+|wrong)\b|\b(?:errors?|fail\w+)[:= ]+0\b"
    r"|\berror rate|(?:没有?|未|无)(?:发现|出现|任何)*(?:报错|错误|失败|超时)"
    r"|(?:失败|错误|报错)[:： ]*0|错误率|《[^》]{0,60}》"
)
_EXPLAINED = re.compile(
    r"\b(?:because|due to|caused by|fixed|solved|had to|again|failed (?:on|with))\b"
    r"|因为|由于|导致|改成|改用|换|修复|解决|又|再次|后.{0,4}(?:成功|正常)"
)


def diary_items(ledgers: Ledgers, notes: list[Note]) -> Iterator[Item]:
    """Newest first."""
    telling = {(note.text, note.action): note for note in notes if _is_telling(note)}
    newest = sorted(telling.values(), key=lambda note: note.day, reverse=True)
    for note in newest[:_NOTES_CHECKED]:
        entry = entry_like(ledgers, note)
        if entry and _has_counted(ledgers, entry, note):
            continue
        if entry and entry.key:
            yield _seen_again(ledgers.workspace, note, entry)
        elif _gives_advice(note):
            yield _stated_lesson(ledgers.workspace, note)
        elif note.is_lesson or _is_instructive(note):
            yield _slip(ledgers.workspace, note)


def entry_like(ledgers: Ledgers, note: Note) -> Entry | None:
    for score, entry in nearest(ledgers.index, note.text, note.action, limit=1):
        if score >= _ALIKE:
            # The index has it as it was before this run, which may have given it a key.
            return next(iter(ledgers.named(f"@{entry.tag}")), entry)
    return None


def _has_counted(ledgers: Ledgers, entry: Entry, note: Note) -> bool:
    linked = [entry]
    if entry.key:
        linked += ledgers.with_key(entry.key)
    return entry.retired or any(other.last_seen >= note.day for other in linked)


def _is_telling(note: Note) -> bool:
    if _NOT_A_STATEMENT.match(note.text.lower()) or len(note.text.encode(errors="replace")) < _SHORTEST:
        return False
    if note.is_lesson or _LESSON_IN_LINE.search(note.text):
        return True
    if _NOT_OUR_PAST.search(note.title.lower()):
        return False
    text = _NOT_A_FAILURE.sub("", note.text.lower())
    return any(cue.search(text) for cue in (_FAILURE, _SLIP, _CORRECTION))


def _gives_advice(note: Note) -> bool:
    """A bare line under "Mistakes" says what went wrong, and must not be delivered as if it were advice."""
    if note.action or _LESSON_IN_LINE.search(note.text):
        return True
    return note.is_lesson and not _MISTAKES_TITLE.search(note.title.lower())


def _is_instructive(note: Note) -> bool:
    return any(cue.search(note.text.lower()) for cue in (_EXPLAINED, _SLIP, _CORRECTION))


def _seen_again(workspace: Workspace, note: Note, entry: Entry) -> Item:
    text = workspace.say("Is this another case of {summary}?", summary=quote(entry.summary, 80))
    command = _record(note, entry.kind, "--key", entry.key, *scope_option(workspace, entry.scope))
    return Item("diary", note.text, text, command, entry.scope)


def _stated_lesson(workspace: Workspace, note: Note) -> Item:
    """The diary's own words are the advice, so the command needs no filling in."""
    options = list(scope_option(workspace, GLOBAL))
    _, *after_label = _LESSON_IN_LINE.split(note.text, maxsplit=1)
    action = note.action or "".join(after_label)
    if action:
        options += ["--action", _argument(action)]
    command = _record(note, "learning", *options)
    return Item("diary", note.text + note.action, workspace.say("Keep this lesson from the diary?"), command)


def _slip(workspace: Workspace, note: Note) -> Item:
    options = ["--action", ACTION, *scope_option(workspace, GLOBAL)]
    if _CORRECTION.search(note.text.lower()):
        text = workspace.say("Will this correction by the user matter again?")
        return Item("diary", note.text, text, _record(note, "learning", "--category", "correction", *options))
    return Item("diary", note.text, workspace.say("Could this happen again?"), _record(note, "error", *options))


def _record(note: Note, kind: str, *options: str) -> tuple[str, ...]:
    """A line of a diary leans on the title above it, and an entry must be understood alone."""
    summary = note.text
    if note.title and not note.is_lesson and not find_day(note.title) and note.title.lower() not in summary.lower():
        summary = f"{note.title}: {summary}"
    return ("record", kind, "--summary", _argument(summary), *options, "--task", note.day, "--today", note.day)


def _argument(text: str) -> str:
    """A leading dash would make it an option."""
    return excerpt(text, _LONGEST_ARGUMENT).lstrip("- ")
