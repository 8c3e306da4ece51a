"""Merging MEMORY.md, instruction files and diaries: the rule block key by key, and the rest line by line."""

from __future__ import annotations

from ..base.line_merge import MergedText, merge_lines, merge_text, pick
from ..store.rule_block import is_permanent, key_of, read_rules, write_rules


def merge_notes(base: str, ours: str, theirs: str, name: str) -> MergedText:
    texts = (base, ours, theirs)
    rules = _merge_rules(*(_by_key(read_rules(text, name)) for text in texts))
    # With the same block in all three, only the other lines differ.
    merged = merge_text(*(write_rules(text, rules, name) for text in texts))
    return MergedText(write_rules(merged.text, rules, name), merged.conflicts)


def _by_key(rules: list[str]) -> dict[str, list[str]]:
    """A line that someone added by hand is its own key."""
    keyed: dict[str, list[str]] = {}
    for rule in rules:
        keyed.setdefault(key_of(rule) or rule, []).append(rule)
    return keyed


def _merge_rules(base: dict[str, list[str]], ours: dict[str, list[str]], theirs: dict[str, list[str]]) -> list[str]:
    key_lines = merge_lines(*([f"{key}\n" for key in block] for block in (base, ours, theirs)))
    keys = [line.rstrip("\n") for line in key_lines]
    rules: list[str] = []
    for key in dict.fromkeys([*keys, *base]):
        found = pick(base.get(key, []), ours.get(key, []), theirs.get(key, []), _settle)
        if key not in base and any(map(is_permanent, found)):
            rules = found + rules
        else:
            rules += found
    return rules


def _settle(ours: list[str], theirs: list[str]) -> list[str]:
    """P0 outranks any other rule, and a withdrawal a rewording. Of two wordings, only the entry can tell the right."""
    both = sorted({*ours, *theirs})
    permanent = [rule for rule in both if is_permanent(rule)]
    if permanent or not (ours and theirs):
        return permanent
    return both
