"""Writing a ledger's changed entries in place and its new ones at the end, so that each still reads as one entry."""

from __future__ import annotations

import re

from ..base.errors import Refusal
from ..base.files import encode
from ..base.markdown import heading
from . import ledger
from .labels import ID
from .transaction import Transaction, line_end

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..base.patch import Edit

_FIRST_LINE_BYTES = 4096


def extend_ledger(transaction: Transaction, path: str, last_start: int, arrivals: list[str]) -> bool:
    """Add entries after the one at `last_start` without reading the rest. False if that could not be done safely."""
    tail = transaction.span(path, last_start, transaction.size(path))
    texts = [encode(text) for text in arrivals]
    if not tail or any(ledger.can_hide(text) or not text.startswith(ledger.SURE_OPENINGS) for text in texts):
        return False
    transaction.extend(path, _appendix(path, tail, ending_of(transaction, path), arrivals))
    return True


def ending_of(transaction: Transaction, path: str) -> bytes:
    """The line end that a file uses."""
    return line_end(transaction.span(path, 0, _FIRST_LINE_BYTES))


def write_ledger(
    transaction: Transaction, path: str, spans: ledger.Spans, edits: list[Edit], arrivals: list[str], like: str
) -> None:
    """`spans` are the file's entries as it stands. An edit without text takes its entry out."""
    old = transaction.read(path) or b""
    expected = len(spans) + len(arrivals) - sum(not text for _, _, text in edits)
    if arrivals:
        appendix = _appendix(path, _tail(old, edits), line_end(old), arrivals)
        edits = [*edits, (len(old), len(old), appendix)]
    transaction.edit(path, edits, like=like)
    first_change, _, _ = edits[0]
    _, last_change, _ = edits[-1]
    found = ledger.split_changed(transaction.read(path) or b"", old, spans, first_change, last_change)
    if len(found) < expected:
        raise Refusal(f"an unclosed ``` or <!-- would hide entries in {path}; close it and try again")


def _tail(old: bytes, edits: list[Edit]) -> bytes:
    """The file's end, once it is edited."""
    for _, end, text in edits[-1:]:
        if end == len(old):
            return text or b"\n\n"
    return old


def _appendix(path: str, tail: bytes, ending: bytes, arrivals: list[str]) -> bytes:
    parts = []
    if not tail:
        tail = ending
        parts.append(encode(f"# {_title(path)}") + ending)
    previous_level = None
    for text in arrivals:
        content = tail.rstrip()
        parts.append(ending * max(0, 2 - tail[len(content) :].count(b"\n")))
        level, title = heading(text.partition("\n")[0])
        # Without an ID it could read as a part of the entry above it, and so could a deeper heading or a line.
        is_apart = not content or content.endswith(b"\n---") or level == previous_level == 0
        if not is_apart and not re.match(rf"\W*(?:{ID})", title):
            parts.append(b"---" + ending * 2)
        if level not in (1, 2, previous_level):
            parts.append(b"## Moved here" + ending * 2)
        previous_level = level
        tail = encode(text)
        parts.append(tail)
    if not tail.endswith(b"\n"):
        parts.append(ending)
    return b"".join(parts)


def _title(path: str) -> str:
    name = path.rpartition("/")[2][: -len(".md")]
    return name.replace("_", " ").replace("-", " ").capitalize()
