"""Word that a lesson or a skill helped or did harm. It moves ranking, and deprecates what does more harm than good."""

from __future__ import annotations

from ..base.errors import Refusal
from ..base.text import excerpt
from ..entries.ledgers import Ledgers, edit_ledgers, read_ledgers
from ..entries.promote import rule_is_permanent, withdraw
from ..store.entry import Entry
from ..store.entry_writer import set_field
from ..store.locate import home_of
from ..store.workspace import Workspace
from . import skill_files as skills
from .installation import Installation
from .review import installation
from .skill_files import Skill

OUTCOMES = ("helped", "harmful")
HARMFUL_TO_DEPRECATE = 2


class Feedback:
    """Where a lesson or skill stands afterwards."""

    def __init__(self, subject: Entry | Skill, removal: Installation | None = None) -> None:
        self.name = subject.name
        self.kind = "skill" if isinstance(subject, Skill) else "lesson"
        self.helped = subject.helped
        self.harmful = subject.harmful
        self.status = subject.status
        self.removal = removal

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
    home = home_of(workspace)
    if home and not read_ledgers(workspace, lambda ledgers: subjects(ledgers, name)):
        workspace = home
    result = edit_ledgers(workspace, "feedback", lambda ledgers: feedback_in(ledgers, name, outcome, note), dry_run)
    if not dry_run:
        result.finish()
    return result


def subjects(ledgers: Ledgers, name: str) -> list[Entry | Skill]:
    """What a name could mean from here."""
    skill = skills.read(ledgers.transaction, name) if skills.is_name(name) else None
    found: list[Entry | Skill] = [skill] if skill and skill.versions else [*ledgers.named(name)]
    return [subject for subject in found if subject.scope in ledgers.workspace.scopes]


def feedback_in(ledgers: Ledgers, name: str, outcome: str, note: str = "") -> Feedback:
    found = subjects(ledgers, name)
    if not found:
        raise Refusal(f"no entry or approved skill here is named {name[:80]!r}; use a name that recall gave")
    subject = found[0] if len(found) == 1 else ledgers.find(name)
    ledgers.transaction.notes.append(f"{subject.name} {outcome}" + (f": {excerpt(note, 200)}" if note else ""))
    return _on_skill(ledgers, subject, outcome) if isinstance(subject, Skill) else _on_entry(ledgers, subject, outcome)


def _does_harm(subject: Entry | Skill) -> bool:
    return subject.harmful >= HARMFUL_TO_DEPRECATE and subject.harmful > subject.helped


def _on_entry(ledgers: Ledgers, entry: Entry, outcome: str) -> Feedback:
    text = set_field(ledgers.text(entry), outcome, str(getattr(entry, outcome) + 1))
    ledgers.rewrite(entry, set_field(text, "confirmed", "yes") if outcome == "helped" and not entry.confirmed else text)
    # Only the owner takes back what the owner asked for.
    if outcome == "harmful" and _does_harm(entry) and not entry.retired and not rule_is_permanent(ledgers, entry):
        withdraw(ledgers, entry, "it did harm")
        ledgers.rewrite(entry, set_field(ledgers.text(entry), "status", "deprecated"))
    return Feedback(entry)


def _on_skill(ledgers: Ledgers, skill: Skill, outcome: str) -> Feedback:
    setattr(skill, outcome, getattr(skill, outcome) + 1)
    deprecated = outcome == "harmful" and _does_harm(skill) and skill.status == "approved"
    if deprecated:
        skill.status, skill.reason = "deprecated", f"harmful {skill.harmful} times, helped {skill.helped}"
    skills.save(ledgers.transaction, skill)
    return Feedback(skill, installation(ledgers.transaction, skill) if deprecated else None)
