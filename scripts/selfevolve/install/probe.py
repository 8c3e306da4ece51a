"""Sending sample events through the commands that a host really runs, against a scratch store."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Any, Callable, Dict, NamedTuple

from ..base.errors import Refusal
from ..base.programs import run
from ..capture.faults import read_faults

PROMPT = "Start sampling readings with the flux gauge."
PROGRAM = "fluxctl"
COMMAND = f"{PROGRAM} probe"
ERROR = f"bash: {PROGRAM}: command not found"
Samples = Dict[str, Dict[str, Any]]  # payloads by event

_ADVICE = "Recalibrate the flux gauge before sampling."
_LEDGER = f"""## [LRN-20200101-001] best_practice

### Summary
Sampling with an uncalibrated flux gauge spoils the readings.

### Suggested Action
{_ADVICE}
"""
_SECONDS = 30


class Failure(NamedTuple):
    stage: str
    reason: str


def probe(commands: dict[str, list[str]], samples_for: Callable[[str], Samples]) -> Failure | None:
    """`commands` gives the command for each event. Returns the first stage that fails."""
    with tempfile.TemporaryDirectory(prefix="self-evolve-") as store:
        learnings = Path(store, ".learnings")
        learnings.mkdir()
        (learnings / "LEARNINGS.md").write_text(_LEDGER)
        replies = ""
        for event, payload in samples_for(store).items():
            if event not in commands:
                continue
            try:
                replies += _send(commands[event], payload, store)
            except (Refusal, OSError) as error:
                return Failure("run", f"the {event} hook failed: {error}")
        state = b"".join(path.read_bytes() for path in (learnings / ".state").rglob("*") if path.is_file())
    if PROGRAM.encode() not in state:
        return Failure("capture", "a sample failure was not written down")
    if _ADVICE not in replies:
        return Failure("delivery", "a sample prompt did not bring up its lesson")
    return None


def _send(argv: list[str], payload: dict[str, Any], store: str) -> str:
    earlier = read_faults()
    environment = {"SELF_EVOLVE_WORKSPACE": store, "SELF_EVOLVE_JOB": "", "SELF_EVOLVE_DISABLE": ""}
    done = run(argv, json.dumps(payload), _SECONDS, store, environment)
    if done.code or done.err.strip():
        raise Refusal(done.complaint)
    for fault in read_faults()[len(earlier) :]:
        raise Refusal(fault["fault"])
    return done.out
