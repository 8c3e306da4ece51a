"""Skills on disk. `.learnings/skills/NAME/` holds `skill.json` and up to four copies of a skill's files.

The folder itself is the working copy, which a person may edit. `generated/` is what this tool last wrote for it,
`proposed/` is what newer evidence suggests, and `versions/N/` is what was approved.
"""

from __future__ import annotations

import json
import os

from ..base.errors import Refusal
from ..base.files import names_in
from ..base.settings import read_object
from ..store.transaction import Transaction
from ..store.workspace import GLOBAL, Workspace
from .episodes import confined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    Files = dict[str, bytes]

FORMAT = 1
FOLDER = ".learnings/skills"
MAIN = "SKILL.md"
WORKING, GENERATED, PROPOSED = "", "generated/", "proposed/"
STATUSES = ("draft", "demoted", "approved", "rejected", "deprecated")
MAX_FILES = 200
_PARTS = ("scripts", "references", "assets")


class Skill:
    """The facts in `skill.json`. `vars(skill)` holds only those that differ from these."""

    name = ""
    status = "draft"
    scope = GLOBAL
    description = ""
    domain = ""
    type = ""
    triggers: Sequence[str] = ()
    pattern = ""  # the pattern that it came from; '' if it came from a cluster
    entries: Sequence[str] = ()
    evidence = ""  # a digest of what the evidence last said
    weakened = False  # its pattern no longer qualifies
    patch = False  # one is waiting in `proposed/`
    version = 0  # the one in use
    versions = 0
    helped = 0
    harmful = 0
    reason = ""  # why it was rejected or deprecated

    def __init__(self, facts: dict[str, Any]) -> None:
        self.__dict__ = facts

    @property
    def path(self) -> str:
        return f"{FOLDER}/{self.name}"

    @property
    def waiting(self) -> bool:
        """Whether there is something for a person to review."""
        return self.status == "draft" or (self.patch and self.status == "approved")

    def as_json(self) -> dict[str, Any]:
        names = "name status description scope version versions patch weakened helped harmful reason path".split()
        return {name: getattr(self, name) for name in names}


def is_name(name: str) -> bool:
    words = name.split("-")
    return len(name) <= 64 and name.isascii() and name == name.lower() and all(map(str.isalnum, words))


def version_copy(number: int) -> str:
    return f"versions/{number}/"


def read_all(workspace: Workspace, ever_approved: bool = False) -> tuple[list[Skill], list[str]]:
    """Every scope's skills by name, and why any could not be read. `ever_approved` spares opening the drafts."""
    folder, skills, problems = workspace.path(FOLDER), [], []
    for name in names_in(folder):
        if os.access(f"{folder}/{name}/{'versions' if ever_approved else 'skill.json'}", os.F_OK) and is_name(name):
            try:
                skills.append(_skill(name, read_object(f"{folder}/{name}/skill.json")))
            except (OSError, Refusal) as error:
                problems.append(str(error))
    return skills, problems


def read(transaction: Transaction, name: str) -> Skill | None:
    if not is_name(name):
        raise Refusal(f"{name[:70]!r} is not a skill's name; `skills list` shows them")
    data = transaction.read(confined(transaction.workspace, f"{FOLDER}/{name}/skill.json"))
    try:
        return None if data is None else _skill(name, json.loads(data))
    except (ValueError, RecursionError):
        raise Refusal(f"{FOLDER}/{name}/skill.json is not valid JSON; mend it") from None


def save(transaction: Transaction, skill: Skill) -> None:
    text = facts_text({"format": FORMAT, **vars(skill), "name": ""})
    transaction.write(f"{skill.path}/skill.json", text, like=transaction.workspace.ledger("learning"))


def facts_text(facts: dict[str, Any]) -> str:
    """The format first, then the facts that have a value, by name."""
    names = sorted(facts, key=lambda name: (name != "format", name))
    return json.dumps({name: facts[name] for name in names if facts[name]}, indent=2, ensure_ascii=False) + "\n"


def read_copy(transaction: Transaction, skill: Skill, copy: str) -> Files:
    workspace, base = transaction.workspace, f"{skill.path}/{copy}"
    # The two files that a draft has may exist only in this transaction so far.
    names = dict.fromkeys([MAIN, "scripts/run.py", *file_names(workspace.path(base))])
    found = {name: transaction.read(confined(workspace, base + name)) for name in names}
    return {name: data for name, data in found.items() if data is not None}


def write_copy(transaction: Transaction, skill: Skill, copy: str, files: Files) -> None:
    workspace = transaction.workspace
    for name in {**read_copy(transaction, skill, copy), **files}:
        path = confined(workspace, f"{skill.path}/{copy}{name}")
        transaction.write(path, files.get(name), like=workspace.ledger("learning"))


def file_names(folder: str) -> list[str]:
    """What is in the parts of a skill that the Agent Skills format names, without hidden files and caches."""
    names = []
    for part in _PARTS:
        for place, folders, files in os.walk(os.path.join(folder, part)):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
            paths = (os.path.join(place, name) for name in sorted(files) if name[0] != ".")
            names += [os.path.relpath(path, folder).replace(os.sep, "/") for path in paths]
            if len(names) > MAX_FILES:
                raise Refusal(f"{folder} holds over {MAX_FILES} files; keep those that the skill needs")
    return names


def _skill(name: str, facts: object) -> Skill:
    if not isinstance(facts, dict) or facts.pop("format", None) != FORMAT:
        raise Refusal(f"{FOLDER}/{name}/skill.json is not in format {FORMAT}; mend it, or upgrade self-evolve")
    for fact, value in facts.items():
        usual = getattr(Skill, fact, None)
        is_words = isinstance(usual, tuple) and isinstance(value, list) and set(map(type, value)) <= {str}
        if not (is_words or type(value) is type(usual)) or (fact == "status" and value not in STATUSES):
            raise Refusal(f"{FOLDER}/{name}/skill.json has a wrong {fact[:40]!r}; mend it")
    return Skill({**facts, "name": name})
