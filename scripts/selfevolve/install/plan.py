"""Changes that are worked out first, shown, and only then made."""

from __future__ import annotations

import contextlib
import os
from typing import Callable, Iterator, NamedTuple

from ..base.errors import Refusal, describe
from ..base.files import decode, encode, read_document, remove, require_writable, write_atomic
from .json_text import JsonText
from .receipt import Receipt

_WHOLE_FILE = "file"  # in `empties`: the file was there, with nothing in it


class Change(NamedTuple):
    stage: str
    what: str
    make: Callable[[], object]
    file: str = ""  # the settings file that it edits


class Plan:
    """The changes to one host, to the stores or to the schedule. One plan's trouble does not stop another."""

    def __init__(self, title: str, receipt: Receipt) -> None:
        self.title = title
        self.receipt = receipt
        self.changes: list[Change] = []
        self.problems: list[str] = []
        self.steps: list[str] = []  # what only the user can do, and without which it does not work
        self.notes: list[str] = []
        self.on_success: Callable[[], object] = lambda: None  # brings the receipt up to date

    def add(self, stage: str, what: str, make: Callable[[], object]) -> None:
        self.changes.append(Change(stage, what, make))

    def changes_stage(self, stage: str) -> bool:
        return any(change.stage == stage for change in self.changes)

    @contextlib.contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except (Refusal, OSError) as error:
            self.problems.append(describe(error))

    def apply(self) -> None:
        """Later changes build on earlier ones, so the first failure ends it, and only those made stay listed."""
        planned = self.changes
        self.changes = []
        with self.attempt():
            for change in planned:
                change.make()
                self.changes.append(change)
            self.on_success()

    def edit_text(self, stage: str, what: str, path: str, edit: Callable[[str], str]) -> None:
        def replace(document: JsonText) -> None:
            document.text = edit(document.text)

        self.edit_json(stage, what, path, replace)

    def edit_json(self, stage: str, what: str, path: str, edit: Callable[[JsonText], None]) -> None:
        def make() -> None:
            # Edited afresh, since the host may have written to it while the user thought.
            self._write(path, self._edited(path, edit))

        try:
            if self._edited(path, edit).text != self._read(path).text:
                require_writable(path)
                self.changes.append(Change(stage, f"{what} in {path}", make, path))
        except (Refusal, OSError) as error:
            self.problems.append(describe(error))
            self.changes = [change for change in self.changes if change.file != path]

    def _read(self, path: str) -> JsonText:
        data = read_document(path)
        empties = dict(self.receipt.empties.get(path, {}))
        if data == b"":
            empties[_WHOLE_FILE] = ""
        return JsonText(decode(data or b""), empties, dict(self.receipt.added.get(path, {})))

    def _edited(self, path: str, edit: Callable[[JsonText], None]) -> JsonText:
        document = self._read(path)
        try:
            edit(document)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"{path} cannot be parsed ({error}), so it is left alone; mend it and retry") from None
        return document

    def _write(self, path: str, document: JsonText) -> None:
        self.receipt.empties[path] = document.empties
        self.receipt.added[path] = document.added
        if not document.text and _WHOLE_FILE not in document.empties:
            remove(os.path.realpath(path))
            return
        self.receipt.make_folder(os.path.dirname(path))
        is_new = not os.path.exists(path)
        write_atomic(path, encode(document.text))
        if is_new:
            os.chmod(path, 0o600)  # hosts keep keys and account details in these files
