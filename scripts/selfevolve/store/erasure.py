"""Taking forgotten text out of the journal."""

from __future__ import annotations

from ..base.files import MAX_BYTES, decode, names_in, remove
from ..base.lock import Lock
from ..base.patch import Hunk
from ..base.phrases import Phrases
from . import displaced, journal
from .workspace import Workspace


def erase(workspace: Workspace, phrases: Phrases) -> None:
    """A change that wrote or removed a phrase can no longer be undone. One that only stood beside it still can."""
    workspace.make_state()
    with Lock(workspace.state("lock")):
        journal.recover(workspace)
        for number in journal.numbers(workspace):
            _erase_from(workspace, number, phrases)
        for name in names_in(workspace.state(journal.FOLDER)):
            if name.endswith(".tmp"):
                remove(workspace.state(journal.FOLDER, name))
        displaced.blank_all(workspace)


def _erase_from(workspace: Workspace, number: int, phrases: Phrases) -> None:
    header = journal.header(workspace, number)
    changes = journal.readable_changes(workspace, number)
    hunks = [hunk for change in changes or [] for hunk in change.hunks]
    if changes is None or any(_changes_a_phrase(hunk, phrases) for hunk in hunks):
        header.update(reason="(erased by forget)", notes=[], files=[])
        journal.rewrite(workspace, number, header, [])
        return
    trimmed = [hunk for hunk in hunks if _trim_context(hunk, phrases)]
    notes = [phrases.mask(note) for note in header["notes"]]
    if trimmed or notes != header["notes"]:
        journal.rewrite(workspace, number, {**header, "notes": notes}, changes)


def _changes_a_phrase(hunk: Hunk, phrases: Phrases) -> bool:
    return phrases.found_in(decode(hunk.old)) or phrases.found_in(decode(hunk.new))


def _trim_context(hunk: Hunk, phrases: Phrases) -> bool:
    """Keep the lines nearest to the change, as far as they are harmless. Returns whether any went."""
    before = _harmless_lines(hunk.before.splitlines(keepends=True)[::-1], phrases)
    after = _harmless_lines(hunk.after.splitlines(keepends=True), phrases)
    context = b"".join(reversed(before)), b"".join(after)
    if context == (hunk.before, hunk.after):
        return False
    hunk.before, hunk.after = context
    if not b"".join(context).strip():
        hunk.start = MAX_BYTES  # nothing is left to confirm its place, so `undo` must not trust the old one
    return True


def _harmless_lines(lines: list[bytes], phrases: Phrases) -> list[bytes]:
    """`lines` lead away from the change. The farthest was cut at an arbitrary byte."""
    for count, line in enumerate(lines):
        is_cut = count == len(lines) - 1 and bool(line.strip())
        if phrases.found_in(decode(line)) or (is_cut and phrases.could_hold(line.strip())):
            return lines[:count]
    return lines
