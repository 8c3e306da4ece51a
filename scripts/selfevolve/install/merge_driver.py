"""Git's merge driver, for the stores that lie in a repository."""

from __future__ import annotations

from functools import partial

from ..base.files import encode, read_text, remove, write_atomic
from ..store.locate import locate_at
from ..store.sharing import ATTRIBUTES, DRIVER
from ..store.workspace import Workspace
from ..sync.git_setup import share, unshare
from .plan import Plan


def put(plan: Plan, roots: list[str], program: list[str], today: str) -> None:
    """`program` runs a copy that outlasts the clone."""
    for root in roots:
        with plan.attempt():
            store = locate_at(root, today)
            if share(store, dry_run=True):
                what = f"have git merge {root} entry by entry, through its {ATTRIBUTES} and the repository's config"
                plan.add("git", what, partial(_share, plan, store, program))


def drop(plan: Plan, today: str) -> None:
    for root in plan.receipt.merged:
        store = locate_at(root, today)
        if store.exists:
            plan.add("git", f"take the merge driver out of the git config of {root}", partial(unshare, store))
    plan.on_success = plan.receipt.merged.clear


def remove_attributes(store: Workspace) -> None:
    """Only for a store that goes too, since other clones use them."""
    path = store.path(ATTRIBUTES)
    lines = read_text(path).splitlines(keepends=True)
    kept = [line for line in lines if not line.rstrip().endswith(f" merge={DRIVER}")]
    if not kept:
        remove(path)
    elif kept != lines:
        write_atomic(path, encode("".join(kept)))


def _share(plan: Plan, store: Workspace, program: list[str]) -> None:
    share(store, program=program)
    if store.root not in plan.receipt.merged:
        plan.receipt.merged.append(store.root)
