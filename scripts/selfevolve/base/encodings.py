"""Refusing Markdown in another encoding, whose tags and labels would be misread.

Stray bytes in the prose of a UTF-8 file mislead no parser, so they are kept as they are.
"""

from __future__ import annotations

import re

from .errors import Refusal

_UTF_16 = rb"\n\0|\r\0\n|(?:[ -~]\0){3}"  # a NUL on its own is only something that was pasted
_STRAY = "[\udc80-\udcff]"
_STRUCTURE = (
    # A section's heading, a label before a colon of either encoding, or the value of a field that upkeep acts on.
    rf"(?m)^(?:#{{3,6}} [^\n]{{0,40}}?{_STRAY}|[ \t>*+-]{{0,8}}\*\*[^*\n]{{0,24}}?{_STRAY}"
    rf"|[ \t*-]{{0,8}}(?:Status|Priority|状态|优先级)\W{{0,6}}?{_STRAY})"
)


def refuse_other_encoding(path: str, data: bytes) -> None:
    wide = re.search(_UTF_16, data)
    if wide:
        line = data.count(b"\n", 0, wide.start()) + 1
        raise Refusal(
            f"{path} has UTF-16 text or NUL bytes from line {line}, as `>>` in PowerShell 5 writes; "
            "save that part as UTF-8"
        )
    text = data.decode("utf-8", "surrogateescape")
    misread = re.search(_STRUCTURE, text) or _stray_throughout(text)
    if misread:
        line = text.count("\n", 0, misread.start()) + 1
        raise Refusal(f"{path} line {line} is not UTF-8 (GBK or another Windows code page?); save the file as UTF-8")


def _stray_throughout(text: str) -> re.Match[str] | None:
    """Text in another script, if the lines that go beyond ASCII are not UTF-8. A lone accent misleads no parser."""
    lines = [line for line in text.lstrip("\ufeff").split("\n") if not line.isascii()]
    broken = [line for line in lines if re.search(_STRAY, line)]
    # Two bytes of GBK are now and then valid UTF-8 by chance.
    if len(broken) > 1 and len(broken) >= 0.8 * len(lines):
        return re.search(_STRAY + "{4}", text)
    return None
