"""The unit of evidence: one task counts once for a key, whoever reports it."""

from __future__ import annotations

import os
import zlib

from .files import encode, read_text
from .homes import running_host
from .hosts import OPENCLAW
from .workspace import Workspace


def task_label(name: str) -> str:
    """A session id or --task value as it stands in a Seen line: itself if short and plain, else a digest."""
    plain = 0 < len(name) <= 15 and name.isascii() and name.replace("-", "").replace("_", "").isalnum()
    return name if plain else f"{zlib.crc32(encode(name)):08x}"


def current_task(workspace: Workspace, named: str = "") -> str:
    """The host's session, else the name given, else the date."""
    host = running_host()
    session = next(filter(None, map(os.environ.get, host.session_variables)), "")
    if host is OPENCLAW:
        # Its shell has no session variable, so the hook leaves the id in a file.
        session = read_text(workspace.state("session")).strip()
    return task_label(session or named or workspace.today)
