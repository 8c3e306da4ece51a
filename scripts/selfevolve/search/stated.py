"""The lessons that a Markdown file states, each by itself, however the writer laid them out."""

from __future__ import annotations

import re

from ..base.dates import find_day
from ..base.digest import digest
from ..base.markdown import heading, is_rule
from ..base.text import one_line, words
from ..store.entry import LESSON, Entry
from ..store.notes import Block, Notes
from .lesson_words import (
    ADVICE,
    OCCASION,
    OTHER,
    PROBLEM,
    always_states_a_lesson,
    heads_lessons,
    heads_rules,
    is_about_the_file,
    reads_as_a_rule,
    role_of,
)
from .passages import is_table_rule
from .sources import INSTRUCTIONS, LESSON_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# How readily a part of a file is taken for a lesson.
_ONLY_LABELLED = 0
_RULES = 1  # also what reads as a rule
_BULLETS = 2  # also every bullet
_ALL = 3

_MARKER = r"\s*(?:>\s*)?(?:(?:[-*+•]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s)?)?"
_LABELLED = r"(?:\*\*|__)?([^*:：`|]{1,30}?)(?:\*\*|__)?\s?[:：](?:\*\*|__)?\s*"
_NUMBER_OR_DAY = (
    r"^\W*(?:[A-Z]{1,8}-\d[\w-]*|20\d\d\W\d\d?\W\d\d?|\d+[.)、])[\]\s:：—–|-]*|\s*[(（]20\d\d\W\d\d?\W\d\d?[)）]"
)
_WRITE_UP_KEYS = ("type", "problem_type", "symptoms", "root_cause", "applies_when")
_MAX_CHARS = 600
_LEAST_BYTES = 15
_DAY_CHARS = 14  # a day that opens a line, with brackets or stars


class Stated:
    """One lesson, on lines `start` to `end`."""

    def __init__(self, start: int, end: int, summary: str, action: str = "") -> None:
        self.start = start
        self.end = end
        self.summary = one_line(summary, _MAX_CHARS)
        self.action = one_line(action, _MAX_CHARS)
        # It stays the same when the lesson is moved, wrapped anew or made bold.
        self.tag = digest(" ".join(words(action or summary)))
        self.apply_when = ""
        self.topic = ""  # the heading above it, or its tags
        self.day = ""

    @property
    def advice(self) -> str:
        return self.action or self.summary

    def as_entry(self, path: str, day: str) -> Entry:
        entry = Entry()
        entry.kind = LESSON
        entry.path = path
        entry.tag = self.tag
        entry.summary = self.summary
        entry.action = self.action
        entry.apply_when = self.apply_when
        entry.tags = self.topic
        entry.last_seen = self.day or day
        return entry


class _Part:
    """A paragraph, a bullet with its children, a table row, or a section that is titled with a label."""

    def __init__(self, block: Block, text: str) -> None:
        self.block = block
        self.start = block.start
        self.end = block.end
        self.label = ""
        self.role = ""
        self.text = text
        match = re.match(_LABELLED, text)
        if match and role_of(match[1]):
            self.set_label(match[1])
            self.text = text[match.end() :]

    def set_label(self, label: str) -> None:
        self.label = label.strip().lower()
        self.role = role_of(label)


def stated_lessons(notes: Notes, kind: str) -> list[Stated]:
    """All that a lesson file advises, an instruction file's rules, and what any other note marks as a lesson."""
    write_up = _write_up(notes)
    if write_up:
        return [write_up]
    readiness = {LESSON_FILE: _ALL, INSTRUCTIONS: _RULES}.get(kind, _ONLY_LABELLED)
    found = _in_section(notes, notes.root, readiness, "")
    return [lesson for lesson in found if _says_something(lesson.advice)]


def _says_something(advice: str) -> bool:
    """Not a fragment, a placeholder, a lead-in or a bare link."""
    if advice.endswith((":", "：")) or re.match(r"\[[^\]]*\](?:\(|$)|[<(（].*[>)）]$|_.*_$", advice):
        return False
    return len(advice.encode(errors="replace")) >= _LEAST_BYTES and (" " in advice or not advice.isascii())


def _in_section(notes: Notes, section: Block, readiness: int, day: str) -> Iterator[Stated]:
    title = ""
    if section is not notes.root:
        title = heading(notes.lines[section.start])[1]
    if is_about_the_file(title) and readiness == _ALL:
        return
    if heads_lessons(title):
        readiness = _ALL
    elif readiness in (_RULES, _BULLETS):
        readiness = _BULLETS if heads_rules(title) else _RULES
    day = find_day(title) or day
    parts, subsections = _parts_of(notes, section)
    for lesson in _among_parts(notes, section, parts, re.sub(_NUMBER_OR_DAY, "", title).strip("*_ "), readiness):
        lesson.day = lesson.day or day
        yield lesson
    for subsection in subsections:
        yield from _in_section(notes, subsection, readiness, day)


def _parts_of(notes: Notes, parent: Block) -> tuple[list[_Part], list[Block]]:
    """What a section or a bullet holds, and its subsections that stand for themselves."""
    parts: list[_Part] = []
    subsections = []
    for block in parent.children:
        line = notes.lines[block.start]
        if block.kind == "section":
            part = _labelled_section(notes, block)
            if part:
                parts.append(part)
            else:
                subsections.append(block)
        elif block.kind in ("text", "bullet") and not is_rule(line):
            _add_part(parts, _Part(block, _text_of(notes, block)), line)
    return parts, subsections


def _add_part(parts: list[_Part], part: _Part, line: str) -> None:
    """A paragraph's next line goes with it, and so does the list under a label that has nothing after its colon."""
    if parts and not part.label and not line.startswith("|"):
        last = parts[-1]
        runs_on = part.block.kind == "text" and last.end == part.start and not line.startswith("**")
        is_listed = last.label and last.block.kind == "text" and part.block.kind == "bullet"
        if (runs_on and not last.text.startswith("|")) or is_listed or (last.label and not last.text):
            last.text = _joined([last.text, part.text], "; " if is_listed else " ")
            last.end = part.end
            return
    parts.append(part)


def _labelled_section(notes: Notes, section: Block) -> _Part | None:
    """`### Fix` is a part of the lesson above it. `## Lessons` is a list of them."""
    title = heading(notes.lines[section.start])[1]
    if section.depth < 3 or not role_of(title) or heads_lessons(title) and len(section.children) > 1:
        return None
    part = _Part(section, "")
    part.text = _opening_of(notes, section)
    part.set_label(title)
    return part


def _among_parts(notes: Notes, section: Block, parts: list[_Part], title: str, readiness: int) -> Iterator[Stated]:
    topic = ""
    if not heads_lessons(title) or len(words(title)) > 3:
        topic = title
    labelled = list(_labelled_lessons(parts, topic, readiness))
    yield from labelled
    if labelled and readiness == _ALL and topic and section.depth > 1:
        return  # the rest of a lesson's own section only tells its story
    plain = [part for part in parts if not part.label or (not labelled and readiness in (_RULES, _BULLETS))]
    is_essay = readiness == _ALL and not any(_stands_alone(notes, part) for part in plain)
    if is_essay and plain and topic and section.depth > 1:
        yield Stated(section.start, plain[-1].end, topic, plain[0].text)
        return
    header: list[str] = []
    for part in plain:
        if part.text.startswith("|"):
            header = header or _cells(part.text)
            lesson = _row(part, header, readiness)
        else:
            header = []
            lesson = _plain(notes, part, readiness)
        if lesson:
            lesson.topic = topic
            yield lesson


def _labelled_lessons(parts: list[_Part], title: str, readiness: int) -> Iterator[Stated]:
    """A label that comes again starts the next lesson."""
    runs: list[list[_Part]] = [[]]
    for part in parts:
        if part.label in [other.label for other in runs[-1]]:
            runs.append([])
        if part.label:
            runs[-1].append(part)
    for run in runs:
        advice = [part for part in run if part.role == ADVICE]
        if readiness != _ALL:
            advice = [part for part in advice if always_states_a_lesson(part.label)]
        if advice:
            yield _from_labels(run, advice, title)


def _from_labels(run: list[_Part], advice: list[_Part], title: str) -> Stated:
    action = _joined([part.text for part in advice], " ")
    summary = _joined([title, _first(run, PROBLEM)], ": ")
    lesson = Stated(run[0].start, run[-1].end, summary, action)
    if not summary:
        lesson = Stated(run[0].start, run[-1].end, action)
    lesson.apply_when = _first(run, OCCASION)
    return lesson


def _plain(notes: Notes, part: _Part, readiness: int) -> Stated | None:
    """A bullet or a paragraph with no label, though a bullet's children may have them."""
    children, _ = _parts_of(notes, part.block)
    first_line = _without_marker(notes.lines[part.start])
    for lesson in _labelled_lessons(children, re.sub(_NUMBER_OR_DAY, "", first_line.replace("**", "")), readiness):
        lesson.start = part.start
        return lesson
    if not _is_lesson(notes, part, readiness):
        return None
    lesson = Stated(part.start, part.end, part.text)
    lesson.day = find_day(part.text[:_DAY_CHARS])
    return lesson


def _is_lesson(notes: Notes, part: _Part, readiness: int) -> bool:
    if readiness == _ALL and _stands_alone(notes, part):
        return True
    if readiness == _BULLETS and part.block.kind == "bullet":
        return True
    return readiness != _ONLY_LABELLED and reads_as_a_rule(part.text)


def _stands_alone(notes: Notes, part: _Part) -> bool:
    if part.role == OTHER or re.match(r"\*\*[^*]{1,24}(?::\*\*|\*\*[:：])", part.text) and part.block.kind == "text":
        return False
    return part.block.kind == "bullet" or notes.lines[part.start].startswith(("|", "**"))


def _row(part: _Part, header: list[str], readiness: int) -> Stated | None:
    cells = _cells(part.text)
    if cells == header or is_table_rule(part.text):
        return None
    by_role: dict[str, str] = {}
    for label, cell in zip(header, cells):
        if role_of(label) != ADVICE or readiness != _ONLY_LABELLED or always_states_a_lesson(label):
            by_role.setdefault(role_of(label), cell)
    if ADVICE in by_role and PROBLEM in by_role:
        lesson = Stated(part.start, part.end, by_role[PROBLEM], by_role[ADVICE])
    elif ADVICE in by_role:
        lesson = Stated(part.start, part.end, by_role[ADVICE])
    elif readiness == _ALL and any(map(find_day, cells)):
        lesson = Stated(part.start, part.end, _joined([cell for cell in cells if not find_day(cell[:10])], " · "))
    else:
        return None
    lesson.apply_when = by_role.get(OCCASION, "")
    lesson.day = find_day(cells[0])
    return lesson


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]


def _write_up(notes: Notes) -> Stated | None:
    """A file that is one lesson: a host's note of one fact, or the write-up of one solved problem."""
    facts = _front_matter(notes)
    if not any(key in facts for key in ("title", *_WRITE_UP_KEYS)) or facts.get("type") in ("user", "reference"):
        return None
    sections = [block for block in notes.root.walk() if block.kind == "section"][1:]
    titled = {heading(notes.lines[block.start])[1].lower(): block for block in sections}
    parts, _ = _parts_of(notes, notes.root)
    advice = [_opening_of(notes, block) for title, block in titled.items() if role_of(title) == ADVICE]
    if facts.get("type") == "feedback" or _first(parts, OCCASION):
        advice.append(next((part.text for part in parts if not part.label), "") or facts.get("description", ""))
    if not advice or len(advice) > 3:
        return None
    summary = facts.get("description") or facts.get("title") or facts.get("name") or next(iter(titled), "")
    # What prevents a problem comes last in a write-up, and is the part that applies again.
    lesson = Stated(0, len(notes.lines), summary, advice[-1])
    occasions = [_first(parts, OCCASION), facts.get("applies_when", ""), facts.get("symptoms", "")]
    lesson.apply_when = one_line(_joined(occasions, " "), _MAX_CHARS)
    lesson.topic = facts.get("tags", "")
    lesson.day = find_day(facts.get("date", ""))
    return lesson


def _front_matter(notes: Notes) -> dict[str, str]:
    """Each key at any depth, with its value or the items of its list as plain text."""
    if not notes.root.children or notes.lines[0].strip() != "---":
        return {}
    facts: dict[str, str] = {}
    key = ""
    for line in notes.lines[1 : notes.root.children[0].end - 1]:
        match = re.match(r"\s*([\w-]+):(?:\s|$)", line)
        if match:
            key = match[1]
            line = line[match.end() :]
        facts[key] = _joined([facts.get(key, ""), line.strip("-[]>|\"' \t\r\n")], " ")
    return facts


def _opening_of(notes: Notes, section: Block) -> str:
    """A section's first paragraph, with the list that it opens."""
    texts: list[str] = []
    end = 0
    for block in section.children:
        if block.kind not in ("text", "bullet") or is_rule(notes.lines[block.start]):
            continue
        if texts and block.kind == "text" and block.start > end:
            break
        texts.append(_text_of(notes, block))
        end = block.end
    return " ".join(texts)


def _text_of(notes: Notes, block: Block) -> str:
    lines = [notes.lines[inner.start] for inner in block.walk() if inner.kind in ("text", "bullet")]
    return one_line(" ".join(map(_without_marker, lines)))


def _without_marker(line: str) -> str:
    return re.sub(f"^{_MARKER}", "", line).strip()


def _first(parts: list[_Part], role: str) -> str:
    return next((part.text for part in parts if part.role == role), "")


def _joined(texts: list[str], separator: str) -> str:
    return separator.join(filter(None, texts))
