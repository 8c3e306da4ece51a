"""The report's sections, and the page that holds them."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import TypeVar

from ...base.assets import template
from ...base.text import counted
from ...entries.eviction import Decision
from ...entries.gate import Evidence, lead_of
from ...skills.skill_files import Skill
from ...store.entry import Entry
from ...store.workspace import GLOBAL
from ..rules import RuleRecord
from ..verdicts import FAILING, MIN_OCCASIONS, MIN_RELAPSES, UNTESTED, WORKING
from .charts import gauge, heat_map, tally, weekly_chart
from .facts import NOTICE_DAYS, Facts
from .markup import Html, badge, join, note, quoted, tag
from .trend import ANSWERS, SPAN

T = TypeVar("T")
_OPEN, _MOST = 5, 50  # rows of a list that are in view, and that are on the page
_TONES = {"fewer": "good", "more": "bad", WORKING: "good", FAILING: "bad"}


def render(facts: Facts) -> str:
    workspace = facts.workspace
    archived = sum(entry.archived for entry in facts.entries)
    about = f" · {workspace.today} · entries: {len(facts.entries) - archived:,} active, {archived:,} archived"
    sections = (_answer, _tiles, _rules, _pathology, _repeated, _promotion, _eviction, _memory, _drafts)
    body = join(
        tag("header", tag("b", "self-evolve"), tag("span", quoted(os.path.basename(workspace.root), 40), about)),
        tag("main", *(section(facts) for section in sections)),
        tag("footer", note("This page is a snapshot, and loads nothing. `evolve.py report` writes it anew.")),
    )
    head = template("report.html").replace("{style}", template("report.css")).replace("{day}", workspace.today)
    return head.replace("{body}", body)


def _answer(facts: Facts) -> Html:
    trend = facts.trend
    caveat = "These are recorded mistakes. They show what changed, not why: the work or the model may have changed too."
    if trend.undated:
        caveat += f" Left out: {counted(trend.undated, 'repeat')} with no date."
    start = "`evolve.py harvest` learns from past sessions, and `evolve.py install` sets up capture for new ones."
    words = tag(
        "div",
        tag("h1", "Is my agent getting better?"),
        tag(f"p.answer.{_TONES.get(trend.finding, 'plain')}", ANSWERS[trend.finding]),
        tag("p.reason", trend.reason),
        note(caveat if trend.days else start),
    )
    return tag("section.wide.hero", words, weekly_chart(trend) if any(trend.new + trend.repeats) else "", id="trend")


def _tiles(facts: Facts) -> Html:
    working, failing, untested = (sum(r.verdict == v for r in facts.rules) for v in (WORKING, FAILING, UNTESTED))
    ready = sum(found.passed for found in facts.rising)
    others = f"{failing:,} failing, {untested:,} untested" if facts.rules else "none promoted yet"
    fullest = max(used / limit for used, limit, _ in _measures(facts))
    tiles = (
        ("rules", "Rules working", f"{working:,} of {len(facts.rules):,}", others),
        ("promotion", "Close to promotion", f"{len(facts.rising):,}", f"{ready:,} ready now"),
        ("memory", "Hot memory", f"{fullest:.0%}", "over budget" if facts.memory["over_budget"] else "of its budget"),
        ("drafts", "Skill drafts", f"{len(facts.drafts):,}", "awaiting review"),
    )
    links = [
        tag("a", tag("span", name), tag("b", value), tag("small", more), href=f"#{anchor}")
        for anchor, name, value, more in tiles
    ]
    return tag("nav.wide", *links, aria_label="At a glance")


def _rules(facts: Facts) -> Html:
    about = (
        f"Working: it applied in {MIN_OCCASIONS} tasks with no relapse. Failing: {MIN_RELAPSES} relapses. "
        "Mistakes are what earn a rule, so its record before promotion is bound to look bad."
    )
    rows = _rows(facts.rules, _rule, "No rule has been promoted yet.", "rules")
    return _section("rules", "Rules, before and after promotion", about, rows, wide=True)


def _rule(record: RuleRecord) -> Html:
    entry = record.entry
    advice = f"Rewrite it: `evolve.py update {entry.name} --action …`" if record.verdict == FAILING else ""
    remark = advice or (record.review and f"Due for review: {record.review}.")
    words = tag("div", _headline(entry.action or entry.summary), _origin(entry), remark and _why(remark))
    counts = tally("Before", record.before), tally(f"Since {entry.promoted_on}", record.after)
    return tag("li.rule", words, *counts, badge(record.verdict, _TONES.get(record.verdict, "plain")))


def _pathology(facts: Facts) -> Html:
    chart = heat_map(facts.pathology) if facts.pathology else _nothing("No mistake has a WHERE or WHY tag yet.")
    untagged = note(f"Not shown: {counted(facts.untagged, 'sighting')} with neither tag.") if facts.untagged else ""
    about = "Every sighting so far, by WHERE it happened (rows) and WHY (columns)."
    return _section("pathology", "Where and why it goes wrong", about, join(chart, untagged))


def _repeated(facts: Facts) -> Html:
    rows = _rows(facts.trend.recent, _repeat, "No repeat was recorded in these weeks.", "list --archived")
    return _section("repeated", "What keeps coming back", f"Mistakes made again in the last {SPAN} weeks.", rows)


def _repeat(found: tuple[int, list[Entry]]) -> Html:
    times, lead = found[0], lead_of(found[1])
    return _row(lead, badge(counted(times, "repeat"), "warn"))


def _promotion(facts: Facts) -> Html:
    rows = _rows(facts.rising, _candidate, "No lesson is close to becoming a rule.", "verify --all")
    about = "`daily` turns the ready ones into rules, while the rule block has room."
    return _section("promotion", "Close to promotion", about, rows)


def _candidate(found: Evidence) -> Html:
    seen = f"Seen in {counted(found.tasks, 'task')}."
    if found.passed:
        return _row(found.lead, badge("ready", "good"), f"{seen} It passes with confidence {found.confidence}.")
    return _row(found.lead, badge(f"{len(found.missing)} to go"), f"{seen} Missing: {'; '.join(found.missing)}.")


def _eviction(facts: Facts) -> Html:
    about = f"Archived within {NOTICE_DAYS} days unless used. Archives stay searchable."
    rows = _rows(facts.leaving, _departure, "No entry is about to leave.", "evict --dry-run")
    return _section("eviction", "Close to eviction", about, rows)


def _departure(found: tuple[int, Decision]) -> Html:
    days, decision = found
    when = badge(f"in {counted(days, 'day')}") if days else badge("due", "warn")
    return _row(decision.entry, when, f"{'By then' if days else 'Now'}: {decision.reason}.")


def _measures(facts: Facts) -> list[tuple[int, int, str]]:
    budget = facts.budget
    return [
        (facts.memory["lines"], budget.lines, "lines"),
        (budget.measure(facts.memory_text), budget.size, budget.unit),
    ]


def _memory(facts: Facts) -> Html:
    memory = facts.memory
    parts = [gauge(*measure) for measure in _measures(facts)]
    if memory["not_loaded"]:
        lost = memory["not_loaded"][0]
        parts.append(tag("p.why", f"The host cuts it at line {lost['line']}: ", quoted(lost["text"])))
    if memory["over_budget"]:
        parts.append(_why("Over budget. `evolve.py janitor --compact` moves the least valuable parts to the archive."))
    about = f"MEMORY.md against its budget. It holds about {counted(memory['tokens'], 'token')}."
    return _section("memory", "Hot memory", about, join(*parts))


def _drafts(facts: Facts) -> Html:
    rows = _rows(facts.drafts, _draft, "No draft is waiting.", "skills list")
    return _section("drafts", "Drafts awaiting review", "A skill is installed only when you approve it.", rows)


def _draft(skill: Skill) -> Html:
    kind = "draft" if skill.status == "draft" else "patch"
    command = f"`evolve.py skills show {skill.name}{' --patch' * (kind == 'patch')}`"
    place = "" if skill.scope == GLOBAL else f" in {_project(skill.scope)}"
    return tag("li", badge(kind), _headline(skill.description or skill.name), _why(command + place))


def _section(anchor: str, title: str, about: str, body: Html, wide: bool = False) -> Html:
    return tag("section.wide" if wide else "section", tag("h2", title), note(about), body, id=anchor)


def _rows(items: Sequence[T], row: Callable[[T], Html], if_none: str, command: str) -> Html:
    """`command` lists those that the page has no room for."""
    if not items:
        return _nothing(if_none)
    rows, rest = [row(item) for item in items[:_MOST]], len(items) - _MOST
    folded = tag(
        "details",
        tag("summary", f"{len(items) - _OPEN:,} more"),
        tag("ul.rows", *rows[_OPEN:]),
        note(f"`evolve.py {command}` lists the other {rest:,}.") if rest > 0 else "",
    )
    return join(tag("ul.rows", *rows[:_OPEN]), folded if rows[_OPEN:] else "")


def _row(entry: Entry, label: Html, why: str = "") -> Html:
    return tag("li", label, _headline(entry.summary or entry.action), _origin(entry), why and _why(why))


def _headline(text: str) -> Html:
    return tag("p.headline", quoted(text))


def _origin(entry: Entry) -> Html:
    names = [entry.name, entry.key, "" if entry.scope == GLOBAL else _project(entry.scope)]
    return tag("p.origin", *(join(quoted(name, 60), " ") for name in names if name))


def _project(scope: str) -> str:
    """Its last part only, so that a page that is passed on names no path."""
    return scope.replace("\\", "/").rstrip("/").rpartition("/")[2]


def _why(text: str) -> Html:
    return tag("p.why", quoted(text, 400))


def _nothing(text: str) -> Html:
    return tag("p.nothing", text)
