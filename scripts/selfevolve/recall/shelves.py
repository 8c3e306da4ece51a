"""The two groups of files that are indexed apart, so that a hook or a write never waits for diaries."""

from __future__ import annotations

from ..store.workspace import ENTRY_ARCHIVE, LEDGERS, MEMORY, Workspace

ENTRIES, NOTES = "entries", "notes"


def sources(workspace: Workspace, shelf: str) -> dict[str, str]:
    """The kind of each file on a shelf, by name, in reading order. A file need not exist."""
    ledgers = [workspace.ledger(kind) for kind in LEDGERS]
    if shelf == ENTRIES:
        lessons = workspace.files(workspace.lessons, ".jsonl") + workspace.files(workspace.diaries, ".jsonl")
        return {**dict.fromkeys(ledgers + workspace.files(ENTRY_ARCHIVE), "ledger"), **dict.fromkeys(lessons, "lesson")}
    return {
        MEMORY: "memory",
        **dict.fromkeys(workspace.files(workspace.diaries), "diary"),
        **dict.fromkeys(workspace.files(workspace.narratives), "narrative"),
        **dict.fromkeys(workspace.files(workspace.archive), "archive"),
        **{name: "memory" for name in workspace.files(".learnings") if name not in ledgers},
    }
