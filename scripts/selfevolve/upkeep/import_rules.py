"""The rules that people keep in their own files, and the entries that were made from them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..base.errors import Refusal
from ..base.files import is_within, read_document
from ..base.project import user_home
from ..hosts.host import HOSTS
from ..search.chunks import is_json_object, public_text
from ..search.index import consult
from ..search.origin import Origin
from ..search.outside import files_at, outside_files, project_folder
from ..search.similar import likeness
from ..search.sources import ENTRIES, INSTRUCTIONS, LESSON_FILE, kind_by_name, note_files
from ..search.stated import Stated, stated_lessons
from ..store import lessons
from ..store.entry import Entry
from ..store.locate import stores_in_view
from ..store.notes import Notes
from ..store.workspace import GLOBAL, Workspace

AUTO_MEMORY = "auto-memory"  # stands for a host's folder of notes, whose path names the user and the machine
_HERE = ""  # as a scope, that of whatever is recorded from here
_REWORDED = 0.5  # a rule at least this like an entry whose own rule is gone is taken for its new wording
_FORCEFUL = r"(?i)\b(?:never|always|must|do not|don['’]t|before)\b|不要|禁止|必须|不得|不许|严禁"


@dataclass
class Rule:
    """A lesson as it stands in someone's file."""

    origin: Origin
    stated: Stated
    scope: str

    @property
    def id(self) -> str:
        return self.origin.tag

    @property
    def promise(self) -> int:
        """A plain order about something quoted is the likeliest to take a check."""
        text = self.stated.advice
        return 2 * bool(re.search(_FORCEFUL, text)) + ("`" in text)


class Drift(NamedTuple):
    """An imported entry whose rule is no longer in its file as it was."""

    entry: Entry
    origin: Origin
    reworded: Rule | None  # None if the rule was deleted


@dataclass
class Reading:
    rules: list[Rule]
    skipped: dict[str, str]  # why each file that could not be read was not, by name


def read_rules(workspace: Workspace, paths: Sequence[str] = ()) -> Reading:
    """The rules in these files, or else in all that are read in place. One that stands in two places counts once."""
    files = _usual_files(workspace)
    if paths:
        files = {path: files.get(path) or _kind_of(path) for path in _files_named(paths)}
    return _read(workspace, files)


def imported_entries(workspace: Workspace) -> list[Entry]:
    """In every store in view, withdrawn ones too."""
    found = []
    for store in stores_in_view(workspace):
        entries = consult(store, ENTRIES, lambda index: index.imported())
        found += [entry for entry in entries if entry.scope in store.scopes]
    return found


def drifted(workspace: Workspace, entries: Iterable[Entry]) -> list[Drift]:
    """Of these imported entries, those in force whose rule has been changed or deleted in its file."""
    origins = {entry: Origin.parse(entry.imported_from) for entry in entries}
    paths = {}
    for entry, origin in origins.items():
        if entry.in_force and origin.tag and entry.scope in workspace.scopes:
            paths[entry] = path_of(workspace, origin.name, entry.scope)
    if not any(paths.values()):
        return []
    named = {path: _kind_of(path) for path in paths.values() if os.path.isfile(path)}
    reading = _read(workspace, {**named, **_usual_files(workspace)})
    standing = {rule.id for rule in reading.rules}
    taken = {origin.tag for origin in origins.values()}
    fresh = [rule for rule in reading.rules if rule.id not in taken]
    found = []
    for entry, path in paths.items():
        origin = origins[entry]
        if path and origin.tag not in standing and origin.name not in reading.skipped:
            found.append(Drift(entry, origin, _reworded(entry, origin, fresh)))
    return found


def path_of(workspace: Workspace, name: str, scope: str) -> str:
    """Where the file of this name is or was; '' if that cannot be told from here, as on a teammate's machine."""
    top, _, rest = name.partition("/")
    if top == AUTO_MEMORY:
        return next((os.path.join(folder, rest) for folder in _auto_memory(workspace) if os.path.isdir(folder)), "")
    if top == "~" or os.path.isabs(name):
        path = os.path.realpath(os.path.expanduser(name))
        if workspace.kind == "project" and not os.path.exists(path):
            return ""
        return path
    folders = [project_folder(workspace), workspace.project_root, workspace.root]
    if scope == GLOBAL and workspace.kind != "project":
        folders = [workspace.root]
    paths = [os.path.realpath(os.path.join(folder, name)) for folder in folders if folder]
    return next(filter(os.path.exists, paths), paths[0])


def _reworded(entry: Entry, origin: Origin, fresh: list[Rule]) -> Rule | None:
    def closeness(rule: Rule) -> float:
        return likeness(entry.advice, rule.stated.advice)

    beside = [rule for rule in fresh if rule.origin.name == origin.name and closeness(rule) >= _REWORDED]
    return max(beside, key=closeness, default=None)


def _usual_files(workspace: Workspace) -> dict[str, str]:
    """The worksheet offers what diaries teach, so they are left out."""
    files = {file.path: file.kind for file in outside_files(workspace)}
    for name, kind in note_files(workspace).items():
        if kind in (LESSON_FILE, "memory"):
            files.setdefault(os.path.realpath(workspace.path(name)), kind)
    return files


def _files_named(paths: Sequence[str]) -> list[str]:
    found = []
    for path in paths:
        files = files_at(os.path.expanduser(path))
        if not files:
            raise Refusal(f"{path} names no Markdown or JSON lines file; check the path")
        found += [os.path.realpath(file) for file in files]
    return found


def _kind_of(path: str) -> str:
    return kind_by_name(os.path.basename(path), INSTRUCTIONS)


def _read(workspace: Workspace, files: dict[str, str]) -> Reading:
    rules: dict[str, Rule] = {}
    skipped = {}
    for path, kind in files.items():
        name, scope = _name_and_scope(workspace, path)
        try:
            data = read_document(path) or b""
        except (OSError, Refusal) as error:
            skipped[name] = str(error)
            continue
        for stated in _stated_in(path, kind, data):
            rules.setdefault(stated.tag, Rule(Origin(name, stated.start + 1, stated.tag), stated, scope))
    return Reading(list(rules.values()), skipped)


def _stated_in(path: str, kind: str, data: bytes) -> list[Stated]:
    if not path.lower().endswith(".jsonl"):
        return stated_lessons(Notes(public_text(data)), kind)
    found = []
    for number, line in enumerate(data.split(b"\n")):
        entry = lessons.read_lesson_entry(line, path)
        if entry.in_force and entry.summary and is_json_object(line):
            stated = Stated(number, number + 1, entry.summary, entry.action or entry.note)
            stated.apply_when = entry.apply_when
            found.append(stated)
    return found


def _name_and_scope(workspace: Workspace, path: str) -> tuple[str, str]:
    """A name that means the same file after the project has moved, and the scope in which its rules hold."""
    for folder in _auto_memory(workspace):
        if is_within(path, folder):
            return f"{AUTO_MEMORY}/{_relative(path, folder)}", _HERE
    if is_within(path, workspace.root) and workspace.kind != "project":
        return _relative(path, workspace.root), GLOBAL
    for folder in (project_folder(workspace), workspace.project_root):
        if folder and is_within(path, folder):
            return _relative(path, folder), _HERE
    if is_within(path, user_home()):
        return f"~/{_relative(path, user_home())}", GLOBAL
    return path, GLOBAL


def _auto_memory(workspace: Workspace) -> list[str]:
    if not workspace.project_root:
        return []
    folders = [host.auto_memory(workspace.project_root) for host in HOSTS.values()]
    return [os.path.realpath(folder) for folder in folders if folder]


def _relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")
