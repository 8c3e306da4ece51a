"""Finding and removing the copies of forgotten text in one store.

It goes by folders and not by a list of files, so that whatever a later feature keeps there is covered too.
"""

from __future__ import annotations

import os
import re
from typing import Iterator

from ..base.errors import Refusal
from ..base.files import decode, encode, is_within, read_bytes, read_document, remove, require_writable, write_atomic
from ..base.logs import rows
from ..base.phrases import Phrases
from ..capture import trace
from ..capture.retention import forget_captured
from ..hosts.homes import config_dir
from ..hosts.host import HOSTS
from ..search.index import discard_indexes
from ..search.outside import name_of, outside_files
from ..skills.episodes import FOLDER as EPISODES
from ..skills.finding import list_skills
from ..skills.installation import installed_in
from ..skills.skill_files import FOLDER as SKILLS
from ..store import displaced, journal
from ..store.erasure import erase
from ..store.sharing import INSTRUCTION_FILES
from ..store.transaction import Transaction
from ..store.workspace import ENTRY_ARCHIVE, LEDGERS, MEMORY, WORKSHEET, Workspace

UNFINISHED = "forgetting"  # in .state/, from before the first deletion until after the last
_DAILY_SUMMARY = r"(?s)<!-- self-evolve:daily:start -->.*?<!-- self-evolve:daily:end -->"


def store_files(workspace: Workspace) -> list[str]:
    """The name of every file that holds memory or may hold a rule."""
    names = [MEMORY, *INSTRUCTION_FILES]
    if workspace.kind == "home":
        names += [f"{host.name}:{host.instructions}" for host in HOSTS.values() if host.instructions]
    names += _names_under(workspace, ".learnings")
    for folder in (workspace.diaries, workspace.narratives, workspace.archive, workspace.lessons):
        names += [name for name in _names_under(workspace, folder) if name.lower().endswith((".md", ".jsonl"))]
    return [name for name in dict.fromkeys(names) if os.path.isfile(workspace.path(name))]


def ledger_texts(workspace: Workspace) -> dict[str, str]:
    """By name, for each file that holds entries."""
    names = [*map(workspace.ledger, LEDGERS), *workspace.files(ENTRY_ARCHIVE)]
    names += workspace.files(workspace.lessons, ".jsonl") + workspace.files(workspace.diaries, ".jsonl")
    return {name: decode(read_bytes(workspace.path(name)) or b"") for name in names}


def files_quoting(workspace: Workspace, phrases: Phrases) -> list[str]:
    return [name for name in store_files(workspace) if _quotes(workspace.path(name), phrases)]


def installed_skills_quoting(workspace: Workspace, phrases: Phrases) -> list[str]:
    """Approved skills have copies outside the store."""
    folders = [
        folder for skill in list_skills(workspace, every_scope=True) for folder in installed_in(workspace, skill)
    ]
    return [path for folder in folders for path in _files_under(folder) if _quotes(path, phrases)]


def outside_files_quoting(workspace: Workspace, phrases: Phrases) -> list[str]:
    """Instruction and lesson files that we read and never write, such as CLAUDE.local.md."""
    ours = {os.path.realpath(workspace.path(name)) for name in store_files(workspace)}
    paths = [file.path for file in outside_files(workspace) if file.path not in ours]
    return [name_of(workspace, path) for path in paths if os.access(path, os.R_OK) and _quotes(path, phrases)]


def captured_quotations(workspace: Workspace, text: str) -> list[str]:
    """What this text may have taken from captured state: its code spans, and the captured commands that it holds."""
    found = re.findall(r"`([^`\n]+)`", text)
    for _, path in trace.files(workspace):
        commands = [row.get("text", "") for row in rows(path) if row.get("type") in ("command", "fix")]
        found += [command for command in commands if command in text]
    return list(dict.fromkeys(found))


def mask_everywhere(transaction: Transaction, phrases: Phrases, new_keys: dict[str, str]) -> None:
    for name in _editable(transaction.workspace, phrases):
        text = transaction.text(name)
        for old, new in new_keys.items():
            text = re.sub(rf"((?:Key|\(key): ){re.escape(old)}(?![\w.-])", rf"\g<1>{new}", text)
        transaction.write(name, phrases.mask_file(text))


def mask_in_our_own_words(transaction: Transaction, phrases: Phrases) -> None:
    """Narratives, summaries, drafts and episodes quote entries. What a person wrote elsewhere is theirs."""
    for name in _editable(transaction.workspace, phrases):
        text = transaction.text(name)
        if _is_generated(transaction.workspace, name):
            transaction.write(name, phrases.mask_file(text))
        else:
            transaction.write(name, re.sub(_DAILY_SUMMARY, lambda summary: phrases.mask(summary[0]), text))


def purge_state(workspace: Workspace, keys: list[str], texts: list[str]) -> None:
    """Take the texts, and what was captured under the keys, out of `.state/`."""
    phrases = Phrases(texts)
    for key in keys or [""]:
        forget_captured(workspace, key, texts)
    erase(workspace, phrases)
    discard_indexes(workspace)
    for path in _state_files(workspace):
        _purge_file(path, phrases)


def purge_logs(phrases: Phrases) -> None:
    """The scheduled job and the hooks keep theirs outside any store."""
    for path in _files_under(config_dir()):
        if re.search(r"\.(?:log|jsonl)(?:\.1)?$", path):
            _purge_file(path, phrases)


def state_quotes(workspace: Workspace, phrases: Phrases) -> bool:
    return any(_quotes(path, phrases) for path in _files_under(workspace.state()))


def _quotes(path: str, phrases: Phrases) -> bool:
    with open(path, "rb") as file:
        return phrases.found_in(decode(file.read().replace(b"\0", b"")))  # without NULs, UTF-16 is found too


def _purge_file(path: str, phrases: Phrases) -> None:
    if path.endswith((".html", WORKSHEET)):
        remove(path)  # pages quote in many forms, and are written afresh on request
        return
    text = decode(read_bytes(path) or b"")
    masked = phrases.mask_file(text)
    if masked != text:
        write_atomic(path, encode(masked))


def _state_files(workspace: Workspace) -> list[str]:
    """Without those that are purged in a way of their own."""
    apart = [workspace.state(name) for name in (journal.FOLDER, displaced.FOLDER, UNFINISHED)]
    paths = [path for path in _files_under(workspace.state()) if not os.path.islink(path)]
    return [path for path in paths if not any(is_within(path, other) for other in apart)]


def _editable(workspace: Workspace, phrases: Phrases) -> Iterator[str]:
    """A file that cannot be changed does not keep the text alive in the others. It is named afterwards."""
    for name in files_quoting(workspace, phrases):
        try:
            require_writable(workspace.path(name))
            read_document(workspace.path(name))
        except Refusal:
            continue
        yield name


def _is_generated(workspace: Workspace, name: str) -> bool:
    folders = (workspace.narratives, ".learnings/narratives", SKILLS, EPISODES)
    return name.startswith((*(f"{folder}/" for folder in folders), f"{workspace.archive}/narrative-"))


def _names_under(workspace: Workspace, folder: str) -> list[str]:
    paths = _files_under(workspace.path(folder))
    return [os.path.relpath(path, workspace.root).replace(os.sep, "/") for path in paths]


def _files_under(top: str) -> Iterator[str]:
    for folder, subfolders, names in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if name.lower() not in (".state", ".git"))
        paths = [os.path.join(folder, name) for name in sorted(names) if name.lower() != ".git"]
        yield from filter(os.path.isfile, paths)
