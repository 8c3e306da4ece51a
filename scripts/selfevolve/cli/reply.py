"""What a command hands back for printing."""

from __future__ import annotations

import sys

from ..base.errors import Refusal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from collections.abc import Sequence
    from typing import Any, TextIO

MAX_INPUT = 64 << 20


class Reply:
    """`data` is printed under --json and `lines` otherwise. Exit code 1 means that a check said no."""

    def __init__(self, data: dict[str, Any], lines: Sequence[str], code: int = 0) -> None:
        self.data = data
        self.lines = lines
        self.code = code


def write(text: str, stream: TextIO | None = None) -> None:
    """Always UTF-8, whatever the console's encoding."""
    stream = stream or sys.stdout
    stream.buffer.write(text.encode("utf-8", "replace") + b"\n")
    stream.buffer.flush()


def read_input() -> str:
    data = sys.stdin.buffer.read(MAX_INPUT + 1)
    if len(data) > MAX_INPUT:
        raise Refusal(f"the input is over the limit of {MAX_INPUT >> 20} MB; send it in parts")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(f"byte {error.start + 1} of the input is not UTF-8; send it as UTF-8") from None


def add_dry_run(parser: ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would change, and change nothing")


def first(lines: Sequence[str], limit: int, rest: str) -> list[str]:
    """The first lines, since an agent pays for each; `rest` says how to see the others."""
    if len(lines) <= limit:
        return list(lines)
    return [*lines[:limit], f"… and {len(lines) - limit} more ({rest})"]
