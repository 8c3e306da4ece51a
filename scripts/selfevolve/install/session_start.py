"""What an installation does when a session starts. Hooks load this, so it only looks and leaves the work to others."""

from __future__ import annotations

import os
import sys
import time

from .. import __version__
from ..base.assets import launcher, plugin_copy, skill_root
from ..base.files import encode, read_bytes
from ..hosts.homes import config_dir, home_store
from ..hosts.host import Host
from ..store.locate import locate

OVERDUE_SECONDS = 26 * 3600  # a day, and room for a change of the clocks


def log_path() -> str:
    return os.path.join(config_dir(), "job.log")


def receipt_path() -> str:
    return os.path.join(config_dir(), "install.json")


def plugin_stamp_path(host: Host) -> str:
    return os.path.join(config_dir(), f"plugin-{host.name}")


def plugin_stamp() -> bytes:
    return encode(f"{__version__} {skill_root()}")


def plugin_store(host: Host) -> str:
    if os.environ.get("SELF_EVOLVE_WORKSPACE"):
        return locate().root
    return home_store(host)


def has_own_hooks(host: Host, settings: str) -> bool:
    """Whether a file in the host's home runs our hook already, so that with a plugin's it would fire twice."""
    return encode(f" hook --host {host.name}") in (read_bytes(os.path.join(host.home(), settings)) or b"")


def is_plugin_ready(host: Host) -> bool:
    """Whether this version of the plugin has set up what it needs."""
    if plugin_copy() and not os.path.isdir(plugin_copy()):
        return False
    has_store = os.path.isdir(os.path.join(plugin_store(host), ".learnings"))
    return has_store and read_bytes(plugin_stamp_path(host)) == plugin_stamp()


def catch_up() -> None:
    """Start the daily job in the background if it is overdue: nothing is scheduled, or the machine was off."""
    if os.environ.get("SELF_EVOLVE_JOB") or os.environ.get("SELF_EVOLVE_WORKSPACE") or not _is_overdue():
        return
    import subprocess

    # Sessions that start together, or a job that cannot start at all, must not launch one each.
    with open(log_path(), "ab"):
        os.utime(log_path())
    subprocess.Popen(
        [sys.executable, "-ES", *launcher(), "job"],
        cwd=config_dir(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _is_overdue() -> bool:
    """Only for a user who has installed: somebody who wired the hooks by hand has not asked for upkeep."""
    if not os.path.exists(receipt_path()):
        return False
    last = log_path()
    if not os.path.exists(last):
        last = receipt_path()
    return abs(time.time() - os.path.getmtime(last)) > OVERDUE_SECONDS
