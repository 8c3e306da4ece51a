"""The top of a SKILL.md, read as far as the Agent Skills format constrains it."""

from __future__ import annotations

import json

from ..base.errors import Refusal
from ..base.files import decode

_KEYS = ("name", "description", "license", "compatibility", "allowed-tools", "metadata")


def description_of(data: bytes, name: str, path: str) -> str:
    """Raises Refusal if a host would not accept the file as the skill `name`."""
    fields = _fields(decode(data).lstrip("\ufeff").splitlines())
    description = fields.get("description", "")
    unknown = [key for key in fields if key not in _KEYS]
    if fields.get("name") != name:
        raise Refusal(f"{path} must start with front matter between --- lines that has `name: {name}`")
    if unknown:
        raise Refusal(f"{path} has {unknown[0][:40]!r} in its front matter; keep to {', '.join(_KEYS)}")
    if not 0 < len(description) <= 1024:
        raise Refusal(f"{path} needs a description of 1 to 1,024 characters")
    return description


def _fields(lines: list[str]) -> dict[str, str]:
    rules = [at for at, line in enumerate(lines) if line.rstrip() == "---"]
    values: dict[str, list[str]] = {}
    parts: list[str] = []
    for line in lines[1 : rules[1]] if len(rules) > 1 and rules[0] == 0 else ():
        if line[:1].isspace():
            parts.append(line.strip())
        elif line and line[0] != "#":
            key, _, value = line.partition(":")
            parts = values[key.strip()] = [value.strip() if value.strip(" >|+-") else ""]
    return {key: _unquoted(" ".join(parts).strip()) for key, parts in values.items()}


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] != value[-1] or value[0] not in "'\"":
        return value
    try:
        return str(json.loads(value))
    except ValueError:
        return value[1:-1].replace("''", "'")
