"""The records in Codex's transcripts that both its hooks and `harvest` need."""

from __future__ import annotations

from .events import Event
from .payload import status_at, text_at, value_at

_INTERRUPTED = -1


def is_legacy(first_row: object) -> bool:
    """Sessions begun before version 0.150 keep the old format, also when they are resumed."""
    is_known = text_at(first_row, "type") == "session_meta"
    return is_known and text_at(first_row, "payload", "history_mode") in ("", "legacy")


def is_headless(first_row: object) -> bool:
    source = value_at(first_row, "payload", "source")
    return source in ("exec", "mcp") or isinstance(source, dict)


def read_execution(event: Event, item: object) -> None:
    """A hook is given only the last poll of a long command's output. The item has all of it."""
    status = status_at(item, "exit_code")
    event.cwd = _folder(text_at(item, "cwd")) or event.cwd
    if text_at(item, "status") == "declined":
        event.denied = True
    elif status == _INTERRUPTED:
        event.interrupted = True
    else:
        event.end(status, text_at(item, "aggregated_output") or event.output)


def _folder(uri: str) -> str:
    if not uri.startswith("file://"):
        return uri
    path = uri[len("file://") :]
    if "%" in path:
        from urllib.parse import unquote

        path = text_at(unquote(path))
    if path[2:3] == ":":
        return path[1:]  # a drive letter
    return path
