"""Names that are safe for a skill or a file."""

from __future__ import annotations

import os
import re
from typing import Sequence

from ..base.errors import Refusal
from ..base.files import is_within
from ..store.workspace import Workspace

_MAX_SLUG = 48
_MAX_NAME = 64


def slug(labels: Sequence[str]) -> str:
    """Lower-case ASCII letters, digits and single hyphens."""
    name = "-".join(dict.fromkeys(re.findall(r"[a-z0-9]+", " ".join(labels).lower())))
    if len(name) <= _MAX_SLUG:
        return name
    return name[: _MAX_SLUG + 1].rpartition("-")[0] or name[:_MAX_SLUG]


def is_name(name: str) -> bool:
    """Whether the Agent Skills format allows it."""
    return len(name) <= _MAX_NAME and bool(re.fullmatch(r"[a-z0-9]+(?:-[a-z0-9]+)*", name))


def confined(workspace: Workspace, name: str) -> str:
    """The name, unless a link takes it out of `.learnings/`, as one in a cloned repository could."""
    path = workspace.path(name)
    if not is_within(os.path.realpath(path), os.path.realpath(workspace.path(".learnings"))):
        raise Refusal(f"{path} is a link that leads out of .learnings; remove the link")
    return name
