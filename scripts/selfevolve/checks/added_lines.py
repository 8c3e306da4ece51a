"""The lines of an edit that a check's `adds` is tried on. A comment may speak of what the code must not do."""

from __future__ import annotations

import os
from functools import lru_cache

from ..base.errors import Refusal
from ..hosts.events import Edit

_SLASHES = ("//", "/*", "* ", "*/", "{/*", "<!--")
_COMMENT_OPENINGS = {
    ("#",): ".py .sh .bash .zsh .rb .yml .yaml .toml .ps1 .pl .r .ex .exs .nix .tf .ini .cfg .mk dockerfile makefile",
    ("--", "/*", "* "): ".sql .surql .lua .hs",
    ("<!--",): ".md .mdx .html .xml",
    (): ".txt .json .jsonl .csv .rst",
}
# Comments that a tool obeys are code.
_DIRECTIVES = ("@ts-", "eslint-", "biome-ignore", "prettier-ignore", "nolint", "noqa", "type:", "pylint:", "go:", "!")


def added_code(edit: Edit, pattern: str) -> list[str]:
    """Comment lines are left out, unless the pattern itself begins like a comment."""
    start = pattern.replace("(?i)", "").replace("\\s*", "").replace("\\", "").lstrip("^(?:")
    return _added(edit, with_comments=start.startswith(("//", "#", "/*")))


@lru_cache(maxsize=2)  # many checks ask about the same edit
def _added(edit: Edit, with_comments: bool) -> list[str]:
    try:
        lines = edit.added_lines()
    except (OSError, Refusal):
        return []  # without the file's old text, no line can be said to be new
    if with_comments:
        return lines
    openings = _openings(edit.path)
    return [line for line in lines if not _is_comment(line.lstrip(), openings)]


def _openings(path: str) -> tuple[str, ...]:
    name = os.path.basename(path).lower()
    kind = os.path.splitext(name)[1] or name
    for openings, kinds in _COMMENT_OPENINGS.items():
        if kind in kinds.split():
            return openings
    return _SLASHES


def _is_comment(line: str, openings: tuple[str, ...]) -> bool:
    return line.startswith(openings) and not line.lstrip("/*#{- ").startswith(_DIRECTIVES)
