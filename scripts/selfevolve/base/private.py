"""Text that the user has put between `<private>` tags, which is kept nowhere."""

from __future__ import annotations

import re

_TAG = r"(?i)(?P<mention>`</?private>`)|<(?P<closes>/?)private\s{0,9}>"


def without_private(text: str) -> str:
    """Tags may nest. One that is never closed hides the rest, and one that was never opened hides all before it.

    A tag that stands alone between backticks is only being talked about.
    """
    if "<" not in text or "private" not in text.lower():
        return text
    kept: list[str] = []
    depth = 0
    position = 0
    for tag in re.finditer(_TAG, text):
        if tag["mention"]:
            continue
        if not tag["closes"]:
            if depth == 0:
                kept.append(text[position : tag.start()])
            depth += 1
        elif depth:
            depth -= 1
        else:
            kept.clear()
        position = tag.end()
    if depth == 0:
        kept.append(text[position:])
    return "".join(kept)
