"""Putting an approved skill where hosts load it, and taking it away. No file in the store has a say in where."""

from __future__ import annotations

import os
import stat
from dataclasses import dataclass, field
from typing import NamedTuple

from ..base.errors import Refusal
from ..base.files import is_within, read_bytes, remove, write_atomic
from ..hosts.homes import all_workspaces, home_store
from ..hosts.host import HOSTS, NONE
from ..store.workspace import GLOBAL, Workspace
from .skill_files import Files, Skill


class _Place(NamedTuple):
    base: str  # the files must stay within it
    skills: str  # the folder of skills, relative to `base`
    is_read: bool  # by a host here

    def folder(self, skill: Skill) -> str:
        return os.path.normpath(os.path.join(self.base, self.skills, skill.name))


@dataclass
class Installation:
    """Planned inside a transaction, and carried out after it."""

    files: Files  # none, to take the skill away
    names: list[str]  # of every file that any copy of the skill has had
    folders: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # installed files that someone has edited, which are never removed

    def carry_out(self) -> None:
        for folder in self.folders:
            for name in self.names:
                if name in self.files:
                    _install(_path(folder, name), self.files[name])
                else:
                    remove(_path(folder, name))
            _remove_empty_folders(folder)


def plan_installation(workspace: Workspace, skill: Skill, files: Files, ours: list[Files]) -> Installation:
    """`ours` is every copy of the skill that the store holds. Only a file that equals one of theirs is replaced."""
    copies = [files, *ours]
    plan = Installation(files, sorted({name for copy in copies for name in copy}))
    for place in _places(workspace, skill):
        paths = {name: _path(place.folder(skill), name) for name in plan.names}
        is_wanted = place.is_read and bool(files)
        if not is_wanted and not any(map(os.path.lexists, paths.values())):
            continue
        escaping = [path for path in paths.values() if not _stays_within(path, place.base)]
        foreign = escaping or [path for name, path in paths.items() if not _is_ours(path, name, copies)]
        if not foreign:
            plan.folders.append(place.folder(skill))
        elif not is_wanted:
            plan.kept += foreign
        elif escaping:
            raise Refusal(f"{escaping[0]} leads out of {place.base} through a link; remove the link")
        else:
            raise Refusal(f"{foreign[0]} was edited or is another skill's; copy what you want, and move it away")
    return plan


def installed_in(workspace: Workspace, skill: Skill) -> list[str]:
    folders = (place.folder(skill) for place in _places(workspace, skill))
    return list(filter(os.path.isdir, folders))


def _path(folder: str, name: str) -> str:
    return os.path.join(folder, *name.split("/"))


def _stays_within(path: str, base: str) -> bool:
    return is_within(os.path.realpath(path), os.path.realpath(base))


def _is_ours(path: str, name: str, copies: list[Files]) -> bool:
    data = read_bytes(path)
    return data is None or any(copy.get(name) == data for copy in copies)


def _install(path: str, data: bytes) -> None:
    write_atomic(path, data)
    if data.startswith(b"#!"):
        os.chmod(path, os.stat(path).st_mode | stat.S_IXUSR)


def _remove_empty_folders(top: str) -> None:
    for folder, _, _ in os.walk(top, topdown=False):
        if not os.path.islink(folder) and not os.listdir(folder):
            os.rmdir(folder)


def _places(workspace: Workspace, skill: Skill) -> list[_Place]:
    if skill.scope != GLOBAL and workspace.project:
        return _in_project(workspace, workspace.project.checkout)
    if skill.scope != GLOBAL and workspace.project_root:
        return _in_project(workspace, workspace.project_root)
    if workspace.kind == "project":
        return _in_project(workspace, workspace.root)
    places = []
    for host in HOSTS.values():
        if host.user_skills and host.is_installed() and home_store(host) == workspace.root:
            places.append(_Place(os.path.join(host.home(), host.user_skills), "", True))
    is_read = not places or workspace.root in all_workspaces()
    return [*places, _Place(workspace.root, "skills", is_read)]


def _in_project(workspace: Workspace, root: str) -> list[_Place]:
    readers = [workspace.host]
    if workspace.host is NONE:
        readers = [host for host in HOSTS.values() if host.is_installed()] or readers
    read = {host.project_skills for host in readers}
    folders = sorted({host.project_skills for host in HOSTS.values()})
    return [_Place(root, folder, folder in read) for folder in folders]
