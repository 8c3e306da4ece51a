"""OpenClaw's transcripts. Their database also holds credentials, so only two tables are read, and never copied."""

from __future__ import annotations

import json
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
from .openclaw_transcript import OpenClawReader
from .transcripts import Tally, dated

_SESSIONS = """
    SELECT session_id, session_key FROM session_windows AS windows
    ORDER BY (SELECT created_at FROM transcript_events WHERE session_id = windows.session_id ORDER BY seq LIMIT 1)
"""
_PAGE = (
    "SELECT seq, event_json, event_zstd FROM transcript_events WHERE session_id = ? AND seq > ? ORDER BY seq LIMIT 50"
)


def read_database(path: str, cursor: dict[str, Any], tally: Tally) -> Iterator[list[Event]]:
    """The events of each row. Whenever it yields, `cursor` is the JSON from which a later reading goes on."""
    try:
        with closing(sqlite3.connect(f"{Path(path).resolve().as_uri()}?mode=ro", uri=True)) as database:
            parent = ""
            for session, key in database.execute(_SESSIONS).fetchall():
                # A subagent is taken to belong to the last conversation that began before it.
                parent = parent if ":subagent:" in key or ":cron:" in key else session
                memory = cursor.setdefault(session, {})
                reader = OpenClawReader(memory)
                reader.begin(key, session, parent)
                for seq, row in _rows(database, session, memory.get("seq", -1), tally):
                    memory["seq"] = seq
                    yield dated(list(reader.events(row)), row, Path(path).stat().st_mtime)
    except sqlite3.Error as error:
        raise Refusal(f"{path} cannot be read as OpenClaw's transcripts ({error})") from None


def _rows(database: sqlite3.Connection, session: str, last: int, tally: Tally) -> Iterator[tuple[int, dict[str, Any]]]:
    while page := database.execute(_PAGE, (session, last)).fetchall():
        unpacked = iter(_unpack([packed for _, text, packed in page if text is None and packed]))
        for last, text, packed in page:
            row = read_facts(text) if text is not None else next(unpacked, {})
            tally.bytes += len(text or packed or "")
            tally.compressed += text is None and not row
            yield last, row


def _unpack(frames: list[bytes]) -> list[dict[str, Any]]:
    """Rows of 1 KiB or more are compressed, which Python cannot undo; none come back without the zstd program."""
    program = shutil.which("zstd") if frames else None
    done = subprocess.run([program, "-dc"], input=b"".join(frames), capture_output=True) if program else None
    text, rows, position = done.stdout.decode(errors="replace") if done and not done.returncode else "", [], 0
    try:
        while text[position : position + 1] == "{":
            row, position = json.JSONDecoder().raw_decode(text, position)
            rows.append(row)
    except ValueError:
        return []
    return rows if len(rows) == len(frames) else []
