"""Deleting an entry or a string for good, from every store. It is the only thing that deletes.

What is to go is noted first, and the note is removed last. So a run that was killed is finished by the next
`forget` or `daily`, although the entry itself may be gone by then.
"""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field

from ..base.errors import Refusal, describe
from ..base.files import decode, encode, read_bytes, remove, write_atomic
from ..base.phrases import Phrases
from ..base.project import find_project
from ..base.settings import read_object
from ..entries.ledgers import Ledgers, edit_ledgers, read_ledgers
from ..entries.stores import holder_of
from ..skills.past_episodes import files_naming
from ..store import ledger
from ..store.entry import CAPTURED, LESSON, Entry
from ..store.entry_reader import read_entry
from ..store.locate import every_store, stores_in_view
from ..store.transaction import transact
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS, Workspace
from . import forget_copies, forget_entry
from .forget_copies import UNFINISHED

SHORTEST_TEXT = 6  # bytes


@dataclass
class Target:
    """What is to go. Without a tag it is a string, which is masked wherever it stands."""

    phrases: list[str]
    asked_as: str = ""
    name: str = ""
    tag: str = ""
    text: str = ""  # of the entry, as it stands in its file
    summary: str = ""
    keys: list[str] = field(default_factory=list)


@dataclass
class Forgotten:
    name: str
    text: str = ""
    masked_in: list[str] = field(default_factory=list)
    still_quoted_in: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # why a store could not be cleared
    in_git: bool = False


def forget(workspace: Workspace, name: str, dry_run: bool = False, whole: bool = False) -> Forgotten:
    """Remove an entry, its rule, its copies in other stores, and the quotations of it that we wrote."""
    if not dry_run:
        for store in stores_in_view(workspace):
            finished = finish_forgetting(store, name)
            if finished:
                return finished
    holder = holder_of(workspace, name)
    target = read_ledgers(holder, lambda ledgers: _target_for(ledgers, name, whole or dry_run))
    if dry_run:
        quoting = forget_copies.files_quoting(holder, Phrases(target.phrases))
        return Forgotten(target.name, target.text, still_quoted_in=sorted({*quoting} - {*_ledger_files(holder)}))
    return _carry_out(holder, target)


def forget_text(workspace: Workspace, text: str, dry_run: bool = False) -> Forgotten:
    """Mask a string in every file of every store."""
    lines = [line.strip() for line in text.splitlines() if len(encode(line.strip())) >= SHORTEST_TEXT]
    if not lines:
        raise Refusal(f"--text needs at least {SHORTEST_TEXT} characters on a line, or it would match other words too")
    phrases = Phrases(lines)
    found = Forgotten("the text")
    for store in _stores_reached(workspace):
        _refuse_to_spoil(store, phrases)
        found.masked_in += [_shown(workspace, store, name) for name in forget_copies.files_quoting(store, phrases)]
        if forget_copies.state_quotes(store, phrases):
            found.masked_in.append(_shown(workspace, store, ".learnings/.state"))
    if dry_run:
        return found
    finish_forgetting(workspace)
    gone = _carry_out(workspace, Target(lines, name=found.name))
    gone.masked_in = [name for name in found.masked_in if name not in gone.still_quoted_in]
    return gone


def finish_forgetting(workspace: Workspace, name: str = "") -> Forgotten | None:
    """Finish a `forget` that was killed. Returns its result if it was about `name`."""
    note = read_object(workspace.state(UNFINISHED))
    if note.keys() != asdict(Target([])).keys():
        return None
    target = Target(**note)
    is_named = bool(name) and name in (target.asked_as, target.name)
    # In a store that is not adopted, the note may have come with a clone.
    if not is_named and not workspace.adopted:
        return None
    gone = _carry_out(workspace, target)
    return gone if is_named else None


def _target_for(ledgers: Ledgers, name: str, whole: bool) -> Target:
    entry = ledgers.find(name)
    text = ledgers.text(entry)
    if not whole:
        forget_entry.refuse_if_it_runs_on(entry, text)
    phrases = forget_entry.phrases_of(ledgers, entry)
    return Target(phrases, name, entry.name, entry.tag, text, entry.summary, forget_entry.captured_keys(entry))


def _carry_out(workspace: Workspace, target: Target) -> Forgotten:
    gone = Forgotten(target.name, target.text)
    note = workspace.state(UNFINISHED)
    if workspace.exists:
        workspace.make_state()
        write_atomic(note, json.dumps(asdict(target)).encode())
    for store in _stores_reached(workspace):
        try:
            gone.still_quoted_in += [_shown(workspace, store, name) for name in _clear(store, target, workspace)]
        except (Refusal, OSError) as error:
            if store is workspace:
                _drop_note_if_untouched(workspace, target)
                raise
            gone.skipped.append(describe(error))
        gone.in_git = gone.in_git or find_project(store.root) is not None
    remove(note)
    return gone


def _drop_note_if_untouched(workspace: Workspace, target: Target) -> None:
    """A refusal must not land later. Once the entry is gone, though, only the note knows its copies."""
    if target.tag and any(target.text in text for text in _ledger_texts(workspace)):
        remove(workspace.state(UNFINISHED))


def _clear(store: Workspace, target: Target, holder: Workspace) -> list[str]:
    """Returns the files that still quote the text."""
    if not target.tag:
        phrases = Phrases(target.phrases)
        transact(store, "forget", lambda transaction: forget_copies.mask_everywhere(transaction, phrases))
        forget_copies.purge_state(store, [], target.phrases)
        return forget_copies.files_quoting(store, phrases) + forget_copies.installed_skills_quoting(store, phrases)
    edit_ledgers(store, "forget", lambda ledgers: _delete(ledgers, target, is_holder=store is holder))
    # A line that other entries have too says nothing of this one, and their history must not go with it.
    remaining = _ledger_texts(store)
    own = [phrase for phrase in target.phrases if not any(phrase in text for text in remaining)]
    transact(store, "forget", lambda transaction: forget_copies.mask_in_our_own_words(transaction, Phrases(own)))
    forget_copies.purge_state(store, target.keys, own)
    quoting = forget_copies.files_quoting(store, Phrases(own))
    # A skill that was written from it may say the same in other words.
    return list(dict.fromkeys(quoting + files_naming(store, target.name)))


def _delete(ledgers: Ledgers, target: Target, is_holder: bool) -> None:
    found = [entry for entry in ledgers.named(f"@{target.tag}") if _is_copy(ledgers, entry, target, is_holder)]
    if not is_holder:
        found += [entry for key in target.keys for entry in ledgers.with_key(key) if _says_the_same(entry, target)]
    for entry in dict.fromkeys(found):
        forget_entry.delete(ledgers, entry)


def _is_copy(ledgers: Ledgers, entry: Entry, target: Target, is_holder: bool) -> bool:
    """Two entries of one ledger may share heading and summary and differ below them."""
    if ledgers.text(entry).strip() == target.text.strip():
        return True
    has_twin = is_holder and target.text in ledgers.transaction.text(entry.path)
    return entry.summary == target.summary and entry.kind != LESSON and not has_twin


def _says_the_same(entry: Entry, target: Target) -> bool:
    return entry.summary == target.summary or entry.source == CAPTURED


def _refuse_to_spoil(store: Workspace, phrases: Phrases) -> None:
    """Masking a date, an ID or a label would wreck entries, and `forget` cannot be undone."""
    for name in _ledger_files(store):
        text = decode(read_bytes(store.path(name)) or b"")
        masked = phrases.mask(text)
        if masked != text and name.endswith(".md") and _bookkeeping(text, name) != _bookkeeping(masked, name):
            raise Refusal(f"the text is part of IDs, dates or labels in {name}; give a longer string")


def _bookkeeping(text: str, name: str) -> list[tuple[object, ...]]:
    data = encode(text)
    entries = [read_entry(decode(data[start:end]), name) for start, end in ledger.split(data)]
    return [(entry.id, entry.status, entry.priority, entry.first_seen, entry.recurrence) for entry in entries]


def _stores_reached(workspace: Workspace) -> list[Workspace]:
    """This one first. A store that was named is the only one."""
    stores = {store.root: store for store in stores_in_view(workspace)}
    if workspace.kind != "named":
        for store in every_store(workspace.today):
            stores.setdefault(store.root, store)
    return [store for store in stores.values() if store.exists]


def _ledger_files(store: Workspace) -> list[str]:
    lessons = store.files(store.lessons, ".jsonl") + store.files(store.diaries, ".jsonl")
    return [*map(store.ledger, LEDGERS), *store.files(ENTRY_ARCHIVE), *lessons]


def _ledger_texts(store: Workspace) -> list[str]:
    return [decode(read_bytes(store.path(name)) or b"") for name in _ledger_files(store)]


def _shown(workspace: Workspace, store: Workspace, name: str) -> str:
    if store.root == workspace.root or os.path.isabs(name):
        return name
    return store.path(name)
