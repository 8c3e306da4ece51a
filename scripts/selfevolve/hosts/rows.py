"""What reading a transcript needs, whether its rows are lines of a file or lie in a database."""

from __future__ import annotations

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import IO, Any

from ..base.errors import Refusal
from .events import Event
from .payload import text_at

COMPRESSED = ".zst"


@dataclass
class Tally:
    """What reading has come across so far."""

    bytes: int = 0
    damaged: int = 0  # rows that are not JSON, or are over the limit
    compressed: int = 0  # OpenClaw rows that there was no way to decompress


@contextmanager
def open_lines(path: str) -> Iterator[IO[bytes]]:
    if not path.endswith(COMPRESSED):
        with open(path, "rb", buffering=1 << 20) as file:
            yield file
        return
    program = shutil.which("zstd")
    if not program:
        raise Refusal("Some transcripts are compressed; install zstd and run this again.")
    with tempfile.TemporaryFile() as unpacked:
        if subprocess.run([program, "-dcq", "--", path], stdout=unpacked, stderr=subprocess.DEVNULL).returncode:
            raise Refusal(f"{path} is damaged: zstd cannot decompress it.")
        unpacked.seek(0)
        yield unpacked


def set_times(events: list[Event], row: dict[str, Any], otherwise: float) -> None:
    try:
        moment = datetime.fromisoformat(text_at(row, "timestamp").replace("Z", "+00:00")).astimezone()
    except (ValueError, OverflowError, OSError):
        moment = datetime.fromtimestamp(otherwise)
    for event in events:
        event.at = moment.timestamp()
        event.day = moment.date().isoformat()
