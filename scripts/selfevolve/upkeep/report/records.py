"""The report's sections on habits and on rules: what each has cost, and whether saying it has helped."""

from __future__ import annotations

from ...capture.records import HabitRecord, Rate
from ...store.workspace import Workspace
from ..narrative import verdict_name
from ..rules_record import Conduct, RuleRecord
from ..verdicts import FAILING, UNTESTED, WORKING
from .charts import short, tally
from .facts import Facts
from .layout import headline, origin, remark, rows, wide_section
from .markup import Html, badge, tag

_TONES = {WORKING: "good", FAILING: "bad", UNTESTED: "plain"}


def habits(facts: Facts) -> str:
    if not facts.habits:
        return ""
    say = facts.workspace.say
    about = say("The kinds of slip that the agent keeps making, each with the advice that opens its sessions.")
    return wide_section("habits", say("Habits"), about, rows(facts.workspace, facts.habits, _habit, "habits"))


def _habit(workspace: Workspace, habit: HabitRecord) -> Html:
    say = workspace.say
    cost = say(
        "Calls that slipped: {calls}, about {tokens} tokens. Last seen on {day}.",
        calls=habit.calls,
        tokens=short(habit.tokens),
        day=habit.last_seen,
    )
    if habit.machine:
        place = origin(say("this machine"))
    else:
        place = origin(habit.scope)
    if habit.briefed_on:
        before = _rate(workspace, say("Before"), habit.before)
        since = _rate(workspace, say("Briefed since {day}", day=habit.briefed_on), habit.since)
    else:
        before = _rate(workspace, say("So far"), habit.before)
        since = tag("div.tally", tag("small", say("Not briefed yet")))
    words = tag("div", headline(habit.advice), place, remark(cost))
    return tag("li.rule", words, before, since, badge(f"{habit.sessions}×", "warn"))


def _rate(workspace: Workspace, name: str, rate: Rate) -> Html:
    said = workspace.say("in {slipped} of {worked} sessions", slipped=rate.slipped, worked=rate.worked)
    return tally(name, said, rate.slipped, rate.worked)


def rules(facts: Facts) -> str:
    if not facts.rules:
        return ""
    say = facts.workspace.say
    about = say("Mistakes are what earn a rule, so its record before is bound to look bad.")
    body = rows(facts.workspace, facts.rules, _rule, "rules")
    return wide_section("rules", say("Rules broken and held"), about, body)


def _rule(workspace: Workspace, record: RuleRecord) -> Html:
    say = workspace.say
    entry = record.entry
    words = [headline(entry.action or entry.summary), origin(entry.scope, entry.name), remark(record.sentence)]
    if record.review:
        words.append(remark(say("It is due for review.")))
    before = tag("div.tally")
    if record.before.occasions:
        before = _breaches(workspace, say("Before"), record.before)
    since = tag("div.tally")
    if record.after.occasions:
        since = _breaches(workspace, say("Since {day}", day=record.since), record.after)
    return tag("li.rule", tag("div", *words), before, since, badge(verdict_name(record), _TONES[record.verdict]))


def _breaches(workspace: Workspace, name: str, period: Conduct) -> Html:
    broken = len(period.relapses)
    tasks = len(period.occasions)
    return tally(name, workspace.say("broken in {broken} of {tasks} tasks", broken=broken, tasks=tasks), broken, tasks)
