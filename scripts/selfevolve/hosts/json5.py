"""OpenClaw's config is JSON5. Only its strings and structure are wanted, so numbers and `true` are read as strings."""

from __future__ import annotations

import json
import re

from ..base.errors import Refusal
from ..base.files import read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOKEN = r"""(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|//[^\n]*|/\*.*?\*/|[\w$.+-]+|[{}\[\]:,]"""
_ESCAPE = r"(?s)\\u([0-9a-fA-F]{4})|\\(.)"


def read_json5(path: str) -> dict[str, Any]:
    tokens: list[str] = []
    for token in re.findall(_TOKEN, read_text(path)):
        if token in ("}", "]") and tokens[-1:] == [","]:
            tokens.pop()
        if not token.startswith("/"):
            tokens.append(_as_json(token))
    try:
        return dict(json.loads("".join(tokens) or "{}"))
    except (ValueError, TypeError):
        raise Refusal(f"{path} is not valid JSON5; mend it, or name the store with --workspace") from None


def _as_json(token: str) -> str:
    if token in "{}[]:,":
        return token
    if token[0] in "\"'":
        token = token[1:-1]
    if "\\" in token:
        token = re.sub(_ESCAPE, _unescaped, token)
    return json.dumps(token)


def _unescaped(escape: re.Match[str]) -> str:
    return escape[2] or chr(int(escape[1], 16))
