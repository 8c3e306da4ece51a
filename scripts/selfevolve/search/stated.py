"""The lessons that a Markdown file states, each by itself, however the writer laid them out."""

from __future__ import annotations

import re
from unicodedata import normalize

from ..base.dates import find_day
from ..base.digest import digest
from ..base.markdown import heading
from ..base.text import clean, excerpt, words
from ..store.entry import LESSON, Entry
from ..store.labels import field_named, read_status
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
from .note_parts import (
    ALL,
    BULLETS,
    ONLY_LABELLED,
    RULES,
    Part,
    first_with,
    joined,
    opening_of,
    parts_of,
    without_marker,
)
from .passages import is_table_rule
from .sources import INSTRUCTIONS, LESSON_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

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
        self.summary = excerpt(summary, _MAX_CHARS)
        self.action = ""
        if action != summary:
            self.action = excerpt(action, _MAX_CHARS)
        # It stays the same when the lesson is moved, wrapped anew or made bold.
        self.tag = digest(" ".join(words(normalize("NFC", clean(action or summary)))))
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


def stated_lessons(notes: Notes, kind: str) -> list[Stated]:
    """All that a lesson file advises, an instruction file's rules, and what any other note marks as a lesson."""
    write_up = _write_up(notes)
    if write_up:
        return [write_up]
    readiness = {LESSON_FILE: ALL, INSTRUCTIONS: RULES}.get(kind, ONLY_LABELLED)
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
        _, title = heading(notes.lines[section.start][:_MAX_CHARS])
    if is_about_the_file(title) and readiness == ALL:
        return
    if heads_lessons(title):
        readiness = ALL
    elif readiness in (RULES, BULLETS):
        readiness = BULLETS if heads_rules(title) else RULES
    day = find_day(title) or day
    parts, subsections = parts_of(notes, section, readiness)
    for lesson in _among_parts(notes, section, parts, re.sub(_NUMBER_OR_DAY, "", title).strip("*_ "), readiness):
        lesson.day = lesson.day or day
        yield lesson
    for subsection in subsections:
        yield from _in_section(notes, subsection, readiness, day)


def _among_parts(notes: Notes, section: Block, parts: list[Part], title: str, readiness: int) -> Iterator[Stated]:
    topic = ""
    if not heads_lessons(title) or len(words(title)) > 3:
        topic = title
    labelled = list(_labelled_lessons(parts, topic, readiness))
    yield from labelled
    if labelled and readiness == ALL and topic and section.depth > 1:
        return  # the rest of a lesson's own section only tells its story
    plain = [part for part in parts if not part.label or (not labelled and readiness in (RULES, BULLETS))]
    is_essay = readiness == ALL and not any(_stands_alone(notes, part) for part in plain)
    if is_essay and plain and section.depth > 1:
        yield _lesson(section.start, plain[-1].end, topic, plain[0].text)
        return
    yield from _one_for_each_part(notes, plain, topic, readiness)


def _one_for_each_part(notes: Notes, parts: list[Part], topic: str, readiness: int) -> Iterator[Stated]:
    header: list[str] = []
    for part in parts:
        if part.text.startswith("|"):
            header = header or _cells(part.text)
            lesson = _row(part, header, readiness)
        else:
            header = []
            lesson = _plain(notes, part, readiness)
        if lesson:
            lesson.topic = topic
            yield lesson


def _labelled_lessons(parts: list[Part], title: str, readiness: int) -> Iterator[Stated]:
    """A label that comes again starts the next lesson."""
    runs: list[list[Part]] = [[]]
    for part in parts:
        if part.label in [other.label for other in runs[-1]]:
            runs.append([])
        if part.label:
            runs[-1].append(part)
    for run in runs:
        advice = [part for part in run if part.role == ADVICE]
        if readiness != ALL:
            advice = [part for part in advice if always_states_a_lesson(part.label)]
        if advice and not any(map(_withdraws, run)):
            yield _from_labels(run, advice, title)


def _withdraws(part: Part) -> bool:
    return field_named(part.label) == "status" and read_status(part.text) in ("superseded", "deprecated", "wont_fix")


def _from_labels(run: list[Part], advice: list[Part], title: str) -> Stated:
    action = joined([part.text for part in advice], " ")
    summary = joined([title, first_with(run, PROBLEM)], ": ")
    lesson = _lesson(run[0].start, run[-1].end, summary, action)
    lesson.apply_when = first_with(run, OCCASION)
    return lesson


def _lesson(start: int, end: int, summary: str, advice: str) -> Stated:
    """Advice with nothing said about it is its own summary."""
    if summary:
        return Stated(start, end, summary, advice)
    return Stated(start, end, advice)


def _plain(notes: Notes, part: Part, readiness: int) -> Stated | None:
    """A bullet or a paragraph with no label, though a bullet's children may have them."""
    children, _ = parts_of(notes, part.block, readiness)
    first_line = without_marker(notes.lines[part.start][:_MAX_CHARS])
    for lesson in _labelled_lessons(children, re.sub(_NUMBER_OR_DAY, "", first_line.replace("**", "")), readiness):
        lesson.start = part.start
        return lesson
    if not _is_lesson(notes, part, readiness):
        return None
    lesson = Stated(part.start, part.end, part.text)
    lesson.day = find_day(part.text[:_DAY_CHARS])
    return lesson


def _is_lesson(notes: Notes, part: Part, readiness: int) -> bool:
    if readiness == ALL and _stands_alone(notes, part):
        return True
    if readiness == BULLETS and part.block.kind == "bullet":
        return True
    return readiness != ONLY_LABELLED and reads_as_a_rule(part.text)


def _stands_alone(notes: Notes, part: Part) -> bool:
    if part.role == OTHER or re.match(r"\*\*[^*]{1,24}(?::\*\*|\*\*[:：])", part.text) and part.block.kind == "text":
        return False
    return part.block.kind == "bullet" or notes.lines[part.start].startswith(("|", "**"))


def _row(part: Part, header: list[str], readiness: int) -> Stated | None:
    cells = _cells(part.text)
    if cells == header or is_table_rule(part.text):
        return None
    by_role: dict[str, str] = {}
    for label, cell in zip(header, cells):
        if role_of(label) != ADVICE or readiness != ONLY_LABELLED or always_states_a_lesson(label):
            by_role.setdefault(role_of(label), cell)
    if ADVICE in by_role:
        lesson = _lesson(part.start, part.end, by_role.get(PROBLEM, ""), by_role[ADVICE])
    elif readiness == ALL and any(map(find_day, cells)):
        lesson = Stated(part.start, part.end, joined([cell for cell in cells if not find_day(cell[:10])], " · "))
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
    parts, _ = parts_of(notes, notes.root, ALL)
    advice = [opening_of(notes, block) for title, block in titled.items() if role_of(title) == ADVICE]
    if facts.get("type") == "feedback" or first_with(parts, OCCASION):
        advice.append(next((part.text for part in parts if not part.label), "") or facts.get("description", ""))
    if not advice or len(advice) > 3:
        return None
    summary = facts.get("description") or facts.get("title") or facts.get("name") or next(iter(titled), "")
    # What prevents a problem comes last in a write-up, and is the part that applies again.
    lesson = Stated(0, len(notes.lines), summary, advice[-1])
    occasions = [first_with(parts, OCCASION), facts.get("applies_when", ""), facts.get("symptoms", "")]
    lesson.apply_when = excerpt(joined(occasions, " "), _MAX_CHARS)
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
        facts[key] = joined([facts.get(key, ""), line.strip("-[]>|\"' \t\r\n")], " ")
    return facts
