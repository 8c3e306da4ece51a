"""Small texts worked out from the index and kept beside it, so that a hook rarely has to load SQLite."""

from __future__ import annotations

from ..base.digest import digest
from ..base.errors import Refusal
from ..base.files import decode, encode, read_bytes, write_atomic
from ..store.locate import stores_in_view
from ..store.workspace import Workspace
from .sources import ENTRIES, entry_files, signatures_of, stamp_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .index import Index


def extracts_in_view(
    workspace: Workspace, name: str, build: Callable[[Index], str], patience: float = 0
) -> list[tuple[Workspace, str]]:
    """What `build` makes of each store's entries, nearest first. It runs only after a ledger has changed.

    A text is shared by every project that uses its store, so it must not depend on the scopes in view.
    """
    return [(store, _extract(store, name, build, patience)) for store in stores_in_view(workspace) if store.exists]


def _extract(store: Workspace, name: str, build: Callable[[Index], str], patience: float) -> str:
    try:
        text = _saved(store, name, _state_of(signatures_of(store, entry_files(store))))
    except OSError:
        text = None  # the index will meet the same fault and report it
    if text is None:
        from .index import consult

        text, signatures = consult(store, ENTRIES, lambda index: (build(index), index.signatures()), patience)
        _save(store, name, _state_of(signatures), text)
    return text


def made_from(store: Workspace, name: str, source: str, make: Callable[[], str]) -> str:
    """For the costly part of a `build`, which runs only if `source` differs from the last time."""
    try:
        text = _saved(store, name, source)
    except OSError:
        text = None
    if text is None:
        text = make()
        _save(store, name, source, text)
    return text


def _state_of(signatures: dict[str, str]) -> str:
    return str(sorted(signatures.items()))


def _saved(store: Workspace, name: str, source: str) -> str | None:
    seal, _, text = decode(read_bytes(_path(store, name)) or b"").partition("\n")
    if seal == _seal(store, source, text):
        return text
    return None


def _save(store: Workspace, name: str, source: str, text: str) -> None:
    try:
        if store.exists:
            write_atomic(_path(store, name), encode(f"{_seal(store, source, text)}\n{text}"))
    except (OSError, Refusal):
        pass  # a store that cannot be written still answers


def _path(store: Workspace, name: str) -> str:
    return store.state(f"{ENTRIES}.index-{name}")


def _seal(store: Workspace, source: str, text: str) -> str:
    """It changes with what the text was made from, and if the saved text is damaged."""
    return digest(f"{stamp_of(store)} {source} {text}")
