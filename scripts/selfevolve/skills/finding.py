"""Finding skills: all that are in view, those that suit a task, and one in full."""

from __future__ import annotations

from functools import lru_cache

from ..base import logs
from ..base.errors import Refusal
from ..base.files import decode
from ..base.text import clean, excerpt
from ..search.tokens import terms
from ..store.locate import home_of
from ..store.transaction import Transaction, transact
from ..store.usage import MAX_BYTES
from ..store.workspace import Workspace
from . import skill_files as skills
from .skill_files import MAIN, WORKING, Skill, version_copy

USE_LOG = "skill-usage.jsonl"
OFFERED = 3
_READ = 1000  # characters of a task; a long paste would share some words with every skill
_EVERY_DRAFT_SAYS = "Steps and pitfalls for. Use for tasks like. skill"


def list_skills(workspace: Workspace, every_scope: bool = False) -> list[Skill]:
    """This store's skills by name, whatever their status. `every_scope` is for upkeep."""
    found = skills.read_all(workspace)[0]
    return [skill for skill in found if every_scope or skill.scope in workspace.scopes]


def approved_skills(workspace: Workspace) -> list[Skill]:
    """Those in view. A project's store also sees the home store's global ones."""
    found: dict[str, Skill] = {}
    for store in filter(None, (workspace, home_of(workspace))):
        for skill in skills.read_all(store, ever_approved=True)[0]:
            if skill.status == "approved" and skill.scope in store.scopes:
                found.setdefault(skill.name, skill)
    return list(found.values())


def relevant_skills(
    workspace: Workspace, text: str, kind: str = "", domain: str = "", limit: int = OFFERED
) -> list[Skill]:
    """The approved skills that suit a task, best first."""
    approved = approved_skills(workspace)
    wanted = _words(text[:_READ]) - _words(_EVERY_DRAFT_SAYS)
    scored = [(_fit(skill, wanted, kind, domain), skill) for skill in approved]
    scored.sort(key=lambda pair: -pair[0] * (2 + min(pair[1].helped, 4)) / (2 + 2 * pair[1].harmful))
    return [skill for fit, skill in scored if fit][:limit]


def summaries(offered: list[Skill]) -> list[dict[str, str]]:
    """What an agent is told of a skill before it loads one."""
    return [{"name": skill.name, "description": excerpt(skill.description, 300)} for skill in offered]


def store_with(workspace: Workspace, name: str) -> Workspace:
    """The store that holds the skill of this name."""
    stores = filter(None, (workspace, home_of(workspace)))
    return next((store for store in stores if any(skill.name == name for skill in list_skills(store))), workspace)


def find(transaction: Transaction, name: str) -> Skill:
    skill = skills.read(transaction, name)
    if skill is None or skill.scope not in transaction.workspace.scopes:
        raise Refusal(f"there is no skill {name} here; `skills list` shows them, and a project's only in that project")
    return skill


def load_skill(workspace: Workspace, name: str, for_review: bool = False) -> tuple[Skill, str]:
    """A skill and its approved SKILL.md. A reviewer may also open one that is not approved, and gets the draft."""

    def read(transaction: Transaction) -> tuple[Skill, str]:
        skill = find(transaction, name)
        if skill.status != "approved" and not for_review:
            raise Refusal(
                f"the skill {name} is {skill.status}, not approved; a person can review it with `skills show`"
            )
        copy = version_copy(skill.version) if skill.status == "approved" else WORKING
        files = skills.read_copy(transaction, skill, copy)
        if MAIN not in files:
            raise Refusal(f"{skill.path}/{copy}{MAIN} is missing; restore it")
        return skill, clean(decode(files[MAIN]))

    skill, text = transact(store_with(workspace, name), "", read, dry_run=True)
    log_skills(workspace, "loaded", [skill] if skill.status == "approved" else [])
    return skill, text


def _fit(skill: Skill, wanted: frozenset[str], kind: str, domain: str) -> int:
    """0 if it does not suit. A shared domain or one word in common is not enough, unless that word is all there is."""
    if domain and skill.domain and domain != skill.domain:
        return 0
    labels = _words(" ".join([skill.name, *skill.triggers])) & wanted
    shared = (labels | _words(skill.description) & wanted) - _words(skill.domain)
    same_kind = bool(kind) and kind == skill.type
    named = not kind and frozenset() < _words(skill.type) <= wanted
    enough = same_kind or named or len(shared) >= (2 if labels & shared else 3) or (labels and labels == wanted)
    return 3 * same_kind + len(labels) + len(shared) if enough else 0


@lru_cache(maxsize=2048)
def _words(text: str) -> frozenset[str]:
    """One Chinese character says too little, so only pairs count."""
    return frozenset(term for term in terms(text.replace("-", " ")) if len(term) > 1)


def log_skills(workspace: Workspace, event: str, used: list[Skill]) -> None:
    """A store that cannot be written still answers."""
    if used:
        try:
            workspace.make_state()
            logs.append(workspace.state(USE_LOG), {"day": workspace.today, event: [s.name for s in used]}, MAX_BYTES)
        except OSError:
            pass
