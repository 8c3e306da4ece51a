"""Bringing the index up to date with one changed file, reading only the pieces that are new."""

from __future__ import annotations

import json
import sqlite3
import time
import zlib
from array import array

from ..store.files import encode, printable
from .pieces import read_piece, spans

WIDTH = 5  # numbers for each piece in a layout: digest, row, line, start, end


def reindex(
    db: sqlite3.Connection, name: str, kind: str, data: bytes, old: array[int], deadline: float
) -> tuple[array[int], bool]:
    """The file's new layout, and whether it was finished before the deadline."""
    unclaimed: dict[int, list[int]] = {}
    for known, row in zip(old[0::WIDTH], old[1::WIDTH]):
        unclaimed.setdefault(known, []).append(row)
    numbers: list[int] = []
    view, line, counted, finished = memoryview(data), 1, 0, True
    for start, end in spans(kind, data):
        line += data.count(b"\n", counted, start)
        counted, known = start, digest(view[start:end])
        if unclaimed.get(known):
            numbers += (known, unclaimed[known].pop(), line, start, end)
        elif time.monotonic() < deadline:
            numbers += (known, _insert(db, name, kind, data[start:end]), line, start, end)
        else:
            finished = False
    gone = [(row,) for rows in unclaimed.values() for row in rows]
    db.executemany("INSERT INTO words(words, rowid, terms) SELECT 'delete', id, terms FROM pieces WHERE id = ?", gone)
    db.executemany("DELETE FROM pieces WHERE id = ?", gone)
    return array("q", numbers), finished


def digest(data: bytes | memoryview) -> int:
    return zlib.crc32(data) << 30 | len(data)


def _insert(db: sqlite3.Connection, name: str, kind: str, data: bytes) -> int:
    piece = read_piece(name, kind, data)
    entry, terms = piece.entry, " ".join(piece.terms)
    labels = (entry.area, entry.key.lower(), entry.id.upper(), entry.tag) if entry else ("", "", "", "")
    texts = map(printable, (piece.kind, piece.day, piece.scope, *labels))
    facts = entry and json.dumps(vars(entry), separators=(",", ":"))
    values = (encode(name), *texts, bool(entry and entry.retired), facts, terms, printable(piece.text))
    row = db.execute("INSERT INTO pieces VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values).lastrowid or 0
    db.execute("INSERT INTO words(rowid, terms) VALUES (?, ?)", (row, terms))
    return row
