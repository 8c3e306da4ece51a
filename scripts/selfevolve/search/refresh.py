"""Bringing an index up to date with changed files, reading only the chunks that are new."""

from __future__ import annotations

import os
from array import array
from bisect import bisect_left

from ..base.digest import checksum
from ..base.errors import Refusal
from ..base.files import encode, read_document
from ..store import ledger, lessons
from ..store.workspace import Workspace
from . import chunks, database
from .layouts import FileLayout, IndexedFile
from .sources import ENTRIES, LEDGER, LESSONS, SKILL, is_same_file_at, is_settled, signatures_of
from .writer import Writer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    Span = tuple[int, int]

_UNFINISHED = -1  # as a checksum, it matches no file
_SPLIT_AGAIN = 2  # entries; where the last one ends depends on what follows it


class _Part:
    """A file from `offset` on, which is on `line`."""

    def __init__(self, data: bytes, offset: int = 0, line: int = 1) -> None:
        self.data = data
        self.offset = offset
        self.line = line


def refresh(
    writer: Writer, workspace: Workspace, group: str, kinds: dict[str, str], grown: Mapping[str, int]
) -> list[str]:
    """Returns why some notes could not be read. A ledger that cannot be read stops everything.

    `grown` gives the size of each ledger that this process has just added to, and not changed otherwise.
    """
    known = database.known_signatures(writer.db)
    current = signatures_of(workspace, kinds)
    skipped = []
    for name in known.keys() - current.keys():
        _drop(writer, name)
    for name, signature in current.items():
        if signature == known.get(name):
            continue
        source = chunks.Source(name, kinds[name], only_lessons=group == LESSONS)
        has_only_grown = name in grown and is_same_file_at(known.get(name, ""), signature, grown[name])
        try:
            _refresh_file(writer, source, os.path.join(workspace.root, name), signature, has_only_grown)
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


def _refresh_file(writer: Writer, source: chunks.Source, path: str, signature: str, has_only_grown: bool) -> None:
    if writer.is_late:
        writer.db.execute("UPDATE files SET signature = '' WHERE name = ?", (encode(source.name),))
        return
    if not is_settled(path):
        signature = ""
    old = database.load_file(writer.db, source.name)
    new = None
    if has_only_grown:
        new = _extended(writer, source, _read_from(path, _restart_offset(old)), old)
    new = new or _reindexed(writer, source, read_document(path) or b"", old)
    if writer.is_behind:
        signature = ""
        new.checksum = _UNFINISHED
    database.save_file(writer.db, source.name, signature, new)


def _read_from(path: str, offset: int) -> bytes:
    with open(path, "rb") as file:
        file.seek(offset)
        return file.read()


def _reindexed(writer: Writer, source: chunks.Source, data: bytes, old: IndexedFile) -> IndexedFile:
    view = memoryview(data)
    head_checksum = checksum(view[: old.size])
    if head_checksum == old.checksum and len(data) == old.size:
        return old
    if head_checksum == old.checksum and len(data) > old.size:
        extended = _extended(writer, source, data[_restart_offset(old) :], old)
        if extended:
            return extended
    new = IndexedFile(checksum(view[old.size :], head_checksum), len(data), _line_count(data))
    if source.kind == LEDGER:
        new.layout, new.loose = _index_ledger(writer, source, _Part(data), old.layout, old.loose)
    elif source.kind == SKILL:
        new.layout = _index_spans(writer, source, _Part(data), [(0, len(data))], old.layout)
    elif source.is_json:
        new.layout = _index_spans(writer, source, _Part(data), lessons.split(data), old.layout)
    else:
        new.layout = _index_chunks(writer, source, chunks.in_markdown(source, data), old.layout)
    return new


def _restart_offset(old: IndexedFile) -> int:
    if len(old.layout) <= _SPLIT_AGAIN:
        return 0
    return old.layout.starts[-_SPLIT_AGAIN]


def _extended(writer: Writer, source: chunks.Source, tail: bytes, old: IndexedFile) -> IndexedFile | None:
    """A ledger that has only grown, from its last entries on. None if the new text might change earlier ones."""
    offset = _restart_offset(old)
    if source.kind != LEDGER or not offset or not tail.startswith(ledger.SURE_OPENINGS) or ledger.can_hide(tail):
        return None
    part = _Part(tail, offset, old.layout.lines[-_SPLIT_AGAIN])
    kept, changed = old.layout.cut(len(old.layout) - _SPLIT_AGAIN)
    kept_loose, changed_loose = old.loose.cut(bisect_left(old.loose.lines, part.line))
    fresh, fresh_loose = _index_ledger(writer, source, part, changed, changed_loose)
    return IndexedFile(
        checksum=checksum(tail[old.size - offset :], old.checksum),
        size=offset + len(tail),
        lines=part.line - 1 + _line_count(tail),
        chunks=kept.packed + fresh.packed,
        loose=kept_loose.packed + fresh_loose.packed,
    )


def _index_ledger(
    writer: Writer, source: chunks.Source, part: _Part, old: FileLayout, old_loose: FileLayout
) -> tuple[FileLayout, FileLayout]:
    """The layouts of its entries and of its loose chunks."""
    spans = ledger.split(part.data)
    layout = _index_spans(writer, source, part, spans, old)
    loose = [*_between_entries(source, part, spans), *_within_entries(writer, source, part, layout)]
    loose.sort(key=lambda chunk: chunk.line)
    return layout, _index_chunks(writer, source, loose, old_loose)


def _between_entries(source: chunks.Source, part: _Part, spans: list[Span]) -> Iterable[chunks.Chunk]:
    line = part.line
    gap_start = 0
    counted = 0
    for start, end in [*spans, (len(part.data), len(part.data))]:
        if start > gap_start:
            line += part.data.count(b"\n", counted, gap_start)
            counted = gap_start
            yield from chunks.outside_entries(source, part.data[gap_start:start], line)
        gap_start = end


def _within_entries(writer: Writer, source: chunks.Source, part: _Part, layout: FileLayout) -> Iterable[chunks.Chunk]:
    """The separate lessons of each entry that holds several."""
    for row, scope in database.marked(writer.db, database.SEVERAL):
        position = layout.position(row)
        if position is None:
            continue
        text = part.data[layout.starts[position] - part.offset : layout.ends[position] - part.offset]
        for chunk in chunks.loose_lessons(source, text, layout.lines[position]):
            chunk.scope = scope
            yield chunk


def _index_spans(writer: Writer, source: chunks.Source, part: _Part, spans: list[Span], old: FileLayout) -> FileLayout:
    """For chunks that need not be read to be recognised."""
    unclaimed = old.rows_by_digest()
    view = memoryview(part.data)
    numbers: list[int] = []
    line = part.line
    counted = 0
    for start, end in spans:
        line += part.data.count(b"\n", counted, start)
        counted = start
        digest = checksum(view[start:end]) << 30 | end - start
        day = ""
        if part.data.startswith(b"###", start):
            day = ledger.group_day(part.data, start)
            digest ^= checksum(day)
        row = unclaimed.pop(digest, 0)
        if not row and writer.is_late:
            writer.is_behind = True
            continue
        row = row or writer.insert(source.name, chunks.read_chunk(source, part.data[start:end], day))
        numbers += (digest, row, line, part.offset + start, part.offset + end)
    return _replace(writer, old, numbers)


def _index_chunks(writer: Writer, source: chunks.Source, found: Iterable[chunks.Chunk], old: FileLayout) -> FileLayout:
    """For Markdown, where a chunk depends on the headings above it too.

    The deadline does not stop it: reading the file is most of the work, and the next call would have to do that again.
    """
    unclaimed = old.rows_by_digest()
    numbers: list[int] = []
    for chunk in found:
        digest = chunk.digest()
        row = unclaimed.pop(digest, 0) or writer.insert(source.name, chunk)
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
