"""All of a store's entries inside one transaction: read from the index, changed in memory, written at the end."""

from __future__ import annotations

from ..base.digest import checksum
from ..base.errors import Changed, Refusal
from ..base.files import decode, encode, printable
from ..base.lock import PATIENCE
from ..search.index import Index, consult, refresh_after_write
from ..search.sources import ENTRIES
from ..store import lessons
from ..store.entry import Entry
from ..store.entry_reader import read_entry
from ..store.entry_writer import set_field, set_values
from ..store.ledger_writer import ending_of, extend_ledger, write_ledger
from ..store.locate import sees_every_scope
from ..store.transaction import Transaction, transact
from ..store.workspace import GLOBAL, Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from typing import TypeVar

    from ..base.patch import Edit

    T = TypeVar("T")

_CHOICES_SHOWN = 8


class Ledgers:
    """One Entry object stands for one entry throughout, and every query sees the changes made so far."""

    def __init__(self, transaction: Transaction, index: Index) -> None:
        self.transaction = transaction
        self.workspace = transaction.workspace
        self.index = index
        self.grown: dict[str, int] = {}  # the new size of each ledger that `flush` has only added to
        self._by_row: dict[int, Entry] = {}
        self._on_disk: list[Entry] | None = None
        self._added: list[Entry] = []
        self._has_deleted = False
        self._origins: dict[Entry, str] = {}  # where each changed entry is on disk; '' for a new one
        self._texts: dict[Entry, str] = {}
        self._changed_by_key: dict[str, dict[Entry, None]] = {}
        self._tasks_met: dict[Entry, set[str]] = {}
        self._growth: dict[str, int] = {}
        self._checked: set[str] = set()
        self._claimed: set[str] = set()
        self._appended: dict[str, list[str]] = {}

    def entries(self) -> list[Entry]:
        """Those of the ledgers and their archives, in file order. JSON lessons are found only by name."""
        if self._on_disk is None:
            self._on_disk = self.known(self.index.entries())
        entries = self._on_disk + self._added
        if self._has_deleted:
            return [entry for entry in entries if entry.path]
        return entries

    def known(self, found: list[Entry]) -> list[Entry]:
        """Entries that the index gave, as they now stand."""
        return [self._by_row.setdefault(entry.row, entry) for entry in found]

    def with_key(self, key: str) -> list[Entry]:
        """Entries with this key in any letter case and any scope, superseded and deprecated ones aside."""
        key = key.lower()
        found = dict.fromkeys([*self.known(self.index.with_key(key)), *self._changed_by_key.get(key, ())])
        return [entry for entry in found if entry.path and entry.key.lower() == key and not entry.retired]

    def in_view(self, key: str, scope: str) -> list[Entry]:
        """The entries with this key that a sighting in `scope` belongs to: its own, else the global ones."""
        entries = self.with_key(key)
        own_scopes = self.workspace.scopes[1:]
        if scope not in own_scopes:
            own_scopes = (scope,)
        own = [entry for entry in entries if entry.scope in own_scopes]
        return own or [entry for entry in entries if entry.scope == GLOBAL]

    def named(self, name: str) -> list[Entry]:
        """The entries that an ID, `@tag`, `FILE:LINE` or key could mean."""
        if not name:
            return []
        found = [entry for entry in self._placed(name) if entry.path]
        if found:
            return found
        keyed = self.with_key(name)
        in_view = [entry for entry in keyed if entry.scope in self.workspace.scopes]
        # Projects choose the same keys, so from inside one, another's entry is reached only by its ID.
        if in_view or not sees_every_scope(self.workspace):
            return in_view
        return keyed

    def find(self, name: str) -> Entry:
        found = self.named(name)
        if not found:
            raise Refusal(f"no entry has the ID or key {name!r}; `list --archived` shows them")
        if len(found) > 1:
            choices = [f"{entry.path}:{entry.line} ({entry.summary[:40]})" for entry in found[:_CHOICES_SHOWN]]
            raise Refusal(f"{name} names {len(found)} entries; pick one by its place: {'; '.join(choices)}")
        return found[0]

    def text(self, entry: Entry) -> str:
        if entry in self._texts:
            return self._texts[entry]
        _, start, end = self.index.place(entry.path, entry.row)
        return decode(self._data(entry.path)[start:end])

    def last_text(self, path: str) -> str:
        """The last entry that a ledger has on disk."""
        return decode(self.transaction.span(path, *self._last_span(path)))

    def lines(self, path: str) -> int:
        _, lines_on_disk = self.index.file_facts(path)
        return lines_on_disk + self._growth.get(path, 0)

    def tasks_met(self, entry: Entry) -> set[str]:
        """For the caller to add to. An entry lists only its latest tasks, and a batch must count each one once."""
        return self._tasks_met.setdefault(entry, entry.tasks)

    def claim(self, identifier: str) -> bool:
        """Whether a new ID is free; if so it is now taken."""
        free = identifier not in self._claimed and not self.index.with_id(identifier)
        self._claimed.add(identifier)
        return free

    def add(self, path: str, text: str) -> Entry:
        """`text` ends its lines with line feeds, and takes the file's own line ends."""
        text = text.replace("\n", ending_of(self.transaction, path).decode())
        entry = read_entry(text, path)
        self._added.append(entry)
        self._origins[entry] = ""
        self._texts[entry] = text
        self._arrive(entry)
        return entry

    def append_later(self, path: str, text: str) -> None:
        """Add lines to a file that is no ledger, in one write however many times this is called."""
        self._appended.setdefault(path, []).append(text)

    def rewrite(self, entry: Entry, text: str) -> None:
        if text == self.text(entry):
            return
        if entry.dated_by_group:
            text = set_field(text, "logged", entry.first_seen)
        self._leave(entry)
        self._texts[entry] = text
        if entry.is_json:
            entry.become(lessons.read_lesson_entry(encode(text), entry.path))
        else:
            entry.become(read_entry(text, entry.path))
        self._arrive(entry)

    def set_fields(self, entry: Entry, values: Mapping[str, str | int | list[str]]) -> None:
        """Set fields of a ledger entry or a JSON lesson. A list is for a field that may repeat."""
        text = self.text(entry)
        for name, value in values.items():
            if entry.is_json:
                text = lessons.with_value(text, name, value)
            elif isinstance(value, list):
                text = set_values(text, name, value)
            else:
                text = set_field(text, name, str(value))
        self.rewrite(entry, text)

    def move(self, entry: Entry, path: str) -> None:
        """Move an entry unchanged, but for a date that it had from the heading above it; to '' deletes it."""
        if entry.dated_by_group and path:
            self.rewrite(entry, set_field(self.text(entry), "logged", entry.first_seen))
        self._leave(entry)
        entry.path = path
        if not path:
            self._has_deleted = True
        self._arrive(entry)

    def restore(self, entry: Entry) -> None:
        if entry.archived:
            self.move(entry, self.workspace.ledger(entry.kind))

    def flush(self) -> None:
        edits: dict[str, list[Edit]] = {}
        arrivals: dict[str, list[Entry]] = {}
        for entry, origin in self._origins.items():
            if origin:
                edits.setdefault(origin, []).append(self._edit_of(entry, origin))
            if entry.path and entry.path != origin:
                arrivals.setdefault(entry.path, []).append(entry)
        for path in {**edits, **arrivals}:
            self._write(path, sorted(edits.get(path, [])), arrivals.get(path, []))
        for path, texts in self._appended.items():
            self.transaction.append(path, "".join(texts))

    def _placed(self, name: str) -> list[Entry]:
        _, at, tag = printable(name).strip("[] ").rpartition("@")
        path, _, line = name.rpartition(":")
        if at:
            return self.known(self.index.with_tag(tag))
        if path.lower().endswith((".md", ".jsonl")) and line.isdecimal():
            entries = self.entries() + self.known(self.index.lessons())
            return [entry for entry in entries if entry.line == int(line) and f"/{entry.path}".endswith(f"/{path}")]
        if not tag:
            return []
        return self.known(self.index.with_id(tag))

    def _last_span(self, path: str) -> tuple[int, int]:
        rows = self.index.rows(path)
        if not rows:
            return 0, 0
        _, start, end = self.index.place(path, rows[-1])
        return start, end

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
            indexed_checksum, _ = self.index.file_facts(path)
            if checksum(data) != indexed_checksum:
                self.index.distrust(path)
                raise Changed
            self._checked.add(path)
        return data

    def _edit_of(self, entry: Entry, origin: str) -> Edit:
        _, start, end = self.index.place(origin, entry.row)
        if entry.path != origin:
            return start, end, b""
        return start, end, encode(self._texts[entry])

    def _write(self, path: str, edits: list[Edit], arrivals: list[Entry]) -> None:
        texts = [self._texts[entry] for entry in arrivals]
        last_start, _ = self._last_span(path)
        if not edits and extend_ledger(self.transaction, path, last_start, texts):
            self.grown[path] = self.transaction.size(path)
            return
        self._data(path)
        if path.lower().endswith(".jsonl"):
            self.transaction.edit(path, edits)
            return
        came_from = next((self._origins[entry] for entry in arrivals), "")
        write_ledger(self.transaction, path, self.index.spans(path), edits, texts, like=came_from)


def edit_ledgers(
    workspace: Workspace, reason: str, plan: Callable[[Ledgers], T], dry_run: bool = False, patience: float = PATIENCE
) -> T:
    """Run `plan` in a transaction. It may run more than once, so it must change nothing outside the ledgers."""
    changed = False
    grown: dict[str, int] = {}

    def on_index(transaction: Transaction, index: Index) -> T:
        nonlocal changed, grown
        transaction.restart()
        ledgers = Ledgers(transaction, index)
        result = plan(ledgers)
        ledgers.flush()
        changed = bool(transaction.changed())
        grown = ledgers.grown
        return result

    def in_transaction(transaction: Transaction) -> T:
        return consult(workspace, ENTRIES, lambda index: on_index(transaction, index))

    result = transact(workspace, reason, in_transaction, dry_run, patience)
    if changed and not dry_run:
        # The writer pays for the refresh, so that the next hook does not.
        refresh_after_write(workspace, grown)
    return result


def read_ledgers(workspace: Workspace, question: Callable[[Ledgers], T]) -> T:
    return edit_ledgers(workspace, "", question, dry_run=True)
