"""Skills on disk. `.learnings/skills/NAME/` holds `skill.json` and up to four copies of a skill's files.

The folder itself is the working copy, which the agent or a person writes. `generated/` is what this tool last wrote
for it, `proposed/` is what newer evidence suggests, and `versions/N/` is what was approved.
"""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from typing import Any, Dict

from ..base.errors import Refusal
from ..base.files import names_in
from ..base.settings import read_object
from ..store.transaction import Transaction
from ..store.workspace import GLOBAL, Workspace
from .names import confined, is_name

Files = Dict[str, bytes]

FORMAT = 1
FOLDER = ".learnings/skills"
MAIN = "SKILL.md"
SCRIPT = "scripts/run.py"
FACTS = "skill.json"
WORKING = ""
GENERATED = "generated/"
PROPOSED = "proposed/"
STATUSES = ("draft", "demoted", "approved", "rejected", "deprecated")
MAX_FILES = 200
_RENAMED = "renamed-to.txt"  # all that stays under a draft's first name, by which its pattern finds it
_MOST_RENAMINGS = 20
_PARTS = ("scripts", "references", "assets")
_SHOWN = "name status description scope version versions patch weakened helped harmful reason path".split()


@dataclass
class Skill:
    """The facts in `skill.json`."""

    name: str
    status: str = "draft"
    scope: str = GLOBAL
    description: str = ""
    domain: str = ""
    type: str = ""
    triggers: list[str] = field(default_factory=list)
    pattern: str = ""  # the pattern that it came from; '' if it came from a cluster
    entries: list[str] = field(default_factory=list)
    evidence: str = ""  # a digest of what the evidence last said
    weakened: bool = False  # its pattern no longer qualifies
    patch: bool = False  # one is waiting in `proposed/`
    version: int = 0  # the one in use
    versions: int = 0
    helped: int = 0
    harmful: int = 0
    vote_marks: list[str] = field(default_factory=list)  # by which a merge in git counts each latest vote once
    reason: str = ""  # why it was rejected or deprecated

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.name}"

    @property
    def waiting(self) -> bool:
        """Whether there is something for a person to review."""
        return self.status == "draft" or (self.patch and self.status == "approved")

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _SHOWN}


def version_copy(number: int) -> str:
    return f"versions/{number}/"


def read_all(workspace: Workspace, ever_approved: bool = False) -> tuple[list[Skill], list[str]]:
    """Every scope's skills by name, and why any could not be read. `ever_approved` spares opening the drafts."""
    folder = workspace.path(FOLDER)
    needed = FACTS
    if ever_approved:
        needed = "versions"
    skills = []
    problems = []
    for name in names_in(folder):
        if os.access(f"{folder}/{name}/{needed}", os.F_OK) and is_name(name):
            try:
                skills.append(_skill(name, read_object(f"{folder}/{name}/{FACTS}")))
            except (OSError, Refusal) as error:
                problems.append(str(error))
    return skills, problems


def read(transaction: Transaction, name: str) -> Skill | None:
    """The skill of this name, or the one that a draft of this name has become."""
    for _ in range(_MOST_RENAMINGS):
        if not is_name(name):
            raise Refusal(f"{name[:70]!r} is not a skill's name; `skills list` shows them")
        data = transaction.read(confined(transaction.workspace, f"{FOLDER}/{name}/{FACTS}"))
        if data is not None:
            return _skill(name, _parsed(name, data))
        name = transaction.text(confined(transaction.workspace, f"{FOLDER}/{name}/{_RENAMED}")).strip()
        if not name:
            break
    return None


def is_free(transaction: Transaction, name: str) -> bool:
    taken = read(transaction, name) or os.path.lexists(transaction.workspace.path(f"{FOLDER}/{name}/{MAIN}"))
    return not taken and name != "self-evolve"


def save(transaction: Transaction, skill: Skill) -> None:
    text = facts_text({"format": FORMAT, **vars(skill), "name": ""})
    transaction.write(f"{skill.path}/{FACTS}", text, like=transaction.workspace.ledger("learning"))


def rename(transaction: Transaction, skill: Skill, name: str) -> None:
    """For a skill that was never approved. The caller saves it."""
    copies = {copy: read_copy(transaction, skill, copy) for copy in (WORKING, GENERATED, PROPOSED)}
    for copy in copies:
        write_copy(transaction, skill, copy, {})
    transaction.write(f"{skill.path}/{FACTS}", None)
    transaction.write(f"{skill.path}/{_RENAMED}", f"{name}\n")
    skill.name = name
    for copy, files in copies.items():
        write_copy(transaction, skill, copy, files)


def facts_text(facts: dict[str, Any]) -> str:
    """The format first, then the facts that have a value, by name."""
    names = sorted(facts, key=lambda name: (name != "format", name))
    return json.dumps({name: facts[name] for name in names if facts[name]}, indent=2, ensure_ascii=False) + "\n"


def read_copy(transaction: Transaction, skill: Skill, copy: str) -> Files:
    workspace = transaction.workspace
    base = f"{skill.path}/{copy}"
    # The two files that a draft has may exist only in this transaction so far.
    names = dict.fromkeys([MAIN, SCRIPT, *_file_names(workspace.path(base))])
    found = {name: transaction.read(confined(workspace, base + name)) for name in names}
    return {name: data for name, data in found.items() if data is not None}


def write_copy(transaction: Transaction, skill: Skill, copy: str, files: Files) -> None:
    workspace = transaction.workspace
    for name in {**read_copy(transaction, skill, copy), **files}:
        path = confined(workspace, f"{skill.path}/{copy}{name}")
        transaction.write(path, files.get(name), like=workspace.ledger("learning"))


def _file_names(folder: str) -> list[str]:
    """What is in the parts of a skill that the Agent Skills format names, without hidden files and caches."""
    names = []
    for part in _PARTS:
        for place, folders, files in os.walk(os.path.join(folder, part)):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
            paths = (os.path.join(place, name) for name in sorted(files) if not name.startswith("."))
            names += [os.path.relpath(path, folder).replace(os.sep, "/") for path in paths]
            if len(names) > MAX_FILES:
                raise Refusal(f"{folder} holds over {MAX_FILES} files; keep those that the skill needs")
    return names


def _parsed(name: str, data: bytes) -> object:
    try:
        return json.loads(data)
    except (ValueError, RecursionError):
        raise Refusal(f"{FOLDER}/{name}/{FACTS} is not valid JSON; mend it") from None


def _skill(name: str, facts: object) -> Skill:
    if not isinstance(facts, dict) or facts.pop("format", None) != FORMAT:
        raise Refusal(f"{FOLDER}/{name}/{FACTS} is not in format {FORMAT}; mend it, or upgrade self-evolve")
    defaults = vars(Skill(name))
    for fact, value in facts.items():
        if fact not in defaults or not _is_valid(fact, value, defaults[fact]):
            raise Refusal(f"{FOLDER}/{name}/{FACTS} has a wrong {fact[:40]!r}; mend it")
    return Skill(**{**facts, "name": name})


def _is_valid(fact: str, value: object, default: object) -> bool:
    if fact == "status":
        return value in STATUSES
    if isinstance(value, list) and not all(isinstance(item, str) for item in value):
        return False
    return type(value) is type(default)
