"""The few habits most likely to recur, said before a session starts its work."""

from __future__ import annotations

from ..shell.catalogue import is_known, row_named
from ..store.workspace import Workspace
from .habits import Habit, Habits
from .overrides import SILENCED
from .wording import advice_on, commands_advised

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

MAX_CHARS = 700
MAX_LINES = 8
_HALF_LIFE = 50  # sessions worked; time in which nobody works ages nothing
# For how many sessions a slip that was made only once is still mentioned. A kind comes back more than a subject does.
_ONE_OFF_SUBJECT = 40
_ONE_OFF_KIND = 120
_MOST_SUBJECTS = 5
_MOST_LINT_RULES = 20
_MAX_LINE = 260


class Topic:
    """One line of a briefing: the habits of one kind, likeliest first."""

    def __init__(self) -> None:
        self.habits: list[Habit] = []
        self.score = 0.0
        self.text = ""


def briefing(
    workspace: Workspace, in_view: list[Habits], overridden: dict[str, str], is_banned: Callable[[str], bool]
) -> list[str]:
    """Its lines, with a title; none if there is nothing to say. Each habit in it is noted as briefed."""
    topics = _topics(in_view, overridden, is_banned)
    lines: list[str] = []
    room = MAX_CHARS
    for topic in topics:
        text = topic.text or _fitted(topic, workspace, min(room, _MAX_LINE))
        if len(text) <= room and len(lines) < MAX_LINES:
            lines.append(f"- {text}")
            room -= len(text)
            _note_briefed(topic, in_view, workspace.today)
    if not lines:
        return []
    return [workspace.say("Slips from earlier sessions here, to avoid:"), *lines]


def _fitted(topic: Topic, workspace: Workspace, room: int) -> str:
    """Its advice, without as many of its least likely subjects as it takes."""
    text = advice_on(topic.habits, workspace)
    while len(text) > room and len(topic.habits) > 1:
        topic.habits.pop()
        text = advice_on(topic.habits, workspace)
    return text


def _topics(in_view: list[Habits], overridden: dict[str, str], is_banned: Callable[[str], bool]) -> list[Topic]:
    scored = [pair for habits in in_view for pair in _likely(habits)]
    topics: dict[str, Topic] = {}
    for score, habit in sorted(scored, key=lambda pair: -pair[0]):
        own_advice = overridden.get(habit.key)
        if own_advice == SILENCED or (not own_advice and any(map(is_banned, commands_advised(habit)))):
            continue
        topic = topics.setdefault(own_advice or habit.kind, Topic())
        limit = _MOST_LINT_RULES if row_named(habit.kind).many else _MOST_SUBJECTS
        if len(topic.habits) < limit:
            topic.habits.append(habit)
            # One call can name many subjects, so each further one counts for less.
            topic.score += score / len(topic.habits)
            topic.text = " ".join((own_advice or "").split())
    return sorted(topics.values(), key=lambda topic: -topic.score)


def _likely(habits: Habits) -> list[tuple[float, Habit]]:
    """Each habit worth saying, with its sessions weighed by how many others have been worked since."""
    worked_since = _worked_since(habits.days)
    likely = []
    for habit in habits.by_key.values():
        if not is_known(habit.kind):
            continue
        ages = [worked_since.get(seen.day, 0) for seen in habit.live]
        lasts = _ONE_OFF_SUBJECT if habit.subject else _ONE_OFF_KIND
        if len(ages) < row_named(habit.kind).after or (len(ages) == 1 and ages[0] > lasts):
            continue
        likely.append((sum(0.5 ** (age / _HALF_LIFE) for age in ages), habit))
    return likely


def _worked_since(days: dict[str, int]) -> dict[str, int]:
    since = {}
    total = 0
    for day in sorted(days, reverse=True):
        since[day] = total
        total += days[day]
    return since


def _note_briefed(topic: Topic, in_view: list[Habits], today: str) -> None:
    for habits in in_view:
        for habit in topic.habits:
            if habit.key in habits.by_key:
                habits.note_briefed(habit, today)
