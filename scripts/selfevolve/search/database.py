"""The tables of an index, and the file that holds them."""

from __future__ import annotations

import sqlite3

from ..base.files import decode, encode
from .layouts import IndexedFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# What a chunk was read from.
LEDGER_ENTRY = "entry"
JSON_LINE = "json"
MARKDOWN = "markdown"

_SCHEMA = (
    """CREATE TABLE files(
        name BLOB PRIMARY KEY, signature TEXT, checksum INT, size INT, lines INT, layout BLOB, loose BLOB)""",
    """CREATE TABLE chunks(
        id INTEGER PRIMARY KEY, file BLOB, form TEXT, kind TEXT, day TEXT, scope TEXT, area TEXT, key TEXT,
        name TEXT, tag TEXT, retired INT, advises INT, facts TEXT, terms TEXT, text TEXT, answer TEXT)""",
    # What hooks and upkeep ask of many entries at once, apart from the chunks so that little is read.
    "CREATE TABLE marks(mark TEXT, chunk INT, value TEXT, PRIMARY KEY(mark, chunk)) WITHOUT ROWID",
    "CREATE INDEX by_chunk ON marks(chunk)",
    "CREATE INDEX by_key ON chunks(key) WHERE facts IS NOT NULL",
    "CREATE INDEX by_name ON chunks(name) WHERE facts IS NOT NULL",
    "CREATE INDEX by_tag ON chunks(tag) WHERE facts IS NOT NULL",
    "CREATE INDEX by_day ON chunks(day) WHERE facts IS NULL",
    "CREATE VIRTUAL TABLE words USING fts5(terms, content=chunks, content_rowid=id, tokenize=ascii)",
    # FTS5 can count a term's chunks too, but only by reading them all.
    "CREATE TABLE vocabulary(term TEXT PRIMARY KEY, chunks INT) WITHOUT ROWID",
    "CREATE TABLE totals AS SELECT 0 AS chunks, 0 AS terms",
)

# The marks.
BRIEF = "brief"
SEVERAL = "several"
CHECKED = "checked"
OWNERS = "owners"
IMPORTED = "imported"


def prepare(db: sqlite3.Connection, stamp: int) -> None:
    """Make the tables unless they are there. On an outdated index CREATE fails, and the caller discards it."""
    db.execute("PRAGMA synchronous = OFF")
    if _stamp_in(db) == stamp:
        return
    db.execute("BEGIN IMMEDIATE")
    # Another process may have made them while this one waited.
    if _stamp_in(db) != stamp:
        for statement in _SCHEMA:
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {stamp}")
    db.execute("COMMIT")


def _stamp_in(db: sqlite3.Connection) -> int:
    (stamp,) = db.execute("PRAGMA user_version").fetchone()
    return int(stamp)


def known_signatures(db: sqlite3.Connection) -> dict[str, str]:
    """What each file looked like when it was indexed; '' if it must be read again."""
    return {decode(name): signature for name, signature in db.execute("SELECT name, signature FROM files")}


def load_file(db: sqlite3.Connection, name: str) -> IndexedFile:
    query = "SELECT checksum, size, lines, layout, loose FROM files WHERE name = ?"
    row = db.execute(query, (encode(name),)).fetchone()
    return IndexedFile(*row or ())


def save_file(db: sqlite3.Connection, name: str, signature: str, file: IndexedFile) -> None:
    values = (encode(name), signature, file.checksum, file.size, file.lines, file.layout.packed, file.loose.packed)
    db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?)", values)


def marked(db: sqlite3.Connection, mark: str) -> list[tuple[int, str]]:
    """The row of each chunk that has this mark, and the mark's value."""
    return db.execute("SELECT chunk, value FROM marks WHERE mark = ?", (mark,)).fetchall()


def among(rows: Iterable[int]) -> str:
    """The condition that a chunk is one of these."""
    return f"id IN ({','.join(map(str, rows))})"
