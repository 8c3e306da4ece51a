"""The off switch. Where it is off, hooks and `harvest` neither capture nor deliver; commands still work."""

from __future__ import annotations

import os
import time

from ..base.errors import Refusal
from ..base.files import is_within
from ..base.project import Project, find_project, is_checkout
from ..hosts.homes import change_user_config, config_dir, user_config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DISABLE = "SELF_EVOLVE_DISABLE"
_SETTING = "off"  # in the user's config: each folder that is off, with the time at which git made it, if git did
_PAUSES = "pauses"  # in the user's config: each time that a folder was off, so that `harvest` leaves that time alone


def is_disabled() -> bool:
    """Whether the environment turns everything off."""
    return os.environ.get(DISABLE, "").strip().lower() not in ("", "0", "false", "no", "off")


def is_off(folder: str) -> bool:
    return is_disabled() or bool(switched_off(folder))


def is_any_off() -> bool:
    return bool(_switches(user_config()))


def was_any_off() -> bool:
    return is_any_off() or bool(user_config().get(_PAUSES))


def switched_off(folder: str) -> list[str]:
    """The folders whose `off` covers this one: itself, those above it, its main checkout, or where it was before."""
    return _covering(folder, _switches(user_config()))


def times_off(folder: str) -> list[tuple[float, float]]:
    """The start and end, in seconds since 1970, of each time that this folder has been off."""
    return [
        (pause["start"], pause.get("end", float("inf")))
        for pause in user_config().get(_PAUSES, [])
        if _covering(folder, {pause["folder"]: pause["created"]})
    ]


def _covering(folder: str, switches: dict[str, str]) -> list[str]:
    if not switches:
        return []
    folder = os.path.realpath(folder)
    found = [root for root in switches if is_within(folder, root)]
    project = find_project(folder)
    while project:
        found += [root for root, created in switches.items() if _covers(root, created, project)]
        project = project.parent
    return list(dict.fromkeys(found))


def switch_off(root: str) -> None:
    created = Project(root).created if is_checkout(root) else ""

    def change(config: dict[str, Any]) -> None:
        config[_SETTING] = {**_switches(config), root: created}
        config.setdefault(_PAUSES, []).append({"folder": root, "created": created, "start": time.time()})

    change_user_config(change)


def switch_on(roots: list[str]) -> None:
    def change(config: dict[str, Any]) -> None:
        config[_SETTING] = {root: created for root, created in _switches(config).items() if root not in roots}
        for pause in config.get(_PAUSES, []):
            if pause["folder"] in roots:
                pause.setdefault("end", time.time())

    change_user_config(change)


def _covers(root: str, created: str, project: Project) -> bool:
    if is_within(project.root, root):
        return True
    has_moved = not is_checkout(root) or Project(root).created != created
    return bool(created) and created == project.created and has_moved


def _switches(config: dict[str, Any]) -> dict[str, str]:
    switches = config.get(_SETTING, {})
    if not isinstance(switches, dict):
        raise Refusal(f"{config_dir()}/config.json: {_SETTING} must be an object whose keys are folders; mend it")
    return switches
