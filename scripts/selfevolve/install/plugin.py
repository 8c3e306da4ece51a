"""What a plugin's first hook sets up, and again after each upgrade. It changes none of the host's settings."""

from __future__ import annotations

import os
import time

from ..base.assets import command, plugin_copy
from ..base.errors import Refusal
from ..base.files import write_atomic
from ..base.lock import Lock
from ..capture.wrapping import wrap
from ..hosts.homes import config_dir
from ..hosts.host import Host
from . import stores
from .installer import carry_out, plan_skill
from .plan import Plan
from .receipt import Receipt
from .session_start import plugin_stamp, plugin_stamp_path, plugin_store
from .target import Choices
from .targets import TARGETS

_PATIENCE_SECONDS = 5  # for a session that started at the same moment


def set_up(host: Host) -> str:
    """Returns what the agent should pass on to the user, the first time."""
    is_first = not os.path.exists(plugin_stamp_path(host))
    for_lock = Receipt()
    for_lock.make_folder(config_dir())
    with Lock(plugin_stamp_path(host) + ".lock", _PATIENCE_SECONDS):
        receipt = Receipt.load()
        receipt.folders += for_lock.folders
        plans = _plans(receipt, host)
        carry_out(receipt, plans)
        for plan in plans:
            if plan.problems:
                raise Refusal(plan.problems[0])
        write_atomic(plugin_stamp_path(host), plugin_stamp())
    if not is_first or receipt.schedule.by:
        return ""
    note = (
        "self-evolve has just set up its memory. Tell the user once that running this in a terminal lets you record "
        f"lessons without asking, also from a sandbox, and learns from their past sessions: {command('install')}"
    )
    return wrap([note])


def _plans(receipt: Receipt, host: Host) -> list[Plan]:
    target = TARGETS[host.name]
    memory = Plan("Store", receipt)
    stores.put(memory, [plugin_store(host)], Choices(store=receipt.named), time.strftime("%Y-%m-%d"))
    copy = Plan(target.title, receipt)
    if plugin_copy() or target.has_plugin():
        plan_skill(copy, target.name, target.plugin_copy)
    return [memory, copy]
