"""The stores: setting them up, and on the way out letting go of them. Lessons are never removed."""

from __future__ import annotations

import os
import shutil
from functools import partial
from typing import Any

from ..base.assets import template
from ..base.errors import Refusal
from ..base.files import names_in, read_text, remove
from ..capture import faults
from ..hosts.homes import adopted_stores, change_user_config, config_dir, user_config
from ..hosts.host import HOSTS
from ..store.locate import every_store, locate_at
from ..store.workspace import Workspace
from ..upkeep.daily import daily
from ..upkeep.setup import initialise
from . import merge_driver
from .plan import Plan
from .receipt import Receipt
from .session_start import log_path, plugin_stamp_path
from .target import Choices

_LEARNINGS = ".learnings"
_DISPOSABLE = (".gitignore", "lock", "journal", "displaced", "remotes", "entries.index", "notes.index")


def put(plan: Plan, roots: list[str], choices: Choices, today: str) -> None:
    shared = choices.store
    if choices.share and user_config().get("shared") != shared:
        share = partial(change_user_config, lambda config: config.update(shared=shared))
        plan.add("store", f"make {shared} the home store of every host; what other stores hold stays there", share)
    for root in roots:
        with plan.attempt():
            store = locate_at(root, today)
            if root not in adopted_stores() or not store.exists:
                plan.add("store", f"set up the store {root}", partial(_set_up, plan, store))

    def record() -> None:
        plan.receipt.named = choices.store

    plan.on_success = record


def preview(plan: Plan, roots: list[str], today: str) -> None:
    """Say what the first scheduled run would move, in every store that it will cover."""
    adopted = [store.root for store in every_store(today)]
    for root in dict.fromkeys(roots + adopted):
        if os.path.isdir(root):
            try:
                plan.notes.append(_first_run(locate_at(root, today)))
            except Refusal as error:
                plan.notes.append(f"upkeep will skip {root}: {error}")


def drop(plan: Plan, today: str) -> None:
    for root in plan.receipt.stores:
        store = locate_at(root, today)
        if _is_unused(plan.receipt, store):
            plan.add("store", f"remove the empty store {root}", partial(_remove_unused, plan, store))
        elif store.exists:
            plan.notes.append(f"your lessons stay in {root}")
    if not plan.receipt.is_empty:
        what = f"remove install's settings and log from {config_dir()}"
        plan.add("store", what, partial(_forget, plan.receipt.stores))


def _set_up(plan: Plan, store: Workspace) -> None:
    is_new = not store.exists
    was_adopted = store.root in adopted_stores()
    plan.receipt.make_folder(store.path(store.diaries))
    created = initialise(store)
    if was_adopted:
        return
    plan.receipt.stores[store.root] = []
    if is_new:
        plan.receipt.stores[store.root] = created


def _first_run(store: Workspace) -> str:
    day = daily(store, dry_run=True)
    entries = 0
    diaries = 0
    if day.week:
        entries = len(day.week.archived)
        diaries = len(day.week.diaries_moved)
    if not (day.expired or entries or diaries):
        return f"the first run would archive nothing in {store.root}"
    return (
        f"the first run would archive {len(day.expired)} expired items of MEMORY.md, {entries} entries and "
        f"{diaries} diaries in {store.root}. They stay searchable, and `undo` brings them back. "
        f"For each one, see `janitor --dry-run` and `evict --dry-run` with --workspace"
    )


def _is_unused(receipt: Receipt, store: Workspace) -> bool:
    """Whether install made the store, and nothing has been written to it or captured in it since."""
    made = receipt.stores[store.root]
    own_changes = 1 + receipt.merged.count(store.root)
    present = {f"{_LEARNINGS}/{name}" for name in names_in(store.path(_LEARNINGS)) if name != ".state"}
    return (
        bool(made)
        and present <= set(made)
        and all(read_text(store.path(name)) == template(os.path.basename(name)) for name in made)
        and all(name.startswith(_DISPOSABLE) for name in names_in(store.state()))
        and len(names_in(store.state("journal"))) <= own_changes
        and not os.path.exists(store.path(store.lessons))
    )


def _remove_unused(plan: Plan, store: Workspace) -> None:
    if _is_unused(plan.receipt, store):  # asked again, since an agent may have written to it while the user thought
        for name in plan.receipt.stores[store.root]:
            remove(store.path(name))
        if store.root in plan.receipt.merged:
            merge_driver.remove_attributes(store)
        shutil.rmtree(store.path(_LEARNINGS))


def _forget(roots: dict[str, list[str]]) -> None:
    def change(config: dict[str, Any]) -> None:
        config.pop("shared", None)
        config.pop("coding", None)
        config["stores"] = [root for root in config.get("stores", []) if root not in roots]

    change_user_config(change)
    roots.clear()
    for log in (log_path(), faults.log_path()):
        for ending in ("", ".1", ".lock"):
            remove(log + ending)
    for host in HOSTS.values():
        remove(plugin_stamp_path(host))
        remove(plugin_stamp_path(host) + ".lock")
    if user_config() == {"stores": []}:
        for name in ("config.json", "lock"):
            remove(os.path.join(config_dir(), name))
