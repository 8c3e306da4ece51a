"""Capped, append-only JSON lines in `.state/`, which any number of processes may write without the lock."""

from __future__ import annotations

import json
import os

from .files import read_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def append(path: str, row: dict[str, Any], cap: int) -> None:
    """Once the log passes half of `cap` bytes it becomes `PATH.1`, replacing the half before it."""
    with open(path, "ab", buffering=0) as file:
        file.write(json.dumps(row).encode() + b"\n")
        full = file.tell() > cap // 2
    if full:
        try:
            os.replace(path, path + ".1")
        except FileNotFoundError:
            pass  # another writer has just moved it


def rows(path: str) -> Iterator[dict[str, Any]]:
    """Oldest first. A damaged line does not hide the others."""
    for part in (path + ".1", path):
        for line in (read_bytes(part) or b"").splitlines():
            try:
                row = json.loads(line)
            except ValueError:
                continue
            if isinstance(row, dict):
                yield row


def read_facts(line: str) -> dict[str, Any]:
    """State that a crash has damaged reads as empty, and does not hide the rest."""
    try:
        value = json.loads(line)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
