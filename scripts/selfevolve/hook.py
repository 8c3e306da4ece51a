"""`evolve.py hook`: one host payload in, that host's reply out. It always exits 0, so the user's work goes on."""

from __future__ import annotations

import json
import os
import sys
import time

from .base.errors import Refusal
from .hosts.events import AFTER, JOB, PROMPT, START, Event, Reply
from .hosts.host import HOSTS, Host
from .store.switch import is_any_off, is_disabled, is_off

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_INPUT = 64 << 20
_USAGE = f"usage: evolve.py hook --host {'|'.join(HOSTS)} [--workspace DIR], with the host's JSON on standard input"


def main(argv: list[str]) -> int:
    if "--help" in argv or "-h" in argv:
        print(_USAGE)
        return 0
    options = _options(argv)
    try:
        faults = _serve(options)
    except Exception as error:
        faults = [error]
    for fault in faults:
        from .capture.faults import log_fault

        log_fault(options.get("--host", ""), fault)
    return 0


def _options(argv: list[str]) -> dict[str, str]:
    """argparse would take as long to load as the rest of a hook takes to run."""
    words = []
    for word in argv:
        if word.startswith("--"):
            words += word.split("=", 1)
        else:
            words.append(word)
    return dict(zip(words[::2], words[1::2]))


def _serve(options: dict[str, str]) -> list[Exception]:
    host = HOSTS.get(options.get("--host", ""))
    if host is None:
        raise Refusal(_USAGE)
    data = sys.stdin.buffer.read(MAX_INPUT + 1)  # even when disabled, or the host would meet a broken pipe
    if is_disabled():
        return []
    is_plugin = "--plugin" in options
    if is_plugin:
        from .install.session_start import has_own_hooks

        if has_own_hooks(host, options["--plugin"]):
            return []
    reply, faults = answer(host, _parse(data), options.get("--workspace"), options.get("--today"), is_plugin)
    if reply:
        # Escaped to ASCII, so that no console encoding can spoil it.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.write(json.dumps(reply).encode() + b"\n")
    return faults


def _parse(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_INPUT:
        raise Refusal(f"the host's payload is over the limit of {MAX_INPUT >> 20} MB")
    try:
        payload = json.loads(data.decode(errors="replace").lstrip("\ufeff"))
    except ValueError as error:
        raise Refusal(f"the host's payload is not JSON ({error})") from None
    if not isinstance(payload, dict):
        raise Refusal("the host's payload is not a JSON object")
    return payload


def answer(
    host: Host, payload: dict[str, Any], named: str | None = None, today: str | None = None, is_plugin: bool = False
) -> tuple[dict[str, Any], list[Exception]]:
    """The reply in the host's format, empty for silence, and the faults that did not prevent it."""
    reply = Reply()
    for event in host.events(payload):
        event.at = time.time()
        event.cwd = event.cwd or os.getcwd()
        if os.environ.get("SELF_EVOLVE_JOB") == "1":
            event.speaker = JOB
        if _is_switched_off(event):
            continue
        if event.kind == START and not event.agent:
            reply.add(_begin_session(host, is_plugin))
        reply.add(_deliver(host, event, named, today))
    return host.reply(payload, reply), reply.faults


def _is_switched_off(event: Event) -> bool:
    if not is_any_off():
        return is_disabled()
    if is_off(event.cwd) or (event.base and is_off(event.base)):
        return True
    from .capture.reach import folders_reached

    off = [is_off(folder) for folder in folders_reached(event)]
    if event.kind == AFTER:
        return any(off)  # its output may come from any of them
    return bool(off) and all(off)  # checks still hold for the part of a line that runs elsewhere


def _begin_session(host: Host, is_plugin: bool) -> Reply:
    from .install.session_start import catch_up, is_plugin_ready

    reply = Reply()
    try:
        if is_plugin and not is_plugin_ready(host):
            from .install.plugin import set_up

            reply.context = set_up(host)
        catch_up()
    except (Refusal, OSError) as error:
        reply.faults.append(error)  # the session's lessons must still arrive
    return reply


def _deliver(host: Host, event: Event, named: str | None, today: str | None) -> Reply:
    # Many payloads report nothing, and should not pay for these.
    from .capture.deliver import deliver
    from .store.locate import locate, nearest_adopted

    workspace = nearest_adopted(locate(named, today, host, event.base or event.cwd))
    if not workspace.exists:
        raise Refusal(f"there is no store at {workspace.root}; run `env_detect.py --init`")
    if event.base and event.cwd != event.base:
        workspace = workspace.at(event.cwd)
    if event.scheduled or event.kind == PROMPT:
        from .capture.scheduled import set_aside_scheduled

        set_aside_scheduled(workspace, event)
    return deliver(workspace, event)
