"""How each file is cut into pieces: entries, lessons and passages."""

from __future__ import annotations

from itertools import accumulate

from ..base.dates import find_day
from ..base.files import decode, encode
from ..base.markdown import is_rule
from ..store import ledger, lessons
from ..store.entry import Entry
from ..store.entry_reader import is_project_scope, read_entry
from ..store.layout import Layout
from ..store.notes import Notes
from ..store.workspace import GLOBAL, MEMORY
from .commands import ADVISED, commands_advised, commands_named
from .render import lesson_line
from .tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Piece:
    """What the index keeps of one span. It depends only on the file's name and the span's bytes.

    `terms` has a tab between fields. A passage has one; an entry or lesson has occasion, summary, action and rest.
    """

    def __init__(self, kind: str, day: str, text: str, fields: list[str], entry: Entry | None = None) -> None:
        self.kind = kind
        self.day = day
        self.text = text
        self.terms = "\t".join([" ".join(terms(field)) for field in fields])
        self.entry = entry
        self.area = ""
        self.scope = entry.scope if entry else GLOBAL
        self.advises = bool(entry and _advises(entry))
        self.commands = commands_named(entry) if entry and self.advises else []
        if entry and entry.promoted_on:
            self.commands += [ADVISED + command for command in commands_advised(entry)]


def spans(kind: str, data: bytes) -> list[tuple[int, int]]:
    if kind == "ledger":
        return ledger.split(data)
    if kind == "skill":
        return [(0, len(data))] if data else []
    return lessons.split(data) if kind == "lesson" else _passages(data)


def read_piece(name: str, kind: str, data: bytes) -> Piece:
    text = decode(data)
    if kind == "ledger":
        entry = read_entry(text, name)
        return Piece(entry.kind, entry.last_seen, lesson_line(entry), _fields(entry, text), entry)
    if kind == "lesson":
        return _lesson(lessons.read_lesson(data))
    if kind == "skill":
        return _skill(name.split("/")[-2], lessons.read_lesson(data))
    return Piece(kind, "" if name == MEMORY else find_day(name), text.strip(), [text])


def _advises(entry: Entry) -> bool:
    """Whether it may be put before an agent unasked. A learning's summary is often its advice."""
    if entry.kind == "feature" or entry.status == "wont_fix":
        return False
    return bool(entry.action) or (entry.kind == "learning" and bool(entry.summary))


def _fields(entry: Entry, text: str) -> list[str]:
    """Its prose and what it is filed under, without the labels and counts that every entry has."""
    layout = Layout(text)
    bodies = (body for name, body in layout.bodies.items() if name not in ("summary", "action"))
    rest = [entry.id, entry.title, *(layout.lines[number] for body in bodies for number in body)]
    rest += [value for name in ("files", "where", "why") for value in layout.values(name)]
    occasion = [entry.apply_when, entry.tags, entry.area, entry.key.replace(".", " ").replace("-", " ")]
    return [" ".join(occasion), entry.summary, entry.action, " ".join([entry.key, *rest])]


def _lesson(lesson: dict[str, Any]) -> Piece:
    named = [("apply_when", "tags", "category"), ("title", "problem"), ("solution",)]
    rest = [name for name in lesson if not any(name in names for names in named)]
    fields = [lessons.lesson_text({name: lesson.get(name) for name in names}) for names in (*named, rest)]
    piece = Piece("lesson", find_day(str(lesson.get("date", ""))), lessons.lesson_text(lesson), fields)
    piece.area = str(lesson.get("area") or lesson.get("category") or "").lower()
    piece.scope = str(lesson["scope"]) if is_project_scope(str(lesson.get("scope"))) else GLOBAL
    piece.advises = bool(lesson.get("solution"))
    return piece


def _skill(name: str, facts: dict[str, Any]) -> Piece:
    """Only an approved skill is found, and only by its summary."""
    summary = lessons.lesson_text([name, *map(facts.get, ("description", "domain", "triggers"))])
    text = f"Skill {name}: {facts.get('description', '')} (load it with `skills show {name}`)"
    piece = Piece("skill", "", text, [summary if facts.get("status") == "approved" else ""])
    piece.area, piece.scope = str(facts.get("domain", "")).lower(), str(facts.get("scope", GLOBAL))
    return piece


def _passages(data: bytes) -> list[tuple[int, int]]:
    """A heading, a bullet, a paragraph or a fence each. Our own summaries are left out."""
    notes = Notes(decode(data))
    offsets = list(accumulate((len(encode(line)) for line in notes.lines), initial=len(encode(notes.bom))))
    found: list[list[int]] = []
    for block in list(notes.root.walk())[1:]:
        first = notes.lines[block.start]
        if block.kind == "comment" or is_rule(first) or "self-evolve:daily" in first:
            continue
        if block.kind == "managed":
            found += [[at, at + 1] for at in range(block.start, block.end) if not notes.lines[at].startswith("<!--")]
        elif block.kind == "text" and found and _continues(notes, found[-1], block.start):
            found[-1][1] += 1
        else:
            found.append([block.start, block.end if block.kind == "fence" else block.start + 1])
    return [(offsets[start], offsets[end]) for start, end in found if notes.lines[start].strip()]


def _continues(notes: Notes, passage: list[int], line: int) -> bool:
    return passage[1] == line and line - passage[0] < 12 and not notes.lines[passage[0]].startswith(("#", "|", "```"))
