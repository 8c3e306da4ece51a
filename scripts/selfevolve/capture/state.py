"""The captured state of a store, opened for one event or one batch of them."""

from __future__ import annotations

import json
import os
import zlib

from ..base import logs
from ..base.errors import Busy
from ..base.files import decode, is_within, names_in, read_bytes, remove
from ..base.lock import Lock
from ..base.logs import read_facts
from ..base.project import find_project
from ..store.tasks import task_label
from ..store.workspace import Workspace
from . import trace
from .mistakes import Mistakes
from .session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PROJECTS, SESSIONS = "projects", "sessions"
# Hooks of parallel calls take turns under a lock of their own, each for a millisecond or two.
HOOK_PATIENCE = 0.7


class Place:
    """A folder, as part of a project."""

    def __init__(self, project: str, scope: str, folder: str) -> None:
        self.project = project
        self.scope = scope
        self.folder = folder  # relative to the checkout, so that worktrees and clones agree


class CaptureState:
    """`with CaptureState(workspace) as state:` saves on leaving. If it cannot, it still reads, and `fault` says why."""

    def __init__(self, workspace: Workspace, patience: float = HOOK_PATIENCE, dry_run: bool = False) -> None:
        self.workspace = workspace
        self.fault: Exception | None = None
        self.rows: dict[str, list[dict[str, Any]]] = {}  # for each task's trace
        self.occasions: list[dict[str, Any]] = []
        self._lock = None if dry_run else Lock(workspace.state("capture.lock"), patience)
        self._on_disk: dict[str, str] = {}
        self._sessions: dict[str, Session] = {}
        self._projects: dict[str, Mistakes] = {}
        self._places: dict[tuple[str, str], Place] = {}

    def __enter__(self) -> CaptureState:
        try:
            if self._lock:
                self.workspace.make_state()
                self._lock.__enter__()
        except (OSError, Busy) as error:
            self.fault, self._lock = error, None
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._lock:
            try:
                if not failure:
                    self._save()
            except OSError as error:
                self.fault = error
            finally:
                self._lock.__exit__()

    def session(self, identifier: str, agent: str = "") -> Session:
        task = task_label(identifier)
        path = self.workspace.state(SESSIONS, f"{task}.{task_label(agent)}.json" if agent else f"{task}.json")
        if path not in self._sessions:
            self._sessions[path] = Session(task, read_facts(self._read(path)))
        return self._sessions[path]

    def mistakes(self, place: Place) -> Mistakes:
        path = mistakes_path(self.workspace, place.project)
        if path not in self._projects:
            self._projects[path] = Mistakes(self._read(path), place.project, place.scope)
        return self._projects[path]

    def projects(self) -> list[Mistakes]:
        for name in names_in(self.workspace.state(PROJECTS)):
            path = self.workspace.state(PROJECTS, name)
            if name.endswith(".jsonl") and path not in self._projects:
                self._projects[path] = Mistakes(self._read(path))
        return list(self._projects.values())

    def place(self, folder: str, base: str) -> Place:
        """Outside git, the project is `base` for any folder below it."""
        if (folder, base) not in self._places:
            store, real = self.workspace, os.path.realpath(folder)
            project = find_project(real)
            roots = (root for root in (store.root, os.path.realpath(base)) if is_within(real, root))
            root = project.checkout if project else next(roots, real)
            scope = Workspace(store.root, store.kind, store.host, store.today, real, project).scope
            if not project and not os.path.isdir(real):
                scope = root  # a project that has been deleted since must not teach every other
            relative = os.path.relpath(real, root).replace("\\", "/")
            self._places[folder, base] = Place(project.identity if project else root, scope, relative)
        return self._places[folder, base]

    def _read(self, path: str) -> str:
        self._on_disk[path] = decode(read_bytes(path) or b"")
        return self._on_disk[path]

    def _save(self) -> None:
        texts = {path: project.text() for path, project in self._projects.items()}
        texts.update((path, json.dumps(vars(session))) for path, session in self._sessions.items())
        for path, text in texts.items():
            if text != self._on_disk[path]:
                replace(path, text)
        for task, rows in self.rows.items():
            trace.append(self.workspace, task, rows)
        for row in self.occasions:
            logs.append(self.workspace.state(trace.OCCASIONS), row, trace.MAX_OCCASION_BYTES)


def mistakes_path(workspace: Workspace, project: str) -> str:
    return workspace.state(PROJECTS, f"{zlib.crc32(project.encode('utf-8', 'replace')):08x}.jsonl")


def replace(path: str, text: str) -> None:
    """Whole or not at all, but without the flush to disk that memory gets: a hook cannot spare the time."""
    if not text:
        return remove(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    staged = f"{path}.{os.getpid()}.tmp"
    with open(staged, "wb") as file:
        file.write(text.encode("utf-8", "replace"))
    return os.replace(staged, path)
