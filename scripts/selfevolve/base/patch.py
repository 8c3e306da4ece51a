"""Changes to a file as hunks, which can be reversed and can find their place after other edits."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    Edit = tuple[int, int, bytes]  # replace data[start:end]
    Hunk = tuple[int, bytes, bytes, bytes, bytes]  # start, old, new, and the unchanged bytes before and after

_CONTEXT = 160


class Conflict(Exception):
    """The lines that a hunk changes are no longer there."""


def apply(data: bytes, edits: list[Edit]) -> bytes:
    view, position = memoryview(data), 0
    parts: list[bytes | memoryview] = []
    for start, end, new in edits:
        if start < position:
            raise Conflict
        parts += [view[position:start], new]
        position = end
    return b"".join([*parts, view[position:]])


def difference(old: bytes, new: bytes) -> list[Edit]:
    """Whole-line edits that turn old into new."""
    if new.startswith(old) or not new:
        return [(len(old), len(old), new[len(old) :])] if new else [(0, len(old), b"")]
    from difflib import SequenceMatcher
    from itertools import accumulate

    before, after = old.splitlines(keepends=True), new.splitlines(keepends=True)
    offsets = [0, *accumulate(map(len, before))]
    steps = SequenceMatcher(None, before, after).get_opcodes()
    return [(offsets[a], offsets[b], b"".join(after[c:d])) for step, a, b, c, d in steps if step != "equal"]


def hunks(data: bytes, edits: list[Edit]) -> list[Hunk]:
    floors = [0, *(end for _, end, _ in edits)]
    ceilings = [*(start for start, _, _ in edits[1:]), len(data)]
    return [
        (start, data[start:end], new, data[max(floor, start - _CONTEXT) : start], data[end : min(top, end + _CONTEXT)])
        for (start, end, new), floor, top in zip(edits, floors, ceilings)
    ]


def reverse(changes: list[Hunk]) -> list[Hunk]:
    result, growth = [], 0
    for start, old, new, before, after in changes:
        result.append((start + growth, new, old, before, after))
        growth += len(new) - len(old)
    return result


def place(data: bytes, changes: list[Hunk]) -> list[Edit]:
    """The edits that make these changes in `data`, which may have been edited since. Raises Conflict."""
    edits: list[Edit] = []
    drift = 0
    for hunk in changes:
        start, old, new = hunk[:3]
        found = _find(data, start + drift, hunk)
        if found is not None:
            drift = found - start
            # Whole lines that go back at the end must not run on from a last line that has lost its line end.
            runs_on = not old and 0 < found == len(data) and hunk[3].endswith(b"\n") and not data.endswith(b"\n")
            edits.append((found, found + len(old), b"\n" + new if runs_on else new))
        else:
            edits += _place_line_by_line(data, hunk)
    return sorted(edits, key=lambda edit: edit[:2])


def _find(data: bytes, expected: int, hunk: Hunk) -> int | None:
    _, old, _, before, after = hunk
    if expected >= len(before) and data.startswith(before + old + after, expected - len(before)):
        return expected
    next_line, last_line = after[: after.find(b"\n") + 1], before[before.rfind(b"\n", 0, -1) + 1 :]
    for head, tail in ((before, after), (b"", after), (before, b""), (b"", next_line), (last_line, b""), (b"", b"")):
        needle = head + old + tail
        found = data.find(needle)
        if needle.strip(b"-\r\n") and found >= 0 and data.find(needle, found + 1) < 0:
            return found + len(head)
    return None if old else len(data)


def _place_line_by_line(data: bytes, hunk: Hunk) -> list[Edit]:
    """A rewritten entry was edited again: its first line locates it, and only the hunk's own lines must match."""
    _, old, new, _, after = hunk
    first = old[: old.find(b"\n") + 1]
    if not first.strip() or first == old or not new.startswith(first) or data.count(first) != 1:
        raise Conflict
    start = data.find(first)
    end = data.find(after[: after.find(b"\n") + 1] or b"\n## ", start + len(first))
    edits = place(data[start:end] if end > 0 else data[start:], hunks(old, difference(old, new)))
    return [(start + first_byte, start + last_byte, text) for first_byte, last_byte, text in edits]
