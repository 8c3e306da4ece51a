"""Where each host lives, which store it uses, and which stores the user has adopted."""

from __future__ import annotations

import json
import os

from ..base.errors import Refusal
from ..base.files import write_atomic
from ..base.settings import read_object
from .host import CLAUDE_CODE, HOSTS, NONE, Host
from .interface import absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


def running_host() -> Host:
    # OpenClaw starts the others as workers, so its markers count last.
    for host in reversed(list(HOSTS.values())):
        if any(os.environ.get(marker) for marker in host.markers):
            return host
    return NONE


def home_store(host: Host, cwd: str = "") -> str:
    """The store that a host uses outside projects with their own."""
    config = user_config()
    if config.get("shared"):
        return absolute(config["shared"])
    if config.get("coding") and host.codes:
        return absolute(config["coding"])
    return host.own_store(cwd)


def all_workspaces() -> list[str]:
    """The folders in which some host keeps an agent's memory."""
    return [path for host in HOSTS.values() for path in host.workspaces()]


def has_flat_layout(root: str) -> bool:
    """Claude Code's home store is itself named `memory`, so it has no such folder inside."""
    return root == CLAUDE_CODE.own_store()


def config_dir() -> str:
    # No XDG variable is honoured: cron and sandboxed hooks would not see it, and would find another list.
    return absolute("~/.config/self-evolve")


def user_config() -> dict[str, Any]:
    """`stores` lists the adopted stores; `shared` and `coding` name one for all hosts, or all coding hosts."""
    return read_object(os.path.join(config_dir(), "config.json"))


def change_user_config(change: Callable[[dict[str, Any]], object]) -> None:
    from ..base.lock import Lock

    os.makedirs(config_dir(), exist_ok=True)
    with Lock(os.path.join(config_dir(), "lock")):
        config = user_config()
        change(config)
        write_atomic(os.path.join(config_dir(), "config.json"), json.dumps(config, indent=2).encode() + b"\n")


def adopted_stores() -> list[str]:
    stores = user_config().get("stores", [])
    if not isinstance(stores, list) or not all(isinstance(store, str) for store in stores):
        raise Refusal(f"{config_dir()}/config.json: stores must be a list of paths; mend it")
    return stores


def adopt(root: str) -> None:
    if root not in adopted_stores():
        change_user_config(lambda config: config.update(stores=sorted({*config.get("stores", []), root})))
