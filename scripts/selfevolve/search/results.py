"""What `recall` shows of each hit: the answer, and not only the words that led to it."""

from __future__ import annotations

import os

from ..base.files import decode
from ..base.private import without_private
from ..base.text import one_line
from ..store.usage import log_use
from ..store.workspace import Workspace
from .ranking import Hit
from .render import Result, lesson_line
from .tokens import opening_of

_USED = 0.5  # of the best score; a weaker match is listed, but is not quoted from and goes on decaying
_QUOTED_LINES = 2
_LED_INTO = 3  # lines, for a heading or a lead-in
_QUOTED_CHARS = 240


def results_of(hits: list[Hit], workspace: Workspace) -> list[Result]:
    return [_result(hit, workspace, is_strong=hit.score >= _USED * hits[0].score) for hit in hits]


def _result(hit: Hit, workspace: Workspace, is_strong: bool) -> Result:
    store = hit.index.workspace
    path = hit.path
    if store is not workspace:
        path = store.path(path)
    text = hit.answer or hit.text
    if hit.entry:
        if hit.entry.files:
            from .gone import note_gone_files

            note_gone_files(store, hit.entry)
        text = lesson_line(hit.entry)
        if is_strong:
            text = "\n".join([text, *_matching_lines(hit, text)])
    result = Result(hit.kind, path, hit.line, text, hit.entry)
    result.day = hit.day
    result.score = hit.score
    result.matched = hit.counts
    return result


def log_hits(hits: list[Hit]) -> None:
    tags: dict[Workspace, list[str]] = {}
    for hit in hits:
        if hit.entry and hit.score >= _USED * hits[0].score:
            tags.setdefault(hit.index.workspace, []).append(hit.entry.tag)
    for store, used in tags.items():
        log_use(store, used)


def _matching_lines(hit: Hit, shown: str) -> list[str]:
    """The lines of an entry's other sections that hold what was asked for, if its own fields hold less of it."""
    matched = {term for term in hit.counts if len(term) > 1}
    missing = {opening_of(term) for term in matched.difference(hit.own_words)}
    if not missing or len(missing) * 2 < len(matched):
        return []
    lines = [line for line in _lines_of(hit) if line and line not in shown]
    quoted = []
    for number, line in enumerate(lines):
        lowered = line.lower()
        found = {opening for opening in missing if opening in lowered}
        if not found:
            continue
        missing -= found
        if line.startswith("#") or line.rstrip("*").endswith((":", "：")):
            line = " ".join(lines[number : number + _LED_INTO])
        quoted.append(_around(one_line(line), found))
        if not missing or len(quoted) == _QUOTED_LINES:
            break
    return quoted


def _lines_of(hit: Hit) -> list[str]:
    """The index keeps only an entry's terms, so its text is read from the file."""
    start = hit.layout.starts[hit.position]
    with open(os.path.join(hit.index.workspace.root, hit.path), "rb") as file:
        file.seek(start)
        data = file.read(hit.layout.ends[hit.position] - start)
    if hit.entry and hit.entry.is_json:
        from ..store.lessons import lesson_text, read_lesson

        return [lesson_text(value) for value in read_lesson(data).values()]
    from .worded import worded_lines

    return list(worded_lines(without_private(decode(data))))


def _around(line: str, matched: set[str]) -> str:
    if len(line) <= _QUOTED_CHARS:
        return line
    # A Result is redacted before it is cut, since half a secret may no longer look like one.
    result = Result("", "", 0, line)
    result.matched = matched
    result.shorten(_QUOTED_CHARS)
    return result.text
