"""Finding the hosts' transcripts, and reading them as events from where the last reading stopped."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ..base.digest import checksum
from ..base.errors import Refusal
from .claude_code_transcript import ClaudeCodeReader
from .codex_transcript import CodexReader
from .copilot_transcript import CopilotReader
from .events import Event
from .gemini_transcript import GeminiReader
from .host import CLAUDE_CODE, CODEX, COPILOT, GEMINI, OPENCLAW, Host
from .openclaw_database import read_database
from .openclaw_transcript import OpenClawReader
from .reader import Reader
from .rows import COMPRESSED, Tally, open_lines, set_times
from .tails import parse_row

MAX_LINE_BYTES = 16 << 20
# A file is the first host's whose signature it has. Claude Code's have none.
_READERS: dict[Host, type[Reader]] = {
    OPENCLAW: OpenClawReader,
    CODEX: CodexReader,
    GEMINI: GeminiReader,
    COPILOT: CopilotReader,
    CLAUDE_CODE: ClaudeCodeReader,
}
_DATABASE = "openclaw-agent.sqlite"
_SUFFIXES = (".jsonl", f".jsonl{COMPRESSED}", _DATABASE)
_HEAD_BYTES = 1024  # enough to tell one transcript from another
_FIRST_ROW_BYTES = 1 << 20


class Transcript(NamedTuple):
    host: Host
    path: str

    @property
    def is_database(self) -> bool:
        """It then holds many sessions."""
        return self.host is OPENCLAW


def find_transcripts(paths: list[str]) -> list[Transcript]:
    """Those in these files and folders, or else in the hosts' homes."""
    found = []
    for path in paths:
        found += [Transcript(_host_of(file), file) for file in _files_at(path)]
    if not paths:
        for host, reader in _READERS.items():
            for pattern in reader.patterns:
                found += [Transcript(host, file) for file in _matching(host.home(), pattern)]
    return list(dict.fromkeys(found))


def _files_at(path: str) -> list[str]:
    if os.path.isdir(path):
        return _matching(path, "**/*")
    if not os.path.isfile(path):
        raise Refusal(f"{path} is not a file or folder; name a transcript, or a folder that holds some")
    return [os.path.realpath(path)]


def _matching(folder: str, pattern: str) -> list[str]:
    paths = glob.glob(os.path.join(glob.escape(folder), pattern), recursive=True)
    return [os.path.realpath(path) for path in sorted(paths) if path.endswith(_SUFFIXES) and os.path.isfile(path)]


def _host_of(path: str) -> Host:
    if path.endswith(COMPRESSED):
        return CODEX  # no other host compresses files
    head = b""
    with suppress(OSError), open(path, "rb") as file:  # reading it will say what is wrong
        head = file.readline(_FIRST_ROW_BYTES)
    return next(host for host, reader in _READERS.items() if reader.signature in head)


def first_event(transcript: Transcript) -> Event | None:
    """It tells which session this is, and where and when that began."""
    with suppress(OSError, Refusal):
        for events in read_transcript(transcript, {}, Tally()):
            if events:
                return events[0]
    return None


def read_transcript(transcript: Transcript, cursor: dict[str, Any], tally: Tally) -> Iterator[list[Event]]:
    """The events of each row. Whenever it yields, `cursor` is the JSON from which a later reading goes on."""
    if transcript.is_database:
        return read_database(transcript.path, cursor, tally)
    return _read_lines(transcript, cursor, tally)


def _read_lines(transcript: Transcript, cursor: dict[str, Any], tally: Tally) -> Iterator[list[Event]]:
    modified = os.path.getmtime(transcript.path)
    with open_lines(transcript.path) as file:
        head = file.read(_HEAD_BYTES)
        offset = cursor.get("offset", 0)
        if offset > file.seek(0, os.SEEK_END) or checksum(head[:offset]) != cursor.get("head", 0):
            cursor.clear()  # another file has taken its name
        offset = file.seek(cursor.get("offset", 0))
        reader = _READERS[transcript.host](transcript.host, transcript.path, cursor)
        last_row: dict[str, Any] = {}
        while line := file.readline(MAX_LINE_BYTES):
            wanted = reader.is_worth_parsing(line)
            row = parse_row(line) if wanted else {}
            if not row and not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
                break  # the host is still writing it
            offset += len(line)
            tally.bytes += len(line)
            if wanted and not row and line.strip():
                tally.damaged += 1
            last_row = row or last_row
            if row and (events := list(reader.events(row))):
                set_times(events, row, modified)
                cursor.update(offset=offset, head=checksum(head[:offset]))
                yield events
        cursor.update(offset=offset, head=checksum(head[:offset]))
        stops = reader.take_stop()
        set_times(stops, last_row, modified)
        yield stops
