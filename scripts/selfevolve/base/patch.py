"""Changes to a file as hunks, which can be reversed and can find their place after other edits."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    Edit = tuple[int, int, bytes]  # replace data[start:end]

CONTEXT = 160  # bytes


class Conflict(Exception):
    """The lines that a hunk changes are no longer there."""


class Hunk:
    """`old` at `start` becomes `new`. `before` and `after` are the unchanged bytes around it."""

    def __init__(self, start: int, old: bytes, new: bytes, before: bytes, after: bytes) -> None:
        self.start = start
        self.old = old
        self.new = new
        self.before = before
        self.after = after


def apply(data: bytes, edits: list[Edit]) -> bytes:
    view = memoryview(data)
    parts: list[bytes | memoryview] = []
    position = 0
    for start, end, new in edits:
        if start < position:
            raise Conflict
        parts += [view[position:start], new]
        position = end
    return b"".join([*parts, view[position:]])


def difference(old: bytes, new: bytes) -> list[Edit]:
    """Whole-line edits that turn old into new."""
    if not new:
        return [(0, len(old), b"")]
    if new.startswith(old):
        return [(len(old), len(old), new[len(old) :])]
    from difflib import SequenceMatcher
    from itertools import accumulate

    old_lines = old.splitlines(keepends=True)
    new_lines = new.splitlines(keepends=True)
    offsets = [0, *accumulate(map(len, old_lines))]
    edits = []
    for step, start, end, first, last in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        if step != "equal":
            edits.append((offsets[start], offsets[end], b"".join(new_lines[first:last])))
    return edits


def hunks(data: bytes, edits: list[Edit]) -> list[Hunk]:
    """A hunk's context stops at its neighbours."""
    floors = [0] + [end for _, end, _ in edits]
    ceilings = [start for start, _, _ in edits[1:]] + [len(data)]
    found = []
    for (start, end, new), floor, ceiling in zip(edits, floors, ceilings):
        before = data[max(floor, start - CONTEXT) : start]
        after = data[end : min(ceiling, end + CONTEXT)]
        found.append(Hunk(start, data[start:end], new, before, after))
    return found


def reverse(changes: list[Hunk]) -> list[Hunk]:
    reversed_hunks = []
    growth = 0
    for hunk in changes:
        reversed_hunks.append(Hunk(hunk.start + growth, hunk.new, hunk.old, hunk.before, hunk.after))
        growth += len(hunk.new) - len(hunk.old)
    return reversed_hunks


def place(data: bytes, changes: list[Hunk]) -> list[Edit]:
    """The edits that make these changes in `data`, which may have been edited since. Raises Conflict."""
    edits: list[Edit] = []
    drift = 0
    for hunk in changes:
        found = _find(data, hunk.start + drift, hunk)
        if found is None:
            edits += _place_line_by_line(data, hunk)
            continue
        drift = found - hunk.start
        new = hunk.new
        if _would_run_on(data, found, hunk):
            new = b"\n" + new
        edits.append((found, found + len(hunk.old), new))
    return _in_order(edits)


def replay(base: bytes, changed: bytes, onto: bytes) -> bytes:
    """Make in `onto` the changes from `base` to `changed`. Where it has changed the same lines, its own stand."""
    edits: list[Edit] = []
    for hunk in hunks(base, difference(base, changed)):
        try:
            edits += place(onto, [hunk])
        except Conflict:
            continue
    apart: list[Edit] = []
    position = 0
    for start, end, new in _in_order(edits):
        if start >= position:
            apart.append((start, end, new))
            position = end
    return apply(onto, apart)


def _in_order(edits: list[Edit]) -> list[Edit]:
    """Insertions at one place keep the order that they came in."""
    return sorted(edits, key=lambda edit: edit[:2])


def _would_run_on(data: bytes, position: int, hunk: Hunk) -> bool:
    """Whether whole lines would go back at the end, after a last line that has lost its line end."""
    adds_lines = not hunk.old and hunk.before.endswith(b"\n")
    return adds_lines and 0 < position == len(data) and not data.endswith(b"\n")


def _find(data: bytes, expected: int, hunk: Hunk) -> int | None:
    """Where the old text stands. If it has moved, ever less of its context is asked for, but always one match."""
    context_start = expected - len(hunk.before)
    if context_start >= 0 and data.startswith(hunk.before + hunk.old + hunk.after, context_start):
        return expected
    last_line = hunk.before[hunk.before.rfind(b"\n", 0, -1) + 1 :]
    contexts = [
        (hunk.before, hunk.after),
        (b"", hunk.after),
        (hunk.before, b""),
        (b"", _first_line(hunk.after)),
        (last_line, b""),
        (b"", b""),
    ]
    for head, tail in contexts:
        needle = head + hunk.old + tail
        found = data.find(needle)
        if needle.strip(b"-\r\n") and found >= 0 and data.find(needle, found + 1) < 0:
            return found + len(head)
    if hunk.old:
        return None
    return len(data)


def _place_line_by_line(data: bytes, hunk: Hunk) -> list[Edit]:
    """A rewritten entry was edited again: its first line locates it, and only the hunk's own lines must match."""
    title = _first_line(hunk.old)
    if not title.strip() or title == hunk.old or not hunk.new.startswith(title) or data.count(title) != 1:
        raise Conflict
    start = data.find(title)
    end = data.find(_first_line(hunk.after) or b"\n## ", start + len(title))
    if end < 0:
        end = len(data)
    edits = place(data[start:end], hunks(hunk.old, difference(hunk.old, hunk.new)))
    return [(start + first, start + last, text) for first, last, text in edits]


def _first_line(data: bytes) -> bytes:
    return data[: data.find(b"\n") + 1]
