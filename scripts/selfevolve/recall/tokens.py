"""Text as search terms."""

from __future__ import annotations

import re

_STOP = frozenset("a an and are as at be by for from in is it of on or that the this to was were with".split())


def terms(text: str) -> list[str]:
    return [word for word in re.findall(r"[^\W_]+", text.lower()) if word not in _STOP]
