"""Our one line in the user's crontab."""

from __future__ import annotations

import shlex
import shutil

from ..base.errors import Refusal
from ..base.programs import output, run

_MARK = " # self-evolve"


def is_available() -> bool:
    return shutil.which("crontab") is not None


def line_for(when: str, argv: list[str]) -> str:
    if any("\n" in word for word in argv):
        raise Refusal("a crontab line cannot hold a path with a line break; rename the folder")
    return f"{when} {quoted(argv)} >/dev/null{_MARK}"


def quoted(argv: list[str]) -> str:
    # Cron ends a command at a bare %, even within quotes.
    return " ".join("\\%".join(map(shlex.quote, word.split("%"))) for word in argv)


def our_lines() -> list[str]:
    return list(filter(_is_ours, _read())) if is_available() else []


def put(line: str) -> None:
    """Replace our line, or with '' remove it."""
    lines = _read()
    at = next((at for at, old in enumerate(lines) if _is_ours(old)), len(lines))
    lines[at:] = [line] * bool(line) + [old for old in lines[at:] if not _is_ours(old)]
    output(["crontab", "-" if lines else "-r"], "".join(f"{kept}\n" for kept in lines))


def _is_ours(line: str) -> bool:
    return line.rstrip().endswith(_MARK) and "evolve.py" in line


def _read() -> list[str]:
    done = run(["crontab", "-l"], env={"LC_ALL": "C"})
    # Any other failure must not pass for an empty table, which would then be overwritten.
    if done.code and not any(words in done.err.lower() for words in ("no crontab", "no such file")):
        raise Refusal(f"the crontab cannot be read ({done.complaint}); mend that, or pass --no-schedule")
    lines = done.out.split("\n")
    return lines if lines[-1] else lines[:-1]
