"""A small copy of the index's commands, so that the hook before each command rarely has to load SQLite."""

from __future__ import annotations

import zlib

from ..base.errors import Refusal
from ..base.files import decode, encode, read_bytes, write_atomic
from ..store.workspace import Workspace
from .commands import ADVISED, is_run_by, program_of
from .sources import ENTRIES, signature_of, sources, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from ..store.entry import Entry

_TOO_MANY = 8
_FILE = f"{ENTRIES}.index-commands"


def lessons_about(
    store: Workspace, commands: list[list[str]], skip: Collection[str], patience: float
) -> tuple[list[Entry], list[str]]:
    """The lessons in scope that name one of these commands, and the keys of the rules that advise one.

    Each command is a list of words that starts with the program.
    """
    listing = _saved(store) or _rebuilt(store, patience)
    tags = [tag for tag in _listed(listing, commands) if tag not in skip]
    return _lessons(store, tags, patience), _listed(listing, commands, ADVISED)


def _lessons(store: Workspace, tags: list[str], patience: float) -> list[Entry]:
    if not tags:
        return []
    from .feedback import does_harm
    from .index import Index, consult

    def ask(index: Index) -> list[Entry]:
        condition, scopes = index.in_scope()
        listed = "','".join(filter(str.isalnum, tags))
        return index.entries(f"tag IN ('{listed}') AND NOT retired AND {condition}", *scopes)

    entries = [entry for entry in consult(store, ENTRIES, ask, patience) if not does_harm(entry)]
    order = {tag: at for at, tag in enumerate(tags)}
    # When many lessons name a command, it says too little about which of them applies.
    return sorted(entries, key=lambda entry: order[entry.tag]) if len(entries) <= _TOO_MANY else []


def _listed(listing: str, commands: list[list[str]], mark: str = "") -> list[str]:
    """The tags or keys beside these commands, in any scope; those that name most of a command come first."""
    found = []
    for words in commands:
        for rest in listing.split(f"\n{mark}{program_of(words[0])} ")[1:]:
            named, _, label = f"{program_of(words[0])} {rest}".partition("\n")[0].partition("\t")
            if is_run_by(named, words):
                found.append((-len(named.split()), label))
    return list(dict.fromkeys(label for _, label in sorted(found)))


def _saved(workspace: Workspace) -> str:
    try:
        seal, newline, rest = decode(read_bytes(workspace.state(_FILE)) or b"").partition("\n")
        files = {name: signature_of(workspace.path(name)) for name in sources(workspace, ENTRIES)}
        current = {name: signature for name, signature in files.items() if signature}
        return newline + rest if seal == _seal(workspace, current, newline + rest) else ""
    except OSError:
        return ""


def _rebuilt(workspace: Workspace, patience: float) -> str:
    from .index import consult

    query = "SELECT commands, tag, key FROM pieces WHERE commands IS NOT NULL AND NOT retired"
    rows, files = consult(workspace, ENTRIES, lambda it: (it.db.execute(query).fetchall(), it.signatures()), patience)
    pairs = ((named, key if named[0] == ADVISED else tag) for lines, tag, key in rows for named in lines.split("\n"))
    listing = "".join(f"\n{named} \t{label}" for named, label in pairs) + "\n"
    try:
        write_atomic(workspace.state(_FILE), encode(_seal(workspace, files, listing) + listing))
    except (OSError, Refusal):
        pass  # a store that cannot be written still answers
    return listing


def _seal(workspace: Workspace, files: dict[str, str], listing: str) -> str:
    """It changes with any file on the shelf, and if the copy is damaged."""
    return f"{zlib.crc32(encode(f'{stamp_of(workspace)} {sorted(files.items())} {listing}')):08x}"
