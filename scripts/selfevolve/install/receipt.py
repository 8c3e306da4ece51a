"""What install chose and made, kept so that an upgrade repeats the choices and uninstall takes only what is ours."""

from __future__ import annotations

import contextlib
import json
import os
import sys

from ..base.files import is_within, remove, write_atomic
from ..base.project import folders_up
from ..base.settings import read_object
from ..hosts.homes import config_dir


class Receipt:
    def __init__(self) -> None:
        saved = read_object(_path())
        # The interpreter stays while it exists, since Codex asks for trust again whenever a hook's command changes.
        self.python: str = saved["python"] if os.path.exists(saved.get("python", "")) else sys.executable
        self.named: str = saved.get("named", "")  # the store that the user named for all hosts
        self.skills: dict[str, str] = saved.get("skills", {})  # by host
        self.schedule: dict[str, str] = saved.get("schedule", {})  # at, agent, by
        self.stores: dict[str, list[str]] = saved.get("stores", {})  # adopted by install, with the files it made
        self.folders: list[str] = saved.get("folders", [])  # made by install
        self.empties: dict[str, dict[str, str]] = saved.get("empties", {})  # by file: what was there, but empty

    @property
    def is_empty(self) -> bool:
        return not (self.skills or self.schedule or self.stores)

    def working_skills(self) -> dict[str, str]:
        """Without those of hosts that the user has since deleted."""
        return {name: skill for name, skill in self.skills.items() if os.path.isdir(skill)}

    def make_folder(self, folder: str) -> None:
        self.folders += [place for place in folders_up(folder) if not os.path.lexists(place)]
        os.makedirs(folder, exist_ok=True)

    def save(self) -> None:
        """Also removes the folders that install made and that are empty again; with nothing left, the receipt too."""
        if not self.is_empty:
            if vars(self) != read_object(_path()):
                write_atomic(_path(), json.dumps(vars(self), indent=2).encode() + b"\n")
        else:
            remove(_path())
        for folder in sorted(self.folders, reverse=True):
            if not any(is_within(folder, root) for root in self.stores):
                with contextlib.suppress(OSError):
                    os.rmdir(folder)


def _path() -> str:
    return os.path.join(config_dir(), "install.json")
