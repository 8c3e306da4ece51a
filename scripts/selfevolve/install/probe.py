"""Sending sample events through the commands that a host really runs, against a scratch store."""

from __future__ import annotations

import json
import pathlib
import tempfile
from typing import Any

from ..base.errors import Refusal
from ..base.programs import run
from ..capture.faults import read_faults

_ADVICE = "Recalibrate the flux gauge before sampling."
_LEDGER = f"""## [LRN-20200101-001] best_practice

### Summary
Sampling with an uncalibrated flux gauge spoils the readings.

### Suggested Action
{_ADVICE}
"""
_PROMPT = "Start sampling readings with the flux gauge."
_COMMAND, _ERROR = "fluxctl probe", "sh: fluxctl: command not found"
_SHELL = {"tool_name": "Bash", "tool_use_id": "sample", "tool_input": {"command": _COMMAND}}
_EXEC = {"toolName": "exec", "toolCallId": "sample", "params": {"command": _COMMAND}, "args": {"command": _COMMAND}}
_SAMPLES: dict[str, dict[str, Any]] = {
    "UserPromptSubmit": {"prompt": _PROMPT},
    "PreToolUse": _SHELL,
    "PostToolUse": {**_SHELL, "tool_response": ""},
    "PostToolUseFailure": {**_SHELL, "error": f"Exit code 127\n{_ERROR}"},
    "before_prompt_build": {"prompt": _PROMPT},
    "before_tool_call": _EXEC,
    "tool_result_middleware": {**_EXEC, "result": {"details": {"exitCode": 127, "aggregated": _ERROR}}},
}


def probe(hooks: dict[str, list[str]]) -> tuple[str, str] | None:
    """`hooks` gives the command for each event. Returns the first stage that fails and why, or None."""
    with tempfile.TemporaryDirectory(prefix="self-evolve-") as store:
        learnings = pathlib.Path(store, ".learnings")
        learnings.mkdir()
        (learnings / "LEARNINGS.md").write_text(_LEDGER)
        replies = ""
        for event, argv in hooks.items():
            try:
                replies += _send(argv, event, store)
            except (Refusal, OSError) as error:
                return "run", f"the {event} hook failed: {error}"
        state = b"".join(path.read_bytes() for path in (learnings / ".state").rglob("*") if path.is_file())
    if _COMMAND.encode() not in state:
        return "capture", "a sample command was not written down"
    return None if _ADVICE in replies else ("delivery", "a sample prompt did not bring up its lesson")


def _send(argv: list[str], event: str, store: str) -> str:
    fields, session = _SAMPLES.get(event, {}), {"sessionId": "sample", "workspaceDir": store}
    if event.islower():
        payload = {"hook": event, "event": fields, "ctx": session}
    else:
        payload = {"hook_event_name": event, "session_id": "sample", "cwd": store, **fields}
    earlier = read_faults()
    done = run(argv, json.dumps(payload), 30, store, {"SELF_EVOLVE_WORKSPACE": store, "SELF_EVOLVE_JOB": ""})
    if done.code or done.err.strip():
        raise Refusal(done.complaint)
    for fault in read_faults()[len(earlier) :]:
        raise Refusal(fault["fault"])
    return done.out
