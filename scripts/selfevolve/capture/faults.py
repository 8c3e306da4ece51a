"""What went wrong in hooks, which must stay silent. The log is the user's, since the store may be what is missing."""

from __future__ import annotations

import os
import time

from ..base import logs
from ..base.errors import Refusal, describe
from ..base.text import excerpt
from ..hosts.homes import config_dir

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MAX_BYTES = 128 << 10


def log_path() -> str:
    return os.path.join(config_dir(), "hook-faults.jsonl")


def log_fault(host: str, error: Exception) -> None:
    row = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%S"),
        "host": excerpt(host, 40),
        "fault": excerpt(_wording(error), 300),
    }
    try:
        os.makedirs(config_dir(), exist_ok=True)
        logs.append(log_path(), row, MAX_BYTES)
    except OSError:
        pass  # there is nowhere left to say it


def read_faults(since: str = "") -> list[dict[str, Any]]:
    """Rows of `time`, `host` and `fault` from a day or time on, oldest first."""
    return [row for row in logs.rows(log_path()) if row.get("time", "") >= since]


def _wording(error: Exception) -> str:
    if isinstance(error, (Refusal, OSError)):
        return describe(error)
    frame = error.__traceback__
    while frame and frame.tb_next:
        frame = frame.tb_next
    place = ""
    if frame:
        place = f" at {os.path.basename(frame.tb_frame.f_code.co_filename)}:{frame.tb_lineno}"
    return f"{type(error).__name__}{place}: {error}"
