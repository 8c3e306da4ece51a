"""Globs on words and paths. Unlike `fnmatch`, this compiles nothing and never backtracks more than one star."""

from __future__ import annotations

from functools import lru_cache

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

_SPECIAL = frozenset("*?[{")
_MAX_ALTERNATIVES = 64


def is_literal(pattern: str) -> bool:
    return _SPECIAL.isdisjoint(pattern)


def word_matches(pattern: str, word: str) -> bool:
    """With `*`, `?`, `[a-z]` and `{a,b}`. A pattern also matches itself, as `[slug]` must."""
    if pattern == word:
        return True
    if is_literal(pattern):
        return False
    return any(_fits(_tokens(choice), word, "*", _character_matches) for choice in alternatives(pattern))


@lru_cache(maxsize=4096)
def path_matches(pattern: str, path: str) -> bool:
    """`**` stands for any number of folders, and a folder's plain name for all that is in it."""
    for choice in alternatives(pattern):
        segments = path_segments(choice)
        if choice.endswith("/") or (segments and is_literal(segments[-1])):
            segments.append("**")
        if _fits(segments, path_segments(path), "**", word_matches):
            return True
    return False


def path_segments(path: str) -> list[str]:
    return [segment for segment in path.replace("\\", "/").split("/") if segment not in ("", ".")]


def alternatives(pattern: str) -> list[str]:
    """`*.{ts,js}` is `*.ts` and `*.js`."""
    found = [""]
    rest = pattern
    while "}" in rest and len(found) <= _MAX_ALTERNATIVES:
        head, _, rest = rest.partition("}")
        before, brace, choices = head.rpartition("{")
        if brace and "," in choices:
            found = [start + before + choice for start in found for choice in choices.split(",")]
        else:
            found = [start + head + "}" for start in found]
    return [start + rest for start in found]


def _fits(tokens: Sequence[str], items: Sequence[str], star: str, same: Callable[[str, str], bool]) -> bool:
    token = 0
    item = 0
    last_star = -1
    star_reaches = 0
    while item < len(items):
        if token < len(tokens) and tokens[token] == star:
            last_star = token
            star_reaches = item
            token += 1
        elif token < len(tokens) and same(tokens[token], items[item]):
            token += 1
            item += 1
        elif last_star >= 0:
            star_reaches += 1
            token = last_star + 1
            item = star_reaches
        else:
            return False
    return all(rest == star for rest in tokens[token:])


def _tokens(pattern: str) -> list[str]:
    """Each character, with a set in brackets as one."""
    tokens = []
    at = 0
    while at < len(pattern):
        end = at
        if pattern[at] == "[":
            end = max(at, pattern.find("]", at + 2))
        tokens.append(pattern[at : end + 1])
        at = end + 1
    return tokens


def _character_matches(token: str, char: str) -> bool:
    if len(token) == 1:
        return token in (char, "?")
    members = token[1:-1]
    if members[0] in "!^":
        return not _is_member(members[1:], char)
    return _is_member(members, char)


def _is_member(members: str, char: str) -> bool:
    for low, dash, high in zip(members, members[1:], members[2:]):
        if dash == "-" and low <= char <= high:
            return True
    return char in members and (char != "-" or "-" in (members[0], members[-1]))
