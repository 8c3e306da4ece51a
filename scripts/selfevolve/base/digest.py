"""The one digest. It names and compares things, and is no defence against an attacker.

Digests stand in stored files, so their values must never change. CRC-32 spares a hook the cost of loading hashlib.
"""

from __future__ import annotations

import zlib


def checksum(content: str | bytes | memoryview, previous: int = 0) -> int:
    """With `previous`, the checksum of some earlier content, this is the checksum of both together."""
    if isinstance(content, str):
        content = _as_bytes(content)
    return zlib.crc32(content, previous)


def digest(content: str | bytes | memoryview) -> str:
    """Eight hexadecimal digits."""
    return f"{checksum(content):08x}"


def long_digest(text: str) -> str:
    """Sixteen digits, for where a chance match would cost an entry."""
    data = _as_bytes(text)
    return digest(data) + digest(data[::-1])


def _as_bytes(text: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        # A host's JSON can hold half of a surrogate pair, where it cut an emoji in two.
        return text.encode("utf-8", "replace")
