"""Word that a lesson or a skill helped or did harm. It moves ranking, and deprecates what does more harm than good."""

from __future__ import annotations

import os
from dataclasses import dataclass

from ..base.errors import Refusal
from ..base.text import excerpt
from ..entries.feedback import vote
from ..entries.ledgers import Ledgers, edit_ledgers
from ..entries.stores import holder_of
from ..store.entry import Entry, votes_show_harm
from ..store.workspace import Workspace
from . import skill_files
from .finding import store_with
from .installation import Installation
from .names import is_name
from .review import installation
from .skill_files import Skill

OUTCOMES = ("helped", "harmful")
_KEPT_MARKS = 20


@dataclass
class Feedback:
    """Where a lesson or skill stands afterwards."""

    name: str
    kind: str
    helped: int
    harmful: int
    status: str
    removal: Installation | None = None

    def finish(self) -> None:
        """Once the change is committed, take a deprecated skill away from the hosts."""
        if self.removal:
            self.removal.carry_out()

    def as_json(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "removal"}

    def __str__(self) -> str:
        return f"{self.kind} {self.name}: helped {self.helped}, harmful {self.harmful}, {self.status}"


def check_outcome(outcome: object) -> str:
    if outcome not in OUTCOMES:
        raise Refusal(f"feedback must be {' or '.join(OUTCOMES)}, not {str(outcome)[:40]!r}")
    return str(outcome)


def give_feedback(workspace: Workspace, name: str, outcome: str, note: str = "", dry_run: bool = False) -> Feedback:
    """`name` is a skill's, or an entry's ID or key."""
    check_outcome(outcome)
    store = holder_of(workspace, name)
    if store is workspace:
        store = store_with(workspace, name)
    feedback = edit_ledgers(store, "feedback", lambda ledgers: feedback_in(ledgers, name, outcome, note), dry_run)
    if not dry_run:
        feedback.finish()
    return feedback


def subjects(ledgers: Ledgers, name: str) -> list[Entry | Skill]:
    """What a name could mean from here."""
    found: list[Entry | Skill] = [*ledgers.named(name)]
    if is_name(name):
        skill = skill_files.read(ledgers.transaction, name)
        if skill and skill.versions:
            found = [skill]
    return [subject for subject in found if subject.scope in ledgers.workspace.scopes]


def feedback_in(ledgers: Ledgers, name: str, outcome: str, note: str = "") -> Feedback:
    found = subjects(ledgers, name)
    if not found:
        raise Refusal(f"no entry or approved skill here is named {name[:80]!r}; use a name that recall gave")
    subject = found[0]
    if len(found) > 1:
        subject = ledgers.find(name)
    remark = f"{subject.name} {outcome}"
    if note:
        remark += f": {excerpt(note, 200)}"
    ledgers.transaction.notes.append(remark)
    if isinstance(subject, Skill):
        return _on_skill(ledgers, subject, outcome)
    vote(ledgers, subject, outcome)
    return Feedback(subject.name, "lesson", subject.helped, subject.harmful, subject.status)


def _on_skill(ledgers: Ledgers, skill: Skill, outcome: str) -> Feedback:
    removal = None
    skill.vote_marks = [*skill.vote_marks, f"{outcome}-{os.urandom(3).hex()}"][-_KEPT_MARKS:]
    if outcome == "helped":
        skill.helped += 1
    else:
        skill.harmful += 1
        if skill.status == "approved" and votes_show_harm(skill.helped, skill.harmful):
            skill.status = "deprecated"
            skill.reason = f"harmful {skill.harmful} times, helped {skill.helped}"
            removal = installation(ledgers.transaction, skill)
    skill_files.save(ledgers.transaction, skill)
    return Feedback(skill.name, "skill", skill.helped, skill.harmful, skill.status, removal)
