"""Telling the agent, and the diary, what a run did. A step that did nothing is not mentioned."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Callable

from ..base.errors import Refusal
from ..base.text import excerpt
from ..store.entry import Entry
from ..store.escape import escape_line
from ..store.transaction import Transaction, line_end
from ..store.upkeep_state import DOUBT_DAYS, UpkeepState
from ..store.workspace import GLOBAL
from .item import gist, quote
from .outcome import Day, Week

_START = "<!-- self-evolve:daily:start -->"
_END = "<!-- self-evolve:daily:end -->"
_MOST_NAMED = 8
_MOST_FAILURES = 3

Shows = Callable[[str], bool]  # whether the reader may see the words of a scope's entries


def summary(day: Day) -> list[str]:
    """For the agent or the user who ran it."""
    say = day.workspace.say
    if day.obstacle:
        return [say("Nothing was done, because {reason}.", reason=day.obstacle)]
    lines = [*_changes(day, UpkeepState(day.workspace).shows), *day.problems]
    if day.doubts_clock:
        lines.append(
            say("The date has jumped. In case the clock is wrong, nothing ages out for {days} days.", days=DOUBT_DAYS)
        )
    return lines


def append_to_diary(transaction: Transaction, day: Day) -> None:
    """Each thing is noted once. Every project can read a diary, so there a project's entry has only its name."""
    workspace = day.workspace
    name = f"{workspace.diaries}/{workspace.today}.md"
    try:
        diary = transaction.text(name)
    except Refusal:  # the summary names it among the diaries that could not be read
        return
    bullets = [f"- {escape_line(line)}" for line in _changes(day, _is_global, for_diary=True)]
    present = set(diary.splitlines())
    new = [bullet for bullet in bullets if bullet not in present]
    if not new:
        return
    before, end, after = diary.rpartition(_END)
    if end and _START in before.rpartition(_END)[2]:
        ending = line_end(transaction.read(name) or b"").decode()
        transaction.write(name, before + ending.join([*new, end]) + after)
        return
    if not diary:
        transaction.append(name, f"# {workspace.today}\n")
    transaction.append(name, "\n".join(["", _START, "## self-evolve", *new, _END, ""]))


def _is_global(scope: str) -> bool:
    return scope == GLOBAL


def _changes(day: Day, shows: Shows, for_diary: bool = False) -> Iterator[str]:
    say = day.workspace.say
    if day.recorded and for_diary:  # the agent that recorded them need not be told
        yield say("Recorded today: {entries}", entries=", ".join(entry.name for entry in day.recorded[:_MOST_NAMED]))
    if day.keyed:
        yield say("Entries given a key, so that their repeats count: {count}.", count=len(day.keyed))
    if day.captured:
        yield say("Entries added or updated from captured failures: {count}.", count=len(day.captured))
    if day.promoted:
        yield say("Promoted {count}: {entries}", count=len(day.promoted), entries=_rules(day.promoted, shows))
    if day.without_room and not for_diary:
        yield say("Ready to be a rule, but the rule block is full: {entries}", entries=_rules(day.without_room, shows))
    for entry in day.asked:
        yield say("P0 rule at the user's request: {rule}", rule=_rules([entry], shows))
    if day.expired:
        yield _expired(day, for_diary)
    if day.week:
        yield from _week(day, day.week, shows, for_diary)


def _expired(day: Day, for_diary: bool) -> str:
    line = day.workspace.say("Expired from MEMORY.md: {count}.", count=len(day.expired))
    if for_diary:  # recall would find an expired fact there as if it were today's
        return line
    return f"{line} {_listed([quote(text.lstrip('-* '), 60) for text in day.expired[:_MOST_NAMED]], len(day.expired))}"


def _week(day: Day, week: Week, shows: Shows, for_diary: bool) -> Iterator[str]:
    say = day.workspace.say
    if for_diary:  # without the figures, which would be stale by the evening
        yield say("The week's narrative: {path}", path=f"{day.workspace.narratives}/{day.workspace.today}.md")
    else:
        yield from _figures(day, week)
        yield say("The week's narrative: {path}", path=day.workspace.path(week.narrative))
    if week.reopened:
        yield say("Failing rules, reopened for a rewrite: {entries}", entries=_rules(week.reopened, shows))
    if week.drafted:
        yield say("Skill drafts written: {count}.", count=len(week.drafted))
    idle = [entry for entry in week.archived if entry.status != "promoted"]
    if idle:
        named = [
            _in_words(entry, gist(entry, 45), shows(entry.scope) and not for_diary) for entry in idle[:_MOST_NAMED]
        ]
        yield say(
            "Entries archived ({count}), still searchable: {entries}",
            count=len(idle),
            entries=_listed(named, len(idle)),
        )
    if week.diaries_moved:
        files = _listed([name.rpartition("/")[2] for name in week.diaries_moved[:_MOST_NAMED]], len(week.diaries_moved))
        yield say("Diaries archived ({count}): {files}", count=len(week.diaries_moved), files=files)
    for failure in week.audit_failures[:_MOST_FAILURES]:
        yield say("The audit failed, so no entry moved: {failure}", failure=failure)


def _figures(day: Day, week: Week) -> Iterator[str]:
    say = day.workspace.say
    if any(week.errors.values()):
        yield say(
            "Errors this week: {repeated} repeated, {new} new, {fixed} fixed, {relapsed} relapsed.", **week.errors
        )
    if week.slips:
        yield say("Slips this week: {count}.", count=week.slips)


def _rules(entries: list[Entry], shows: Shows) -> str:
    named = [
        _in_words(entry, excerpt(entry.action, 80) or gist(entry, 80), shows(entry.scope))
        for entry in entries[:_MOST_NAMED]
    ]
    return _listed(named, len(entries))


def _in_words(entry: Entry, words: str, is_shown: bool) -> str:
    if is_shown:
        return f'{entry.name} "{words}"'
    return entry.name


def _listed(first: list[str], total: int) -> str:
    if total > len(first):
        return ", ".join([*first, "…"])
    return ", ".join(first)
