"""One store, as seen from one folder on one day: the names of its files and the scopes in view."""

from __future__ import annotations

import os
import zlib

from ..base.errors import Refusal
from ..base.files import encode, is_within, names_in, read_text, write_atomic
from ..base.project import Project
from ..base.settings import Settings, load_settings
from ..hosts.homes import adopted_stores, host_home, own_store
from ..hosts.host import CLAUDE_CODE, HOSTS, Host

GLOBAL = "global"
MEMORY = "MEMORY.md"
CONFIG = ".learnings/config.json"
ENTRY_ARCHIVE = ".learnings/archive"
SCOPED_RULES = ".learnings/rules"
WORKSHEET = "worksheet.md"  # in .state/, while items are waiting
LEDGERS = {"learning": "LEARNINGS.md", "error": "ERRORS.md", "feature": "FEATURE_REQUESTS.md"}
_REMOTES = "remotes"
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
        self._scopes: dict[Project, tuple[str, ...]] = {}  # by project, since a hook may set another
        flat = root == own_store(CLAUDE_CODE)
        self.diaries = "daily" if flat else "memory"
        self.narratives = "narratives" if flat else "memory/narratives"
        self.archive = "archive" if flat else "memory/archive"
        self.lessons = "lessons" if flat else "memory/lessons"

    def path(self, name: str) -> str:
        """Names also come from entries and the journal, so none may lead out of the store or into git's files."""
        if name in _HOST_FILES:
            return os.path.join(host_home(_HOST_FILES[name]), _HOST_FILES[name].instructions)
        parts = name.replace("\\", "/").split("/")
        if not parts[0] or os.path.splitdrive(name)[0] or ".." in parts or ".git" in map(str.lower, parts):
            raise Refusal(f"{name!r} is not a file of the workspace {self.root}; give a path inside it")
        return os.path.join(self.root, *parts)

    def state(self, *names: str) -> str:
        return os.path.join(self.root, ".learnings", ".state", *names)

    def make_state(self) -> None:
        if not os.path.exists(self.state(".gitignore")):
            os.makedirs(self.state(), mode=0o700, exist_ok=True)
            write_atomic(self.state(".gitignore"), b"*\n")

    def files(self, folder: str, suffix: str = ".md") -> list[str]:
        """Names of the files directly in a folder."""
        names = names_in(self.path(folder))
        return [f"{folder}/{name}" for name in names if name.lower().endswith(suffix) and name[0] != "."]

    def ledger(self, kind: str) -> str:
        """The ledger for a kind of entry, in the letter case that it has on disk."""
        usual = f".learnings/{LEDGERS[kind]}"
        present = [name for name in self.files(".learnings") if name.lower() == usual.lower()]
        return usual if usual in present or not present else present[0]

    @property
    def exists(self) -> bool:
        return os.path.isdir(self.path(".learnings"))

    @property
    def option(self) -> tuple[str, ...]:
        """What a command that we suggest needs in order to reach this store."""
        return ("--workspace", self.root) if self.kind == "named" else ()

    @property
    def adopted(self) -> bool:
        """Whether hooks may use it. A project's store could have come with a clone, so it needs the user's word."""
        return self.kind != "project" or self.root in adopted_stores()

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
        if not self._language:
            from ..base.messages import language_of

            chosen = self.settings.language
            self._language = language_of(self._latest_notes()) if chosen == "auto" else chosen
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

    @property
    def scope(self) -> str:
        """The scope of what is recorded from here; '' in a project's own store, where entries need none."""
        if self.project is None:
            return "" if self.kind == "project" else GLOBAL
        if not is_within(self.root, self.project.root):
            return self.project.identity
        return GLOBAL if self.kind == "home" else ""

    @property
    def scopes(self) -> tuple[str, ...]:
        """The scopes in view from here. The root path covers what was recorded before the project had a remote."""
        project = self.project
        if project is None:
            return (GLOBAL,)
        # Callers ask once for each entry, and the answer takes two files to work out.
        if project not in self._scopes:
            self._scopes[project] = (GLOBAL, project.identity, project.root, *self._remotes_seen(project))
        return self._scopes[project]

    def note_remote(self) -> None:
        """Remember the project's remote, so that its entries stay in view if that is renamed."""
        project = self.project
        if project and project.birthmark and self.scope == project.identity not in self._remotes_seen(project):
            with open(self.state(_REMOTES), "ab") as file:
                file.write(encode(f"{project.birthmark}\t{project.identity}\n"))

    def _remotes_seen(self, project: Project) -> list[str]:
        rows = (line.partition("\t") for line in read_text(self.state(_REMOTES)).splitlines())
        mark = project.birthmark
        return [remote for birthmark, _, remote in rows if birthmark == mark]

    def rules_file(self, scope: str) -> str:
        """Where rules of a scope stand. One project's rules stay out of MEMORY.md, which every project sees."""
        if scope == GLOBAL:
            return MEMORY
        name = "".join(char for char in scope.replace("\\", "/").rpartition("/")[2] if char.isalnum() or char in "-_")
        return f"{SCOPED_RULES}/{name[:40]}-{zlib.crc32(encode(scope)):08x}.md"
