"""Finding the hosts' transcripts, and reading them as events from where the last reading stopped."""

from __future__ import annotations

import glob
import os
import re
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from ..base.logs import read_facts
from .claude_code_transcript import ClaudeCodeReader
from .codex_transcript import CodexReader
from .events import Event
from .host import CLAUDE_CODE, CODEX, OPENCLAW, Host
from .openclaw_transcript import OpenClawReader
from .payload import text_at
from .reader import Reader

MAX_LINE_BYTES = 16 << 20
_READERS: dict[Host, type[Reader]] = {OPENCLAW: OpenClawReader, CLAUDE_CODE: ClaudeCodeReader, CODEX: CodexReader}
_HEAD_BYTES = 1024


class Tally:
    """What reading has come across so far."""

    def __init__(self) -> None:
        self.bytes = 0
        self.damaged = 0  # rows that are not JSON, or are over the limit
        self.compressed = 0  # OpenClaw rows that there was no way to decompress


def find_transcripts(paths: list[str]) -> list[tuple[Host, str]]:
    if paths:
        return [(host_of(file), file) for path in paths for file in transcripts_in(path)]
    return [(host, file) for host in _READERS for file in transcripts_of(host)]


def transcripts_of(host: Host) -> list[str]:
    return [path for pattern in _READERS[host].patterns for path in _matching(host.home(), pattern)]


def transcripts_in(path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    return _matching(path, "**/*.jsonl") + _matching(path, "**/openclaw-agent.sqlite")


def host_of(path: str) -> Host:
    with open(path, "rb") as file:
        head = file.read(_HEAD_BYTES)
    if head.startswith(b"SQLite format 3"):
        return OPENCLAW
    return CODEX if b'"session_meta"' in head.partition(b"\n")[0] else CLAUDE_CODE


def read_lines(path: str, host: Host, cursor: dict[str, Any], tally: Tally) -> Iterator[list[Event]]:
    """The events of each row. Whenever it yields, `cursor` is the JSON from which a later reading goes on."""
    with open(path, "rb", buffering=1 << 20) as file:
        offset, modified = cursor.get("offset", 0), os.path.getmtime(path)
        head = file.read(_HEAD_BYTES)
        if offset > os.path.getsize(path) or zlib.crc32(head[:offset]) != cursor.get("head", 0):
            cursor.clear()  # another file has taken its name
        offset = file.seek(cursor.get("offset", 0))
        reader = _READERS[host](cursor)
        # Most rows are bookkeeping, and searching them costs far less than parsing them.
        is_wanted = re.compile(reader.worth_parsing).search
        while line := file.readline(MAX_LINE_BYTES):
            wanted = is_wanted(line)
            row = read_facts(line.decode("utf-8-sig", "replace")) if wanted else None
            if not row and not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
                break  # the host is still writing it
            offset += len(line)
            tally.bytes += len(line)
            tally.damaged += bool(wanted and not row)
            if row and (events := dated(list(reader.events(row)), row, modified)):
                cursor.update(offset=offset, head=zlib.crc32(head[:offset]))
                yield events
        cursor.update(offset=offset, head=zlib.crc32(head[:offset]))


def dated(events: list[Event], row: dict[str, Any], otherwise: float) -> list[Event]:
    for event in events:
        try:
            moment = datetime.fromisoformat(text_at(row, "timestamp").replace("Z", "+00:00")).astimezone()
        except (ValueError, OverflowError):
            moment = datetime.fromtimestamp(otherwise)
        event.at, event.day = moment.timestamp(), moment.date().isoformat()
    return events


def _matching(folder: str, pattern: str) -> list[str]:
    return list(filter(os.path.isfile, glob.glob(os.path.join(glob.escape(folder), pattern), recursive=True)))
