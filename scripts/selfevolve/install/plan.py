"""Changes that are worked out first, shown, and only then made."""

from __future__ import annotations

import contextlib
import os
from typing import Callable, Iterator, NamedTuple

from ..base.errors import Refusal, describe
from ..base.files import decode, encode, read_document, remove, require_writable, write_atomic
from .json_text import JsonText
from .receipt import Receipt


class Change(NamedTuple):
    stage: str
    what: str
    make: Callable[[], object]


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

    @contextlib.contextmanager
    def attempt(self) -> Iterator[None]:
        try:
            yield
        except (Refusal, OSError) as error:
            self.problems.append(describe(error))

    def apply(self) -> None:
        """Later changes build on earlier ones, so the first failure ends it, and only those made stay listed."""
        planned, self.changes = self.changes, []
        with self.attempt():
            for change in planned:
                change.make()
                self.changes.append(change)
            self.on_success()

    def edit_text(self, stage: str, what: str, path: str, edit: Callable[[str], str]) -> None:
        self._edit(stage, what, path, lambda text, _: edit(text))

    def edit_json(self, stage: str, what: str, path: str, edit: Callable[[JsonText], None]) -> None:
        def edited(text: str, empties: dict[str, str]) -> str:
            document = JsonText(text, empties)
            edit(document)
            return document.text

        self._edit(stage, what, path, edited)

    def _edit(self, stage: str, what: str, path: str, edit: Callable[[str, dict[str, str]], str]) -> None:
        def outcome() -> tuple[str, str, dict[str, str]]:
            data, empties = read_document(path), dict(self.receipt.empties.get(path, {}))
            if data == b"":
                empties["file"] = ""
            try:
                return decode(data or b""), edit(decode(data or b""), empties), empties
            except (ValueError, RecursionError) as error:
                raise Refusal(f"{path} cannot be parsed ({error}), so it is left alone; mend it and retry") from None

        def make() -> None:
            _, text, empties = outcome()  # read again, since the host may have written to it while the user thought
            self.receipt.empties[path] = empties
            if text or "file" in empties:
                self.receipt.make_folder(os.path.dirname(path))
                is_new = not os.path.exists(path)
                write_atomic(path, encode(text))
                if is_new:
                    os.chmod(path, 0o600)  # hosts keep keys and account details in these files
            else:
                remove(os.path.realpath(path))

        with self.attempt():
            before, after, _ = outcome()
            if before != after:
                require_writable(path)
                self.add(stage, f"{what} in {path}", make)
