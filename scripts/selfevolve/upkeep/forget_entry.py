"""Deleting one entry from a store's ledgers, and the phrases by which its quotations are known."""

from __future__ import annotations

import re

from ..base.errors import Refusal
from ..base.files import decode, encode
from ..base.markdown import is_rule
from ..entries.ledgers import Ledgers
from ..entries.rules import standing_rule
from ..entries.values import derive_key
from ..store import journal, ledger
from ..store.entry import CAPTURED, LESSON, Entry
from ..store.entry_reader import read_entry
from ..store.escape import unescape_line
from ..store.labels import ADVICE_FIELDS
from ..store.layout import Layout
from ..store.lessons import read_lesson
from ..store.rule_block import key_of, read_rules, write_rules
from ..store.sharing import FORGOTTEN, is_shared, tombstone

_DISTINCTIVE = 12  # bytes; a shorter line could belong to anything
_SHORTEST_SUMMARY = 6
_PROSE_FIELDS = (*ADVICE_FIELDS, "apply_when", "checks", "edited_rule", "examples", "rewrite")


def delete(ledgers: Ledgers, entry: Entry) -> None:
    """With its rule, even one that was edited by hand."""
    if entry.promoted_on:
        text = ledgers.transaction.text(entry.promoted)
        rules = read_rules(text, entry.promoted)
        kept = [rule for rule in rules if key_of(rule) != entry.key.lower()]
        if kept != rules:
            ledgers.transaction.write(entry.promoted, write_rules(text, kept, entry.promoted))
    if is_shared(ledgers.workspace) and entry.kind != LESSON:
        ledgers.append_later(FORGOTTEN, tombstone(entry))
    ledgers.move(entry, "")


def refuse_if_it_runs_on(entry: Entry, text: str) -> None:
    """Text after a separator may be a note of the file's. Moving it with the entry loses nothing; deleting it would."""
    layout = Layout(text)
    separators = [at for at, line in enumerate(layout.lines) if is_rule(line) and at not in layout.hidden]
    if separators and any(line.strip() and not is_rule(line) for line in layout.lines[separators[0] :]):
        raise Refusal(
            f"{entry.path} line {entry.line + separators[0]}: the text after this separator may not belong to "
            f"{entry.name}; see --dry-run, then move it away or pass --whole"
        )


def phrases_of(ledgers: Ledgers, entry: Entry) -> list[str]:
    """Its lines, its rule, and what it said before it was last edited."""
    text = ledgers.text(entry)
    if entry.kind == LESSON:
        values = [value for value in read_lesson(encode(text)).values() if isinstance(value, str)]
        return [text.strip(), *_main_words(entry), *distinctive(values)]
    phrases = [text.strip(), *distinctive([standing_rule(ledgers, entry)])]
    if entry.key == derive_key(entry.summary, entry.action, entry.area):
        phrases.append(entry.key)  # it spells the summary's first words
    for version in [text, *_earlier_versions(ledgers, entry, text)]:
        phrases += _phrases_in(version, entry.path)
    return list(dict.fromkeys(phrases))


def captured_keys(entry: Entry) -> list[str]:
    """The keys under which hooks may have counted it. A captured entry keeps its first key as its title."""
    keys = [entry.key]
    if entry.source == CAPTURED:
        keys.append(entry.title)
    return [key for key in dict.fromkeys(keys) if key]


def _phrases_in(text: str, path: str) -> list[str]:
    entry = read_entry(text, path)
    layout = Layout(text)
    lines = [layout.lines[at] for body in layout.bodies.values() for at in body]
    for name in _PROSE_FIELDS:
        lines += [unescape_line(value) for value in layout.values(name)]
    if entry.source == CAPTURED:
        lines += re.findall(r"`([^`\n]+)`", text)
    return [layout.lines[0].strip(), *_main_words(entry), *distinctive(lines)]


def _main_words(entry: Entry) -> list[str]:
    return [text for text in (entry.summary, entry.action) if len(encode(text)) >= _SHORTEST_SUMMARY]


def distinctive(lines: list[str]) -> list[str]:
    return [line.strip() for line in lines if len(encode(line.strip())) >= _DISTINCTIVE]


def _earlier_versions(ledgers: Ledgers, entry: Entry, text: str) -> set[str]:
    workspace = ledgers.workspace
    if not entry.id or len(ledgers.named(entry.id)) > 1:
        return set()
    heading = encode(text.partition("\n")[0].strip())
    versions: set[str] = set()
    for number in journal.numbers(workspace):
        changes = journal.readable_changes(workspace, number) or []
        for data in (side for change in changes for hunk in change.hunks for side in (hunk.old, hunk.new)):
            if heading in data:
                parts = [data[start:end] for start, end in ledger.split(data)]
                versions.update(decode(part) for part in parts if part.startswith(heading))
    return versions
