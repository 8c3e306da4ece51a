"""An exclusive lock between processes and threads, which the system releases if its holder dies."""

from __future__ import annotations

import os
import sys
import time

from .errors import Busy
from .files import copy_owner

if sys.platform == "win32":
    import msvcrt

    def _take(handle: int) -> None:
        msvcrt.locking(handle, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _take(handle: int) -> None:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)


PATIENCE = 60.0


class Lock:
    """`with Lock(path):` waits up to `patience` seconds, then raises Busy."""

    def __init__(self, path: str, patience: float = PATIENCE) -> None:
        self.path = path
        self.patience = patience

    def __enter__(self) -> None:
        self.handle = os.open(self.path, os.O_RDWR | os.O_CREAT, 0o600)
        copy_owner(os.path.dirname(self.path), self.path)
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return _take(self.handle)
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    os.close(self.handle)
                    raise Busy(f"another command holds {self.path}; try again when it has finished") from None
                time.sleep(0.004)

    def __exit__(self, *_: object) -> None:
        os.close(self.handle)
