"""The unit of evidence: one task counts once for a key, whoever reports it."""

from __future__ import annotations

import os
import time

from ..base.digest import digest
from ..base.files import read_text
from ..hosts.homes import running_host
from .workspace import Workspace

# OpenClaw's shell has no session variable, so the hook writes the id here before each prompt and command.
SESSION_FILE = "session"
_SESSION_SECONDS = 6 * 3600


def task_label(name: str) -> str:
    """A session id or --task value as it stands in a Seen line: itself if short and plain, else a digest."""
    plain = 0 < len(name) <= 15 and name.isascii() and name.replace("-", "").replace("_", "").isalnum()
    if plain:
        return name
    return digest(name)


def current_task(workspace: Workspace, named: str = "") -> str:
    """The host's session, else the name given, else the date."""
    host = running_host()
    session = next(filter(None, map(os.environ.get, host.session_variables)), "")
    if host.hooks_keep_session:
        session = kept_session(workspace)
    return task_label(session or named or workspace.today)


def kept_session(workspace: Workspace) -> str:
    """'' once the hooks have stopped, or every later sighting would count as their last session."""
    path = workspace.state(SESSION_FILE)
    session = read_text(path).strip()
    if session and time.time() - os.path.getmtime(path) < _SESSION_SECONDS:
        return session
    return ""
