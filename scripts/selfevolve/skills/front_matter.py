"""The top of a SKILL.md, read as far as the Agent Skills format constrains it."""

from __future__ import annotations

import json
from typing import NamedTuple

from ..base.errors import Refusal
from ..base.files import decode
from .names import is_name

_KEYS = ("name", "description", "license", "compatibility", "allowed-tools", "metadata")
_MAX_DESCRIPTION = 1024


class FrontMatter(NamedTuple):
    name: str
    description: str


def read_front_matter(data: bytes, place: str) -> FrontMatter:
    """Raises Refusal, naming `place`, if a host would not accept the file as a skill."""
    fields = _fields(decode(data).lstrip("\ufeff").splitlines())
    unknown = [key for key in fields if key not in _KEYS]
    if not is_name(fields.get("name", "")):
        raise Refusal(f"{place} must start with front matter between --- lines, with a `name` such as release-shop")
    if unknown:
        raise Refusal(f"{place} has {unknown[0][:40]!r} in its front matter; keep to {', '.join(_KEYS)}")
    if not 0 < len(fields.get("description", "")) <= _MAX_DESCRIPTION:
        raise Refusal(f"{place} needs a description of 1 to {_MAX_DESCRIPTION:,} characters")
    return FrontMatter(fields["name"], fields["description"])


def front_matter(name: str, description: str) -> str:
    # Validators refuse angle brackets, and cut the front matter at the first three hyphens.
    plain = "".join(char for char in description if char not in "<>" and char.isprintable()).replace("---", "—")
    quoted = json.dumps(plain[:_MAX_DESCRIPTION], ensure_ascii=False)
    return f"---\nname: {json.dumps(name)}\ndescription: {quoted}\n---\n"


def _fields(lines: list[str]) -> dict[str, str]:
    rules = [at for at, line in enumerate(lines) if line.rstrip() == "---"]
    if len(rules) < 2 or rules[0] != 0:
        return {}
    values: dict[str, list[str]] = {}
    parts: list[str] = []
    for line in lines[1 : rules[1]]:
        if line[:1].isspace():
            parts.append(line.strip())
        elif line and not line.startswith("#"):
            key, _, value = line.partition(":")
            parts = values[key.strip()] = []
            opens_block = not value.strip(" >|+-")
            if not opens_block:
                parts.append(value.strip())
    return {key: _unquoted(" ".join(parts).strip()) for key, parts in values.items()}


def _unquoted(value: str) -> str:
    if len(value) < 2 or value[0] != value[-1] or value[0] not in "'\"":
        return value
    try:
        return str(json.loads(value))
    except ValueError:
        return value[1:-1].replace("''", "'")
