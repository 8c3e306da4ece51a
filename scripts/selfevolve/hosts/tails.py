"""Looking into the transcript that a host is writing, for what its hooks leave out."""

from __future__ import annotations

import os

from ..base.files import decode
from ..base.logs import read_facts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_SIZES = (1 << 16, 1 << 20, 1 << 23)  # what is sought is near the end, but one row can hold a long output


def first_row(path: str) -> dict[str, Any]:
    if not os.path.isfile(path):
        return {}
    with open(path, "rb") as file:
        return parse_row(file.readline(_SIZES[-1]))


def lines_from(path: str, *marks: bytes) -> list[bytes]:
    """The last line that holds all the marks, and those after it. None if the end of the file has no such line."""
    if not os.path.isfile(path):
        return []
    with open(path, "rb") as file:
        for size in _SIZES:
            start = file.seek(max(0, os.path.getsize(path) - size))
            lines = file.read().split(b"\n")
            if start:
                del lines[0]  # it is only part of a line
            for number in reversed(range(len(lines))):
                if all(mark in lines[number] for mark in marks):
                    return lines[number:]
            if not start:
                break
    return []


def parse_row(line: bytes) -> dict[str, Any]:
    return read_facts(decode(line).lstrip("\ufeff"))
