"""Bringing the index up to date with changed files, reading only the pieces that are new."""

from __future__ import annotations

import json
import sys
import time
import zlib
from array import array
from collections import Counter

from ..base.files import encode, printable
from .chunks import read_piece, spans
from .index import WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3

_PROGRESS_EVERY = 2000


class Writer:
    def __init__(self, db: sqlite3.Connection, deadline: float) -> None:
        self.db = db
        self.deadline = deadline
        self.vocabulary: Counter[str] = Counter()
        self.pieces = self.terms = self.read = 0

    def reindex(self, name: str, kind: str, data: bytes, old: memoryview) -> tuple[memoryview, bool]:
        """The file's new layout, and whether it was finished before the deadline."""
        unclaimed = dict(zip(old[0::WIDTH], old[1::WIDTH]))
        numbers: list[int] = []
        view, line, counted, finished = memoryview(data), 1, 0, True
        for start, end in spans(kind, data):
            line += data.count(b"\n", counted, start)
            counted, digest = start, zlib.crc32(view[start:end]) << 30 | end - start
            row = unclaimed.pop(digest, 0) or self._insert(name, kind, data[start:end])
            if row:
                numbers += (digest, row, line, start, end)
            else:
                finished = False
        for row in set(old[1::WIDTH]).difference(numbers[1::WIDTH]):
            self._delete(row)
        return memoryview(array("q", numbers)), finished

    def finish(self) -> None:
        changes = sorted(self.vocabulary.items())
        self.db.executemany("INSERT OR IGNORE INTO vocabulary VALUES (?, 0)", [change[:1] for change in changes])
        self.db.executemany("UPDATE vocabulary SET pieces = pieces + ? WHERE term = ?", [row[::-1] for row in changes])
        self.db.execute("UPDATE totals SET pieces = pieces + ?, terms = terms + ?", (self.pieces, self.terms))
        if self.read >= _PROGRESS_EVERY:
            _show_progress(" " * 40 + "\r")

    def _insert(self, name: str, kind: str, data: bytes) -> int:
        """The new piece's row; 0 once the deadline has passed."""
        if time.monotonic() > self.deadline:
            return 0
        piece = read_piece(name, kind, data)
        entry, terms = piece.entry, piece.terms.split()
        labels = (entry.area, entry.key.lower(), entry.id.upper(), entry.tag) if entry else (piece.area, "", "", "")
        texts = map(printable, (piece.kind, piece.day, piece.scope, *labels))
        facts = entry and json.dumps(vars(entry), separators=(",", ":"))
        flags = (bool(entry and entry.retired), piece.advises, printable("\n".join(piece.commands)) or None)
        values = (encode(name), *texts, *flags, facts, piece.terms, printable(piece.text))
        row = self.db.execute(f"INSERT INTO pieces VALUES (NULL{', ?' * len(values)})", values).lastrowid
        self.db.execute("INSERT INTO words(rowid, terms) VALUES (?, ?)", (row, piece.terms))
        self.vocabulary.update(set(terms))
        self.pieces, self.terms, self.read = self.pieces + 1, self.terms + len(terms), self.read + 1
        if not self.read % _PROGRESS_EVERY:
            _show_progress(f"Indexing: {self.read:,} read")
        return row or 0

    def _delete(self, row: int) -> None:
        for (terms,) in self.db.execute("SELECT terms FROM pieces WHERE id = ?", (row,)).fetchall():
            self.db.execute("INSERT INTO words(words, rowid, terms) VALUES ('delete', ?, ?)", (row, terms))
            self.db.execute("DELETE FROM pieces WHERE id = ?", (row,))
            self.vocabulary.subtract(set(terms.split()))
            self.pieces, self.terms = self.pieces - 1, self.terms - len(terms.split())


def _show_progress(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"\r{text}", end="", file=sys.stderr, flush=True)
