"""The disposable SQLite index. Deleted, corrupt or read-only, it changes no answer."""

from __future__ import annotations

import json
import os
import time
import zlib
from itertools import accumulate

from ..base.errors import Refusal
from ..base.files import decode, encode, names_in, printable, read_document, remove
from ..base.lock import PATIENCE
from ..store.entry import Entry
from ..store.workspace import Workspace
from .sources import ENTRIES, is_settled, signature_of, sources, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    import sqlite3
    from collections.abc import Callable, Collection
    from typing import TypeVar

    from .refresh import Writer

    T = TypeVar("T")
else:
    import _sqlite3 as sqlite3  # the package adds only date adapters, whose imports a hook cannot afford

_SCHEMA = (
    "CREATE TABLE files(name BLOB PRIMARY KEY, signature TEXT, checksum INT, lines INT, layout BLOB)",
    "CREATE TABLE pieces(id INTEGER PRIMARY KEY, file BLOB, kind TEXT, day TEXT, scope TEXT, area TEXT, key TEXT,"
    " name TEXT, tag TEXT, retired INT, advises INT, commands TEXT, facts TEXT, terms TEXT, text TEXT)",
    "CREATE INDEX by_key ON pieces(key) WHERE facts IS NOT NULL",
    "CREATE INDEX by_name ON pieces(name) WHERE facts IS NOT NULL",
    "CREATE INDEX by_tag ON pieces(tag) WHERE facts IS NOT NULL",
    "CREATE INDEX by_day ON pieces(day) WHERE facts IS NULL",
    "CREATE INDEX by_command ON pieces(commands) WHERE commands IS NOT NULL",
    "CREATE VIRTUAL TABLE words USING fts5(terms, content=pieces, content_rowid=id, tokenize=ascii)",
    # FTS5 can count a term's pieces too, but only by reading them all.
    "CREATE TABLE vocabulary(term TEXT PRIMARY KEY, pieces INT) WITHOUT ROWID",
    "CREATE TABLE totals AS SELECT 0 AS pieces, 0 AS terms",
)
WIDTH = 5  # numbers for each piece in a layout: digest, row, line, start, end
_POSTINGS = 1000  # how many matches one query may rank
_MATCHING = "FROM words CROSS JOIN pieces ON id = words.rowid WHERE words MATCH ? AND NOT retired AND"


class Index:
    """One shelf of one store, up to date and unchanging while a question is being answered."""

    def __init__(self, db: sqlite3.Connection, workspace: Workspace, shelf: str) -> None:
        self.db = db
        self.workspace = workspace
        self.shelf = shelf
        self.sources = sources(workspace, shelf)
        self.skipped: list[str] = []  # why a diary or another note could not be read
        self._writer: Writer | None = None
        self._layouts: dict[str, memoryview] = {}
        self._positions: dict[str, dict[int, int]] = {}

    def entries(self, condition: str = "1", *values: object) -> list[Entry]:
        """The entries that meet an SQL condition on `pieces`, in file order."""
        entries = self.unplaced(condition, *values)
        for entry in entries:
            entry.line = self.place(entry.path, entry.row)[0]
        order = {name: number for number, name in enumerate(self.sources)}
        return sorted(entries, key=lambda entry: (order[entry.path], entry.line))

    def with_key(self, key: str) -> list[Entry]:
        """In any letter case and any scope, retired entries too."""
        return self.entries("key = ?", printable(key.lower()))

    def with_id(self, identifier: str) -> list[Entry]:
        return self.entries("name = ?", printable(identifier.upper()))

    def with_tag(self, tag: str) -> list[Entry]:
        return self.entries("tag = ?", printable(tag.lower()))

    def keyed(self) -> list[Entry]:
        return self.entries("key != ''")

    def with_checks(self) -> list[Entry]:
        """The entries that carry checks or name files, in any scope, retired ones aside."""
        return self.entries("""NOT retired AND (facts LIKE '%"checks":["%' OR facts LIKE '%"files":["%')""")

    def live_keys(self) -> list[str]:
        """In lower case."""
        query = "SELECT DISTINCT key FROM pieces WHERE facts IS NOT NULL AND key != '' AND NOT retired"
        return [key for (key,) in self.db.execute(query)]

    def named_commands(self) -> list[tuple[str, str, str]]:
        """The command lines, tag and key of each live entry that has such lines."""
        query = "SELECT commands, tag, key FROM pieces WHERE commands IS NOT NULL AND NOT retired"
        return self.db.execute(query).fetchall()

    @property
    def is_on_disk(self) -> bool:
        """False if the file cannot be written, so that each command builds the index in memory."""
        _, _, path = self.db.execute("PRAGMA database_list").fetchone()
        return bool(path)

    def unplaced(self, condition: str, *values: object) -> list[Entry]:
        """The same in no order and without lines, which spares reading a large file's layout."""
        query = f"SELECT id, facts FROM pieces WHERE facts IS NOT NULL AND {condition}"
        rows = self.db.execute(query, values).fetchall()
        try:
            entries = list(map(Entry, json.loads(f"[{','.join([facts for _, facts in rows])}]")))
        except ValueError as error:
            raise sqlite3.DatabaseError(error) from None
        for (row, _), entry in zip(rows, entries):
            entry.row = row
        return entries

    def frequencies(self, terms: Collection[str]) -> dict[str, int]:
        """How many pieces hold each term, for the terms that some piece does."""
        # Terms are only letters and digits, and older SQLite takes at most 999 parameters.
        listed = "','".join(terms)
        return dict(self.db.execute(f"SELECT * FROM vocabulary WHERE term IN ('{listed}') AND pieces"))

    def in_scope(self) -> tuple[str, list[str]]:
        """The condition that a piece may be seen from here, and its values."""
        scopes = [printable(scope) for scope in self.workspace.scopes]
        return f"scope IN ({','.join('?' * len(scopes))})", scopes

    def totals(self) -> tuple[int, int]:
        """How many pieces there are, and how many terms they have in all."""
        pieces, terms = self.db.execute("SELECT * FROM totals").fetchone()
        return pieces, terms

    def best_rows(self, frequencies: dict[str, int], limit: int, condition: str, *values: object) -> list[int]:
        """The pieces that best match the rarest of these terms. Common terms cost most and decide least."""
        ordered = sorted(frequencies, key=lambda term: (frequencies[term], term))
        rare = sum(total <= _POSTINGS for total in accumulate(map(frequencies.__getitem__, ordered)))
        quoted = [f'"{term}"' for term in ordered]
        rows = self._ranked(" OR ".join(quoted[:rare]), limit, condition, values) if rare else []
        if rare < len(quoted):
            # Ranking reads every piece that holds a term; taking the latest that hold several does not.
            for count in sorted({min(len(quoted), count) for count in (6, 3, 2)}, reverse=True):
                rows += self._latest(" AND ".join(quoted[:count]), limit // 2, condition, values)
            if len(set(rows)) < limit:
                rows += self._latest(" OR ".join(quoted[rare:][:20]), limit, condition, values)
        return list(dict.fromkeys(rows))

    def _ranked(self, query: str, limit: int, condition: str, values: tuple[object, ...]) -> list[int]:
        """Ties for the last place go to the newest, and never to the order in which pieces were indexed."""
        found: list[tuple[float, str, str, bytes, int]] = []
        cursor = self.db.execute(
            f"SELECT -rank, day, text, file, id {_MATCHING} {condition} ORDER BY rank", (query, *values)
        )
        for piece in cursor:
            if len(found) >= limit and piece[0] < found[-1][0]:
                break
            found.append(piece)
        cursor.close()
        return [piece[-1] for piece in sorted(found, reverse=True)[:limit]]

    def _latest(self, query: str, limit: int, condition: str, values: tuple[object, ...]) -> list[int]:
        statement = f"SELECT id {_MATCHING} {condition} ORDER BY words.rowid DESC LIMIT {limit}"
        return [row for (row,) in self.db.execute(statement, (query, *values))]

    def place(self, name: str, row: int) -> memoryview:
        """A piece's line, start and end."""
        layout = self.layout(name)
        start = self.position(name, row) * WIDTH
        return layout[start + 2 : start + WIDTH]

    def position(self, name: str, row: int) -> int:
        """Which of its file's pieces this is."""
        rows = self.rows(name)
        guess = row - rows[0] if rows else 0  # right unless the file was edited after it was first indexed
        if 0 <= guess < len(rows) and rows[guess] == row:
            return guess
        if name not in self._positions:
            self._positions[name] = dict(zip(rows, range(len(rows))))
        if row not in self._positions[name]:
            raise sqlite3.DatabaseError("a piece is missing from its file's layout")
        return self._positions[name][row]

    def layout(self, name: str) -> memoryview:
        """Digest, row, line, start and end of each piece of a file, in order."""
        if name not in self._layouts:
            row = self.db.execute("SELECT layout FROM files WHERE name = ?", (encode(name),)).fetchone()
            self._layouts[name] = memoryview(row[0] if row else b"").cast("q")
        return self._layouts[name]

    def rows(self, name: str) -> memoryview:
        """A file's pieces, in order."""
        return self.layout(name)[1::WIDTH]

    def spans(self, name: str) -> list[tuple[int, int]]:
        layout = self.layout(name)
        return list(zip(layout[3::WIDTH], layout[4::WIDTH]))

    def file_facts(self, name: str) -> tuple[int, int]:
        """The checksum and line count of a file as it was indexed."""
        row = self.db.execute("SELECT checksum, lines FROM files WHERE name = ?", (encode(name),)).fetchone()
        return (row[0], row[1]) if row else (0, 0)

    def signatures(self) -> dict[str, str]:
        """What each file looked like when it was indexed; '' if it must be read again."""
        return {decode(name): signature for name, signature in self.db.execute("SELECT name, signature FROM files")}

    def distrust(self, name: str) -> None:
        """Have a file read again next time, although it looks unchanged."""
        self.db.execute("UPDATE files SET signature = '', checksum = -1 WHERE name = ?", (encode(name),))
        self.db.execute("COMMIT")

    def open(self, deadline: float) -> None:
        self.db.execute("BEGIN")
        if self._stale():
            self.db.execute("COMMIT")
            self.db.execute("BEGIN IMMEDIATE")
            for name in self._stale():
                self._refresh(name, deadline)
            if self._writer:
                self._writer.finish()
            self.db.execute("COMMIT")
            self.db.execute("BEGIN")

    def _stale(self) -> list[str]:
        known = self.signatures()
        current = {name: signature_of(self.workspace.path(name)) for name in self.sources}
        return [name for name in {**current, **known} if current.get(name) != known.get(name)]

    def _refresh(self, name: str, deadline: float) -> None:
        path = self.workspace.path(name)
        signature = signature_of(path) if name in self.sources else None
        settled = signature and is_settled(path)
        data = self._read(path) if signature else b""
        checksum, layout, finished = zlib.crc32(data or b""), self.layout(name), True
        if checksum != self.file_facts(name)[0]:
            from .refresh import Writer

            self._writer = self._writer or Writer(self.db, deadline)
            layout, finished = self._writer.reindex(name, self.sources.get(name, "lesson"), data or b"", layout)
            lines = (data or b"").count(b"\n") + ((data or b"\n")[-1:] != b"\n")
        else:
            lines = self.file_facts(name)[1]
        self._layouts[name] = layout
        self.db.execute("DELETE FROM files WHERE name = ?", (encode(name),))
        if signature:
            trusted = signature if settled and finished and data is not None else ""
            row = (encode(name), trusted, checksum if finished else -1, lines, layout.tobytes())
            self.db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?)", row)

    def _read(self, path: str) -> bytes | None:
        """A ledger that cannot be read stops everything; one diary does not hide the others."""
        try:
            return read_document(path)
        except (OSError, Refusal) as error:
            if self.shelf == ENTRIES:
                raise
            self.skipped.append(str(error))
            return None


def among(rows: Collection[int]) -> str:
    """The condition that a piece is one of these."""
    return f"id IN ({','.join(map(str, rows))})"


def consult(workspace: Workspace, shelf: str, question: Callable[[Index], T], patience: float = 0) -> T:
    """Answer from a fresh index. `question` may run again, on a rebuilt index, if the first proves damaged.

    With `patience`, as in a hook, indexing stops after that many seconds and the next call carries on.
    """
    if os.path.exists(workspace.state("journal", "pending")):
        from ..store.journal import settle

        settle(workspace, 0 if patience else PATIENCE)
    path = workspace.state(f"{shelf}.index")
    for _ in range(2 if workspace.exists else 0):
        try:
            return _ask(workspace, shelf, path, question, patience)
        except sqlite3.Error as error:
            if "locked" in str(error) or not _try_discard(workspace, shelf):
                break
    return _ask(workspace, shelf, ":memory:", question, patience)


def consult_all(shelves: list[tuple[Workspace, str]], question: Callable[[list[Index]], T], patience: float = 0) -> T:
    """Like `consult`, with several shelves open at once."""
    if not shelves:
        return question([])

    def with_first(first: Index) -> T:
        return consult_all(shelves[1:], lambda others: question([first, *others]), patience)

    return consult(*shelves[0], with_first, patience)


def discard_index(workspace: Workspace, shelf: str) -> None:
    """Also the extracts that were made from it."""
    for name in reversed(names_in(workspace.state())):
        if name.startswith(f"{shelf}.index"):
            remove(workspace.state(name))


def _try_discard(workspace: Workspace, shelf: str) -> bool:
    try:
        discard_index(workspace, shelf)
    except OSError:
        return False
    return True


def _ask(workspace: Workspace, shelf: str, path: str, question: Callable[[Index], T], patience: float) -> T:
    deadline = time.monotonic() + patience if patience else float("inf")
    stamp = _stamp(workspace) if path != ":memory:" else 1
    db = sqlite3.connect(path, timeout=min(patience, 0.2) or PATIENCE, isolation_level=None)
    try:
        db.execute("PRAGMA synchronous = OFF")
        if db.execute("PRAGMA user_version").fetchone()[0] != stamp:
            _create(db, stamp)
        index = Index(db, workspace, shelf)
        index.open(deadline)
        return question(index)
    finally:
        db.close()


def _stamp(workspace: Workspace) -> int:
    try:
        workspace.make_state()
    except OSError as error:
        raise sqlite3.OperationalError(error) from None
    return stamp_of(workspace)


def _create(db: sqlite3.Connection, stamp: int) -> None:
    db.execute("BEGIN IMMEDIATE")
    # Another process may have made it while this one waited. On an outdated index CREATE fails, which discards it.
    if db.execute("PRAGMA user_version").fetchone()[0] != stamp:
        for statement in (*_SCHEMA, f"PRAGMA user_version = {stamp}"):
            db.execute(statement)
    db.execute("COMMIT")
