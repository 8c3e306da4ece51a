"""Bringing an index up to date with changed files, reading only the chunks that are new."""

from __future__ import annotations

import os
import sqlite3
from array import array
from bisect import bisect_left

from ..base.digest import checksum
from ..base.errors import Refusal
from ..base.files import encode, read_document
from ..store import ledger, lessons
from ..store.workspace import Workspace
from . import chunks, database
from .layouts import FileLayout, IndexedFile
from .sources import ENTRIES, LEDGER, LESSONS, SKILL, is_settled, signature_of, signatures_of
from .writer import Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    Span = tuple[int, int]

_UNFINISHED = -1  # as a checksum, it matches no file


def refresh(
    db: sqlite3.Connection, workspace: Workspace, group: str, kinds: dict[str, str], deadline: float
) -> list[str]:
    """Returns why some notes could not be read. A ledger that cannot be read stops everything."""
    writer = Writer(db, deadline)
    known = database.known_signatures(db)
    current = signatures_of(workspace, kinds)
    skipped = []
    for name in known.keys() - current.keys():
        _drop(writer, name)
    for name, signature in current.items():
        if signature == known.get(name):
            continue
        try:
            _refresh_file(writer, chunks.Source(name, kinds[name], only_lessons=group == LESSONS), workspace.root)
        except (OSError, Refusal) as error:
            if group == ENTRIES:
                raise
            _drop(writer, name)
            skipped.append(str(error))
    writer.finish()
    return skipped


def _drop(writer: Writer, name: str) -> None:
    file = database.load_file(writer.db, name)
    for row in (*file.layout.rows, *file.loose.rows):
        writer.delete(row)
    writer.db.execute("DELETE FROM files WHERE name = ?", (encode(name),))


def _refresh_file(writer: Writer, source: chunks.Source, root: str) -> None:
    if writer.is_late:
        writer.db.execute("UPDATE files SET signature = '' WHERE name = ?", (encode(source.name),))
        return
    path = os.path.join(root, source.name)
    signature = signature_of(path)
    if not is_settled(path):
        signature = ""
    file = _reindexed(writer, source, read_document(path) or b"", database.load_file(writer.db, source.name))
    if writer.is_late:
        signature = ""
        file.checksum = _UNFINISHED
    database.save_file(writer.db, source.name, signature, file)


def _reindexed(writer: Writer, source: chunks.Source, data: bytes, old: IndexedFile) -> IndexedFile:
    view = memoryview(data)
    head_checksum = checksum(view[: old.size])
    has_only_grown = head_checksum == old.checksum and len(data) >= old.size
    if has_only_grown and len(data) == old.size:
        return old
    new = IndexedFile(checksum(view[old.size :], head_checksum), len(data))
    if source.kind == LEDGER:
        position = _restart_position(data, old.layout) if has_only_grown else 0
        _index_ledger(writer, source, data, old, new, position)
        return new
    new.lines = _line_count(data)
    if source.kind == SKILL:
        new.layout = _index_spans(writer, source, data, [(0, len(data))], old.layout)
    elif source.is_json:
        new.layout = _index_spans(writer, source, data, lessons.split(data), old.layout)
    else:
        new.layout = _index_chunks(writer, source, chunks.in_markdown(source, data), old.layout)
    return new


def _restart_position(data: bytes, layout: FileLayout) -> int:
    """From which entry a ledger that has only grown is split again; 0 if the new text might change earlier ones."""
    position = len(layout) - 2
    if position <= 0:
        return 0
    tail = data[layout.starts[position] :]
    if tail.startswith(ledger.SURE_OPENINGS) and not ledger.can_hide(tail):
        return position
    return 0


def _index_ledger(
    writer: Writer, source: chunks.Source, data: bytes, old: IndexedFile, new: IndexedFile, position: int
) -> None:
    """Fills in `new`. Everything before the entry at `position` is as it was."""
    start = 0
    line = 1
    if position:
        start = old.layout.starts[position]
        line = old.layout.lines[position]
    tail = data[start:]
    spans = ledger.split(tail)
    kept, changed = old.layout.cut(position)
    fresh = _index_spans(writer, source, tail, spans, changed, start, line)
    new.layout = FileLayout(kept.packed + fresh.packed)
    new.lines = line - 1 + _line_count(tail)

    kept, changed = old.loose.cut(bisect_left(old.loose.lines, line))
    loose = [*_between_entries(source, tail, spans, line), *_within_entries(writer, source, data, fresh)]
    loose.sort(key=lambda chunk: chunk.line)
    new.loose = FileLayout(kept.packed + _index_chunks(writer, source, loose, changed).packed)


def _between_entries(source: chunks.Source, data: bytes, spans: list[Span], line: int) -> Iterable[chunks.Chunk]:
    gap_start = 0
    counted = 0
    for start, end in [*spans, (len(data), len(data))]:
        if start > gap_start:
            line += data.count(b"\n", counted, gap_start)
            counted = gap_start
            yield from chunks.outside_entries(source, data[gap_start:start], line)
        gap_start = end


def _within_entries(writer: Writer, source: chunks.Source, data: bytes, layout: FileLayout) -> Iterable[chunks.Chunk]:
    """The separate lessons of each entry that holds several."""
    for row, scope in writer.db.execute(
        "SELECT chunk, value FROM marks WHERE mark = ?", (database.SEVERAL,)
    ).fetchall():
        position = layout.position(row)
        if position is None:
            continue
        text = data[layout.starts[position] : layout.ends[position]]
        for chunk in chunks.loose_lessons(source, text, layout.lines[position]):
            chunk.scope = scope
            yield chunk


def _index_spans(
    writer: Writer,
    source: chunks.Source,
    data: bytes,
    spans: list[Span],
    old: FileLayout,
    offset: int = 0,
    line: int = 1,
) -> FileLayout:
    """For chunks that need not be read to be recognised. `data` is the file from `offset`, which is on `line`."""
    unclaimed = old.rows_by_digest()
    view = memoryview(data)
    numbers: list[int] = []
    counted = 0
    for start, end in spans:
        line += data.count(b"\n", counted, start)
        counted = start
        day = ledger.group_day(data, start)
        digest = checksum(view[start:end], checksum(day)) << 30 | end - start
        row = unclaimed.pop(digest, 0)
        if not row and not writer.is_late:
            row = writer.insert(source.name, chunks.read_span(source, data[start:end], day))
        if row:
            numbers += (digest, row, line, offset + start, offset + end)
    return _replace(writer, old, numbers)


def _index_chunks(writer: Writer, source: chunks.Source, found: Iterable[chunks.Chunk], old: FileLayout) -> FileLayout:
    """For Markdown, where a chunk depends on the headings above it too."""
    unclaimed = old.rows_by_digest()
    numbers: list[int] = []
    for chunk in found:
        digest = chunk.digest()
        row = unclaimed.pop(digest, 0)
        if not row and not writer.is_late:
            row = writer.insert(source.name, chunk)
        if row:
            numbers += (digest, row, chunk.line, 0, 0)
    return _replace(writer, old, numbers)


def _replace(writer: Writer, old: FileLayout, numbers: list[int]) -> FileLayout:
    new = FileLayout(array("q", numbers).tobytes())
    for row in set(old.rows).difference(new.rows):
        writer.delete(row)
    return new


def _line_count(data: bytes) -> int:
    count = data.count(b"\n")
    if data and not data.endswith(b"\n"):
        count += 1
    return count
