"""`evolve.py hook`: one host event in, that host's reply out. It always exits 0, so the user's work goes on."""

from __future__ import annotations

import json
import os
import sys
import time

from .base.errors import Refusal
from .base.project import find_project
from .capture.deliver import Delivery
from .capture.observe import store_for
from .hosts.events import AFTER, EDIT, JOB, STOP, Event, Reply
from .hosts.host import HOSTS, Host
from .store.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_INPUT = 64 << 20
_USAGE = f"usage: evolve.py hook --host {'|'.join(HOSTS)} [--workspace DIR], with the host's JSON on standard input"


def main(argv: list[str]) -> int:
    words = [part for word in argv for part in (word.split("=", 1) if word.startswith("--") else [word])]
    options, faults = dict(zip(words[::2], words[1::2])), []
    try:
        if "--help" in words or "-h" in words:
            print(_USAGE)
        else:
            faults = _serve(options)
    except Exception as error:
        faults = [error]
    for fault in faults:
        from .capture.faults import log_fault

        log_fault(options.get("--host", ""), fault)
    return 0


def _serve(options: dict[str, str]) -> list[Exception]:
    if options.get("--host") not in HOSTS:
        raise Refusal(_USAGE)
    reply, faults = answer(
        HOSTS[options["--host"]], _read_payload(), options.get("--workspace"), options.get("--today")
    )
    if reply:
        # Escaped to ASCII, so that no console encoding can spoil it.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            stream.write(json.dumps(reply).encode() + b"\n")
    return faults


def answer(
    host: Host, payload: dict[str, Any], named: str | None = None, today: str | None = None
) -> tuple[dict[str, Any], list[Exception]]:
    """The reply in the host's format, empty for silence, and the faults that did not prevent it."""
    reply = Reply()
    for event in host.events(payload):
        if event.kind == STOP:
            continue
        event.at = time.time()
        event.cwd = event.cwd or os.getcwd()
        if os.environ.get("SELF_EVOLVE_JOB") == "1":
            event.speaker = JOB
        if event.kind == AFTER and event.action == EDIT and not event.failed:
            event.kind = EDIT
        delivery = Delivery(_store(host, event, named, today), event)
        reply = Reply(delivery.standing, delivery.context, delivery.denial)
        reply.faults = delivery.faults
        return host.reply(payload, reply), reply.faults
    return {}, []


def _read_payload() -> dict[str, Any]:
    data = sys.stdin.buffer.read(MAX_INPUT + 1)
    if len(data) > MAX_INPUT:
        raise Refusal(f"the host's payload is over the limit of {MAX_INPUT >> 20} MB")
    try:
        payload = json.loads(data.decode(errors="replace").lstrip("\ufeff"))
    except ValueError as error:
        raise Refusal(f"the host's payload is not JSON ({error})") from None
    if not isinstance(payload, dict):
        raise Refusal("the host's payload is not a JSON object")
    return payload


def _store(host: Host, event: Event, named: str | None, today: str | None) -> Workspace:
    workspace = store_for(event.base or event.cwd, host, named, today)
    if not workspace.exists:
        raise Refusal(f"there is no store at {workspace.root}; run `env_detect.py --init`")
    if event.base and event.cwd != event.base:
        workspace.project = find_project(os.path.realpath(event.cwd))
    return workspace
