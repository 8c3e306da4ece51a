"""The names that projects have had, so that their memory follows when a folder or a remote is renamed.

A store notes each project that it meets on one line of `.state/remotes`: `CREATED ROOT<tab>IDENTITY<tab>ID`.
"""

from __future__ import annotations

from ..base.digest import digest
from ..base.files import decode, encode, read_bytes
from ..base.project import Project, is_checkout

FILE = "remotes"
_NO_GIT = "-"  # stands for the time of creation in the line of a plain folder


class ProjectName:
    """How a project looked when a store met it."""

    def __init__(self, created: str, root: str, identity: str, project_id: str) -> None:
        self.created = created
        self.root = root
        self.identity = identity
        self.project_id = project_id  # what its captured state is kept under

    @property
    def line(self) -> str:
        return f"{self.created} {self.root}\t{self.identity}\t{self.project_id}\n"


class ProjectNames:
    def __init__(self, path: str) -> None:
        self._path = path
        self._text = decode(read_bytes(path) or b"")

    def of(self, project: Project) -> list[ProjectName]:
        """The names that this very repository has had, oldest first."""
        created = project.created
        if not created:
            return []
        names = self._starting_with(f"{created} ")
        return [name for name in names if name.root == project.root or _has_left(name)]

    def identity(self, project: Project) -> str:
        """The scope of its new entries: the remote, else the path, unless a project that has moved away has that."""
        if project.identity != project.root:
            return project.identity
        for name in self.of(project):
            if name.root == project.root and name.identity.startswith(project.root):
                return name.identity
        if any(self._has_moved_on(name, project) for name in self._with_identity(project.root)):
            return f"{project.root}~{digest(project.created)}"
        return project.root

    def scopes(self, project: Project) -> list[str]:
        """Its path covers what was recorded before it had git or a remote."""
        scopes = [self.identity(project), *(name.identity for name in self.of(project))]
        if not any(self._has_moved_on(name, project) for name in self._with_identity(project.root)):
            scopes.append(project.root)
        return scopes

    def project_id(self, project: Project) -> str:
        """It stays the same through every rename, and a second clone of a remote shares the first one's."""
        names = self.of(project)
        if not names and project.identity != project.root:
            names = self._with_identity(project.identity)
        if names:
            return names[-1].project_id
        if self.knows_folder(project.root):
            return project.root
        return self.identity(project)

    def knows_folder(self, folder: str) -> bool:
        return f"{_NO_GIT} {folder}\t" in self._text

    def note(self, project: Project) -> None:
        known = [(name.root, name.identity) for name in self.of(project)]
        identity = self.identity(project)
        if project.created and (project.root, identity) not in known:
            self._add(ProjectName(project.created, project.root, identity, self.project_id(project)))

    def note_folder(self, folder: str) -> None:
        if not self.knows_folder(folder):
            self._add(ProjectName(_NO_GIT, folder, folder, folder))

    def _has_moved_on(self, name: ProjectName, newcomer: Project) -> bool:
        """Whether the repository of that name has been met in another place. If not, it may have been made anew."""
        if name.created in (newcomer.created, _NO_GIT):
            return False
        return any(other.root != name.root for other in self._starting_with(f"{name.created} "))

    def _with_identity(self, identity: str) -> list[ProjectName]:
        names = [_parse(line) for line in self._text.split("\n") if identity in line]
        return [name for name in names if name.identity == identity]

    def _starting_with(self, start: str) -> list[ProjectName]:
        return [_parse(line) for line in self._text.split("\n") if line.startswith(start)]

    def _add(self, name: ProjectName) -> None:
        self._text += name.line
        with open(self._path, "ab") as file:
            file.write(encode(name.line))


def _parse(line: str) -> ProjectName:
    place, _, names = line.rstrip("\r").partition("\t")
    created, _, root = place.partition(" ")
    identity, _, project_id = names.partition("\t")
    return ProjectName(created, root, identity, project_id or identity)


def _has_left(name: ProjectName) -> bool:
    """Two repositories can be made in one tick of the clock, so one that is still in its place is another."""
    return not is_checkout(name.root) or Project(name.root).created != name.created
