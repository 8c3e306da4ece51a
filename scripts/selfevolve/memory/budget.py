"""The size of hot memory against its budget and against what the host will load."""

from __future__ import annotations

from itertools import accumulate

from ..base.files import encode
from ..hosts.host import Host


def estimate_tokens(text: str) -> int:
    """About four ASCII characters to a token, and one token for any other character."""
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 3) // 4 + len(text) - plain


class Budget:
    def __init__(self, host: Host, lines: int, size: int = 0) -> None:
        self.host = host
        self.lines = lines
        self.size = min(size or host.memory_chars, host.memory_chars)
        self.unit = host.memory_unit

    def measure(self, text: str) -> int:
        if self.unit == "characters":
            return len(text)
        return len(encode(text))

    def holds(self, lines: list[str]) -> bool:
        return len(lines) <= self.lines and self.measure("".join(lines)) <= self.size

    def scaled(self, share: float) -> Budget:
        return Budget(self.host, int(self.lines * share), int(self.size * share))

    def cut_off(self, lines: list[str]) -> range:
        """The lines that the host would drop, in whole or in part."""
        ends = list(accumulate(map(self.measure, lines)))
        limit = self.host.memory_chars
        tail = int(limit * self.host.tail_share)
        if not tail:
            fitting = sum(end <= limit for end in ends)
            return range(min(self.host.memory_lines, fitting), len(lines))
        if not ends or ends[-1] <= limit:
            return range(0)
        in_head = sum(end <= limit - tail for end in ends)
        before_tail = sum(end < ends[-1] - tail for end in ends)
        return range(in_head, before_tail + 1)
