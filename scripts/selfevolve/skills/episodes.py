"""Episodes on disk: one JSON line each, in one small file for each signature, so recording never reads them all."""

from __future__ import annotations

import json
from dataclasses import dataclass, field, fields
from typing import Any, Iterable, NamedTuple

from ..base.digest import digest
from ..base.errors import Refusal
from ..base.files import BOM, decode, encode, read_bytes
from ..store.transaction import Transaction, line_end
from ..store.workspace import GLOBAL, Workspace
from .names import confined, slug

FORMAT = 1
FOLDER = ".learnings/episodes"
ARCHIVE = f"{FOLDER}/archive"
STATUSES = ("success", "partial", "failure")
WINDOW = 30  # a file always keeps this many of the latest; at twice that, the older half moves to the archive


class Step(NamedTuple):
    action: str
    command: str = ""
    error: str = ""
    fix: str = ""

    @property
    def worked(self) -> bool:
        return bool(self.fix) or not self.error

    def as_json(self) -> dict[str, str]:
        return _filled(self._asdict())


class Correction(NamedTuple):
    right: str
    wrong: str = ""
    reason: str = ""
    when: str = ""
    by: str = ""

    @classmethod
    def from_json(cls, row: dict[str, str]) -> Correction:
        return cls(row["to"], row.get("from", ""), row.get("reason", ""), row.get("when", ""), row.get("by", ""))

    def as_json(self) -> dict[str, str]:
        return _filled({"from": self.wrong, "to": self.right, "reason": self.reason, "when": self.when, "by": self.by})


@dataclass
class Episode:
    """One task, in redacted excerpts."""

    id: str
    status: str
    day: str = ""
    scope: str = GLOBAL
    description: str = ""
    domain: str = ""
    type: str = ""
    tags: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    corrections: list[Correction] = field(default_factory=list)
    result: str = ""
    used: list[str] = field(default_factory=list)  # the lessons and skills that the task was given
    lessons: list[str] = field(default_factory=list)  # the entries that it added or repeated
    trace: str = ""  # marks one that release 1.0 made from a hooked session, and that may hold captured commands

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(filter(None, [self.type, self.domain, *self.tags])))

    @property
    def signature(self) -> str:
        """'' for an episode without labels, which belongs to no pattern."""
        if not self.labels:
            return ""
        return f"{self.domain or 'any'}::{self.type or 'any'}::{','.join(sorted(self.tags))}"

    @property
    def pattern(self) -> str:
        """Names its signature within its scope."""
        return f"{slug(self.labels) or 'tasks'}-{digest(f'{self.scope} {self.signature}')}"

    def as_json(self) -> dict[str, Any]:
        row = dict(vars(self))
        row["steps"] = [step.as_json() for step in self.steps]
        row["corrections"] = [correction.as_json() for correction in self.corrections]
        return _filled(row)


_FIELDS = [declared.name for declared in fields(Episode)]


def files(workspace: Workspace, archived: bool = True) -> list[str]:
    recent = workspace.files(FOLDER, ".jsonl")
    if archived:
        return workspace.files(ARCHIVE, ".jsonl") + recent
    return recent


def recent_files(transaction: Transaction) -> list[str]:
    """With those that the transaction is about to make."""
    new = [name for name in transaction.changed() if name.rpartition("/")[0] == FOLDER]
    return sorted({*files(transaction.workspace, archived=False), *new})


def read_all(workspace: Workspace, archived: bool = True) -> tuple[list[Episode], list[str]]:
    """Every scope's episodes, oldest first, and the places that could not be read."""
    found = []
    damaged = []
    for name in files(workspace, archived):
        try:
            lines = _lines(read_bytes(workspace.path(name)) or b"")
        except (OSError, Refusal):
            damaged.append(name)
            continue
        for number, line in enumerate(lines, 1):
            episode = _read(line)
            if episode:
                found.append(episode)
            elif line.strip():
                damaged.append(f"{name}:{number}")
    return _in_order(found), damaged


def read_file(transaction: Transaction, name: str) -> list[Episode]:
    lines = _lines(transaction.read(name) or b"")
    return _in_order(filter(None, map(_read, lines)))


def file_of(workspace: Workspace, episode: Episode) -> str:
    return confined(workspace, f"{FOLDER}/{episode.pattern}.jsonl")


def save(transaction: Transaction, episode: Episode) -> None:
    """Add an episode, in place of one in its file that has the same id. Unreadable lines are kept."""
    workspace = transaction.workspace
    name = file_of(workspace, episode)
    data = transaction.read(name) or b""
    lines = [line for line in _lines(data) if line.strip()]
    place = next((at for at, line in enumerate(lines) if _has_id(line, episode.id)), len(lines))
    lines[place : place + 1] = [encode(json.dumps({"format": FORMAT, **episode.as_json()}, ensure_ascii=False))]
    if len(lines) >= 2 * WINDOW:
        lines.sort(key=lambda line: (_read(line) or episode).day)
        old = b"\n".join(lines[:-WINDOW]) + b"\n"
        archive = f"{ARCHIVE}/{episode.pattern}-{workspace.today}-{digest(old)}.jsonl"
        transaction.write(confined(workspace, archive), old, like=name)
        lines = lines[-WINDOW:]
    ending = line_end(data)
    transaction.write(name, b"".join(line + ending for line in lines), like=workspace.ledger("learning"))


def remove(transaction: Transaction, name: str, identifiers: set[str]) -> list[str]:
    """Returns the lines that went."""
    data = transaction.read(confined(transaction.workspace, name)) or b""
    kept = []
    removed = []
    for line in _lines(data):
        episode = _read(line)
        if episode and episode.id in identifiers:
            removed.append(decode(line))
        else:
            kept.append(line + line_end(data))
    transaction.write(name, b"".join(kept) or None)
    return removed


def _filled(row: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if value}


def _lines(data: bytes) -> list[bytes]:
    if data.startswith(BOM):
        data = data[len(BOM) :]
    return data.splitlines()


def _has_id(line: bytes, identifier: str) -> bool:
    if encode(identifier) not in line:
        return False
    episode = _read(line)
    return episode is not None and episode.id == identifier


def _in_order(found: Iterable[Episode]) -> list[Episode]:
    """A merge in git can leave a line twice."""
    distinct = {(episode.id, episode.scope, episode.signature): episode for episode in found}
    return sorted(distinct.values(), key=lambda episode: episode.day)


def _read(line: bytes) -> Episode | None:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not isinstance(row, dict) or row.pop("format", None) != FORMAT:
        return None
    if not row.get("id") or row.get("status") not in STATUSES:
        return None
    if not all(_is_well_formed(name, value) for name, value in row.items()):
        return None
    row["steps"] = [_step(step) for step in row.get("steps", ())]
    row["corrections"] = [Correction.from_json(correction) for correction in row.get("corrections", ())]
    return Episode(**{name: row[name] for name in _FIELDS if name in row})


def _step(row: dict[str, str]) -> Step:
    return Step(row["action"], row.get("command", ""), row.get("error", ""), row.get("fix", ""))


def _is_well_formed(name: str, value: object) -> bool:
    if name == "steps":
        return isinstance(value, list) and all(_has_texts(item, "action") for item in value)
    if name == "corrections":
        return isinstance(value, list) and all(_has_texts(item, "to") for item in value)
    if name in ("tags", "used", "lessons"):
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    return isinstance(value, str)


def _has_texts(item: object, needed: str) -> bool:
    return isinstance(item, dict) and needed in item and set(map(type, item.values())) == {str}
