"""Merging MEMORY.md, instruction files and diaries: the rule block key by key, and the rest line by line."""

from __future__ import annotations

from ..base.line_merge import merge_lines, merge_text, pick
from ..store.rule_block import is_permanent, key_of, read_rules, write_rules


def merge_notes(base: str, ours: str, theirs: str, name: str) -> tuple[str, int]:
    """The merged text, and the number of lines that both sides reworded."""
    texts = (base, ours, theirs)
    rules = _merge_rules(*(read_rules(text, name) for text in texts))
    # With the same block in all three, only the other lines differ.
    merged, conflicts = merge_text(*(write_rules(text, rules, name) for text in texts))
    return write_rules(merged, rules, name), conflicts


def _merge_rules(*blocks: list[str]) -> list[str]:
    base, ours, theirs = map(_by_key, blocks)
    old, one, other = ([f"{key}\n" for key in block] for block in (base, ours, theirs))
    order = merge_lines(old, one, other)
    rules: list[str] = []
    for key in dict.fromkeys([*(line[:-1] for line in order), *base]):
        found = pick(base.get(key, []), ours.get(key, []), theirs.get(key, []), _settle)
        rules = found + rules if key not in base and any(map(is_permanent, found)) else rules + found
    return rules


def _by_key(rules: list[str]) -> dict[str, list[str]]:
    """A line that someone added by hand is its own key."""
    keyed: dict[str, list[str]] = {}
    for rule in rules:
        keyed.setdefault(key_of(rule) or rule, []).append(rule)
    return keyed


def _settle(ours: list[str], theirs: list[str]) -> list[str]:
    """P0 outranks any other rule, and a withdrawal a rewording. Of two wordings, only the entry can tell the right."""
    both = sorted({*ours, *theirs})
    return list(filter(is_permanent, both)) or (both if ours and theirs else [])
