"""The week's story: what happened, what went wrong, what was learned, and which habits and rules moved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from ..base.dates import days_between, find_day, shift
from ..base.text import excerpt
from ..capture.records import HabitRecord, habit_records
from ..entries.ledgers import Ledgers
from ..memory.diaries import Note, read_diaries
from ..store.entry import CAPTURED
from ..store.escape import escape_line
from ..store.workspace import GLOBAL, Workspace
from . import narrative_files
from .diary_items import entry_like
from .habits import is_habit, worth_telling
from .item import gist
from .rules_record import RuleRecord
from .tags import UNKNOWN, Tags, is_tagged, tags_of
from .timeline import Period, Timeline, is_mistake, timelines
from .verdicts import FAILING, UNTESTED, WORKING

T = TypeVar("T")
_MOST = 12  # bullets in a section
_HEADLINES = 4  # for a day
_ROUTINE = ("heartbeat", "session", "conversation summary", "todo", "news", "心跳", "巡检", "待办", "计划", "新闻")


@dataclass
class Story:
    """What every scope's narrative is made from."""

    workspace: Workspace
    period: Period
    timelines: list[Timeline]  # those met in the period, the most often met first
    earlier: list[Timeline]  # those met in the period before it
    rules: list[RuleRecord]  # those that moved
    habits: list[HabitRecord]  # those that were met, or first briefed
    notes: list[Note]
    diary_lessons: list[Note]  # those that no entry holds

    @property
    def projects(self) -> list[str]:
        entries = [timeline.lead for timeline in self.timelines] + [record.entry for record in self.rules]
        scopes = {entry.scope for entry in entries} | {_scope_of(habit) for habit in self.habits}
        return sorted(scopes - {GLOBAL})


def gather(ledgers: Ledgers, rules: list[RuleRecord], period: Period) -> Story:
    workspace = ledgers.workspace
    before = _period_before(period)
    recent = timelines((entry for entry in ledgers.entries() if not is_habit(entry)), since=before.first)
    met = [timeline for timeline in recent if timeline.times_in(period)]
    met.sort(key=lambda timeline: (-timeline.times_in(period), timeline.sightings[0].day, timeline.lead.tag))
    # Older diaries are about to be archived, and a second run must tell the same story.
    since = max(period.first, shift(workspace.today, -workspace.settings.diary_days))
    notes = [note for note in read_diaries(workspace, since).notes if period.holds(note.day)]
    stated = [note for note in notes if note.is_lesson][: 4 * _MOST]
    moved = [record for record in rules if _moved(record, period)]
    return Story(
        workspace=workspace,
        period=period,
        timelines=met,
        earlier=[timeline for timeline in recent if timeline.times_in(before)],
        rules=sorted(moved, key=lambda record: (-len(record.after.relapses), record.entry.tag)),
        habits=worth_telling([habit for habit in habit_records(workspace) if _habit_moved(workspace, habit, period)]),
        notes=notes,
        diary_lessons=[note for note in stated if entry_like(ledgers, note) is None],
    )


def _period_before(period: Period) -> Period:
    length = days_between(period.first, period.last) + 1
    return Period(shift(period.first, -length), shift(period.first, -1))


def _moved(record: RuleRecord, period: Period) -> bool:
    return period.holds(record.since) or any(map(period.holds, record.after.occasions.values()))


def _habit_moved(workspace: Workspace, habit: HabitRecord, period: Period) -> bool:
    if habit.machine and workspace.kind == "project":
        return False  # that store is shared with other machines
    return period.holds(habit.briefed_on) or any(map(period.holds, habit.days))


def _scope_of(habit: HabitRecord) -> str:
    if habit.machine:
        return GLOBAL
    return habit.scope or GLOBAL


def compose(story: Story, scope: str) -> str:
    """A title line, then the body. A project's narrative tells of its own entries and the global ones."""
    say = story.workspace.say
    own = [timeline for timeline in story.timelines if timeline.lead.scope in (GLOBAL, scope)]
    rules = [record for record in story.rules if record.entry.scope in (GLOBAL, scope)]
    habits = [habit for habit in story.habits if _scope_of(habit) in (GLOBAL, scope)]
    sections = {
        say("What happened"): _bullets(story, _events(story), str, most=31),
        say("What went wrong"): _bullets(story, _of_kind(own, "error"), partial(_error, story)),
        say("What was learned"): _learned(story, own),
        say("What the user asked for"): _bullets(story, _of_kind(own, "feature"), _request),
        say("Habits"): _bullets(story, habits, partial(_habit, story), most=6),
        say("Rules"): _bullets(story, rules, partial(_rule, story)),
        say("Projects"): _bullets(story, _projects(story, scope), str),
        "WHERE × WHY": _matrix(story, _counted_for(story.timelines, scope)),
    }
    parts = [_opening(story, scope)]
    parts += ["\n".join([f"## {title}", "", *lines]) for title, lines in sections.items() if lines]
    title = say("Week of {first} to {last}", first=story.period.first, last=story.period.last)
    return f"# {title}\n\n" + "\n\n".join(parts)


def _of_kind(found: list[Timeline], kind: str) -> list[Timeline]:
    return [timeline for timeline in found if timeline.lead.kind == kind]


def _counted_for(found: list[Timeline], scope: str) -> list[Timeline]:
    """What a narrative's figures count: errors, corrections, and lessons that had to be learned again.

    The store's own narrative counts every project's.
    """
    counted = []
    for timeline in found:
        lead = timeline.lead
        was_slip = lead.kind == "error" or lead.title.lower() == "correction" or timeline.recurrence > 1
        if was_slip and is_mistake(lead) and (scope == GLOBAL or lead.scope in (GLOBAL, scope)):
            counted.append(timeline)
    return counted


def _opening(story: Story, scope: str) -> str:
    say = story.workspace.say
    mistakes = _counted_for(story.timelines, scope)
    count = sum(timeline.times_in(story.period) for timeline in mistakes)
    if not count and any(_scope_of(habit) in (GLOBAL, scope) for habit in story.habits):
        return say("Apart from the habits below, no mistake was recorded this week.")
    if not count:
        return say("No mistake was recorded this week.")
    before = _period_before(story.period)
    return say(
        "Mistakes this week: {count}, against {earlier} in as many days before. Repeats among them: {repeats}.",
        count=count,
        repeats=count - sum(timeline.began_in(story.period) for timeline in mistakes),
        earlier=sum(timeline.times_in(before) for timeline in _counted_for(story.earlier, scope)),
    )


def _events(story: Story) -> list[str]:
    by_day: dict[str, list[Note]] = {}
    for note in story.notes:
        by_day.setdefault(note.day, []).append(note)
    headlines = {day: _headlines(notes) for day, notes in by_day.items()}
    return [f"{day}: {' / '.join(texts)}" for day, texts in headlines.items() if texts]


def _headlines(notes: list[Note]) -> list[str]:
    """The titles of the day's work, or the first lines of a diary that has none."""
    doings = [note for note in notes if not note.is_lesson]
    titles = [title for title in dict.fromkeys(note.title for note in doings) if title]
    titles = [title for title in titles if not find_day(title)] or [note.text for note in doings if _stands_bare(note)]
    work = [title for title in titles if not any(word in title.lower() for word in _ROUTINE)]
    return [excerpt(title, 80) for title in work[:_HEADLINES]]


def _stands_bare(note: Note) -> bool:
    return not any(word in note.title.lower() for word in _ROUTINE)


def _error(story: Story, timeline: Timeline) -> str:
    say = story.workspace.say
    lead = timeline.lead
    parts = [_sentence(gist(lead, 160)), *_how_often(story, timeline)]
    if timeline.relapsed_in(story.period):
        parts.append(say("It came back after its fix."))
    if not lead.action:
        parts.append(say("No fix is known yet."))
    elif lead.source != CAPTURED:  # a captured entry's gist is its advice
        parts.append(say("Next time: {advice}", advice=_sentence(excerpt(lead.action, 160))))
    return " ".join([*parts, f"({lead.name})"])


def _how_often(story: Story, timeline: Timeline) -> Iterator[str]:
    if timeline.recurrence > 1:
        yield story.workspace.say(
            "Seen {total} times since {day}, {times} of them this week.",
            total=timeline.recurrence,
            day=timeline.sightings[0].day,
            times=timeline.times_in(story.period),
        )


def _learned(story: Story, own: list[Timeline]) -> list[str]:
    recorded = _bullets(story, _of_kind(own, "learning"), partial(_lesson, story))
    return recorded + _bullets(story, story.diary_lessons, partial(_diary_lesson, story))


def _lesson(story: Story, timeline: Timeline) -> str:
    lead = timeline.lead
    lesson = _sentence(excerpt(lead.action, 200) or gist(lead, 200))
    if not lead.action and lead.note and lead.source != CAPTURED:  # a free-form entry's summary is only its title
        lesson += f" {_sentence(excerpt(lead.note, 200))}"
    if lead.by_owner:
        lesson = story.workspace.say("From the user: {lesson}", lesson=lesson)
    return " ".join([lesson, *_how_often(story, timeline), f"({lead.name})"])


def _diary_lesson(story: Story, note: Note) -> str:
    lesson = _sentence(excerpt(note.action or note.text, 200))
    return story.workspace.say("{lesson} (diary, {day})", lesson=lesson, day=note.day)


def _habit(story: Story, habit: HabitRecord) -> str:
    say = story.workspace.say
    this_week = sum(map(story.period.holds, habit.days))
    parts = [
        habit.advice,
        say("Sessions with this slip: {times} this week, {total} in all.", times=this_week, total=habit.sessions),
    ]
    if habit.since.worked:
        before = f"{habit.before.slipped}/{habit.before.worked}"
        since = f"{habit.since.slipped}/{habit.since.worked}"
        parts.append(say("Before it was briefed {before}, and since then {since}.", before=before, since=since))
    return " ".join(parts)


def _rule(story: Story, record: RuleRecord) -> str:
    say = story.workspace.say
    entry = record.entry
    rule = _sentence(excerpt(entry.action, 160) or gist(entry, 160))
    if story.period.holds(record.since):
        parts = [say("New rule: {rule}", rule=rule)]
    else:
        parts = [rule]
    if record.after.occasions:
        parts += [say("So far it is {verdict}.", verdict=verdict_name(record)), record.sentence]
    return " ".join([*parts, f"({entry.name})"])


def verdict_name(record: RuleRecord) -> str:
    say = record.workspace.say
    return {WORKING: say("working"), FAILING: say("failing"), UNTESTED: say("untested")}[record.verdict]


def _projects(story: Story, scope: str) -> list[str]:
    if scope != GLOBAL:
        return []
    return [f"`{narrative_files.name_of(story.workspace, project, story.period.last)}`" for project in story.projects]


def _matrix(story: Story, mistakes: list[Timeline]) -> list[str]:
    counts: Counter[Tags] = Counter()
    for timeline in mistakes:
        counts[tags_of(timeline.lead)] += timeline.times_in(story.period)
    if not set(counts) - {UNKNOWN}:
        return []
    wheres = sorted({tags.where for tags in counts})
    whys = sorted({tags.why for tags in counts})
    rows = [["", *whys], ["---" for _ in range(len(whys) + 1)]]
    for where in wheres:
        rows.append([where, *(str(counts[Tags(where, why)] or "") for why in whys)])
    lines = [f"| {' | '.join(escape_line(cell).replace('|', '/') for cell in row)} |" for row in rows]
    if not all(is_tagged(timeline.lead) for timeline in mistakes):
        lines += ["", story.workspace.say("Entries without tags are placed by their wording.")]
    return lines


def _request(timeline: Timeline) -> str:
    return f"{_sentence(gist(timeline.lead, 160))} ({timeline.lead.name})"


def _sentence(text: str) -> str:
    if not text or text[-1] in ".!?…。！？":
        return text
    if text[-1].isascii():
        return f"{text}."
    return f"{text}。"


def _bullets(story: Story, things: list[T], tell: Callable[[T], str], most: int = _MOST) -> list[str]:
    # Chinese sentences have no space between them.
    bullets = [f"- {escape_line(tell(thing).replace('。 ', '。'))}" for thing in things[:most]]
    if len(things) > most:
        bullets.append("- " + story.workspace.say("and {count} more", count=len(things) - most))
    return bullets
