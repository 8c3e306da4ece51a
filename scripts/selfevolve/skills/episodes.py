"""Episodes on disk: one JSON line each, in one small file for each signature, so recording never reads them all."""

from __future__ import annotations

import json
import os
import zlib

from ..base.errors import Refusal
from ..base.files import BOM, decode, encode, is_within, read_bytes
from ..store.transaction import Transaction, line_end
from ..store.workspace import GLOBAL, Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

FORMAT = 1
FOLDER = ".learnings/episodes"
ARCHIVE = f"{FOLDER}/archive"
STATUSES = ("success", "partial", "failure")
WINDOW = 30  # a file always keeps this many of the latest; at twice that, the older half moves to the archive


class Episode:
    """One task, in redacted excerpts. `vars(episode)` holds only the facts that differ from these."""

    id = ""
    day = ""
    scope = GLOBAL
    description = ""
    domain = ""
    type = ""
    tags: Sequence[str] = ()
    status = ""
    steps: Sequence[dict[str, str]] = ()  # action, and any of command, error and fix
    corrections: Sequence[dict[str, str]] = ()  # to, and any of from, reason, when and by
    result = ""
    used: Sequence[str] = ()  # the lessons and skills that the task was given
    lessons: Sequence[str] = ()  # the entries that it added or repeated
    trace = ""  # for a session, how far its trace had got

    def __init__(self, facts: dict[str, Any]) -> None:
        self.__dict__ = {name: value for name, value in facts.items() if value}

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.type, self.domain, *self.tags])))

    @property
    def signature(self) -> str:
        """'' for an episode without labels, which belongs to no pattern."""
        return f"{self.domain or 'any'}::{self.type or 'any'}::{','.join(sorted(self.tags))}" if self.labels else ""

    @property
    def pattern(self) -> str:
        """Names its signature within its scope."""
        digest = zlib.crc32(encode(f"{self.scope} {self.signature}"))
        return f"{slug(self.labels) or 'tasks'}-{digest:08x}"


def slug(labels: Sequence[str]) -> str:
    """Up to 48 lower-case ASCII letters, digits and single hyphens, which is safe as a file's or a skill's name."""
    words = "".join(char if char.isascii() and char.isalnum() else " " for char in " ".join(labels).lower()).split()
    name = "-".join(dict.fromkeys(words))
    return name if len(name) <= 48 else name[:49].rpartition("-")[0] or name[:48]


def confined(workspace: Workspace, name: str) -> str:
    """The name, unless a link takes it out of `.learnings/`, as one in a cloned repository could."""
    if not is_within(os.path.realpath(workspace.path(name)), os.path.realpath(workspace.path(".learnings"))):
        raise Refusal(f"{workspace.path(name)} is a link that leads out of .learnings; remove the link")
    return name


def files(workspace: Workspace, archived: bool = True) -> list[str]:
    return (workspace.files(ARCHIVE, ".jsonl") if archived else []) + workspace.files(FOLDER, ".jsonl")


def files_in(transaction: Transaction, archived: bool = True) -> list[str]:
    """With those that the transaction is about to make."""
    folders = (FOLDER, ARCHIVE) if archived else (FOLDER,)
    new = [name for name in transaction.changed() if name.endswith(".jsonl") and name.rpartition("/")[0] in folders]
    return sorted({*files(transaction.workspace, archived), *new})


def read_all(workspace: Workspace, archived: bool = True) -> tuple[list[Episode], list[str]]:
    """Every scope's episodes, oldest first, and the places that could not be read."""
    found: list[Episode | None] = []
    damaged = []
    for name in files(workspace, archived):
        try:
            lines = _lines(read_bytes(workspace.path(name)) or b"")
        except (OSError, Refusal):
            damaged.append(name)
            continue
        episodes = list(map(_read, lines))
        found += episodes
        damaged += [f"{name}:{at + 1}" for at, line in enumerate(lines) if line.strip() and not episodes[at]]
    return _in_order(found), damaged


def read_file(transaction: Transaction, name: str) -> list[Episode]:
    return _in_order(list(map(_read, _lines(transaction.read(name) or b""))))


def file_of(workspace: Workspace, episode: Episode) -> str:
    return confined(workspace, f"{FOLDER}/{episode.pattern}.jsonl")


def save(transaction: Transaction, episode: Episode) -> None:
    """Add an episode, in place of one in its file that has the same id. Unreadable lines are kept."""
    workspace = transaction.workspace
    name = file_of(workspace, episode)
    data = transaction.read(name) or b""
    lines = [line for line in _lines(data) if line.strip()]
    at = next((at for at, line in enumerate(lines) if _has_id(line, episode.id)), len(lines))
    lines[at : at + 1] = [encode(json.dumps({"format": FORMAT, **vars(episode)}, ensure_ascii=False))]
    if len(lines) >= 2 * WINDOW:
        lines.sort(key=lambda line: (_read(line) or episode).day)
        old, lines = b"\n".join(lines[:-WINDOW]) + b"\n", lines[-WINDOW:]
        archive = f"{ARCHIVE}/{episode.pattern}-{workspace.today}-{zlib.crc32(old):08x}.jsonl"
        transaction.write(confined(workspace, archive), old, like=name)
    transaction.write(name, b"".join(line + line_end(data) for line in lines), like=workspace.ledger("learning"))


def remove(transaction: Transaction, name: str, identifier: str) -> list[str]:
    """Returns the lines that went."""
    data = transaction.read(confined(transaction.workspace, name)) or b""
    kept = [line + line_end(data) for line in _lines(data) if not _has_id(line, identifier)]
    transaction.write(name, b"".join(kept) or None)
    return [decode(line) for line in _lines(data) if _has_id(line, identifier)]


def _lines(data: bytes) -> list[bytes]:
    return (data[len(BOM) :] if data.startswith(BOM) else data).splitlines()


def _has_id(line: bytes, identifier: str) -> bool:
    episode = _read(line) if encode(identifier) in line else None
    return episode is not None and episode.id == identifier


def _in_order(found: list[Episode | None]) -> list[Episode]:
    """A merge in git can leave a line twice."""
    distinct = {(episode.id, episode.scope, episode.signature): episode for episode in found if episode}
    return sorted(distinct.values(), key=lambda episode: episode.day)


def _read(line: bytes) -> Episode | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(row, dict) or row.pop("format", None) != FORMAT or not all(map(_fits, row.items())):
        return None
    return Episode(row) if row.get("id") and row.get("status") in STATUSES else None


def _fits(fact: tuple[str, object]) -> bool:
    name, value = fact
    needed = {"steps": "action", "corrections": "to"}.get(name)
    if needed:
        return isinstance(value, list) and all(
            isinstance(item, dict) and needed in item and set(map(type, item.values())) == {str} for item in value
        )
    if name in ("tags", "used", "lessons"):
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return isinstance(value, str)
