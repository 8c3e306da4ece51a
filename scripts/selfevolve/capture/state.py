"""The captured state of a store, opened for one event or one batch of them."""

from __future__ import annotations

import json
import os

from ..base.digest import digest
from ..base.errors import Busy
from ..base.files import decode, is_within, names_in, read_bytes, remove
from ..base.lock import Lock
from ..base.logs import read_facts
from ..store.locate import home_of
from ..store.tasks import task_label
from ..store.workspace import GLOBAL, Workspace
from .habits import MACHINE, Habits
from .mistakes import Mistakes
from .session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PROJECTS = "projects"
HABITS = "habits"
SESSIONS = "sessions"
# Hooks of parallel calls take turns under a lock of their own, each for a millisecond or two.
HOOK_PATIENCE = 0.7


class Place:
    """A folder, as part of a project."""

    def __init__(self, project: str, scope: str, folder: str = "", path: str = "") -> None:
        self.project = project
        self.scope = scope
        self.folder = folder  # relative to the checkout, so that worktrees and clones agree
        self.path = path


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
        self._mistakes: dict[str, Mistakes] = {}
        self._habits: dict[str, Habits] = {}
        self._places: dict[tuple[str, str], Place] = {}
        self._machine_store: Workspace | None = None

    def __enter__(self) -> CaptureState:
        try:
            if self._lock:
                self.workspace.make_state()
                self._lock.__enter__()
        except (OSError, Busy) as error:
            self.fault = error
            self._lock = None
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not self._lock:
            return
        try:
            if not failure:
                self._save()
        except OSError as error:
            self.fault = error
        finally:
            self._lock.__exit__()

    def session(self, identifier: str, agent: str = "") -> Session:
        task = task_label(identifier)
        name = f"{task}.{task_label(agent)}" if agent else task
        path = self.workspace.state(SESSIONS, f"{name}.json")
        if path not in self._sessions:
            self._sessions[path] = Session.from_facts({**read_facts(self.read(path)), "task": task})
        return self._sessions[path]

    def mistakes(self, place: Place) -> Mistakes:
        path = _path(self.workspace, PROJECTS, place.project)
        if path not in self._mistakes:
            self._mistakes[path] = Mistakes(self.read(path), place.project, place.scope)
        return self._mistakes[path]

    def habits(self, place: Place) -> Habits:
        path = _path(self.workspace, HABITS, place.project)
        if path not in self._habits:
            self._habits[path] = Habits(self.read(path), place.project, place.scope)
        return self._habits[path]

    @property
    def machine_store(self) -> Workspace:
        """What is true of the machine holds in every project, so a project's own store leaves it to the home store."""
        if self._machine_store is None:
            self._machine_store = home_of(self.workspace) or self.workspace
        return self._machine_store

    def machine_habits(self) -> Habits:
        path = self.machine_store.state(HABITS, f"{MACHINE}.jsonl")
        if path not in self._habits:
            self._habits[path] = Habits(self.read(path), MACHINE, GLOBAL)
        return self._habits[path]

    def habits_in_view(self, place: Place) -> list[Habits]:
        return [self.habits(place), self.machine_habits()]

    def every_mistakes(self) -> list[Mistakes]:
        for path in self._files(PROJECTS):
            if path not in self._mistakes:
                self._mistakes[path] = Mistakes(self.read(path))
        return list(self._mistakes.values())

    def every_habits(self) -> list[Habits]:
        """Each project's, and the machine's."""
        self.machine_habits()
        for path in self._files(HABITS):
            if path not in self._habits:
                self._habits[path] = Habits(self.read(path))
        return list(self._habits.values())

    def place(self, folder: str, base: str = "") -> Place:
        """Outside git, the project is `base` for any folder below it."""
        if (folder, base) not in self._places:
            self._places[folder, base] = self._find_place(folder, base)
        return self._places[folder, base]

    def read(self, path: str) -> str:
        self._on_disk[path] = decode(read_bytes(path) or b"")
        return self._on_disk[path]

    def _find_place(self, folder: str, base: str) -> Place:
        view = self.workspace
        path = os.path.realpath(folder)
        if path != view.cwd or (view.project and not is_within(path, view.project.checkout)):
            view = view.at(path)
        if base and not view.project and is_within(path, os.path.realpath(base)):
            from_base = view.at(base)
            if from_base.project_root:
                view = from_base
        root = view.project.checkout if view.project else view.project_root
        relative = os.path.relpath(path, root or path).replace("\\", "/")
        if not view.project and not os.path.isdir(path):
            from .worktrees import former_project

            former = former_project(path, self.every_habits())
            if former:
                return Place(former.project, former.scope, relative, path)
        return Place(view.project_id, view.scope, relative, path)

    def _files(self, folder: str) -> list[str]:
        names = names_in(self.workspace.state(folder))
        return [self.workspace.state(folder, name) for name in names if name.endswith(".jsonl")]

    def _save(self) -> None:
        texts = {path: mistakes.text() for path, mistakes in self._mistakes.items()}
        texts.update((path, habits.text()) for path, habits in self._habits.items())
        texts.update((path, json.dumps(session.facts())) for path, session in self._sessions.items())
        if self._machine_store:
            self._machine_store.make_state()
        for path, text in texts.items():
            if text != self._on_disk[path]:
                replace(path, text)
        if self.rows or self.occasions:
            from . import trace

            trace.save(self.workspace, self.rows, self.occasions)


def inherit(workspace: Workspace, home: Workspace) -> None:
    """Give a project's new store the habits and fixes that the project had in the home store."""
    for folder in (PROJECTS, HABITS):
        path = _path(workspace, folder, workspace.project_id)
        header, _, rest = decode(read_bytes(_path(home, folder, home.project_id)) or b"").partition("\n")
        if rest and not os.path.exists(path):
            facts = {**read_facts(header), "scope": workspace.scope}
            replace(path, f"{json.dumps(facts)}\n{rest}")


def replace(path: str, text: str) -> None:
    """Whole or not at all, but without the flush to disk that memory gets: a hook cannot spare the time."""
    if not text:
        remove(path)
        return
    os.makedirs(os.path.dirname(path), exist_ok=True)
    staged = f"{path}.{os.getpid()}.tmp"
    with open(staged, "wb") as file:
        file.write(text.encode("utf-8", "replace"))
    os.replace(staged, path)


def _path(workspace: Workspace, folder: str, project: str) -> str:
    return workspace.state(folder, f"{digest(project)}.jsonl")
