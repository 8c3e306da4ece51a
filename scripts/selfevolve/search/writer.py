"""Putting chunks into an index and taking them out, with the counts that ranking needs."""

from __future__ import annotations

import json
import sqlite3
import sys
import time
from collections import Counter

from ..base.files import encode, printable
from .chunks import Chunk

_PROGRESS_EVERY = 2000


class Writer:
    def __init__(self, db: sqlite3.Connection, deadline: float) -> None:
        self.db = db
        self._deadline = deadline
        self.is_behind = False  # the deadline has kept some chunk out
        self._inserted = 0
        # By how much each count has changed.
        self._vocabulary: Counter[str] = Counter()
        self._chunks = 0
        self._terms = 0

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def insert(self, name: str, chunk: Chunk) -> int:
        """The new row."""
        terms = chunk.terms()
        columns = {"file": encode(name), "terms": terms, **_columns(chunk)}
        statement = f"INSERT INTO chunks({','.join(columns)}) VALUES (:{',:'.join(columns)})"
        row = self.db.execute(statement, columns).lastrowid or 0
        self.db.execute("INSERT INTO words(rowid, terms) VALUES (?, ?)", (row, terms))
        for mark, value in chunk.marks.items():
            self.db.execute("INSERT INTO marks VALUES (?, ?, ?)", (mark, row, printable(value)))
        words = terms.split()
        self._vocabulary.update(set(words))
        self._chunks += 1
        self._terms += len(words)
        self._inserted += 1
        if not self._inserted % _PROGRESS_EVERY:
            _show_progress(f"Indexing: {self._inserted:,} read")
        return row

    def delete(self, row: int) -> None:
        for (terms,) in self.db.execute("SELECT terms FROM chunks WHERE id = ?", (row,)).fetchall():
            self.db.execute("INSERT INTO words(words, rowid, terms) VALUES ('delete', ?, ?)", (row, terms))
            self.db.execute("DELETE FROM chunks WHERE id = ?", (row,))
            self.db.execute("DELETE FROM marks WHERE chunk = ?", (row,))
            words = terms.split()
            self._vocabulary.subtract(set(words))
            self._chunks -= 1
            self._terms -= len(words)

    def finish(self) -> None:
        changes = sorted(self._vocabulary.items())
        self.db.executemany("INSERT OR IGNORE INTO vocabulary VALUES (?, 0)", [(term,) for term, _ in changes])
        self.db.executemany(
            "UPDATE vocabulary SET chunks = chunks + ? WHERE term = ?", [(change, term) for term, change in changes]
        )
        self.db.execute("UPDATE totals SET chunks = chunks + ?, terms = terms + ?", (self._chunks, self._terms))
        if self._inserted >= _PROGRESS_EVERY:
            _show_progress(" " * 40 + "\r")


def _columns(chunk: Chunk) -> dict[str, object]:
    columns: dict[str, object] = {
        "form": chunk.form,
        "kind": chunk.kind,
        "day": chunk.day,
        "scope": printable(chunk.scope),
        "area": printable(chunk.area),
        "text": printable(chunk.text),
        "answer": printable(chunk.answer),
        "advises": chunk.advises,
        "retired": False,
    }
    entry = chunk.entry
    if entry:
        columns["key"] = printable(entry.key.lower())
        columns["name"] = printable(entry.id.upper())
        columns["tag"] = entry.tag
        columns["retired"] = entry.retired
        columns["facts"] = json.dumps(entry.facts(), separators=(",", ":"))
    return columns


def _show_progress(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        print(f"\r{text}", end="", file=sys.stderr, flush=True)
