"""Reading a host's JSON, whose fields may be missing or change their type with any release."""

from __future__ import annotations

from ..base.files import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def value_at(row: object, *path: str) -> object:
    for name in path:
        if not isinstance(row, dict):
            return None
        row = row.get(name)
    return row


def text_at(row: object, *path: str) -> str:
    value = value_at(row, *path)
    if not isinstance(value, str):
        return ""
    # Any of it may end up in a path, where NUL is an error.
    return printable(value).replace("\0", "")


def status_at(row: object, *path: str) -> int | None:
    value = value_at(row, *path)
    if isinstance(value, int):
        return value
    return None


def object_at(row: object, *path: str) -> dict[str, Any]:
    value = value_at(row, *path)
    if isinstance(value, dict):
        return value
    return {}


def objects_at(row: object, *path: str) -> list[dict[str, Any]]:
    value = value_at(row, *path)
    if isinstance(value, list):
        return [item for item in value if isinstance(item, dict)]
    return []


def prose_at(row: object, *path: str) -> str:
    """The text of a message's content, which hosts write as one string or as blocks."""
    blocks = [text_at(block, "text") for block in objects_at(row, *path)]
    return text_at(row, *path) or "\n".join(filter(None, blocks))


def status_after(label: str, line: str) -> int | None:
    """The number in a line such as `Exit code 2`."""
    number = line[len(label) :].strip()
    if line.startswith(label) and number.lstrip("-").isdecimal() and "--" not in number and len(number) < 12:
        return int(number)
    return None
