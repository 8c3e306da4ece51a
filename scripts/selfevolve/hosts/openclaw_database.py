"""OpenClaw's transcripts. Their database also holds credentials, so only two tables are read, and never copied."""

from __future__ import annotations

import json
import os
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from ..base.errors import Refusal
from ..base.logs import read_facts
from .events import Event
from .openclaw import OPENCLAW
from .openclaw_chats import is_own_chat
from .openclaw_transcript import OpenClawReader
from .rows import Tally, set_times

_SESSIONS = """
    SELECT session_id, session_key FROM session_windows AS windows
    ORDER BY (SELECT created_at FROM transcript_events WHERE session_id = windows.session_id ORDER BY seq LIMIT 1)
"""
_PAGE = """
    SELECT seq, event_json, event_zstd FROM transcript_events WHERE session_id = ? AND seq > ? ORDER BY seq LIMIT 50
"""


def read_database(path: str, cursor: dict[str, Any], tally: Tally) -> Iterator[list[Event]]:
    try:
        with closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)) as database:
            yield from _read_sessions(database, path, cursor, tally)
    except sqlite3.Error as error:
        raise Refusal(f"{path} cannot be read as OpenClaw's transcripts ({error})") from None


def _read_sessions(
    database: sqlite3.Connection, path: str, cursor: dict[str, Any], tally: Tally
) -> Iterator[list[Event]]:
    config = OPENCLAW.config()
    modified = os.path.getmtime(path)
    parent = ""
    for session, key in database.execute(_SESSIONS).fetchall():
        # A subagent is taken to belong to the last conversation that began before it.
        if ":subagent:" not in key and ":cron:" not in key:
            parent = session
        is_own = is_own_chat(key, config)
        if is_own and not cursor.get(session, {}).get("session", {}).get("own"):
            cursor[session] = {}  # the owner has named it since it was passed over
        memory = cursor.setdefault(session, {})
        reader = OpenClawReader(OPENCLAW, path, memory)
        reader.begin(key, session, parent, is_own)
        for seq, row in _rows(database, session, memory.get("seq", -1), tally):
            memory["seq"] = seq
            events = list(reader.events(row))
            set_times(events, row, modified)
            yield events


def _rows(database: sqlite3.Connection, session: str, last: int, tally: Tally) -> Iterator[tuple[int, dict[str, Any]]]:
    while page := database.execute(_PAGE, (session, last)).fetchall():
        unpacked = iter(_unpack([packed for _, text, packed in page if text is None and packed]))
        for last, text, packed in page:
            tally.bytes += len(text or packed or "")
            if text is not None:
                yield last, read_facts(text)
            elif packed and (row := next(unpacked, None)):
                yield last, row
            else:
                tally.compressed += 1


def _unpack(frames: list[bytes]) -> list[dict[str, Any]]:
    """Rows of 1 KiB or more are compressed, which Python cannot undo; none come back without the zstd program."""
    program = shutil.which("zstd")
    if not frames or not program:
        return []
    text = subprocess.run([program, "-dc"], input=b"".join(frames), capture_output=True).stdout.decode(errors="replace")
    rows = []
    position = 0
    try:
        for _ in frames:
            row, position = json.JSONDecoder().raw_decode(text, position)
            rows.append(row)
    except ValueError:
        return []
    return rows
