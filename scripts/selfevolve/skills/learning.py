"""Recording one task: its episode, the lessons in it, its pattern, and the skill that the pattern earns."""

from __future__ import annotations

from ..base.errors import Refusal
from ..base.files import encode, read_bytes
from ..base.lock import Lock
from ..entries.ledgers import Ledgers, edit_ledgers
from ..store import journal
from ..store.transaction import Transaction, transact
from ..store.workspace import Workspace
from . import episodes
from .drafts import follow_pattern
from .episode_input import Submission
from .episode_lessons import learn, propose
from .episodes import Episode
from .feedback import Feedback, feedback_in, give_feedback, subjects
from .finding import list_skills
from .installation import installed_in
from .lesson_guard import Candidate, Limits
from .patterns import Pattern, find_patterns
from .session_episodes import forget_session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .model_lessons import Model


class Learned:
    """What one episode led to: constructing it plans all of that in the ledgers."""

    def __init__(self, ledgers: Ledgers, submission: Submission, candidates: list[Candidate], limits: Limits) -> None:
        self.episode = episode = Episode(vars(submission.episode))
        transaction, file = ledgers.transaction, episodes.file_of(ledgers.workspace, episode)
        earlier = next((other for other in episodes.read_file(transaction, file) if other.id == episode.id), None)
        self.lessons, self.rejected = learn(ledgers, submission, candidates, limits)
        if self.lessons or earlier and earlier.lessons:
            episode.lessons = sorted({*(earlier.lessons if earlier else ()), *(lesson.id for lesson in self.lessons)})
        # An episode that is sent again replaces itself, and its feedback has been counted.
        given = {} if earlier else submission.feedback
        self.feedback: list[Feedback] = [
            feedback_in(ledgers, n, word) for n, word in given.items() if subjects(ledgers, n)
        ]
        self.elsewhere = {name: word for name, word in given.items() if not subjects(ledgers, name)}
        self.problems: list[str] = []
        episodes.save(transaction, episode)
        transaction.notes.append(f"episode {episode.id}")
        self.patterns = find_patterns(e for e in episodes.read_file(transaction, file) if e.pattern == episode.pattern)
        fresh = [lesson.entry for lesson in self.lessons if lesson.entry]
        self.drafts = [skill for pattern in self.patterns if (skill := follow_pattern(ledgers, pattern, fresh))]

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.episode.id,
            "lessons": [
                {"id": one.id, "key": one.key, "outcome": one.outcome, "action": one.entry.action if one.entry else ""}
                for one in self.lessons
            ],
            "rejected": self.rejected,
            "patterns": [pattern.as_json() for pattern in self.patterns],
            "drafts": [skill.as_json() for skill in self.drafts],
            "feedback": [one.as_json() for one in self.feedback],
            "problems": self.problems,
        }

    def lines(self) -> list[str]:
        return [
            f"recorded {self.episode.id}",
            *(f"{lesson.outcome} {lesson.id} key={lesson.key}" for lesson in self.lessons),
            *(f'rejected "{one["action"][:60]}": {one["reason"]}' for one in self.rejected),
            *map(describe_pattern, self.patterns),
            *(
                f"a {'patch' if skill.patch else 'draft'} awaits review: skills show {skill.name}"
                for skill in self.drafts
            ),
            *map(str, self.feedback),
            *self.problems,
        ]


def record_episode(
    workspace: Workspace, given: object, llm: Model | None = None, limits: Limits | None = None, dry_run: bool = False
) -> Learned:
    """A model is asked before the lock is taken. If it fails, the episode and its other lessons are still recorded."""
    submission = Submission(workspace, given)
    candidates, problems = propose(submission), []
    rejected: list[dict[str, str]] = []
    if llm:
        from .model_lessons import ask

        try:
            more, rejected = ask(workspace, submission, llm)
            candidates += more
        except Refusal as refusal:
            problems.append(str(refusal))
    learned = edit_ledgers(
        workspace, "episode", lambda ledgers: Learned(ledgers, submission, candidates, limits or Limits()), dry_run
    )
    learned.rejected += rejected
    learned.problems += problems
    _finish_feedback(workspace, learned, dry_run)
    return learned


def list_episodes(workspace: Workspace, since: str = "", **wanted: str) -> tuple[list[Episode], list[str]]:
    """Those in view, newest first, and the places that could not be read. `wanted` gives domain, type or status."""
    found, damaged = episodes.read_all(workspace)
    in_view = (episode for episode in reversed(found) if episode.scope in workspace.scopes and episode.day >= since)
    return [e for e in in_view if all(value in ("", getattr(e, name)) for name, value in wanted.items())], damaged


def list_patterns(workspace: Workspace) -> list[Pattern]:
    return find_patterns(e for e in episodes.read_all(workspace, archived=False)[0] if e.scope in workspace.scopes)


def describe_pattern(pattern: Pattern) -> str:
    verdict = "qualifies for a skill" if pattern.qualifies else "does not qualify"
    return f"pattern {pattern.latest.signature}: {len(pattern.successes)} of {pattern.support} succeeded, {verdict}"


def forget_episode(workspace: Workspace, identifier: str, dry_run: bool = False) -> None:
    """Delete an episode from its file and from the journal. The lessons and drafts that it led to stay."""

    def plan(transaction: Transaction) -> list[str]:
        names = [name for name in episodes.files(workspace) if encode(identifier) in (transaction.read(name) or b"")]
        found = ((name, episode) for name in names for episode in episodes.read_file(transaction, name))
        holding = [name for name, episode in found if episode.id == identifier and episode.scope in workspace.scopes]
        if not holding:
            raise Refusal(f"no episode here has the id {identifier[:80]!r}; `episode --list` shows them")
        return [line for name in holding for line in episodes.remove(transaction, name, identifier)]

    lines = transact(workspace, "forget", plan, dry_run)
    if not dry_run:
        with Lock(workspace.state("lock")):
            # The journal also keeps the ends of a line, as the context of its neighbours' changes.
            journal.erase(workspace, [f'"id": "{identifier}"', *(line[-36:] for line in lines)])
            forget_session(workspace, identifier)


def files_naming(workspace: Workspace, entry_name: str) -> list[str]:
    """The episode files and skills that an entry came from or went into, and which may therefore quote it."""
    found = [
        name for name in episodes.files(workspace) if encode(entry_name) in (read_bytes(workspace.path(name)) or b"")
    ]
    drawing_on = [skill for skill in list_skills(workspace, every_scope=True) if entry_name in skill.entries]
    return found + [path for skill in drawing_on for path in (skill.path, *installed_in(workspace, skill))]


def _finish_feedback(workspace: Workspace, learned: Learned, dry_run: bool) -> None:
    """What this store does not hold may be the home store's."""
    for feedback in () if dry_run else learned.feedback:
        feedback.finish()
    for name, outcome in learned.elsewhere.items():
        try:
            learned.feedback.append(give_feedback(workspace, name, outcome, dry_run=dry_run))
        except Refusal as refusal:
            learned.problems.append(str(refusal))
