"""Drafting skills from patterns and clusters. New evidence never overwrites what a person edited or approved."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..base.errors import Refusal
from ..entries.ledgers import Ledgers
from ..store.entry import Entry
from . import episodes
from . import skill_files as skills
from .outline import Outline, from_cluster, from_pattern
from .patterns import Pattern, find_patterns
from .skill_files import GENERATED, PROPOSED, WORKING, Skill

CLUSTER_DRAFTS = 5  # waiting at one time, since a person has to read each


def draft_skills(ledgers: Ledgers, clusters: list[list[Entry]]) -> list[str]:
    """Weekly step g, for every scope. Returns the names drafted or patched; a second run returns none."""
    known = skills.read_all(ledgers.workspace)[0]
    room = CLUSTER_DRAFTS - sum(skill.status == "draft" and not skill.pattern for skill in known)
    recent = episodes.files_in(ledgers.transaction, archived=False)
    patterns = find_patterns(episode for name in recent for episode in _readable(ledgers, name))
    changed = [skill for pattern in patterns if (skill := follow_pattern(ledgers, pattern))]
    known += changed
    for outline in filter(None, map(from_cluster, clusters)):
        skill = _covering(known, outline)
        if skill and skill.pattern or not skill and room <= 0:
            continue
        room -= not skill
        found = skill or _claim(ledgers, outline)
        if found and _offer(ledgers, found, outline):
            changed.append(found)
            known.append(found)
    return list(dict.fromkeys(skill.name for skill in changed))


def follow_pattern(ledgers: Ledgers, pattern: Pattern, fresh: Sequence[Entry] = ()) -> Skill | None:
    """Bring a pattern's skill in step with it. Returns the skill if that left something new to review.

    `fresh` are its lessons from this very transaction, which cannot be looked up by ID yet.
    """
    if pattern.support < 2:
        return None
    outline = from_pattern(pattern, _lessons(ledgers, pattern, fresh)) if pattern.qualifies else _bare(pattern)
    skill = _claim(ledgers, outline)
    if skill is None or not (pattern.qualifies or skill.evidence):
        return None
    revived = skill.status == "demoted" and pattern.qualifies
    if skill.weakened == pattern.qualifies:
        skill.weakened = not pattern.qualifies
        if skill.status in ("draft", "demoted"):
            skill.status = "demoted" if skill.weakened else "draft"
        skills.save(ledgers.transaction, skill)
        ledgers.transaction.notes.append(
            f"the pattern of {skill.name} {'stopped qualifying' * skill.weakened or 'is back'}"
        )
    return skill if pattern.qualifies and (_offer(ledgers, skill, outline) or revived) else None


def _readable(ledgers: Ledgers, name: str) -> list[episodes.Episode]:
    try:
        return episodes.read_file(ledgers.transaction, name)
    except (OSError, Refusal):
        return []  # `stats` names it


def _bare(pattern: Pattern) -> Outline:
    outline = Outline(pattern.latest.labels, pattern.latest.scope, [])
    outline.pattern = pattern.id
    return outline


def _lessons(ledgers: Ledgers, pattern: Pattern, fresh: Sequence[Entry]) -> list[Entry]:
    names = dict.fromkeys(name for episode in pattern.episodes for name in episode.lessons)
    found = dict.fromkeys([*(entry for name in names for entry in ledgers.named(name)[:1]), *fresh])
    return [entry for entry in found if not entry.retired and entry.scope in (pattern.latest.scope, Entry.scope)]


def _covering(known: list[Skill], outline: Outline) -> Skill | None:
    """A cluster gains and loses entries, so it is known by sharing two with a skill."""
    names = {entry.name for entry in outline.entries}
    sharing = (skill for skill in known if skill.scope == outline.scope and len(names.intersection(skill.entries)) > 1)
    return next(sharing, None)


def _claim(ledgers: Ledgers, outline: Outline) -> Skill | None:
    """The pattern's own skill, else a new one under a free name. A damaged or foreign folder is passed over."""
    free = []
    for name in outline.names:
        try:
            skill = skills.read(ledgers.transaction, name)
        except Refusal:
            return None
        if skill and outline.pattern and skill.pattern == outline.pattern:
            return skill
        if not skill and not os.path.lexists(ledgers.workspace.path(f"{skills.FOLDER}/{name}/{skills.MAIN}")):
            free.append(name)
    return Skill({"name": free[0], "scope": outline.scope, "pattern": outline.pattern}) if free else None


def _offer(ledgers: Ledgers, skill: Skill, outline: Outline) -> bool:
    """Write the draft, or a patch beside it. Returns whether the evidence had anything new to say."""
    if skill.evidence == outline.evidence or skill.status in ("rejected", "deprecated"):
        return False
    transaction, files = ledgers.transaction, outline.files(skill.name)
    try:
        working, generated, _ = (skills.read_copy(transaction, skill, copy) for copy in (WORKING, GENERATED, PROPOSED))
    except Refusal:
        return False  # `skills show` says what is wrong with its folder
    skill.patch = bool(skill.versions) or working != generated
    skills.write_copy(transaction, skill, PROPOSED, files if skill.patch else {})
    if not skill.patch:
        skills.write_copy(transaction, skill, WORKING, files)
        skills.write_copy(transaction, skill, GENERATED, files)
        skill.description = outline.description
    skill.evidence, skill.entries = outline.evidence, [entry.name for entry in outline.entries]
    skill.domain, skill.type, skill.triggers = outline.domain, outline.type, outline.labels
    skills.save(transaction, skill)
    transaction.notes.append(f"{'proposed a patch for' if skill.patch else 'drafted'} the skill {skill.name}")
    return True
