"""Merging a file of a skill that two clones both drafted or changed. No result depends on which side is ours."""

from __future__ import annotations

import json
from typing import Any, Callable

from ..base.line_merge import merge_text, pick
from ..skills.skill_files import GENERATED, MAIN, PROPOSED, facts_text

FACTS = "skill.json"
_VOTES = ("helped", "harmful")


class Side:
    """One clone's text of the file being merged. `read` gives any other file of the skill there, or ''."""

    def __init__(self, name: str, text: str, read: Callable[[str], str]) -> None:
        self.text = text
        facts, drafted = read(FACTS), read(GENERATED + MAIN)
        own_name = name.split("/", 2)[2] if name.startswith("versions/") else name
        self.is_generated = name.startswith((GENERATED, PROPOSED)) or text.strip() == read(GENERATED + own_name).strip()
        decided = _facts(facts).get("status") in ("approved", "rejected", "deprecated")
        # It is the same for every file of the skill, so that they all come from one side.
        self.claim = (decided, read(MAIN) != drafted, drafted, facts, text)


def merge_skill_file(name: str, base: str, ours: Side, theirs: Side) -> tuple[str, int]:
    """The text and its conflicts. What the tool wrote gives way, since it drafts again from the evidence of both."""
    if name == FACTS and _facts(ours.text) and _facts(theirs.text):
        sides = sorted((ours, theirs), key=lambda side: side.claim)
        return _merge_facts(_facts(base), *(_facts(side.text) for side in sides)), 0
    loser, winner = sorted((ours, theirs), key=lambda side: (not side.is_generated, side.claim))
    if loser.is_generated:
        return winner.text, 0
    if not base:
        # With nothing in common to go by, a union would double every line that differs.
        return f"<<<<<<< ours\n{ours.text}=======\n{theirs.text}>>>>>>> theirs\n", 1
    return merge_text(base, ours.text, theirs.text)


def _merge_facts(base: dict[str, Any], loser: dict[str, Any], winner: dict[str, Any]) -> str:
    names = {*loser, *winner} if base else {*winner}
    merged = {name: pick(base.get(name), loser.get(name), winner.get(name), lambda _, kept: kept) for name in names}
    for name in _VOTES:
        merged[name] = max(0, loser.get(name, 0) + winner.get(name, 0) - base.get(name, 0))
    return facts_text(merged)


def _facts(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError):
        return {}
