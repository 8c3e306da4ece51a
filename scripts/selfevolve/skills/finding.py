"""Finding skills: all that are in view, those that suit a task, and one in full."""

from __future__ import annotations

import contextlib
from functools import lru_cache

from ..base import logs
from ..base.errors import Refusal
from ..base.files import decode
from ..base.text import clean, excerpt
from ..search.tokens import terms
from ..store.locate import stores_in_view
from ..store.transaction import Transaction, transact
from ..store.usage import MAX_BYTES
from ..store.workspace import Workspace
from . import skill_files
from .skill_files import MAIN, WORKING, Skill, version_copy

USE_LOG = "skill-usage.jsonl"
OFFERED = 3
_READ = 1000  # characters of a task; a long paste would share some words with every skill
_EVERY_DRAFT_SAYS = "Steps and pitfalls for. Use for tasks like. skill 步骤和注意事项 适用于这类任务"
_SAME_TYPE_FIT = 3
_MOST_HELP_COUNTED = 4


def list_skills(workspace: Workspace, every_scope: bool = False) -> list[Skill]:
    """This store's skills by name, whatever their status. `every_scope` is for upkeep."""
    found, _ = skill_files.read_all(workspace)
    return [skill for skill in found if every_scope or skill.scope in workspace.scopes]


def approved_skills(workspace: Workspace) -> list[Skill]:
    """Those of every store in view."""
    approved: dict[str, Skill] = {}
    for store in stores_in_view(workspace):
        found, _ = skill_files.read_all(store, ever_approved=True)
        for skill in found:
            if skill.status == "approved" and skill.scope in store.scopes:
                approved.setdefault(skill.name, skill)
    return list(approved.values())


def relevant_skills(
    workspace: Workspace, text: str, kind: str = "", domain: str = "", limit: int = OFFERED
) -> list[Skill]:
    """The approved skills that suit a task, best first."""
    wanted = _words(text[:_READ]) - _words(_EVERY_DRAFT_SAYS)
    approved = approved_skills(workspace)
    scores = {skill.name: _fit(skill, wanted, kind, domain) * _favour(skill) for skill in approved}
    suited = [skill for skill in approved if scores[skill.name]]
    return sorted(suited, key=lambda skill: -scores[skill.name])[:limit]


def summaries(offered: list[Skill]) -> list[dict[str, str]]:
    """What an agent is told of a skill before it loads one."""
    return [{"name": skill.name, "description": excerpt(skill.description, 300)} for skill in offered]


def store_with(workspace: Workspace, name: str) -> Workspace:
    """The store that holds the skill of this name; `workspace` if none does."""
    for store in stores_in_view(workspace):
        if any(skill.name == name for skill in list_skills(store)):
            return store
    return workspace


def find(transaction: Transaction, name: str) -> Skill:
    skill = skill_files.read(transaction, name)
    if skill is None or skill.scope not in transaction.workspace.scopes:
        raise Refusal(f"there is no skill {name} here; `skills list` shows them, and a project's only in that project")
    return skill


def load_skill(workspace: Workspace, name: str, for_review: bool = False) -> tuple[Skill, str]:
    """A skill and its approved SKILL.md. A reviewer may also open one that is not approved, and gets the draft."""

    def read(transaction: Transaction) -> tuple[Skill, str]:
        skill = find(transaction, name)
        if skill.status == "approved":
            copy = version_copy(skill.version)
        elif for_review:
            copy = WORKING
        else:
            raise Refusal(
                f"the skill {name} is {skill.status}, not approved; a person can review it with `skills show`"
            )
        files = skill_files.read_copy(transaction, skill, copy)
        if MAIN not in files:
            raise Refusal(f"{skill.path}/{copy}{MAIN} is missing; restore it")
        return skill, clean(decode(files[MAIN]))

    skill, text = transact(store_with(workspace, name), "", read, dry_run=True)
    if skill.status == "approved":
        log_skills(workspace, "loaded", [skill])
    return skill, text


def log_skills(workspace: Workspace, event: str, used: list[Skill]) -> None:
    if not used:
        return
    row = {"day": workspace.today, event: [skill.name for skill in used]}
    with contextlib.suppress(OSError):  # a store that cannot be written still answers
        workspace.make_state()
        logs.append(workspace.state(USE_LOG), row, MAX_BYTES)


def _fit(skill: Skill, wanted: frozenset[str], kind: str, domain: str) -> int:
    """0 if it does not suit. A shared domain or one word in common is not enough, unless that word is all there is."""
    if domain and skill.domain and domain != skill.domain:
        return 0
    labels = _words(" ".join([skill.name, *skill.triggers])) & wanted
    shared = (labels | (_words(skill.description) & wanted)) - _words(skill.domain)
    fit = len(labels) + len(shared)
    if kind and kind == skill.type:
        return fit + _SAME_TYPE_FIT
    type_words = _words(skill.type)
    names_its_type = not kind and bool(type_words) and type_words <= wanted
    shares_enough = len(shared) >= 3 or (len(shared) == 2 and bool(labels & shared))
    if names_its_type or shares_enough or labels == wanted:
        return fit
    return 0


def _favour(skill: Skill) -> float:
    return (2 + min(skill.helped, _MOST_HELP_COUNTED)) / (2 + 2 * skill.harmful)


@lru_cache(maxsize=2048)
def _words(text: str) -> frozenset[str]:
    """One Chinese character says too little, so only pairs count."""
    return frozenset(term for term in terms(text.replace("-", " ")) if len(term) > 1)
