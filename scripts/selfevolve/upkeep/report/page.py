"""The page: what is known comes first, and the details follow."""

from __future__ import annotations

import html
import os
from typing import NamedTuple

from ...base.assets import template
from . import records, sections, trend
from .charts import short, weekly_chart
from .facts import Facts
from .markup import Html, join, note, quoted, tag

_TONES = {"fewer": "good", "more": "bad"}
_SECTIONS = (
    records.habits,
    records.rules,
    sections.repeated,
    sections.pathology,
    sections.promotion,
    sections.drafts,
    sections.eviction,
    sections.hot_memory,
)


class Lead(NamedTuple):
    headline: str
    detail: str


def render(facts: Facts) -> str:
    workspace = facts.workspace
    question = workspace.say("Is my agent getting better?")
    footer = note(workspace.say("This page is a snapshot, and loads nothing. `evolve.py report` writes it anew."))
    main = tag("main", _hero(facts, question), *(section(facts) for section in _SECTIONS))
    page = template("report.html").replace("{style}", template("report.css"))
    page = page.replace("{language}", workspace.language)
    page = page.replace("{title}", html.escape(f"{question} {workspace.today}"))
    return page.replace("{body}", join(_header(facts), main, tag("footer", footer)))


def lead(facts: Facts) -> Lead:
    """The trend if it shows a change. Until it does, what the habits cost is the most that is known."""
    workspace = facts.workspace
    answer = trend.answer(workspace, facts.trend)
    reason = trend.reason(workspace, facts.trend)
    if facts.trend.finding in _TONES or not facts.habits:
        return Lead(answer, reason)
    headline = workspace.say(
        "It repeated a known slip {times}× in {sessions} sessions",
        times=sum(habit.sessions - 1 for habit in facts.habits),
        sessions=facts.sessions,
    )
    detail = workspace.say(
        "The calls that slipped took about {tokens} tokens. Is it improving? {answer}. {reason}",
        tokens=short(sum(habit.tokens for habit in facts.habits)),
        answer=answer,
        reason=reason,
    )
    return Lead(headline, detail)


def _header(facts: Facts) -> Html:
    workspace = facts.workspace
    archived = sum(entry.archived for entry in facts.entries)
    counts = workspace.say(
        "entries: {active} active, {archived} archived", active=len(facts.entries) - archived, archived=archived
    )
    store = quoted(os.path.basename(workspace.root), 40)
    return tag("header", tag("b", "self-evolve"), tag("span", store, f" · {workspace.today} · {counts}"))


def _hero(facts: Facts, question: str) -> Html:
    found = lead(facts)
    tone = _TONES.get(facts.trend.finding, "plain")
    answer = tag(f"p.answer.{tone}", found.headline)
    parts = [tag("div", tag("h1", question), answer, tag("p.reason", found.detail), note(_caveat(facts)))]
    if any(week.new or week.repeats for week in facts.trend.weeks):
        parts.append(weekly_chart(facts.workspace, facts.trend))
    return tag("section.wide.hero", *parts, id="trend")


def _caveat(facts: Facts) -> str:
    say = facts.workspace.say
    if not facts.trend.days:
        return say(
            "`evolve.py harvest` learns from past sessions, and `evolve.py install` sets up capture for new ones."
        )
    caveat = say(
        "These are recorded mistakes. They show what changed, not why: the work or the model may have changed."
    )
    if facts.trend.undated:
        caveat += " " + say("Repeats with no date, left out: {count}.", count=facts.trend.undated)
    return caveat
