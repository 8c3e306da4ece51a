"""Drafting skills from patterns and clusters. New evidence never overwrites what someone wrote or approved."""

from __future__ import annotations

from typing import Sequence

from ..base.errors import Refusal
from ..entries.ledgers import Ledgers
from ..store.entry import Entry
from ..store.transaction import Transaction
from ..store.workspace import GLOBAL
from . import episodes, skill_files
from .evidence import from_cluster, from_pattern
from .front_matter import read_front_matter
from .outline import Outline, outline_files
from .patterns import Pattern, find_patterns
from .skill_files import GENERATED, MAIN, PROPOSED, WORKING, Files, Skill

CLUSTER_DRAFTS = 5  # waiting at one time, since someone has to read each


def draft_skills(ledgers: Ledgers, clusters: list[list[Entry]]) -> list[str]:
    """For every scope. Returns the names drafted or patched; a second run returns none."""
    known, _ = skill_files.read_all(ledgers.workspace)
    changed = []
    for pattern in find_patterns(_recent_episodes(ledgers.transaction)):
        skill = follow_pattern(ledgers, pattern)
        if skill:
            changed.append(skill)
    for cluster in clusters:
        skill = _follow_cluster(ledgers, cluster, known + changed)
        if skill:
            changed.append(skill)
    return list(dict.fromkeys(skill.name for skill in changed))


def follow_pattern(ledgers: Ledgers, pattern: Pattern, fresh: Sequence[Entry] = ()) -> Skill | None:
    """Bring a pattern's skill in step with it. Returns the skill if that left something new to review.

    `fresh` are its lessons from this very transaction, which cannot be looked up by ID yet.
    """
    if pattern.support < 2:
        return None
    transaction = ledgers.transaction
    skill = _claim(transaction, Outline(pattern.latest.labels, pattern.latest.scope, pattern=pattern.id))
    if skill is None or not (pattern.qualifies or skill.evidence):
        return None
    was_demoted = skill.status == "demoted"
    _note_strength(transaction, skill, weakened=not pattern.qualifies)
    if not pattern.qualifies:
        return None
    outline = from_pattern(ledgers.workspace, pattern, _lessons(ledgers, pattern, fresh))
    if _offer(transaction, skill, outline) or was_demoted:
        return skill
    return None


def put_draft(transaction: Transaction, skill: Skill, files: Files) -> None:
    """Make these the skill's files or, if someone has written or approved it, the patch that waits beside it."""
    working = skill_files.read_copy(transaction, skill, WORKING)
    generated = skill_files.read_copy(transaction, skill, GENERATED)
    skill_files.write_copy(transaction, skill, PROPOSED, {})
    skill.patch = bool(skill.versions) or working != generated
    if skill.patch:
        skill_files.write_copy(transaction, skill, PROPOSED, files)
    else:
        skill_files.write_copy(transaction, skill, WORKING, files)
        skill_files.write_copy(transaction, skill, GENERATED, files)
        skill.description = read_front_matter(files[MAIN], "the draft").description


def _recent_episodes(transaction: Transaction) -> list[episodes.Episode]:
    found = []
    for name in episodes.recent_files(transaction):
        try:
            found += episodes.read_file(transaction, name)
        except (OSError, Refusal):
            continue  # `stats` names it
    return found


def _follow_cluster(ledgers: Ledgers, cluster: list[Entry], known: list[Skill]) -> Skill | None:
    outline = from_cluster(ledgers.workspace, cluster)
    if outline is None:
        return None
    skill = _covering(known, outline)
    waiting = {other.name for other in known if other.status == "draft" and not other.pattern}
    if skill is None and len(waiting) < CLUSTER_DRAFTS:
        skill = _claim(ledgers.transaction, outline)
    if skill and not skill.pattern and _offer(ledgers.transaction, skill, outline):
        return skill
    return None


def _note_strength(transaction: Transaction, skill: Skill, weakened: bool) -> None:
    if skill.weakened == weakened:
        return
    skill.weakened = weakened
    if weakened:
        status = "demoted"
        transaction.notes.append(f"the pattern of {skill.name} stopped qualifying")
    else:
        status = "draft"
        transaction.notes.append(f"the pattern of {skill.name} is back")
    if skill.status in ("draft", "demoted"):
        skill.status = status
    skill_files.save(transaction, skill)


def _lessons(ledgers: Ledgers, pattern: Pattern, fresh: Sequence[Entry]) -> list[Entry]:
    names = dict.fromkeys(name for episode in pattern.episodes for name in episode.lessons)
    named = [entry for name in names for entry in ledgers.named(name)[:1]]
    scopes = (pattern.latest.scope, GLOBAL)
    return [entry for entry in dict.fromkeys([*named, *fresh]) if not entry.retired and entry.scope in scopes]


def _covering(known: list[Skill], outline: Outline) -> Skill | None:
    """A cluster gains and loses entries, so it is known by sharing two with a skill."""
    names = {entry.name for entry in outline.entries}
    for skill in known:
        if skill.scope == outline.scope and len(names.intersection(skill.entries)) > 1:
            return skill
    return None


def _claim(transaction: Transaction, outline: Outline) -> Skill | None:
    """The pattern's own skill, else a new one under a free name. A damaged or foreign folder is passed over."""
    try:
        for name in outline.names:
            skill = skill_files.read(transaction, name)
            if skill and outline.pattern and skill.pattern == outline.pattern:
                return skill
    except Refusal:
        return None
    for name in outline.names:
        if skill_files.is_free(transaction, name):
            return Skill(name, scope=outline.scope, pattern=outline.pattern)
    return None


def _offer(transaction: Transaction, skill: Skill, outline: Outline) -> bool:
    """Write the draft, or a patch beside it. Returns whether the evidence had anything new to say."""
    if skill.evidence == outline.evidence or skill.status in ("rejected", "deprecated"):
        return False
    try:
        put_draft(transaction, skill, outline_files(transaction.workspace, outline, skill.name))
    except Refusal:
        return False  # `skills show` says what is wrong with its folder
    skill.evidence = outline.evidence
    skill.entries = [entry.name for entry in outline.entries]
    skill.domain = outline.domain
    skill.type = outline.type
    skill.triggers = outline.labels
    skill_files.save(transaction, skill)
    if skill.patch:
        transaction.notes.append(f"proposed a patch for the skill {skill.name}")
    else:
        transaction.notes.append(f"drafted the skill {skill.name}")
    return True
