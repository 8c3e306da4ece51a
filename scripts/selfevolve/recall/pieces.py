"""Which files are searched, and how each is cut into pieces: entries, lessons and passages."""

from __future__ import annotations

from itertools import accumulate

from ..store import ledger, lessons
from ..store.dates import find_day
from ..store.entry import Entry
from ..store.entry_reader import is_project_scope, read_entry
from ..store.files import decode, encode
from ..store.hot import Notes
from ..store.layout import Layout
from ..store.markdown import is_rule
from ..store.workspace import GLOBAL, MEMORY
from .tokens import terms


class Piece:
    """What the index keeps of one span. It depends only on the file's name and the span's bytes."""

    def __init__(self, kind: str, day: str, text: str, searched: str, entry: Entry | None = None) -> None:
        self.kind = kind
        self.day = day
        self.text = text
        self.terms = terms(searched)
        self.entry = entry
        self.area = ""
        self.scope = entry.scope if entry else GLOBAL


def spans(kind: str, data: bytes) -> list[tuple[int, int]]:
    if kind == "ledger":
        return ledger.split(data)
    return lessons.split(data) if kind == "lesson" else _passages(data)


def read_piece(name: str, kind: str, data: bytes) -> Piece:
    text = decode(data)
    if kind == "ledger":
        entry = read_entry(text, name)
        return Piece(entry.kind, entry.last_seen, lesson_line(entry), _searched(entry, text), entry)
    if kind == "lesson":
        lesson = lessons.read_lesson(data)
        text = lessons.lesson_text(lesson)
        piece = Piece(kind, find_day(str(lesson.get("date", ""))), text, text)
        piece.area = str(lesson.get("area") or lesson.get("category") or "").lower()
        piece.scope = str(lesson["scope"]) if is_project_scope(str(lesson.get("scope"))) else GLOBAL
        return piece
    return Piece(kind, "" if name == MEMORY else find_day(name), text.strip(), text)


def lesson_line(entry: Entry) -> str:
    """What an entry has to say now; advice that was replaced is no part of it."""
    return entry.summary + (f" → {entry.action}" if entry.action else "")


def _searched(entry: Entry, text: str) -> str:
    """Its prose and what it is filed under, without the labels and counts that every entry has."""
    layout = Layout(text)
    prose = [layout.lines[number] for body in layout.bodies.values() for number in body]
    fields = [value for name in ("summary", "action", "files", "where", "why") for value in layout.values(name)]
    return " ".join([entry.id, entry.title, entry.key, entry.area, entry.apply_when, entry.tags, *fields, *prose])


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
