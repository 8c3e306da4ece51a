"""Regular expressions under a time limit. A lesson's pattern can backtrack for years, and a hook must not wait."""

from __future__ import annotations

import json
import re
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from subprocess import Popen

PATTERN_SECONDS = 0.25
EVENT_SECONDS = 1.0
# `re` looks for signals only now and then, so one search of a huge text could outlast the timer.
MAX_TEXT_CHARS = 20_000

# `re` holds the interpreter's lock, so no thread can stop it; faulthandler's timer runs without that lock.
_SEARCHER = """
import faulthandler, json, re, sys
for line in sys.stdin:
    pattern, texts, seconds = json.loads(line)
    faulthandler.dump_traceback_later(seconds, exit=True)
    found = next((at for at, text in enumerate(texts) if re.search(pattern, text)), -1)
    faulthandler.cancel_dump_traceback_later()
    print(found, flush=True)
"""


class _TooSlow(Exception):
    pass


class Regexes:
    """Searches under a timer where the system has one, and else in a process that ends itself."""

    def __init__(self, seconds: float = EVENT_SECONDS) -> None:
        self.seconds_left = seconds
        self.too_slow: set[str] = set()  # patterns that were given up, and so match nothing
        self._searcher: Popen[bytes] | None = None

    def first_match(self, pattern: str, needles: list[str], texts: list[str]) -> str | None:
        """The first of the texts in which the pattern is found."""
        whole = "\n".join(texts).lower()
        if needles and not any(needle in whole for needle in needles):
            return None
        texts = [text[:MAX_TEXT_CHARS] for text in texts]
        if not texts or pattern in self.too_slow or self.seconds_left <= 0:
            return None
        started = time.monotonic()
        try:
            found = self._search(pattern, texts)
        except _TooSlow:
            self.too_slow.add(pattern)
            found = -1
        self.seconds_left -= time.monotonic() - started
        if found < 0:
            return None
        return texts[found]

    def close(self) -> None:
        if self._searcher:
            self._searcher.communicate()
            self._searcher = None

    def _search(self, pattern: str, texts: list[str]) -> int:
        if sys.platform != "win32":
            try:
                return _search_with_timer(pattern, texts)
            except ValueError:
                pass  # only the main thread may have a timer
        return self._search_elsewhere(pattern, texts)

    def _search_elsewhere(self, pattern: str, texts: list[str]) -> int:
        from subprocess import DEVNULL, PIPE, Popen

        if self._searcher is None:
            words = [sys.executable, "-I", "-S", "-c", _SEARCHER]
            self._searcher = Popen(words, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        assert self._searcher.stdin and self._searcher.stdout
        self._searcher.stdin.write(json.dumps([pattern, texts, PATTERN_SECONDS]).encode() + b"\n")
        self._searcher.stdin.flush()
        answer = self._searcher.stdout.readline()
        if not answer:
            self.close()
            raise _TooSlow
        return int(answer)


def _search_with_timer(pattern: str, texts: list[str]) -> int:
    """The timer counts processor time, so a busy machine does not silence a check."""
    import signal

    search = re.compile(pattern).search
    previous = signal.signal(signal.SIGVTALRM, _give_up)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, PATTERN_SECONDS)
        return next((at for at, text in enumerate(texts) if search(text)), -1)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _give_up(number: int, frame: object) -> None:
    raise _TooSlow
