"""The size of hot memory against its budget and against what the host will load."""

from __future__ import annotations

from itertools import accumulate

from ..base.files import encode
from ..hosts.host import OPENCLAW, Host


def estimate_tokens(text: str) -> int:
    """About four ASCII characters to a token, and one token for any other character."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain


class Budget:
    def __init__(self, host: Host, lines: int, size: int = 0) -> None:
        self.host = host
        self.lines = lines
        self.size = min(size or host.memory_chars, host.memory_chars)
        # OpenClaw counts characters. Claude Code has cut at bytes, which is never more, so bytes are the safe unit.
        self.unit = "characters" if host is OPENCLAW else "bytes"

    def measure(self, text: str) -> int:
        return len(text) if self.host is OPENCLAW else len(encode(text))

    def holds(self, lines: list[str]) -> bool:
        return len(lines) <= self.lines and self.measure("".join(lines)) <= self.size

    def cut_off(self, lines: list[str]) -> range:
        """The lines that the host would drop, in whole or in part."""
        ends = list(accumulate(map(self.measure, lines)))
        limit, tail = self.host.memory_chars, int(self.host.memory_chars * self.host.tail_share)
        if not tail:
            return range(min(self.host.memory_lines, sum(end <= limit for end in ends)), len(lines))
        if not ends or ends[-1] <= limit:
            return range(0)
        return range(sum(end <= limit - tail for end in ends), sum(end < ends[-1] - tail for end in ends) + 1)
