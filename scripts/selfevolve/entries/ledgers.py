"""All of a store's entries inside one transaction: read from the index, changed in memory, written at the end."""

from __future__ import annotations

import zlib

from ..base.errors import Changed, Refusal
from ..base.files import decode, encode, printable
from ..base.lock import PATIENCE
from ..base.markdown import heading
from ..search.index import Index, consult
from ..search.sources import ENTRIES
from ..store import ledger
from ..store.entry import Entry
from ..store.entry_reader import read_entry
from ..store.transaction import Transaction, line_end, transact
from ..store.workspace import GLOBAL, Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from ..base.patch import Edit

    T = TypeVar("T")


class Ledgers:
    """One Entry object stands for one entry throughout, and every query sees the changes made so far."""

    def __init__(self, transaction: Transaction, index: Index) -> None:
        self.transaction = transaction
        self.workspace = transaction.workspace
        self.index = index
        self._by_row: dict[int, Entry] = {}
        self._all: list[Entry] | None = None
        self._origins: dict[Entry, str] = {}  # where each changed entry is on disk; '' for a new one
        self._texts: dict[Entry, str] = {}
        self._changed_by_key: dict[str, dict[Entry, None]] = {}
        self._growth: dict[str, int] = {}
        self._checked: set[str] = set()
        self._claimed: set[str] = set()
        self._appended: dict[str, list[str]] = {}

    def entries(self) -> list[Entry]:
        if self._all is None:
            self._all = self._known(self.index.entries())
        added = [entry for entry, origin in self._origins.items() if not origin]
        return [entry for entry in self._all + added if entry.path]

    def with_key(self, key: str) -> list[Entry]:
        """Entries with this key in any letter case and any scope, superseded and deprecated ones aside."""
        key = key.lower()
        found = dict.fromkeys([*self._known(self.index.with_key(key)), *self._changed_by_key.get(key, ())])
        return [entry for entry in found if entry.path and entry.key.lower() == key and not entry.retired]

    def in_view(self, key: str, scope: str) -> list[Entry]:
        """The entries with this key that a sighting in `scope` belongs to: its own, else the global ones."""
        entries = self.with_key(key)
        project_scopes = self.workspace.scopes[1:]
        own_scopes = project_scopes if scope in project_scopes else (scope,)
        own = [entry for entry in entries if entry.scope in own_scopes]
        return own or [entry for entry in entries if entry.scope == GLOBAL]

    def named(self, name: str) -> list[Entry]:
        """The entries that an ID, `@tag`, `FILE:LINE` or key could mean."""
        _, at, tag = printable(name).strip("[] ").rpartition("@")
        path, _, line = name.rpartition(":")
        if at:
            found = self._known(self.index.with_tag(tag))
        elif path.lower().endswith(".md") and line.isdecimal():
            found = [e for e in self.entries() if e.line == int(line) and f"/{e.path}".endswith(f"/{path}")]
        else:
            found = self._known(self.index.with_id(tag)) if tag else []
        return [entry for entry in found if entry.path] or (self._keyed_in_view(name) if name else [])

    def _keyed_in_view(self, key: str) -> list[Entry]:
        """Another project's entry with the same key is meant only if there is none here."""
        entries = self.with_key(key)
        return [entry for entry in entries if entry.scope in self.workspace.scopes] or entries

    def find(self, name: str) -> Entry:
        found = self.named(name)
        if not found:
            raise Refusal(f"no entry has the ID or key {name!r}; `list --archived` shows them")
        if len(found) > 1:
            choices = "; ".join(f"{entry.path}:{entry.line} ({entry.summary[:40]})" for entry in found[:8])
            raise Refusal(f"{name} names {len(found)} entries; pick one by its place: {choices}")
        return found[0]

    def text(self, entry: Entry) -> str:
        if entry in self._texts:
            return self._texts[entry]
        _, start, end = self.index.place(entry.path, entry.row)
        return decode(self._data(entry.path)[start:end])

    def last_text(self, path: str) -> str:
        """The last entry that a ledger has on disk."""
        rows = self.index.rows(path)
        _, start, end = self.index.place(path, rows[-1]) if rows else (0, 0, 0)
        return decode(self._data(path)[start:end])

    def claim(self, identifier: str) -> bool:
        """Whether a new ID is free; if so it is now taken."""
        free = identifier not in self._claimed and not self.index.with_id(identifier)
        self._claimed.add(identifier)
        return free

    def append_later(self, path: str, text: str) -> None:
        """Add lines to a file that is no ledger, in one write however many times this is called."""
        self._appended.setdefault(path, []).append(text)

    def lines(self, path: str) -> int:
        return self.index.file_facts(path)[1] + self._growth.get(path, 0)

    def add(self, path: str, text: str) -> Entry:
        """`text` ends its lines with line feeds, and takes the file's own line ends."""
        text = text.replace("\n", line_end(self._data(path)).decode())
        entry = read_entry(text, path)
        self._origins[entry], self._texts[entry] = "", text
        self._arrive(entry)
        return entry

    def rewrite(self, entry: Entry, text: str) -> None:
        if text != self.text(entry):
            self._leave(entry)
            self._texts[entry] = text
            entry.__dict__ = {**vars(read_entry(text, entry.path)), "row": entry.row, "line": entry.line}
            self._arrive(entry)

    def move(self, entry: Entry, path: str) -> None:
        """Move an entry unchanged; to '' deletes it."""
        self._leave(entry)
        entry.path = path
        self._arrive(entry)

    def restore(self, entry: Entry) -> None:
        if entry.archived:
            self.move(entry, self.workspace.ledger(entry.kind))

    def _known(self, found: list[Entry]) -> list[Entry]:
        return [self._by_row.setdefault(entry.row, entry) for entry in found]

    def _leave(self, entry: Entry) -> None:
        self._texts[entry] = self.text(entry)
        self._origins.setdefault(entry, entry.path)
        self._growth[entry.path] = self._growth.get(entry.path, 0) - entry.size

    def _arrive(self, entry: Entry) -> None:
        self._growth[entry.path] = self._growth.get(entry.path, 0) + entry.size
        self._changed_by_key.setdefault(entry.key.lower(), {})[entry] = None

    def _data(self, path: str) -> bytes:
        """The index's offsets are used only on the very bytes that they were taken from."""
        data = self.transaction.read(path) or b""
        if path not in self._checked:
            if zlib.crc32(data) != self.index.file_facts(path)[0]:
                self.index.distrust(path)
                raise Changed
            self._checked.add(path)
        return data

    def flush(self) -> None:
        edits: dict[str, list[Edit]] = {}
        arrivals: dict[str, list[Entry]] = {}
        for entry, origin in self._origins.items():
            if origin:
                _, start, end = self.index.place(origin, entry.row)
                text = self._texts[entry] if entry.path == origin else ""
                edits.setdefault(origin, []).append((start, end, encode(text)))
            if entry.path and entry.path != origin:
                arrivals.setdefault(entry.path, []).append(entry)
        for path in {**edits, **arrivals}:
            self._write(path, sorted(edits.get(path, [])), arrivals.get(path, []))
        for path, texts in self._appended.items():
            self.transaction.append(path, "".join(texts))

    def _write(self, path: str, edits: list[Edit], arrivals: list[Entry]) -> None:
        data = self._data(path)
        expected = len(self.index.rows(path)) + len(arrivals) - sum(not text for _, _, text in edits)
        if arrivals:
            tail = edits[-1][2] or b"\n\n" if edits and edits[-1][1] == len(data) else data[-4:]
            edits.append((len(data), len(data), self._appendix(path, tail, line_end(data), arrivals)))
        self.transaction.edit(path, edits, like=self._origins[arrivals[0]] if arrivals else "")
        new, spans = self.transaction.read(path) or b"", self.index.spans(path)
        if len(ledger.split_changed(new, data, spans, edits[0][0], edits[-1][1])) < expected:
            raise Refusal(f"an unclosed ``` or <!-- would hide entries in {path}; close it and try again")

    def _appendix(self, path: str, tail: bytes, ending: bytes, arrivals: list[Entry]) -> bytes:
        title = path.rpartition("/")[2][:-3].replace("_", " ").replace("-", " ").capitalize()
        parts, level = [tail or encode(f"# {title}") + ending], 2
        for entry in arrivals:
            text = self._texts[entry]
            parts.append(ending * max(0, 2 - parts[-1][len(parts[-1].rstrip()) :].count(b"\n")))
            # A deeper heading or a dated line would read as part of the entry above it.
            depth = heading(text.partition("\n")[0])[0]
            if depth != level and depth not in (1, 2):
                parts.append(b"## Moved here" + ending * 2)
            parts.append(encode(text))
            level = depth
        return b"".join(parts[1:] if tail else parts) + (b"" if parts[-1].endswith(b"\n") else ending)


def edit_ledgers(
    workspace: Workspace, reason: str, plan: Callable[[Ledgers], T], dry_run: bool = False, patience: float = PATIENCE
) -> T:
    """Run `plan` in a transaction. It may run more than once, so it must change nothing outside the ledgers."""
    planned: list[Transaction] = []

    def on_index(transaction: Transaction, index: Index) -> T:
        transaction.restart()
        planned[:] = [transaction]
        ledgers = Ledgers(transaction, index)
        result = plan(ledgers)
        ledgers.flush()
        return result

    result = transact(
        workspace, reason, lambda tx: consult(workspace, ENTRIES, lambda index: on_index(tx, index)), dry_run, patience
    )
    if not dry_run and planned[0].changed():
        # The writer pays for the refresh, so that the next hook does not.
        consult(workspace, ENTRIES, lambda index: None)
    return result


def read_ledgers(workspace: Workspace, question: Callable[[Ledgers], T]) -> T:
    return edit_ledgers(workspace, "", question, dry_run=True)
