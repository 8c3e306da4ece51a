"""What `recall` shows of each hit: the answer, and not only the words that led to it."""

from __future__ import annotations

import os

from ..base.files import decode
from ..base.text import one_line
from ..store.usage import log_use
from ..store.workspace import Workspace
from .ranking import Hit
from .render import Result, lesson_line
from .tokens import terms

_USED = 0.5  # of the best score; a weaker match is listed, but goes on decaying
_QUOTED_LINES = 2
_QUOTED_CHARS = 240


def result_of(hit: Hit, workspace: Workspace) -> Result:
    store = hit.index.workspace
    path = hit.path
    if store is not workspace:
        path = store.path(path)
    text = hit.answer or hit.text
    if hit.entry:
        if hit.entry.files:
            from .gone import note_gone_files

            note_gone_files(store, hit.entry)
        text = "\n".join([lesson_line(hit.entry), *_matching_lines(hit, lesson_line(hit.entry))])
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
    missing = {term for term in hit.counts.keys() - hit.own_words if len(term) > 1}
    if len(missing) * 2 < sum(len(term) > 1 for term in hit.counts):
        return []
    lines = [line for line in _lines_of(hit) if line and line not in shown]
    quoted = []
    for number, line in enumerate(lines):
        matched = missing.intersection(terms(line))
        if not matched:
            continue
        missing -= matched
        if line.startswith("#") or line.rstrip("*").endswith((":", "：")):
            line = " ".join(lines[number : number + 3])
        quoted.append(_around(one_line(line), matched))
        if not missing or len(quoted) == _QUOTED_LINES:
            break
    return quoted


def _lines_of(hit: Hit) -> list[str]:
    """The index keeps only an entry's terms, so its text is read from the file."""
    from ..store.lessons import lesson_text, read_lesson
    from .worded import worded_lines

    start = hit.layout.starts[hit.position]
    with open(os.path.join(hit.index.workspace.root, hit.path), "rb") as file:
        file.seek(start)
        data = file.read(hit.layout.ends[hit.position] - start)
    if hit.path.lower().endswith(".jsonl"):
        return [lesson_text(value) for value in read_lesson(data).values()]
    return list(worded_lines(decode(data)))


def _around(line: str, matched: set[str]) -> str:
    result = Result("", "", 0, line)
    result.matched = matched
    if len(result.text) > _QUOTED_CHARS:
        result.shorten(_QUOTED_CHARS)
    return result.text
