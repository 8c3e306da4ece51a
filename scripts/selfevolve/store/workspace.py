"""One store, as seen from one folder on one day: the names of its files and the scopes in view."""

from __future__ import annotations

import os

from ..base.digest import digest
from ..base.errors import Refusal
from ..base.files import is_within, make_folder, names_in, write_atomic
from ..base.project import Project, find_project, folders_up, user_home
from ..base.settings import Settings, load_settings
from ..hosts.homes import adopted_stores, change_user_config, has_flat_layout
from ..hosts.host import HOSTS, NONE, Host
from . import project_names
from .project_names import ProjectNames

GLOBAL = "global"
MEMORY = "MEMORY.md"
CONFIG = ".learnings/config.json"
ENTRY_ARCHIVE = ".learnings/archive"
SCOPED_RULES = ".learnings/rules"
WORKSHEET = "worksheet.md"  # in .state/, while items are waiting
LEDGERS = {"learning": "LEARNINGS.md", "error": "ERRORS.md", "feature": "FEATURE_REQUESTS.md"}
_LANGUAGE_SAMPLE_BYTES = 4000
_HOST_FILES = {f"{host.name}:{host.instructions}": host for host in HOSTS.values() if host.instructions}


class Workspace:
    """Files are named relative to `root`, with forward slashes; `path` turns a name into a path."""

    def __init__(self, root: str, kind: str, host: Host, today: str, cwd: str, project: Project | None) -> None:
        self.root = root
        self.kind = kind  # "named" by flag or variable, a "project" store, or a host's "home" store
        self.host = host
        self.today = today
        self.cwd = cwd
        self.project = project
        self._settings: Settings | None = None
        self._language = ""
        self._top_files: list[str] = []
        self._scopes: tuple[str, ...] = ()
        self._known_names: ProjectNames | None = None
        self.diaries = "memory"
        notes = "memory/"
        if has_flat_layout(root):
            self.diaries = "daily"
            notes = ""
        self.narratives = f"{notes}narratives"
        self.archive = f"{notes}archive"
        self.lessons = f"{notes}lessons"

    def path(self, name: str) -> str:
        """Names also come from entries and the journal, so none may lead out of the store or into git's files."""
        if name in _HOST_FILES:
            return os.path.join(_HOST_FILES[name].home(), _HOST_FILES[name].instructions)
        parts = name.replace("\\", "/").split("/")
        if not parts[0] or os.path.splitdrive(name)[0] or ".." in parts or ".git" in map(str.lower, parts):
            raise Refusal(f"{name!r} is not a file of the workspace {self.root}; give a path inside it")
        return os.path.join(self.root, *parts)

    def target(self, name: str) -> str:
        """The file that a write to this name reaches. Until a clone is adopted, its links lead no write out of it."""
        target = os.path.realpath(self.path(name))
        if not is_within(target, self.root) and not self.adopted:
            raise Refusal(
                f"{name} leads out of {self.root}, to {target}; if you trust this store, run `env_detect.py --init`"
            )
        return target

    def state(self, *names: str) -> str:
        return os.path.join(self.root, ".learnings", ".state", *names)

    def make_state(self) -> None:
        self.target(".learnings/.state")
        if not os.path.exists(self.state(".gitignore")):
            make_folder(self.state(), mode=0o700)
            write_atomic(self.state(".gitignore"), b"*\n")

    def files(self, folder: str, suffix: str = ".md") -> list[str]:
        """Names of the files directly in a folder."""
        names = names_in(self.path(folder))
        return [f"{folder}/{name}" for name in names if name.lower().endswith(suffix) and name[0] != "."]

    def ledger(self, kind: str) -> str:
        """The ledger for a kind of entry, in the letter case that it has on disk."""
        usual = f".learnings/{LEDGERS[kind]}"
        if usual not in self._top_files:
            self._top_files = self.files(".learnings")
        present = [name for name in self._top_files if name.lower() == usual.lower()]
        if present and usual not in present:
            return present[0]
        return usual

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.path(".learnings"))

    @property
    def option(self) -> tuple[str, ...]:
        """What a command that we suggest needs in order to reach this store."""
        if self.kind == "named":
            return ("--workspace", self.root)
        return ()

    @property
    def adopted(self) -> bool:
        """Whether hooks may use it. A project's store could have come with a clone, so it needs the user's word."""
        return self.kind != "project" or self.root in adopted_stores() or bool(self._adopted_before_moving())

    def _adopted_before_moving(self) -> set[str]:
        """The paths under which the user adopted this store, before its repository was moved."""
        project = find_project(self.root)
        if project is None:
            return set()
        inside = os.path.relpath(self.root, project.root)
        former_roots = {os.path.normpath(os.path.join(name.root, inside)) for name in self._names.of(project)}
        return former_roots.intersection(adopted_stores())

    def _follow_move(self) -> None:
        """The scheduled job must find the store again, and a clone that takes its old place is not adopted."""
        gone = {root for root in self._adopted_before_moving() if not os.path.isdir(os.path.join(root, ".learnings"))}
        change_user_config(lambda config: config.update(stores=sorted({*config["stores"], self.root} - gone)))

    @property
    def settings(self) -> Settings:
        if self._settings is None:
            settings = load_settings(self.path(CONFIG))
            for problem in settings.nonsense():
                raise Refusal(f"{self.path(CONFIG)}: {problem}")
            self._settings = settings
        return self._settings

    @property
    def language(self) -> str:
        """The setting, else the language of the store's latest notes."""
        if self.settings.language != "auto":
            return self.settings.language
        if not self._language:
            from ..base.messages import language_of

            self._language = language_of(self._latest_notes())
        return self._language

    def say(self, sentence: str, /, **slots: object) -> str:
        """One of our own sentences, in the store's language."""
        from ..base.messages import translate

        return translate(self.language, sentence, **slots)

    def _latest_notes(self) -> str:
        names = [MEMORY, *map(self.ledger, LEDGERS), *self.files(self.diaries)[-2:]]
        sample = b""
        for path in filter(os.path.isfile, map(self.path, names)):
            with open(path, "rb") as file:
                file.seek(max(0, os.path.getsize(path) - _LANGUAGE_SAMPLE_BYTES))
                sample += file.read()
        return sample.decode(errors="ignore")

    def at(self, folder: str) -> Workspace:
        """The same store, seen from another folder."""
        folder = os.path.realpath(folder)
        return Workspace(self.root, self.kind, self.host, self.today, folder, find_project(folder))

    @property
    def project_root(self) -> str:
        """The folder of the project in view, with or without git; '' where no project is."""
        if self.project:
            return self.project.root
        if is_within(self.cwd, self.root):
            return self.root if self.kind == "project" else ""
        if not self._has_folder_scopes or is_within(user_home(), self.cwd):
            return ""
        known = filter(self._names.knows_folder, folders_up(self.cwd))
        return next(known, self.cwd)

    @property
    def project_id(self) -> str:
        """What the project's captured state is kept under. It outlasts a move and a change of remote."""
        if self.project:
            return self._names.project_id(self.project)
        return self.project_root or self.root

    @property
    def scope(self) -> str:
        """The scope of what is recorded from here; '' in a project's own store, where entries need none."""
        root = self.project_root
        if not root:
            return GLOBAL
        if is_within(self.root, root):
            return GLOBAL if self.kind == "home" else ""
        if self.project:
            return self._names.identity(self.project)
        return root

    @property
    def scopes(self) -> tuple[str, ...]:
        """The scopes in view: global, and every name that this project, or one around it, has had."""
        # Callers ask once for each entry, and the answer takes several files to work out.
        if not self._scopes:
            self._scopes = tuple(dict.fromkeys([GLOBAL, *self._project_scopes()]))
        return self._scopes

    def _project_scopes(self) -> list[str]:
        scopes = []
        project = self.project
        while project:
            scopes += self._names.scopes(project)
            project = project.parent
        if self.project_root and not self.project:
            scopes += [folder for folder in folders_up(self.cwd) if not is_within(user_home(), folder)]
        return scopes

    @property
    def _has_folder_scopes(self) -> bool:
        """A program that names its store, or an agent with its own workspace, does one job in every folder."""
        is_program = self.kind == "named" and self.host is NONE
        return not is_program and not self.host.workspaces()

    @property
    def _names(self) -> ProjectNames:
        if self._known_names is None:
            self._known_names = ProjectNames(self.state(project_names.FILE))
        return self._known_names

    def note_project(self, starts_here: bool = False) -> None:
        """Remember the project's names, so that its memory follows if it is renamed.

        Without git, the folder in which a session `starts_here` is a project, and its subfolders belong to it.
        """
        if self.kind == "project" and self.root not in adopted_stores() and self._adopted_before_moving():
            self._follow_move()
        if self.project:
            self._names.note(self.project)
        elif self.project_root not in ("", self.root):
            self._names.note_folder(self.cwd if starts_here else self.project_root)

    def rules_file(self, scope: str) -> str:
        """Where rules of a scope stand. One project's rules stay out of MEMORY.md, which every project sees."""
        if scope == GLOBAL:
            return MEMORY
        last_part = scope.replace("\\", "/").rpartition("/")[2]
        name = "".join(char for char in last_part if char.isalnum() or char in "-_")
        return f"{SCOPED_RULES}/{name[:40]}-{digest(scope)}.md"
