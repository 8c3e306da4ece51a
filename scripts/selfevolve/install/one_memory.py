"""One home store for all of a user's coding hosts, so that what one learns the others know."""

from __future__ import annotations

import os
from functools import partial

from ..hosts.homes import change_user_config, home_store
from ..hosts.host import NONE
from ..store.locate import locate_at
from ..store.workspace import LEDGERS, MEMORY
from ..upkeep.transfer_store import move_store
from .plan import Plan
from .target import Target


def coding(targets: list[Target]) -> list[Target]:
    return [target for target in targets if target.host.codes and target.host is not NONE]


def separate_stores(targets: list[Target]) -> list[str]:
    return list(dict.fromkeys(home_store(target.host) for target in coding(targets)))


def fullest(roots: list[str], today: str) -> str:
    """So that least has to move. Among equals, the store that lies in no host's home."""
    return max(roots, key=lambda root: (_size(root, today), root == NONE.own_store()))


def put(plan: Plan, targets: list[Target], root: str, today: str) -> None:
    """The hosts turn to the store only once the lessons are there."""
    others = [other for other in separate_stores(targets) if other != root]
    for other in others:
        source = locate_at(other, today)
        if source.exists:
            what = f"move the lessons of {other} to {root}, and copy its notes and skills"
            plan.add("store", what, partial(move_store, source, locate_at(root, today)))
    if others:
        choose = partial(change_user_config, lambda config: config.update(coding=root))
        plan.add("store", f"make {root} the home store of every coding host", choose)


def _size(root: str, today: str) -> int:
    store = locate_at(root, today)
    paths = [store.path(name) for name in (MEMORY, *map(store.ledger, LEDGERS))]
    return sum(os.path.getsize(path) for path in paths if os.path.isfile(path))
