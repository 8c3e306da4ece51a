"""Looking back: the list of changes, and undoing one."""

from __future__ import annotations

from ..base import patch
from ..base.errors import Refusal
from . import journal
from .file_change import FileChange, checksum_of
from .locate import stores_in_view
from .transaction import Transaction, line_end, transact
from .workspace import SCOPED_RULES, Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def history(workspace: Workspace) -> list[dict[str, Any]]:
    """Newest first. From inside a project, a change that concerns another is listed without its details."""
    journal.settle(workspace)
    changes = _changes(workspace)
    if workspace.project_root:
        for change in changes:
            _hide_other_projects(workspace, change)
    return changes


def latest_change(workspace: Workspace) -> tuple[Workspace, int | None]:
    """What a bare `undo` means. A command that was run here may have written to another store in view."""
    latest: tuple[Workspace, int | None] = (workspace, None)
    latest_time = max((change.get("at", 0) for change in _undoable(_changes(workspace))[:1]), default=0)
    for store in stores_in_view(workspace)[1:]:
        made_here = [change for change in _undoable(_changes(store)) if _was_made_from_here(store, change)]
        if made_here and made_here[0].get("at", 0) > latest_time:
            latest = (store, made_here[0]["id"])
            latest_time = made_here[0]["at"]
    return latest


def _was_made_from_here(store: Workspace, change: dict[str, Any]) -> bool:
    """Upkeep passes through every store, and its `undo` is meant for this one."""
    is_upkeep = change["reason"] in ("daily", "weekly", "harvest")
    return change.get("scope") == store.scope and not is_upkeep


def _undoable(changes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [change for change in changes if not change["undone"] and not change.get("undoes")]


def undo(workspace: Workspace, number: int | None = None, dry_run: bool = False) -> dict[str, Any]:
    """Reverse one change, by default the latest, and keep the edits made since. Returns its row of the history."""

    def plan(transaction: Transaction) -> dict[str, Any]:
        changes = _changes(workspace)
        change = _pick(changes, number)
        transaction.undoes = change["id"]
        transaction.reason = f"undo {change['id']}"
        changed_since = _files_changed_since(changes, change["id"])
        for file in journal.changes_of(workspace, change["id"]):
            try:
                _reverse(transaction, file, file.name in changed_since, like=change["files"][-1])
            except patch.Conflict:
                raise Refusal(
                    f"the lines that change {change['id']} wrote in {file.name} have changed since; "
                    "undo the later change first, or edit the file"
                ) from None
        if not transaction.changed():
            raise Refusal(f"the files are already as they were before change {change['id']}; name another to undo")
        return change

    return transact(workspace, "undo", plan, dry_run)


def _changes(workspace: Workspace) -> list[dict[str, Any]]:
    changes = [journal.header(workspace, number) for number in reversed(journal.numbers(workspace))]
    undone: set[int] = set()
    for change in changes:
        change["undone"] = change["id"] in undone
        if not change["undone"]:
            undone.add(change.get("undoes", 0))
    return changes


def _hide_other_projects(workspace: Workspace, change: dict[str, Any]) -> None:
    in_view = {workspace.rules_file(scope) for scope in workspace.scopes}
    others = [name for name in change["files"] if name.startswith(f"{SCOPED_RULES}/") and name not in in_view]
    scope = change.pop("scope", "")
    if others or (scope and scope not in workspace.scopes):
        change["notes"] = []
        change["files"] = [name for name in change["files"] if name not in others]
        change["reason"] += " (concerns another project)"


def _pick(changes: list[dict[str, Any]], number: int | None) -> dict[str, Any]:
    if number is None:
        found = _undoable(changes)
    else:
        found = [change for change in changes if change["id"] == number]
    if not found:
        raise Refusal(f"there is no change {number or 'to undo'}; `history` lists them")
    change = found[0]
    if change["undone"]:
        raise Refusal(f"change {number} is already undone")
    if not change["files"]:
        raise Refusal(f"change {change['id']} cannot be undone, since its text is gone; name another from `history`")
    return change


def _files_changed_since(changes: list[dict[str, Any]], number: int) -> set[str]:
    """A later change and its own undoing cancel out."""
    standing = [change for change in changes if change["id"] > number and not change["undone"]]
    return {name for change in standing if change.get("undoes", 0) < number for name in change["files"]}


def _reverse(transaction: Transaction, file: FileChange, changed_since: bool, like: str) -> None:
    """Git or a person may have put part of it back already, or removed the file that text was moved to."""
    data = transaction.read(file.name)
    if file.before is None and checksum_of(data) == file.after:
        transaction.write(file.name, None)
        return
    hunks = patch.reverse(file.hunks)
    if data and _has_other_line_ends(data, hunks):
        hunks = [_with_line_ends(hunk, line_end(data)) for hunk in hunks]
    is_untouched = not file.appends and checksum_of(data) == file.after
    if not is_untouched and not changed_since:
        hunks = [hunk for hunk in hunks if not _is_made(data or b"", hunk)]
    if hunks:
        transaction.edit(file.name, patch.place(data or b"", hunks), like)


def _is_made(data: bytes, hunk: patch.Hunk) -> bool:
    """Whether the text that this hunk would put back is there, and what it would take out is not."""
    if hunk.old.strip() and hunk.old in data:
        return False
    if hunk.new.strip():
        return hunk.new in data
    # What was added may only have been edited, and then its first heading or line is still there.
    lines = [line for line in hunk.old.splitlines() if line.strip(b"- ") and not line.startswith(b"# ")]
    return bool(lines) and lines[0] not in data


def _has_other_line_ends(data: bytes, hunks: list[patch.Hunk]) -> bool:
    """A checkout on Windows changes every one."""
    known = b"".join(hunk.before + hunk.old + hunk.after for hunk in hunks)
    if b"\r\n" in known:
        return b"\n" in data and b"\r\n" not in data
    return b"\n" in known and b"\r\n" in data and data.count(b"\r\n") == data.count(b"\n")


def _with_line_ends(hunk: patch.Hunk, ending: bytes) -> patch.Hunk:
    texts = [hunk.old, hunk.new, hunk.before, hunk.after]
    return patch.Hunk(hunk.start, *(text.replace(b"\r\n", b"\n").replace(b"\n", ending) for text in texts))
