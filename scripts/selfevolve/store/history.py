"""Looking back: the list of changes, and undoing one."""

from __future__ import annotations

from ..base import patch
from ..base.errors import Refusal
from . import journal
from .file_change import FileChange, checksum_of
from .transaction import Transaction, transact
from .workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def history(workspace: Workspace) -> list[dict[str, Any]]:
    """Newest first."""
    journal.settle(workspace)
    changes = [journal.header(workspace, number) for number in reversed(journal.numbers(workspace))]
    undone: set[int] = set()
    for change in changes:
        change["undone"] = change["id"] in undone
        if not change["undone"]:
            undone.add(change.get("undoes", 0))
    return changes


def undo(workspace: Workspace, number: int | None = None, dry_run: bool = False) -> dict[str, Any]:
    """Reverse one change, by default the latest, and keep the edits made since. Returns its row of the history."""

    def plan(transaction: Transaction) -> dict[str, Any]:
        change = _pick(history(workspace), number)
        transaction.undoes, transaction.reason = change["id"], f"undo {change['id']}"
        for file in journal.changes_of(workspace, change["id"]):
            try:
                _reverse(transaction, file, like=change["files"][-1])
            except patch.Conflict:
                raise Refusal(
                    f"the lines that change {change['id']} wrote in {file.name} have changed since; "
                    "undo the later change first, or edit the file"
                ) from None
        return change

    return transact(workspace, "undo", plan, dry_run)


def _pick(changes: list[dict[str, Any]], number: int | None) -> dict[str, Any]:
    if number is None:
        change = next((change for change in changes if not change["undone"] and not change.get("undoes")), None)
    else:
        change = next((change for change in changes if change["id"] == number), None)
    if change is None:
        raise Refusal(f"there is no change {number or 'to undo'}; `history` lists them")
    if change["undone"]:
        raise Refusal(f"change {number} is already undone")
    if not change["files"]:
        raise Refusal(f"change {change['id']} cannot be undone, since its text is gone; name another from `history`")
    return change


def _reverse(transaction: Transaction, file: FileChange, like: str) -> None:
    data, hunks = transaction.read(file.name), patch.reverse(file.hunks)
    if file.before is None and checksum_of(data) == file.after:
        transaction.write(file.name, None)
    else:
        transaction.edit(file.name, patch.place(data or b"", hunks), like if data is None else "")
