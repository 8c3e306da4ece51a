"""Merging a file of a skill that two clones both drafted or changed. No result depends on which side is ours."""

from __future__ import annotations

import json
from typing import Any, Callable

from ..base.line_merge import MergedText, merge_text, pick
from ..skills.skill_files import FACTS, GENERATED, MAIN, PROPOSED, facts_text
from .counts import VOTES, Votes, merge_votes

_MARKS = "vote_marks"


class Side:
    """One clone's text of the file being merged. `read` gives any other file of the skill there, or ''."""

    def __init__(self, name: str, text: str, read: Callable[[str], str]) -> None:
        self.text = text
        self.is_generated = _is_generated(name, text, read)
        facts = read(FACTS)
        drafted = read(GENERATED + MAIN)
        is_decided = _facts(facts).get("status") in ("approved", "rejected", "deprecated")
        is_edited = read(MAIN) != drafted
        # It ranks the sides alike for every file of the skill, so that they all come from one side.
        self.claim = (is_decided, is_edited, drafted, facts, text)


def merge_skill_file(name: str, base: str, ours: Side, theirs: Side) -> MergedText:
    """What the tool wrote gives way, since it drafts again from the evidence of both."""
    if name == FACTS and _facts(ours.text) and _facts(theirs.text):
        loser, winner = sorted((ours, theirs), key=lambda side: side.claim)
        return MergedText(_merge_facts(_facts(base), _facts(loser.text), _facts(winner.text)), 0)
    loser, winner = sorted((ours, theirs), key=lambda side: (not side.is_generated, side.claim))
    if loser.is_generated:
        return MergedText(winner.text, 0)
    if not base:
        # With nothing in common to go by, a union would double every line that differs.
        return MergedText(f"<<<<<<< ours\n{ours.text}=======\n{theirs.text}>>>>>>> theirs\n", 1)
    return merge_text(base, ours.text, theirs.text)


def _is_generated(name: str, text: str, read: Callable[[str], str]) -> bool:
    if name.startswith((GENERATED, PROPOSED)):
        return True
    if name.startswith("versions/"):
        _, _, name = name.split("/", 2)
    return text.strip() == read(GENERATED + name).strip()


def _merge_facts(base: dict[str, Any], loser: dict[str, Any], winner: dict[str, Any]) -> str:
    names = {*loser, *winner} if base else {*winner}
    merged = {name: pick(base.get(name), loser.get(name), winner.get(name), lambda _, kept: kept) for name in names}
    for kind in VOTES:
        votes = [Votes(facts.get(kind, 0), facts.get(_MARKS, [])) for facts in (base, loser, winner)]
        merged[kind] = merge_votes(kind, *votes)
    marks = [*loser.get(_MARKS, []), *winner.get(_MARKS, [])]
    if marks:
        merged[_MARKS] = list(dict.fromkeys(marks))
    return facts_text(merged)


def _facts(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError):
        return {}
