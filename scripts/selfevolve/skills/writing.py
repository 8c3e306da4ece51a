"""Turning a brief into a skill. The agent or the caller's model writes it, and a person still has to approve it."""

from __future__ import annotations

import json

from ..base.assets import template
from ..base.errors import Refusal
from ..base.files import decode, encode
from ..base.text import clean, excerpt, one_line
from ..entries.values import MAX_CHARS
from ..store.transaction import Transaction, transact
from ..store.workspace import Workspace
from . import skill_files
from .drafts import put_draft
from .finding import find, store_with
from .front_matter import front_matter, read_front_matter
from .model import Model, json_replies
from .names import is_name
from .review import close_patch
from .skill_files import GENERATED, MAIN, PROPOSED, WORKING, Files, Skill


def is_brief(workspace: Workspace, name: str) -> bool:
    """Whether a draft still is as this tool made it."""

    def compare(transaction: Transaction) -> bool:
        skill = find(transaction, name)
        working = skill_files.read_copy(transaction, skill, WORKING)
        return skill.status == "draft" and working == skill_files.read_copy(transaction, skill, GENERATED)

    return transact(store_with(workspace, name), "", compare, dry_run=True)


def write_skill(workspace: Workspace, name: str, text: str, dry_run: bool = False) -> Skill:
    """Make `text` the working SKILL.md. Its front matter may give a draft a better name. It answers any patch."""
    if len(text) > MAX_CHARS:
        raise Refusal(f"the skill has {len(text):,} characters; the limit is {MAX_CHARS:,}")
    data = encode(clean(text) + "\n")
    stated = read_front_matter(data, "the text")

    def plan(transaction: Transaction) -> Skill:
        skill = find(transaction, name)
        _rename(transaction, skill, stated.name)
        files = skill_files.read_copy(transaction, skill, WORKING)
        skill_files.write_copy(transaction, skill, WORKING, {**files, MAIN: data})
        if skill.patch:
            close_patch(transaction, skill)
        if not skill.versions:
            skill.description = stated.description
        skill_files.save(transaction, skill)
        transaction.notes.append(f"wrote the skill {skill.name}")
        return skill

    return transact(store_with(workspace, name), "skills write", plan, dry_run)


def write_with_model(workspace: Workspace, name: str, llm: Model) -> Skill:
    """The model's text takes the brief's place, so new evidence treats it as this tool's own."""
    brief, present = transact(workspace, "", lambda transaction: _texts(transaction, name), dry_run=True)
    data = {"brief": decode(brief.get(MAIN, b"")), "present_skill": present}
    written = _reply(llm, template("skill-draft/skill-prompt.txt") + json.dumps(data, ensure_ascii=False, indent=1))

    def plan(transaction: Transaction) -> Skill:
        skill = find(transaction, name)
        wanted = one_line(written.get("name", ""))
        if not skill.patch and is_name(wanted) and skill_files.is_free(transaction, wanted):
            skill_files.rename(transaction, skill, wanted)
        top = front_matter(skill.name, excerpt(written["description"], 1000))
        data = encode(f"{top}\n{clean(written['body'])}\n")
        read_front_matter(data, "the model's skill")
        put_draft(transaction, skill, {**brief, MAIN: data})
        skill_files.save(transaction, skill)
        transaction.notes.append(f"the model wrote the skill {skill.name}")
        return skill

    return transact(workspace, "skills write", plan)


def _rename(transaction: Transaction, skill: Skill, name: str) -> None:
    if name == skill.name:
        return
    if skill.versions:
        raise Refusal(f"{skill.name} has been approved under that name; keep `name: {skill.name}` in the front matter")
    if not skill_files.is_free(transaction, name):
        raise Refusal(f"the name {name} is taken; give the skill another in its front matter")
    skill_files.rename(transaction, skill, name)


def _texts(transaction: Transaction, name: str) -> tuple[Files, str]:
    """The brief's files, and the text that someone has already written or approved."""
    skill = find(transaction, name)
    working = skill_files.read_copy(transaction, skill, WORKING)
    if skill.patch:
        return skill_files.read_copy(transaction, skill, PROPOSED), clean(decode(working.get(MAIN, b"")))
    return working, ""


def _reply(llm: Model, prompt: str) -> dict[str, str]:
    for value in json_replies(llm, prompt):
        if isinstance(value, dict):
            texts = {name: text for name, text in value.items() if isinstance(text, str) and text.strip()}
            if "description" in texts and "body" in texts:
                return texts
    raise Refusal("the model's reply holds no JSON object with a description and a body")
