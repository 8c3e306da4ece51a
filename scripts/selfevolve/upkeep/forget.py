"""Deleting an entry for good. It is the only thing that deletes."""

from __future__ import annotations

from ..base.errors import Refusal
from ..base.files import decode, encode, read_bytes, remove
from ..base.lock import Lock
from ..base.markdown import is_rule
from ..capture.retention import forget_captured
from ..entries.ledgers import Ledgers, edit_ledgers
from ..entries.promote import standing_rule, withdraw
from ..search.index import discard_index
from ..search.sources import ENTRIES, NOTES, sources
from ..skills.learning import files_naming
from ..store import journal, lessons
from ..store.entry import CAPTURED, Entry
from ..store.escape import escape_block
from ..store.layout import Layout
from ..store.sharing import FORGOTTEN, is_shared, tombstone
from ..store.workspace import WORKSHEET, Workspace
from .report.write import NAME as REPORT

_DISTINCTIVE = 12  # a shorter line could belong to anything


class Forgotten:
    def __init__(self, name: str, key: str, phrases: list[str]) -> None:
        self.name = name
        self.key = key
        self.phrases = phrases  # text by which its copies are recognised
        self.text = phrases[0]  # all that is deleted
        self.still_quoted_in: list[str] = []


def forget(workspace: Workspace, name: str, dry_run: bool = False, whole: bool = False) -> Forgotten:
    """Remove an entry or a JSON lesson, its rule, and every copy under `.state/`. Diaries are named, not edited."""

    def plan(ledgers: Ledgers) -> Forgotten:
        return _remove_lesson(ledgers, name) or _remove_entry(ledgers, name, whole or dry_run)

    gone = edit_ledgers(workspace, "forget", plan, dry_run)
    if not dry_run:
        forget_captured(workspace, gone.key, gone.phrases)
        with Lock(workspace.state("lock")):
            journal.erase(workspace, gone.phrases)
            for page in (REPORT, WORKSHEET):
                remove(workspace.state(page))
            for shelf in (ENTRIES, NOTES):
                discard_index(workspace, shelf)
    for note in sources(workspace, NOTES):
        data = read_bytes(workspace.path(note)) or b""
        if any(encode(phrase) in data for phrase in gone.phrases):
            gone.still_quoted_in.append(note)
    gone.still_quoted_in += files_naming(workspace, gone.name)
    return gone


def _remove_entry(ledgers: Ledgers, name: str, whole: bool) -> Forgotten:
    entry = ledgers.find(name)
    layout = Layout(ledgers.text(entry))
    _check_end(entry, layout, whole)
    prose = [layout.lines[line] for body in layout.bodies.values() for line in body]
    parts = [*prose, standing_rule(ledgers, entry), *layout.values("earlier_advice")]
    phrases = [part.strip() for part in parts if len(encode(part.strip())) >= _DISTINCTIVE]
    phrases += [escape_block(part) for part in (entry.summary, entry.action) if len(encode(part)) >= _DISTINCTIVE // 2]
    # A captured entry keeps its mistake's key as its title, whatever key it has been given since.
    key = entry.title if entry.source == CAPTURED else entry.key
    gone = Forgotten(entry.name, key, [layout.lines[0].strip(), *_only_in(ledgers, entry, phrases)])
    # Summaries and narratives quote it shortened or in earlier words, but always by its ID.
    gone.phrases += [entry.id] if len(entry.id) >= _DISTINCTIVE and len(ledgers.named(entry.id)) == 1 else []
    gone.text = ledgers.text(entry)
    if is_shared(ledgers.workspace):
        ledgers.append_later(FORGOTTEN, tombstone(entry))
    withdraw(ledgers, entry, "it is forgotten")
    ledgers.move(entry, "")
    return gone


def _check_end(entry: Entry, layout: Layout, whole: bool) -> None:
    """Text after a separator may be a note of the file's. Moving it with the entry loses nothing; deleting it would."""
    rules = [at for at, line in enumerate(layout.lines) if is_rule(line) and at not in layout.hidden]
    if rules and not whole and any(line.strip() and not is_rule(line) for line in layout.lines[rules[0] :]):
        raise Refusal(
            f"{entry.path} line {entry.line + rules[0]}: the text after this separator may not belong to {entry.name}; "
            "see --dry-run, then move it away or pass --whole"
        )


def _only_in(ledgers: Ledgers, entry: Entry, phrases: list[str]) -> list[str]:
    """A line that other entries have too says nothing of this one, and their history must not go with it."""
    files = [ledgers.transaction.text(path) for path, kind in ledgers.index.sources.items() if kind == "ledger"]
    own = ledgers.text(entry)
    return [phrase for phrase in phrases if sum(text.count(phrase) for text in files) <= own.count(phrase)]


def _remove_lesson(ledgers: Ledgers, identifier: str) -> Forgotten | None:
    for path in (path for path, kind in ledgers.index.sources.items() if kind == "lesson"):
        data = ledgers.transaction.read(path) or b""
        for start, end in lessons.split(data) if encode(identifier) in data else ():
            if str(lessons.read_lesson(data[start:end]).get("id")) == identifier:
                ledgers.transaction.edit(path, [(start, end, b"")])
                return Forgotten(identifier, "", [decode(data[start:end]).strip()])
    return None
