"""Putting an approved skill where hosts load it, and taking it away. No file in the store has a say in where."""

from __future__ import annotations

import os

from ..base.errors import Refusal
from ..base.files import is_within, read_bytes, remove, write_atomic
from ..hosts.homes import home_store, host_home, is_installed, openclaw_workspaces
from ..hosts.host import CLAUDE_CODE, CODEX, HOSTS, NONE
from ..store.workspace import GLOBAL, Workspace
from .skill_files import Skill

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .skill_files import Files

_IN_PROJECT = {True: ".claude", False: ".agents"}  # by whether the host is Claude Code; all the others read one folder


class Installation:
    """Planned inside a transaction, carried out after it. `ours` is every copy of the skill that the store holds."""

    def __init__(self, workspace: Workspace, skill: Skill, files: Files, ours: list[Files]) -> None:
        self.files = files
        self.ours = ours
        self.folders: list[str] = []
        self.kept: list[str] = []  # installed files that someone has edited, which are never removed
        for base, folder, wanted in _places(workspace, skill):
            target = os.path.join(base, folder, skill.name)
            present = any(os.path.lexists(os.path.join(target, name)) for name in self._names())
            if wanted and files or present:
                self._plan(base, target, wanted)

    def _plan(self, base: str, target: str, wanted: bool) -> None:
        paths = {name: os.path.join(target, *name.split("/")) for name in self._names()}
        escaping = [path for path in paths.values() if not is_within(os.path.realpath(path), os.path.realpath(base))]
        foreign = escaping or [path for name, path in paths.items() if not self._is_ours(name, read_bytes(path))]
        if not foreign:
            self.folders.append(target)
        elif not (self.files and wanted):
            self.kept += foreign
        elif escaping:
            raise Refusal(f"{escaping[0]} leads out of {base} through a link; remove the link")
        else:
            raise Refusal(
                f"{foreign[0]} was edited or is another skill's; copy what you want to the draft, and move it away"
            )

    def _names(self) -> list[str]:
        return sorted({name for copy in (self.files, *self.ours) for name in copy})

    def _is_ours(self, name: str, data: bytes | None) -> bool:
        return data is None or any(copy.get(name) == data for copy in (self.files, *self.ours))

    def carry_out(self) -> None:
        for target in self.folders:
            for name in self._names():
                path = os.path.join(target, *name.split("/"))
                if name in self.files:
                    _install(path, self.files[name])
                else:
                    remove(path)
            for place, _, _ in os.walk(target, topdown=False):
                if not os.path.islink(place) and not os.listdir(place):
                    os.rmdir(place)


def _install(path: str, data: bytes) -> None:
    write_atomic(path, data)
    if data.startswith(b"#!"):
        os.chmod(path, os.stat(path).st_mode | 0o100)


def installed_in(workspace: Workspace, skill: Skill) -> list[str]:
    folders = (os.path.join(base, folder, skill.name) for base, folder, _ in _places(workspace, skill))
    return list(filter(os.path.isdir, folders))


def _places(workspace: Workspace, skill: Skill) -> list[tuple[str, str, bool]]:
    """A folder that the files must stay within, the skills folder in it, and whether a host here reads that."""
    if skill.scope != GLOBAL and workspace.project:
        return _in_project(workspace, workspace.project.checkout)
    if workspace.kind == "project":
        return _in_project(workspace, workspace.root)
    owners = [host for host in (CLAUDE_CODE, CODEX) if home_store(host) == workspace.root]
    places = [(os.path.join(host_home(host), "skills"), "", True) for host in owners if is_installed(host)]
    in_store = not places or workspace.root in openclaw_workspaces()
    return [*places, (workspace.root, "skills", in_store)]


def _in_project(workspace: Workspace, root: str) -> list[tuple[str, str, bool]]:
    hosts = [workspace.host] if workspace.host is not NONE else list(filter(is_installed, HOSTS.values()))
    read = {host is CLAUDE_CODE for host in hosts or [NONE]}
    return [(root, os.path.join(folder, "skills"), claude in read) for claude, folder in _IN_PROJECT.items()]
