"""Where each chunk of a file stands. It is kept apart from the chunks, so that an insertion rewrites none of them."""

from __future__ import annotations

WIDTH = 5  # numbers for each chunk: digest, row, line, start, end
_DIGEST, _ROW, _LINE, _START, _END = range(WIDTH)


class FileLayout:
    """The chunks of one file, in order."""

    def __init__(self, packed: bytes = b"") -> None:
        self.packed = packed
        self._numbers = memoryview(packed).cast("q")
        self._positions: dict[int, int] = {}
        self.rows = self._numbers[_ROW::WIDTH]
        self.lines = self._numbers[_LINE::WIDTH]
        self.starts = self._numbers[_START::WIDTH]
        self.ends = self._numbers[_END::WIDTH]

    def __len__(self) -> int:
        return len(self.rows)

    def position(self, row: int) -> int | None:
        """Which of the file's chunks this is."""
        if not self.rows:
            return None
        guess = row - self.rows[0]  # right unless the file was edited after it was first indexed
        if 0 <= guess < len(self) and self.rows[guess] == row:
            return guess
        if self.rows[-1] == row:
            return len(self) - 1
        if not self._positions:
            self._positions = dict(zip(self.rows, range(len(self))))
        return self._positions.get(row)

    def rows_by_digest(self) -> dict[int, int]:
        return dict(zip(self._numbers[_DIGEST::WIDTH], self.rows))

    def cut(self, position: int) -> tuple[FileLayout, FileLayout]:
        """The chunks before this position, and the rest."""
        offset = position * WIDTH * self._numbers.itemsize
        return FileLayout(self.packed[:offset]), FileLayout(self.packed[offset:])


class IndexedFile:
    """A file as it was when it was last read."""

    def __init__(self, checksum: int = 0, size: int = 0, lines: int = 0, chunks: bytes = b"", loose: bytes = b""):
        self.checksum = checksum
        self.size = size
        self.lines = lines
        self.layout = FileLayout(chunks)
        self.loose = FileLayout(
            loose
        )  # what a ledger says between its entries, and the parts of those that hold several
