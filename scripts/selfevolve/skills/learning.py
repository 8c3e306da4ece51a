"""Recording one task: its episode, the lessons in it, its pattern, and the skill that the pattern earns."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any

from ..base.errors import Refusal
from ..entries.ledgers import Ledgers, edit_ledgers
from ..entries.record import Recorded
from ..entries.stores import taker_of_episodes
from ..store.workspace import Workspace
from . import episodes
from .drafts import follow_pattern
from .episode_input import Submission, read_submission
from .episode_lessons import Rejected, learn
from .episodes import Episode
from .feedback import Feedback, feedback_in, give_feedback, subjects
from .model import Model
from .model_lessons import ask_for_lessons
from .patterns import Pattern, find_patterns
from .proposals import propose
from .screening import Candidate, Limits
from .skill_files import Skill
from .writing import write_with_model


@dataclass
class Learned:
    """What one episode led to."""

    episode: Episode
    lessons: list[Recorded]
    rejected: list[Rejected]
    patterns: list[Pattern] = field(default_factory=list)
    drafts: list[Skill] = field(default_factory=list)
    feedback: list[Feedback] = field(default_factory=list)
    votes_elsewhere: dict[str, str] = field(default_factory=dict)  # on names that this store does not hold
    problems: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.episode.id,
            "lessons": list(map(_lesson_json, self.lessons)),
            "rejected": [rejected._asdict() for rejected in self.rejected],
            "patterns": [pattern.as_json() for pattern in self.patterns],
            "drafts": [skill.as_json() for skill in self.drafts],
            "feedback": [feedback.as_json() for feedback in self.feedback],
            "problems": self.problems,
        }

    def lines(self) -> list[str]:
        return [
            f"recorded {self.episode.id}",
            *(f"{lesson.outcome} {lesson.id} key={lesson.key}" for lesson in self.lessons),
            *(f'rejected "{rejected.action[:60]}": {rejected.reason}' for rejected in self.rejected),
            *map(describe_pattern, self.patterns),
            *map(_describe_draft, self.drafts),
            *map(str, self.feedback),
            *self.problems,
        ]


def record_episode(
    workspace: Workspace, given: object, llm: Model | None = None, limits: Limits | None = None, dry_run: bool = False
) -> Learned:
    """A model is never asked under the lock. If it fails, the episode and its other lessons are still recorded."""
    store = taker_of_episodes(workspace)
    submission = read_submission(store, given)
    suggested: list[Candidate] = []
    rejected: list[Rejected] = []
    problems = []
    if llm:
        try:
            suggested, rejected = ask_for_lessons(store, submission, llm)
        except Refusal as refusal:
            problems.append(str(refusal))
    candidates = propose(submission) + suggested

    def plan(ledgers: Ledgers) -> Learned:
        return _record(ledgers, submission, candidates, limits or Limits())

    learned = edit_ledgers(store, "episode", plan, dry_run)
    learned.rejected += rejected
    learned.problems += problems
    _finish_feedback(workspace, learned, dry_run)
    if llm and not dry_run:
        _write_drafts(store, learned, llm)
    return learned


def describe_pattern(pattern: Pattern) -> str:
    counts = f"pattern {pattern.latest.signature}: {len(pattern.successes)} of {pattern.support} succeeded"
    if pattern.qualifies:
        return f"{counts}, qualifies for a skill"
    return f"{counts}, does not qualify"


def _record(ledgers: Ledgers, submission: Submission, candidates: list[Candidate], limits: Limits) -> Learned:
    transaction = ledgers.transaction
    episode = replace(submission.episode)  # the plan may run again
    file = episodes.file_of(ledgers.workspace, episode)
    earlier = [other for other in episodes.read_file(transaction, file) if other.id == episode.id]
    learned = Learned(episode, *learn(ledgers, submission, candidates, limits))
    names = {lesson.id for lesson in learned.lessons}.union(*(other.lessons for other in earlier))
    episode.lessons = sorted(names)
    # An episode that is sent again replaces itself, and its feedback has been counted.
    if not earlier:
        _count_votes(ledgers, learned, submission.feedback)
    episodes.save(transaction, episode)
    transaction.notes.append(f"episode {episode.id}")
    alike = (other for other in episodes.read_file(transaction, file) if other.pattern == episode.pattern)
    learned.patterns = find_patterns(alike)
    fresh = [lesson.entry for lesson in learned.lessons if lesson.entry]
    for pattern in learned.patterns:
        skill = follow_pattern(ledgers, pattern, fresh)
        if skill:
            learned.drafts.append(skill)
    return learned


def _count_votes(ledgers: Ledgers, learned: Learned, votes: dict[str, str]) -> None:
    for name, outcome in votes.items():
        if subjects(ledgers, name):
            learned.feedback.append(feedback_in(ledgers, name, outcome))
        else:
            learned.votes_elsewhere[name] = outcome


def _finish_feedback(workspace: Workspace, learned: Learned, dry_run: bool) -> None:
    if not dry_run:
        for feedback in learned.feedback:
            feedback.finish()
    for name, outcome in learned.votes_elsewhere.items():
        try:
            learned.feedback.append(give_feedback(workspace, name, outcome, dry_run=dry_run))
        except Refusal as refusal:
            learned.problems.append(str(refusal))


def _write_drafts(workspace: Workspace, learned: Learned, llm: Model) -> None:
    """A draft that the model could not write stays a brief."""
    for at, skill in enumerate(learned.drafts):
        try:
            learned.drafts[at] = write_with_model(workspace, skill.name, llm)
        except Refusal as refusal:
            learned.problems.append(f"the skill {skill.name} was not written: {refusal}")


def _lesson_json(lesson: Recorded) -> dict[str, str]:
    action = ""
    if lesson.entry:
        action = lesson.entry.action
    return {"id": lesson.id, "key": lesson.key, "outcome": lesson.outcome, "action": action}


def _describe_draft(skill: Skill) -> str:
    if skill.patch:
        return f"a patch awaits review: skills show {skill.name} --patch"
    return f"a draft awaits review: skills show {skill.name}"
