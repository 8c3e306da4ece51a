"""Finding the tracked files into which version 1.0 copied captured commands and their errors."""

from __future__ import annotations

import posixpath
import re

from ..base.files import decode, read_bytes
from ..base.git import git
from ..store.workspace import MEMORY, Workspace

# A captured entry's summary, which narratives and diaries repeat; and an episode that was made from a session.
_COPIED_COMMAND = re.compile(r'` failed: `|"trace": "')
_DRAFTED_FROM_SESSIONS = re.compile(r'"description": ".* Use for tasks like: Running ')
_MOST_NAMED = 5
_SUFFIXES = (".md", ".json", ".jsonl", ".py")


def tracked_files(store: Workspace) -> list[str]:
    ours = [".learnings", MEMORY, store.diaries, store.narratives, store.archive]
    names = (git(store.root, "ls-files", "-z", "--", *ours) or "").split("\0")
    texts = {name: decode(read_bytes(store.path(name)) or b"") for name in names if name.endswith(_SUFFIXES)}
    drafts = tuple(
        posixpath.dirname(name) + "/"
        for name, text in texts.items()
        if name.endswith("/skill.json") and _DRAFTED_FROM_SESSIONS.search(text)
    )
    return [name for name, text in texts.items() if name.startswith(drafts) or _COPIED_COMMAND.search(text)]


def by_folder(names: list[str]) -> list[str]:
    """For a message: a year of sessions leaves over a thousand episode files."""
    folders: dict[str, list[str]] = {}
    for name in names:
        folders.setdefault(posixpath.dirname(name), []).append(name)
    listed = []
    for folder, files in folders.items():
        if len(files) > _MOST_NAMED:
            listed.append(f"{folder}/ ({len(files)} files)")
        else:
            listed += files
    return listed
