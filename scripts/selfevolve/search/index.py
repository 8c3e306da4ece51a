"""The disposable SQLite index. Deleted, corrupt or read-only, it changes no answer."""

from __future__ import annotations

import json
import os
import sqlite3
import time

from ..base.files import encode, names_in, printable, remove
from ..base.lock import PATIENCE
from ..store.entry import Entry
from ..store.workspace import Workspace
from . import database
from .database import JSON_LINE, LEDGER_ENTRY, among
from .layouts import FileLayout, IndexedFile
from .sources import ENTRIES, entry_files, index_path, signatures_of, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import TypeVar

    T = TypeVar("T")

_IN_MEMORY = ":memory:"
_HOOK_WAIT = 0.2  # seconds, for an index that another process is writing
_IS_ENTRY = f"form = '{LEDGER_ENTRY}'"
_HAS_A_PLACE = f"form IN ('{LEDGER_ENTRY}', '{JSON_LINE}')"


class Index:
    """One group of a store's files, up to date and unchanging while a question is being answered.

    Lists of entries are in file order, and take in every scope and retired entries unless they say otherwise.
    """

    def __init__(self, db: sqlite3.Connection, workspace: Workspace, group: str, kinds: dict[str, str]) -> None:
        self.db = db  # for this package only
        self.workspace = workspace
        self.group = group
        self.sources = kinds
        self.skipped: list[str] = []  # why a diary or another note could not be read
        self._files: dict[str, IndexedFile] = {}

    def entries(self) -> list[Entry]:
        """Those of the ledgers and their archives."""
        return self._select(_IS_ENTRY)

    def brief_entries(self) -> list[Entry]:
        """The same with only their `brief_facts`, which are read in a fraction of the time."""
        entries = _parsed(database.marked(self.db, database.BRIEF))
        by_row = {entry.row: entry for entry in entries}
        ordered = []
        for name in self.sources:
            layout = self.file(name).layout
            for row, line in zip(layout.rows, layout.lines):
                if row in by_row:
                    by_row[row].line = line
                    ordered.append(by_row[row])
        return ordered

    def lessons(self) -> list[Entry]:
        """Those of JSON lessons files."""
        return self._select(f"form = '{JSON_LINE}'")

    def keyed(self) -> list[Entry]:
        return self._select(f"{_IS_ENTRY} AND key != ''")

    def with_key(self, key: str) -> list[Entry]:
        return self._select(f"{_IS_ENTRY} AND key = ?", printable(key.lower()))

    def with_key_prefix(self, prefix: str) -> list[Entry]:
        """Those whose key or title starts with these plain lower-case letters."""
        return self._select(f"{_IS_ENTRY} AND (instr(key, ?) = 1 OR instr(facts, ?))", prefix, f'"title":"{prefix}')

    def with_id(self, identifier: str) -> list[Entry]:
        """JSON lessons too."""
        return self._select(f"{_HAS_A_PLACE} AND name = ?", printable(identifier.upper()))

    def with_tag(self, tag: str) -> list[Entry]:
        """JSON lessons too."""
        return self._select(f"{_HAS_A_PLACE} AND tag = ?", printable(tag.lower()))

    def with_checks(self) -> list[tuple[Entry, list[str]]]:
        """Each live entry or JSON lesson that carries checks or names files or commands, with its `command_lines`."""
        lines = dict(database.marked(self.db, database.CHECKED))
        return [(entry, lines[entry.row].splitlines()) for entry in self._marked(database.CHECKED)]

    def imported(self) -> list[Entry]:
        """The entries that were made from a rule in another file."""
        return self._marked(database.IMPORTED)

    def imported_tags(self) -> list[str]:
        """The tags that those rules have in their files."""
        return [tag for _, tag in database.marked(self.db, database.IMPORTED)]

    def newest_of_owner(self, limit: int) -> dict[str, list[Entry]]:
        """For each scope, the owner's latest lessons that are in force, newest first."""
        query = "SELECT value, chunk FROM marks WHERE mark = ? ORDER BY value DESC, chunk DESC"
        rows: dict[str, list[int]] = {}
        for value, row in self.db.execute(query, (database.OWNERS,)):
            scope, _, _ = value.rpartition("\t")
            rows.setdefault(scope, []).append(row)
        found = {scope: self.placed(self.at_rows(listed[:limit])) for scope, listed in rows.items()}
        for entries in found.values():
            entries.sort(key=lambda entry: (entry.last_seen, not entry.archived, entry.line), reverse=True)
        return found

    def live_keys(self) -> list[str]:
        """In lower case."""
        query = "SELECT DISTINCT key FROM chunks WHERE facts IS NOT NULL AND key != '' AND NOT retired"
        return [key for (key,) in self.db.execute(query)]

    def at_rows(self, rows: Iterable[int]) -> list[Entry]:
        """In no order and without lines, which spares reading a large file's layout."""
        return self._load(among(rows))

    def placed(self, entries: list[Entry]) -> list[Entry]:
        """The same with their lines, in file order."""
        for entry in entries:
            layout, position = self.locate(entry.path, entry.row)
            entry.line = layout.lines[position]
        order = {name: number for number, name in enumerate(self.sources)}
        return sorted(entries, key=lambda entry: (order[entry.path], entry.line))

    def _marked(self, mark: str) -> list[Entry]:
        return self._select("id IN (SELECT chunk FROM marks WHERE mark = ?)", mark)

    def _select(self, condition: str, *values: object) -> list[Entry]:
        return self.placed(self._load(condition, *values))

    def _load(self, condition: str, *values: object) -> list[Entry]:
        query = f"SELECT id, facts FROM chunks WHERE facts IS NOT NULL AND {condition}"
        return _parsed(self.db.execute(query, values).fetchall())

    def file(self, name: str) -> IndexedFile:
        if name not in self._files:
            self._files[name] = database.load_file(self.db, name)
        return self._files[name]

    def locate(self, name: str, row: int) -> tuple[FileLayout, int]:
        """The layout that holds a chunk, and the chunk's position in it."""
        file = self.file(name)
        for layout in (file.layout, file.loose):
            position = layout.position(row)
            if position is not None:
                return layout, position
        raise sqlite3.DatabaseError("a chunk is missing from its file's layout")

    def place(self, name: str, row: int) -> tuple[int, int, int]:
        """An entry's line, start and end."""
        layout, position = self.locate(name, row)
        return layout.lines[position], layout.starts[position], layout.ends[position]

    def rows(self, name: str) -> Sequence[int]:
        """A ledger's entries, in order."""
        return self.file(name).layout.rows

    def spans(self, name: str) -> list[tuple[int, int]]:
        layout = self.file(name).layout
        return list(zip(layout.starts, layout.ends))

    def file_facts(self, name: str) -> tuple[int, int]:
        """The checksum and line count of a file as it was indexed."""
        file = self.file(name)
        return file.checksum, file.lines

    def signatures(self) -> dict[str, str]:
        return database.known_signatures(self.db)

    def distrust(self, name: str) -> None:
        """Have a file read again next time, although it looks unchanged."""
        self.db.execute("UPDATE files SET signature = '', checksum = -1 WHERE name = ?", (encode(name),))
        self.db.execute("COMMIT")

    @property
    def is_on_disk(self) -> bool:
        """False if the file cannot be written, so that each command builds the index in memory."""
        _, _, path = self.db.execute("PRAGMA database_list").fetchone()
        return bool(path)


def _parsed(rows: list[tuple[int, str]]) -> list[Entry]:
    try:
        # One long document is parsed in half the time of many short ones.
        parsed = json.loads(f"[{','.join([facts for _, facts in rows])}]")
    except ValueError as error:
        raise sqlite3.DatabaseError(error) from None
    entries = list(map(Entry.from_facts, parsed))
    for (row, _), entry in zip(rows, entries):
        entry.row = row
    return entries


def consult(workspace: Workspace, group: str, question: Callable[[Index], T], patience: float = 0) -> T:
    """Answer from a fresh index. `question` may run again, on a rebuilt index, if the first proves damaged.

    With `patience`, as in a hook, indexing stops after that many seconds and the next call carries on.
    """
    _finish_writes(workspace, patience)
    return _consult(workspace, group, sources(workspace, group), question, patience)


def refresh_after_write(workspace: Workspace, grown: Mapping[str, int]) -> None:
    """So that the next hook need not. `grown` has the new size of each ledger that the write only added to."""
    _finish_writes(workspace, 0)
    _consult(workspace, ENTRIES, entry_files(workspace), lambda index: None, 0, grown)


def consult_all(
    groups: Sequence[tuple[Workspace, str]], question: Callable[[list[Index]], T], patience: float = 0
) -> T:
    """Like `consult`, with several indexes open at once. A group that has no files is left out."""
    # A writer holds the store's lock while it waits for an index, so no index may be open while this takes that lock.
    for workspace in dict.fromkeys(workspace for workspace, _ in groups):
        _finish_writes(workspace, patience)

    def open_rest(rest: Sequence[tuple[Workspace, str]], opened: list[Index]) -> T:
        if not rest:
            return question(opened)
        workspace, group = rest[0]
        kinds = sources(workspace, group)
        if not kinds:
            return open_rest(rest[1:], opened)
        return _consult(workspace, group, kinds, lambda index: open_rest(rest[1:], [*opened, index]), patience)

    return open_rest(groups, [])


def sources(workspace: Workspace, group: str) -> dict[str, str]:
    """The kind of each file of a group. One outside the store is named by its absolute path."""
    if group == ENTRIES:
        return entry_files(workspace)
    from .outside import other_files

    return other_files(workspace, group)


def _finish_writes(workspace: Workspace, patience: float) -> None:
    """A write that was cut short may have changed only some of its files."""
    if os.path.exists(workspace.state("journal", "pending")):
        from ..store.journal import settle

        settle(workspace, 0 if patience else PATIENCE)


def discard_indexes(workspace: Workspace) -> None:
    """Every index of a store, and the extracts that were made from them."""
    for name in names_in(workspace.state()):
        if ".index" in name:
            remove(workspace.state(name))


def _consult(
    workspace: Workspace,
    group: str,
    kinds: dict[str, str],
    question: Callable[[Index], T],
    patience: float,
    grown: Mapping[str, int] | None = None,
) -> T:
    def ask(path: str, stamp: int) -> T:
        db = sqlite3.connect(path, timeout=min(patience, _HOOK_WAIT) or PATIENCE, isolation_level=None)
        try:
            database.prepare(db, stamp)
            index = Index(db, workspace, group, kinds)
            _bring_up_to_date(index, patience, grown or {})
            return question(index)
        finally:
            db.close()

    if workspace.exists:
        path = index_path(workspace, group)
        for _ in range(2):
            try:
                return ask(path, _stamp(workspace))
            except sqlite3.Error as error:
                if "locked" in str(error) or not _discard(path):
                    break
    return ask(_IN_MEMORY, 1)


def _bring_up_to_date(index: Index, patience: float, grown: Mapping[str, int]) -> None:
    """It ends inside a read transaction, so that no other process changes the answers."""
    index.db.execute("BEGIN")
    if index.signatures() == signatures_of(index.workspace, index.sources):
        return
    from .refresh import refresh
    from .writer import Writer

    deadline = time.monotonic() + (patience or float("inf"))
    index.db.execute("COMMIT")
    index.db.execute("BEGIN IMMEDIATE")
    index.skipped = refresh(Writer(index.db, deadline), index.workspace, index.group, index.sources, grown)
    index.db.execute("COMMIT")
    index.db.execute("BEGIN")


def _stamp(workspace: Workspace) -> int:
    try:
        workspace.make_state()
    except OSError as error:
        raise sqlite3.OperationalError(error) from None
    return stamp_of(workspace)


def _discard(path: str) -> bool:
    try:
        remove(f"{path}-journal")
        remove(path)
    except OSError:
        return False
    return True
