"""Small texts worked out from the index and kept beside it, so that a hook rarely has to load SQLite."""

from __future__ import annotations

from ..base.digest import digest
from ..base.errors import Refusal
from ..base.files import decode, encode, read_bytes, write_atomic
from ..store.workspace import Workspace
from .sources import ENTRIES, entry_files, signatures_of, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .index import Index


def extract(store: Workspace, name: str, build: Callable[[Index], str], patience: float = 0) -> str:
    """What `build` makes of the store's entries. It runs only if a ledger has changed since it last did.

    The text is shared by every project that uses the store, so it must not depend on the scopes in view.
    """
    path = store.state(f"{ENTRIES}.index-{name}")
    text = _saved(store, path)
    if text is None:
        text = _rebuilt(store, path, build, patience)
    return text


def _saved(store: Workspace, path: str) -> str | None:
    try:
        seal, _, text = decode(read_bytes(path) or b"").partition("\n")
        if seal == _seal(store, signatures_of(store, entry_files(store)), text):
            return text
    except OSError:
        pass  # the index will meet the same fault and report it
    return None


def _rebuilt(store: Workspace, path: str, build: Callable[[Index], str], patience: float) -> str:
    from .index import consult

    text, signatures = consult(store, ENTRIES, lambda index: (build(index), index.signatures()), patience)
    try:
        if store.exists:
            write_atomic(path, encode(f"{_seal(store, signatures, text)}\n{text}"))
    except (OSError, Refusal):
        pass  # a store that cannot be written still answers
    return text


def _seal(store: Workspace, signatures: dict[str, str], text: str) -> str:
    """It changes with any ledger, and if the saved text is damaged."""
    return digest(f"{stamp_of(store)} {sorted(signatures.items())} {text}")
