"""What the index keeps of each entry, lesson, skill and passage."""

from __future__ import annotations

import json

from ..base.dates import find_day
from ..base.digest import checksum
from ..base.files import decode, encode
from ..base.private import without_private
from ..store import lessons
from ..store.entry import Entry
from ..store.entry_reader import read_entry
from ..store.workspace import GLOBAL, MEMORY
from . import database
from .command_wording import command_lines
from .origin import Origin
from .sources import LEDGER, LESSON_FILE, SKILL
from .tokens import terms
from .worded import worded_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .passages import Passage

MAX_LESSON_BYTES = 1 << 20  # a larger note is searched, but a hook could not wait for its lessons to be read


class Source:
    """A file that is being indexed."""

    def __init__(self, name: str, kind: str, only_lessons: bool = False) -> None:
        self.name = name
        self.kind = kind
        self.only_lessons = only_lessons
        self.is_json = name.lower().endswith(".jsonl")
        self.day = ""
        if name != MEMORY and kind != LEDGER:
            self.day = find_day(name.rpartition("/")[2])


class Chunk:
    """A passage has one field to be searched. An entry has five: occasion, summary, action, examples and the rest."""

    def __init__(self, form: str, kind: str, text: str, fields: list[str]) -> None:
        self.form = form
        self.kind = kind
        self.text = text
        self.fields = fields
        self.answer = ""
        self.line = 0
        self.size = 1  # in lines
        self.day = ""
        self.area = ""
        self.scope = GLOBAL
        self.entry: Entry | None = None
        self.advises = False  # it may be put before an agent unasked
        self.marks: dict[str, str] = {}

    def terms(self) -> str:
        """With a tab between fields, and a line feed between examples."""
        return "\t".join(map(_field_terms, self.fields))

    def digest(self) -> int:
        content = encode("\t".join([self.scope, self.day, self.text, self.answer, *self.fields]))
        return checksum(content) << 30 | len(content)


def _field_terms(field: str) -> str:
    return "\n".join([" ".join(terms(part)) for part in field.split("\0")])


def read_chunk(source: Source, data: bytes, group_day: str) -> Chunk:
    """An entry of a ledger, a line of a JSON lessons file, or a whole skill."""
    if source.kind == SKILL:
        return _skill(source.name, data)
    if source.kind == LEDGER:
        text = decode(data)
        entry = read_entry(text, source.name, group_day)
        chunk = _of_entry(database.LEDGER_ENTRY, entry, _rest_of(entry, text))
        chunk.marks = _marks(entry, text)
        chunk.marks[database.BRIEF] = json.dumps(entry.brief_facts(), separators=(",", ":"))
        return chunk
    entry = lessons.read_lesson_entry(data, source.name)
    chunk = _of_entry(database.JSON_LINE, entry, lessons.lesson_text(lessons.read_lesson(data)))
    chunk.advises &= is_json_object(data)
    chunk.marks = _marks(entry, "")
    return chunk


def is_json_object(line: bytes) -> bool:
    """Any other line of a JSON lessons file can be searched, but may be a comment or a fragment."""
    try:
        return isinstance(json.loads(decode(line).lstrip("\ufeff")), dict)
    except (ValueError, RecursionError):
        return False


def in_markdown(source: Source, data: bytes) -> list[Chunk]:
    """A note's passages, or only the lessons that it states."""
    if source.only_lessons:
        return loose_lessons(source, data, 1, source.kind)
    from ..store.notes import Notes
    from .passages import passages_in

    return [_of_passage(source, source.kind, passage, 1) for passage in passages_in(Notes(public_text(data)))]


def outside_entries(source: Source, data: bytes, first_line: int) -> list[Chunk]:
    """What a ledger says between its entries: tables, plain bullets and prose. Those that advise are lessons."""
    if not any(line.strip(b"-\r \t") and not line.startswith(b"#") for line in data.split(b"\n")):
        return []
    from ..store.notes import Notes
    from .passages import passages_in

    found = loose_lessons(source, data, first_line)
    taken = {line for chunk in found for line in range(chunk.line, chunk.line + chunk.size)}
    for passage in passages_in(Notes(public_text(data))):
        if first_line + passage.start not in taken and not passage.text.startswith("# "):
            found.append(_of_passage(source, "memory", passage, first_line))
    return found


def loose_lessons(source: Source, data: bytes, first_line: int, kind: str = LESSON_FILE) -> list[Chunk]:
    """The lessons that some Markdown states, which are no entries."""
    if len(data) > MAX_LESSON_BYTES:
        return []
    from ..store.notes import Notes
    from .stated import stated_lessons

    notes = Notes(public_text(data))
    found = []
    for lesson in stated_lessons(notes, kind):
        # Where lessons alone are indexed, the rest of their words is found through the passages.
        rest = ""
        if not source.only_lessons:
            rest = "".join(notes.lines[lesson.start : lesson.end])
        chunk = _of_entry(database.MARKDOWN, lesson.as_entry(source.name, source.day), rest)
        chunk.line = first_line + lesson.start
        chunk.size = lesson.end - lesson.start
        found.append(chunk)
    return found


def public_text(data: bytes) -> str:
    """A note without what stands between `<private>` tags. Every line keeps its number."""
    text = decode(data)
    public = without_private(text)
    if public == text:
        return text
    kept = set(public.split("\n"))
    lines = []
    for line in text.split("\n"):
        if line in kept:
            lines.append(line)
        elif without_private(line) != line:
            lines.append(without_private(line))
        else:
            lines.append("")
    return "\n".join(lines)


def _of_passage(source: Source, kind: str, passage: Passage, first_line: int) -> Chunk:
    chunk = Chunk(database.MARKDOWN, kind, passage.text, [passage.text.replace("\0", " ")])
    chunk.answer = passage.answer
    chunk.line = first_line + passage.start
    chunk.day = source.day
    return chunk


def _of_entry(form: str, entry: Entry, rest: str) -> Chunk:
    key_words = entry.key.replace(".", " ").replace("-", " ")
    occasion = " ".join([entry.apply_when, entry.tags, entry.area, key_words])
    fields = [occasion, entry.summary, entry.action, "\0".join([*entry.examples, *entry.also_said]), rest]
    chunk = Chunk(form, entry.kind, entry.summary, fields)
    chunk.entry = entry
    chunk.day = entry.last_seen
    chunk.area = entry.area
    chunk.scope = entry.scope
    chunk.advises = entry.in_force and _has_advice(entry) and not entry.holds_several
    return chunk


def _has_advice(entry: Entry) -> bool:
    """A learning's summary is often its advice. An error's is only the mistake."""
    if entry.action:
        return True
    return entry.kind != "error" and bool(entry.summary)


def _marks(entry: Entry, text: str) -> dict[str, str]:
    marks = {}
    if entry.imported_from:
        marks[database.IMPORTED] = Origin.parse(entry.imported_from).tag
    if entry.retired:
        return marks
    if entry.holds_several and entry.in_force:
        marks[database.SEVERAL] = entry.scope
    lines = command_lines(entry, text)
    if entry.checks or entry.files or lines:
        marks[database.CHECKED] = "\n".join(lines)
    if entry.by_owner and entry.advice and entry.in_force:
        marks[database.OWNERS] = f"{entry.scope}\t{entry.last_seen}"
    return marks


def _rest_of(entry: Entry, text: str) -> str:
    """Every word that the other fields lack, without the labels and counts that every entry has."""
    said = {line.strip() for line in f"{entry.summary}\n{entry.action}".split("\n")}
    lines = [line for line in worded_lines(text) if line not in said]
    return "\n".join([entry.key, entry.id, entry.title, *lines])


def _skill(path: str, data: bytes) -> Chunk:
    """Only an approved skill is found, and only by its summary."""
    name = path.split("/")[-2]
    facts = lessons.read_lesson(data)
    summary = ""
    if facts.get("status") == "approved":
        summary = lessons.lesson_text([name, *map(facts.get, ("description", "domain", "triggers"))])
    text = f"Skill {name}: {facts.get('description', '')} (load it with `skills show {name}`)"
    chunk = Chunk(database.JSON_LINE, SKILL, text, [summary])
    chunk.area = str(facts.get("domain", "")).lower()
    chunk.scope = str(facts.get("scope", GLOBAL))
    return chunk
