"""Writing the report, where it replaces nothing but an earlier report."""

from __future__ import annotations

import os

from ...base.errors import Refusal
from ...base.files import printable, read_bytes, require_writable, write_atomic
from ...entries.ledgers import read_ledgers
from ...store.workspace import Workspace
from .facts import Facts, gather
from .page import render

NAME = "report.html"
_MARK = b'<meta name="generator" content="self-evolve report">'


def write_report(workspace: Workspace, output: str = "", dry_run: bool = False) -> tuple[str, Facts]:
    """Returns the page's path and what it shows. By default it goes under `.state/`, which git ignores."""
    path = workspace.state(NAME)
    if output:
        path = os.path.abspath(os.path.expanduser(output))
    _require_free(path)
    facts = read_ledgers(workspace, gather)
    if not dry_run:
        if not output:
            workspace.make_state()
        write_atomic(path, printable(render(facts)).encode())
    return path, facts


def _require_free(path: str) -> None:
    if os.path.isdir(path):
        raise Refusal(f"{path} is a folder; name a file in it, such as {os.path.join(path, NAME)}")
    if os.path.lexists(path) and not (os.path.isfile(path) and _MARK in (read_bytes(path) or b"")[:200]):
        raise Refusal(f"{path} exists and is not a report; move it away, or name another file with --output")
    # A page under a name such as MEMORY.md would be read as memory.
    if not path.lower().endswith((".html", ".htm")):
        raise Refusal(f"{path} would not open as a page; end its name with .html")
    require_writable(path)
