"""What install chose and made, kept so that an upgrade repeats the choices and uninstall takes only what is ours."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from dataclasses import asdict, dataclass, field
from typing import Any

from ..base.errors import Refusal
from ..base.files import is_within, remove, write_atomic
from ..base.project import folders_up
from ..base.settings import read_object
from .session_start import receipt_path


@dataclass
class Schedule:
    by: str = ""  # the scheduler's name; empty if install has scheduled nothing
    at: str = ""
    agent: str = ""
    task: str = ""  # what was given to a scheduler that cannot be asked


@dataclass
class Receipt:
    python: str = ""
    named: str = ""  # the store that the user named for all hosts
    skills: dict[str, str] = field(default_factory=dict)  # by host
    schedule: Schedule = field(default_factory=Schedule)
    stores: dict[str, list[str]] = field(default_factory=dict)  # adopted by install, with the files it made
    merged: list[str] = field(default_factory=list)  # the stores whose merge driver install set
    folders: list[str] = field(default_factory=list)  # made by install
    empties: dict[str, dict[str, str]] = field(default_factory=dict)  # by file: what was there, but empty
    added: dict[str, dict[str, list[str]]] = field(default_factory=dict)  # by file and list: the elements that are ours

    @classmethod
    def load(cls) -> Receipt:
        saved = read_object(receipt_path())
        _require_shape(saved, asdict(cls()))
        schedule = saved.pop("schedule", {})
        _require_shape(schedule, asdict(Schedule()))
        receipt = cls(schedule=Schedule(**schedule), **saved)
        # The interpreter stays while it exists, since a host may ask for trust again whenever a hook's command changes.
        if not os.path.exists(receipt.python):
            receipt.python = sys.executable
        return receipt

    @property
    def is_empty(self) -> bool:
        return not (self.skills or self.schedule.by or self.stores)

    def working_skills(self) -> dict[str, str]:
        """Without those of hosts that the user has since deleted."""
        return {name: skill for name, skill in self.skills.items() if os.path.isdir(skill)}

    def make_folder(self, folder: str) -> None:
        self.folders += [place for place in folders_up(folder) if not os.path.lexists(place)]
        os.makedirs(folder, exist_ok=True)

    def save(self) -> None:
        """Also removes the folders that install made and that are empty again; with nothing left, the receipt too."""
        if self.is_empty:
            remove(receipt_path())
        elif asdict(self) != read_object(receipt_path()):
            write_atomic(receipt_path(), json.dumps(asdict(self), indent=2).encode() + b"\n")
        for folder in sorted(self.folders, reverse=True):
            if not any(is_within(folder, root) for root in self.stores):
                with contextlib.suppress(OSError):
                    os.rmdir(folder)


def _require_shape(saved: dict[str, Any], blank: dict[str, Any]) -> None:
    for name, value in saved.items():
        if name not in blank or not isinstance(value, type(blank[name])):
            raise Refusal(
                f"{receipt_path()}: {name!r} is damaged or from a newer version; mend it, or use that version"
            )
