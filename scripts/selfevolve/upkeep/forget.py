"""Deleting an entry or a string for good, from every store. It is the only thing that deletes.

What is to go is noted first, and the note is removed last. So a run that was killed is finished by the next
`forget` or `daily`, although the entry itself may be gone by then.
"""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field

from ..base.errors import Refusal, describe
from ..base.files import remove, write_atomic
from ..base.phrases import Phrases
from ..base.project import find_project
from ..base.settings import read_object
from ..capture.retention import forget_captured
from ..entries.ledgers import Ledgers, edit_ledgers, read_ledgers
from ..entries.stores import holder_of
from ..skills.past_episodes import files_naming
from ..store.entry import Entry
from ..store.locate import every_store, stores_in_view
from ..store.sharing import birth_of
from ..store.transaction import transact
from ..store.workspace import Workspace
from . import forget_copies as copies
from . import forget_entry
from .forget_copies import UNFINISHED
from .forget_text import lines_to_mask, new_keys, refuse_to_spoil


@dataclass
class Request:
    """What is to go: an entry, or without a tag a string."""

    phrases: list[str]
    name: str = ""
    asked_as: str = ""
    tag: str = ""
    text: str = ""  # of the entry, as it stands in its file
    summary: str = ""
    birth: str = ""
    keys: list[str] = field(default_factory=list)
    new_keys: dict[str, str] = field(default_factory=dict)  # for keys that spell the string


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
    request = read_ledgers(holder, lambda ledgers: _request_for(ledgers, name, whole or dry_run))
    if dry_run:
        return Forgotten(request.name, request.text)
    gone = _carry_out(holder, request)
    if holder is not workspace:
        gone.still_quoted_in = _as_seen_from(workspace, holder, gone.still_quoted_in)
    gone.still_quoted_in += _quoted_outside(workspace, Phrases(request.phrases), gone.still_quoted_in)
    return gone


def forget_text(workspace: Workspace, text: str, dry_run: bool = False) -> Forgotten:
    """Mask a string in every file of every store."""
    request = Request(lines_to_mask(text), name="the text")
    phrases = Phrases(request.phrases)
    places = []
    for store in _stores_reached(workspace):
        refuse_to_spoil(store, phrases)
        request.new_keys.update(new_keys(store, request.phrases))
        names = copies.files_quoting(store, phrases)
        if copies.state_quotes(store, phrases):
            names.append(".learnings/.state")
        places += _as_seen_from(workspace, store, names)
    if dry_run:
        return Forgotten(request.name, masked_in=places, still_quoted_in=_quoted_outside(workspace, phrases, places))
    finish_forgetting(workspace)
    gone = _carry_out(workspace, request)
    gone.still_quoted_in += _quoted_outside(workspace, phrases, gone.still_quoted_in)
    gone.masked_in = [name for name in places if name not in gone.still_quoted_in]
    return gone


def finish_forgetting(workspace: Workspace, name: str = "") -> Forgotten | None:
    """Finish a `forget` that was killed. Returns its result if it was about `name`."""
    note = read_object(workspace.state(UNFINISHED))
    if note.keys() != asdict(Request([])).keys():
        return None
    request = Request(**note)
    if name and name in (request.asked_as, request.name):
        return _carry_out(workspace, request)
    # In a store that is not adopted, the note may have come with a clone.
    if workspace.adopted:
        _carry_out(workspace, request)
    return None


def _request_for(ledgers: Ledgers, name: str, whole: bool) -> Request:
    entry = ledgers.find(name)
    text = ledgers.text(entry)
    if not whole:
        forget_entry.refuse_if_it_runs_on(entry, text)
    return Request(
        phrases=forget_entry.phrases_of(ledgers, entry),
        name=entry.name,
        asked_as=name,
        tag=entry.tag,
        text=text,
        summary=entry.summary,
        birth=birth_of(entry),
        keys=forget_entry.captured_keys(entry),
    )


def _carry_out(workspace: Workspace, request: Request) -> Forgotten:
    gone = Forgotten(request.name, request.text)
    if workspace.exists:
        workspace.make_state()
        write_atomic(workspace.state(UNFINISHED), json.dumps(asdict(request)).encode())
    others_in_view = [store.root for store in stores_in_view(workspace)[1:]]
    for store in _stores_reached(workspace):
        try:
            if request.tag:
                left = _clear_entry(store, request, may_have_twin=store.root in others_in_view)
            else:
                left = _clear_text(store, request)
            gone.still_quoted_in += _as_seen_from(workspace, store, left)
        except (Refusal, OSError) as error:
            if store is workspace:
                _drop_note_if_untouched(workspace, request)
                raise
            gone.skipped.append(describe(error))
    copies.purge_logs(Phrases(request.phrases))
    remove(workspace.state(UNFINISHED))
    gone.in_git = find_project(workspace.root) is not None
    return gone


def _drop_note_if_untouched(workspace: Workspace, request: Request) -> None:
    """A refusal must not land later. Once the entry is gone, though, only the note knows its copies."""
    if request.tag and any(request.text in text for text in copies.ledger_texts(workspace).values()):
        remove(workspace.state(UNFINISHED))


def _clear_text(store: Workspace, request: Request) -> list[str]:
    """Returns the files that still quote it."""
    texts = [*request.phrases, *request.new_keys]
    phrases = Phrases(texts)
    transact(store, "forget", lambda transaction: copies.mask_everywhere(transaction, phrases, request.new_keys))
    copies.purge_state(store, [], texts)
    return copies.files_quoting(store, phrases) + copies.installed_skills_quoting(store, phrases)


def _clear_entry(store: Workspace, request: Request, may_have_twin: bool) -> list[str]:
    """Returns the files that still quote it."""
    edit_ledgers(store, "forget", lambda ledgers: _delete(ledgers, request, may_have_twin))
    # A line that other entries have too says nothing of this one, and their history must not go with it.
    remaining = copies.ledger_texts(store)
    texts = _only_its_own(request.phrases, remaining)
    phrases = Phrases(texts)
    transact(store, "forget", lambda transaction: copies.mask_in_our_own_words(transaction, phrases))
    quoted = forget_entry.distinctive(copies.captured_quotations(store, request.text))
    forget_captured(store, "", _only_its_own(quoted, remaining))
    copies.purge_state(store, request.keys, texts)
    # A skill that was written from it may say the same in other words.
    left = copies.files_quoting(store, phrases) + files_naming(store, request.name)
    if request.summary in request.phrases:
        left += [name for name, text in remaining.items() if request.summary in text]
    return list(dict.fromkeys(left))


def _only_its_own(phrases: list[str], ledger_texts: dict[str, str]) -> list[str]:
    return [phrase for phrase in phrases if not any(phrase in text for text in ledger_texts.values())]


def _quoted_outside(workspace: Workspace, phrases: Phrases, named: list[str]) -> list[str]:
    """The files of others that hold it, without those that are `named` already."""
    found = []
    for store in [workspace, *_stores_reached(workspace)]:
        try:
            found += _as_seen_from(workspace, store, copies.outside_files_quoting(store, phrases))
        except Refusal:
            continue  # a store whose settings are broken says nothing of where its files are
    by_path = {os.path.join(workspace.root, name): name for name in reversed(found)}
    known = {os.path.join(workspace.root, name) for name in named}
    return sorted(name for path, name in by_path.items() if path not in known)


def _delete(ledgers: Ledgers, request: Request, may_have_twin: bool) -> None:
    """A twin was recorded apart, with the same key and summary, and would be delivered in the entry's place."""
    found = [entry for entry in ledgers.named(f"@{request.tag}") if _is_copy(ledgers, entry, request)]
    if may_have_twin:
        keyed = [entry for key in request.keys for entry in ledgers.with_key(key)]
        in_view = [entry for entry in keyed if entry.scope in ledgers.workspace.scopes]
        found += [entry for entry in in_view if entry.summary == request.summary]
    for entry in dict.fromkeys(found):
        forget_entry.delete(ledgers, entry)


def _is_copy(ledgers: Ledgers, entry: Entry, request: Request) -> bool:
    """People reuse IDs and headings, so one of theirs is a copy only if all its text is the same."""
    if request.birth:
        return birth_of(entry) == request.birth
    return ledgers.text(entry).split() == request.text.split()


def _stores_reached(workspace: Workspace) -> list[Workspace]:
    """This one first. A store that was named is the only one."""
    stores = {store.root: store for store in stores_in_view(workspace)}
    if workspace.kind != "named":
        for store in every_store(workspace.today):
            stores.setdefault(store.root, store)
    return [store for store in stores.values() if store.exists]


def _as_seen_from(workspace: Workspace, store: Workspace, names: list[str]) -> list[str]:
    if store.root == workspace.root:
        return names
    return [name if os.path.isabs(name) else store.path(name) for name in names]
